"""The lexical features of `fast` and `hybrid`: tokens, their pairs, spellings and tags.

A known word is one column that stands for the word and all its character n-grams, so a prediction
adds up about two rows of weights for each word. Only unknown words are spelled out.
"""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array, diags_array, vstack

from intentory.arrays import Floats, Ints, Sparse
from intentory.classifier.hashing import Hashes, Index, Tokens, follow, stir
from intentory.classifier.learners import Inputs
from intentory.text.lexicon import Lexicon
from intentory.text.tags import Tags

_TOKEN, _PAIR, _SPELLING, _TAG, _CONSTANT = 1.0, 0.9, 0.4, 0.3, 1.5  # how much each kind counts
_LONE_CHARACTER = 0.25  # its tags are mostly wrong, since it is usually part of a longer word
_SPELLING_SIZES = (2, 3, 4)
_RARITY_POWER = 0.6  # in Chinese, rare terms are mostly names, and rarity is given no weight
_MOST_WEIGHTS = 2**26  # terms times intents; beyond it the rarest terms are left out
_STEP = 4096


class _Group(NamedTuple):
    rows: Ints
    hashes: Hashes
    weight: float
    amounts: Floats | float = 1.0


@dataclass(frozen=True)
class Grams:
    keys: Hashes  # (terms,), sorted
    masses: Floats  # (terms,): what each adds to a text's squared length
    unseen: float  # the rarity of a term that no example has

    @classmethod
    def fit(cls, texts: list[str], lexicon: Lexicon, intents: int) -> tuple[Self, Inputs]:
        steps = [texts[start : start + _STEP] for start in range(0, len(texts), _STEP)]
        groups: list[_Group] = []
        ideographs = real = 0
        for step in steps:
            tokens = Tokens.of(step)
            groups += _groups(tokens, step, lexicon)
            ideographs += int(tokens.is_ideograph.sum())
            real += int((tokens.is_ideograph | tokens.is_word).sum())
        chinese = ideographs / max(real, 1)
        keys, counts, weights = _tally([(g.hashes, 1, g.weight) for g in groups])

        words = Tokens.of(sorted({piece for text in texts for piece in text.split()}))
        distinct = np.unique(words.hashes, return_index=True)[1]
        owners, grams = words.spellings(distinct[words.is_word[distinct]], _SPELLING_SIZES)
        owners = words.hashes[owners]
        uses = counts[Index(keys).find(owners)]
        keys, counts, weights = _tally([(keys, counts, weights), (grams, uses, _SPELLING)])

        kept = np.sort(np.argsort(-counts, kind="stable")[: _MOST_WEIGHTS // max(intents, 64)])
        keys, weights = keys[kept], weights[kept] * _rarity(counts[kept], len(texts), chinese)
        index = Index(keys)
        pairs = np.array([index.find(owners), index.find(grams)])
        word, gram = pairs[:, (pairs >= 0).all(axis=0)]
        spelled = csr_array((weights[gram], (word, gram)), shape=(len(keys), len(keys)))
        parts = (spelled + diags_array(weights)).tocsr().astype(np.float32)
        masses = (weights**2 + spelled @ weights).astype(np.float32)
        features = cls(keys, masses, float(_rarity(np.zeros(()), len(texts), chinese)))
        terms = vstack([features.terms(step, lexicon) for step in steps], format="csr")
        return features, Inputs(terms, parts=parts, chinese=chinese)

    def terms(self, texts: list[str], lexicon: Lexicon) -> Sparse:
        """Shape (texts, terms). Unknown terms count in a row's length, so gibberish scores low."""
        tokens = Tokens.of(texts)
        groups = list(_groups(tokens, texts, lexicon))
        found = [self._index.find(group.hashes) for group in groups]
        unknown = np.flatnonzero(~tokens.is_break)[found[0] < 0]
        if len(unknown := unknown[tokens.is_word[unknown]]):
            owners, grams = tokens.spellings(unknown, _SPELLING_SIZES)
            groups.append(_Group(tokens.rows[owners], grams, _SPELLING))
            found.append(self._index.find(grams))

        rows, columns = np.concatenate([group.rows for group in groups]), np.concatenate(found)
        amounts, masses = np.empty((2, len(rows)), np.float32)
        for group, end in zip(groups, accumulate(map(len, found)), strict=True):
            span = slice(end - len(group.rows), end)
            amounts[span], masses[span] = group.amounts, (group.weight * self.unseen) ** 2
        known = np.flatnonzero(columns >= 0)
        masses[known] = self.masses.take(columns[known])
        lengths = np.sqrt(np.bincount(rows, masses * amounts**2), dtype=np.float32)

        known = known[np.argsort(rows[known], kind="stable")]
        rows = rows[known]
        starts = np.searchsorted(rows, np.arange(len(texts) + 1)).astype(np.int32)
        entries = amounts[known] / lengths[rows], columns[known], starts
        return csr_array(entries, shape=(len(texts), len(self.keys)))

    @cached_property
    def _index(self) -> Index:
        return Index(self.keys)


def _groups(tokens: Tokens, texts: list[str], lexicon: Lexicon) -> Iterator[_Group]:
    """Every term but the spellings. Single tokens come first."""
    rows, hashes, real = tokens.rows, tokens.hashes, ~tokens.is_break
    yield _Group(rows[real], hashes[real], _TOKEN)
    # A pair with a break marks a text's start or end.
    yield _Group(rows[:-1], follow(hashes[:-1], hashes[1:]), _PAIR)
    # A term that every text has takes the place of an intercept, and helps a catch-all intent.
    yield _Group(np.arange(len(texts)), hashes[:1].repeat(len(texts)), _CONSTANT)
    if lexicon.tags is not None:
        matched = lexicon.tags.counts(texts)  # characters, so that a long word counts for more
        tagged = np.repeat(np.arange(len(texts)), np.diff(matched.indptr))
        codes = _tag_hashes(lexicon.tags)[matched.indices]
        yield _Group(tagged, codes, _TAG, np.log2(matched.data).clip(min=_LONE_CHARACTER))


@lru_cache(maxsize=2)
def _tag_hashes(tags: Tags) -> Hashes:
    return stir(np.array([zlib.crc32(name.encode()) for name in tags.names], np.uint64))


def _tally(
    groups: list[tuple[Hashes, Floats | float, Floats | float]],
) -> tuple[Hashes, Floats, Floats]:
    """Hashes with counts and weights, to the distinct hashes with their totals and weights."""
    hashes, counts, weights = (
        np.concatenate([np.broadcast_to(group[i], len(group[0])) for group in groups])
        for i in range(3)
    )
    keys, first, inverse = np.unique(hashes, return_index=True, return_inverse=True)
    return keys, np.bincount(inverse, counts).astype(float), weights[first]


def _rarity(counts: Floats, texts: int, chinese: float) -> Floats:
    rarity = 1 + np.log((1 + texts) / (1 + np.minimum(counts, texts)))
    return np.asarray(rarity ** (_RARITY_POWER * (1 - chinese)))
