"""The lexical features of `fast` and `hybrid`: tokens, their pairs, spellings and tags.

A known word is one column that stands for the word and all its character n-grams, so a prediction
adds up about two rows of weights for each word. Only unknown words are spelled out.
"""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array, diags_array, vstack

from intentory.arrays import Floats, Ints, Sparse
from intentory.classifier.hashing import Hashes, Index, Tokens, follow, stir
from intentory.classifier.learners import Inputs
from intentory.text.lexicon import Lexicon

_TOKEN, _PAIR, _TRIPLE, _SPELLING, _TAG = 1.0, 0.8, 0.5, 0.4, 0.5  # how much each kind counts
_SPELLING_SIZES = (2, 3, 4)
_RARITY_POWER = 0.6
_MOST_WEIGHTS = 2**26  # terms times intents; beyond it the rarest terms are left out
_STEP = 4096


class _Group(NamedTuple):
    rows: Ints
    hashes: Hashes
    weight: float


@dataclass(frozen=True)
class Grams:
    keys: Hashes  # (terms,), sorted
    masses: Floats  # (terms,): what each adds to a text's squared length
    unseen: float  # the rarity of a term that no example has

    @classmethod
    def fit(cls, texts: list[str], lexicon: Lexicon, intents: int) -> tuple[Self, Inputs]:
        steps = [texts[start : start + _STEP] for start in range(0, len(texts), _STEP)]
        groups = [g for step in steps for g in _groups(Tokens.of(step), step, lexicon)]
        keys, counts, weights = _tally([(g.hashes, 1, g.weight) for g in groups])

        words = Tokens.of(sorted({piece for text in texts for piece in text.split()}))
        distinct = np.unique(words.hashes, return_index=True)[1]
        owners, grams = words.spellings(distinct[words.is_word[distinct]], _SPELLING_SIZES)
        owners = words.hashes[owners]
        uses = counts[Index(keys).find(owners)]
        keys, counts, weights = _tally([(keys, counts, weights), (grams, uses, _SPELLING)])

        kept = np.sort(np.argsort(-counts, kind="stable")[: _MOST_WEIGHTS // max(intents, 64)])
        keys, weights = keys[kept], weights[kept] * _rarity(counts[kept], len(texts))
        index = Index(keys)
        pairs = np.array([index.find(owners), index.find(grams)])
        word, gram = pairs[:, (pairs >= 0).all(axis=0)]
        spelled = csr_array((weights[gram], (word, gram)), shape=(len(keys), len(keys)))
        parts = (spelled + diags_array(weights)).tocsr().astype(np.float32)
        masses = (weights**2 + spelled @ weights).astype(np.float32)
        features = cls(keys, masses, float(_rarity(np.zeros(()), len(texts))))
        terms = vstack([features.terms(step, lexicon) for step in steps], format="csr")
        return features, Inputs(terms, parts=parts)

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
        unseen = np.repeat([(g.weight * self.unseen) ** 2 for g in groups], list(map(len, found)))
        known = columns >= 0
        squares = np.bincount(rows, np.where(known, self.masses.take(columns), unseen), len(texts))
        rows, columns = rows[known], columns[known]
        sizes = np.bincount(rows, minlength=len(texts))
        values = np.repeat((1 / np.sqrt(squares)).astype(np.float32), sizes)
        starts = np.append(0, np.cumsum(sizes)).astype(np.int32)
        columns = columns[np.argsort(rows, kind="stable")]
        return csr_array((values, columns, starts), shape=(len(texts), len(self.keys)))

    @cached_property
    def _index(self) -> Index:
        return Index(self.keys)


def _groups(tokens: Tokens, texts: list[str], lexicon: Lexicon) -> Iterator[_Group]:
    """Every term but the spellings. Single tokens come first."""
    rows, hashes, real = tokens.rows, tokens.hashes, ~tokens.is_break
    yield _Group(rows[real], hashes[real], _TOKEN)
    pairs = follow(hashes[:-1], hashes[1:])  # those with a break mark a text's start and end
    yield _Group(rows[:-1], pairs, _PAIR)
    if (han := tokens.is_ideograph).any():
        at = np.flatnonzero(han[:-2] & han[1:-1] & han[2:])
        yield _Group(rows[at], follow(pairs[at], hashes[at + 2]), _TRIPLE)
    if lexicon.tags is not None:
        tags = [dict.fromkeys(lexicon.tags.within(text)) for text in texts]
        codes = np.fromiter(map(_tag_code, chain.from_iterable(tags)), np.uint64)
        yield _Group(np.repeat(np.arange(len(texts)), list(map(len, tags))), stir(codes), _TAG)


@lru_cache(maxsize=2**16)
def _tag_code(tag: str) -> int:
    return zlib.crc32(tag.encode())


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


def _rarity(counts: Floats, texts: int) -> Floats:
    return np.asarray((1 + np.log((1 + texts) / (1 + np.minimum(counts, texts)))) ** _RARITY_POWER)
