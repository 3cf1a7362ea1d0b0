"""The lexical features of `fast` and `hybrid`: tokens, their pairs, spellings and tags.

A known word is one column that stands for the word and all its character n-grams, so a prediction
adds up about two rows of weights for each word. Only unknown words are spelled out.
"""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import coo_array, csr_array, diags_array, vstack

from intentory.arrays import Floats, Ints, Sparse
from intentory.classifier.learners import Inputs
from intentory.storage.parts import schema
from intentory.text.hashing import Hashes, Index, Tokens, follow, stir
from intentory.text.lexicon import Lexicon
from intentory.text.lookup.tags import Tags
from intentory.text.terms import idf

_TOKEN, _PAIR, _SPELLING, _CONSTANT, _TAG = range(5)
_WEIGHTS = np.array([1.0, 0.9, 0.4, 1.5, 0.3])  # how much each of those kinds counts
_LONE_CHARACTER = 0.25  # its tags are mostly wrong, since it is usually part of a longer word
_SPELLING_SIZES = (2, 3, 4)
_IDF_POWER = 0.6  # in Chinese, rare terms are mostly names, and IDF is given no weight
_MOST_WEIGHTS = 2**26  # terms times intents; beyond it the rarest terms are left out
_STEP = 4096


class _Group(NamedTuple):
    rows: Ints
    hashes: Hashes
    kind: int
    amounts: Floats | None = None  # 1 for each, if None


@dataclass(frozen=True)
class Grams:
    """The columns are the known terms, then one for the unknown terms of each kind."""

    SCHEMA = schema("keys", "masses")

    keys: Hashes  # of the known terms, sorted
    masses: Floats  # (columns,): what each adds to a text's squared length

    @classmethod
    def fit(
        cls, texts: list[str], lexicon: Lexicon, intents: int, *, saved: bool = True
    ) -> tuple[Self, Inputs]:
        """Features that are `saved` have no private terms, since a hash of a PIN can be guessed."""
        from intentory.text.redaction import redact_for_hashing  # not for predicting

        public = redact_for_hashing(texts) if saved else texts
        groups: list[_Group] = []
        ideographs = real = 0
        for step in _steps(public):
            tokens = Tokens.of(step)
            groups += _groups(tokens, step, lexicon)
            ideographs += int(tokens.is_ideograph.sum())
            real += int((tokens.is_ideograph | tokens.is_word).sum())
        chinese = ideographs / max(real, 1)
        keys, counts, weights = _tally([(g.hashes, 1, _WEIGHTS[g.kind]) for g in groups])

        words = Tokens.of(sorted({piece for text in public for piece in text.split()}))
        distinct = np.unique(words.hashes, return_index=True)[1]
        owners, grams = words.spellings(distinct[words.is_word[distinct]], _SPELLING_SIZES)
        owners = words.hashes[owners]
        uses = counts[Index(keys).find(owners)]
        keys, counts, weights = _tally(
            [(keys, counts, weights), (grams, uses, _WEIGHTS[_SPELLING])]
        )

        kept = np.sort(np.argsort(-counts, kind="stable")[: _MOST_WEIGHTS // max(intents, 64)])
        keys, weights = keys[kept], weights[kept] * _idf(counts[kept], len(texts), chinese)
        index = Index(keys)
        pairs = np.array([index.find(owners), index.find(grams)])
        word, gram = pairs[:, (pairs >= 0).all(axis=0)]
        size = len(keys) + len(_WEIGHTS)
        spelled = csr_array((weights[gram], (word, gram)), shape=(size, size))
        # Unknown terms stand for nothing, but count in a text's length: so gibberish scores low.
        parts = (spelled + diags_array(np.pad(weights, (0, len(_WEIGHTS))))).tocsr()
        weights = np.append(weights, _WEIGHTS * _idf(np.zeros(()), len(texts), chinese))
        features = cls(keys, (weights**2 + spelled @ weights).astype(np.float32))
        terms = vstack(
            [features.terms(step, lexicon).tocsr() for step in _steps(texts)], format="csr"
        )
        return features, Inputs(terms, parts=parts.astype(np.float32), chinese=chinese)

    def terms(self, texts: list[str], lexicon: Lexicon) -> Sparse:
        tokens, known = Tokens.of(texts), len(self.keys)
        groups = list(_groups(tokens, texts, lexicon))
        found = [self._index.find(group.hashes, known + group.kind) for group in groups]
        unknown = np.flatnonzero(~tokens.is_break)[found[0] >= known]
        if len(unknown := unknown[tokens.is_word[unknown]]):
            owners, grams = tokens.spellings(unknown, _SPELLING_SIZES)
            groups.append(_Group(tokens.rows[owners], grams, _SPELLING))
            found.append(self._index.find(grams, known + _SPELLING))

        rows, columns = np.concatenate([group.rows for group in groups]), np.concatenate(found)
        values = np.concatenate(
            [np.ones(len(g.rows), np.float32) if g.amounts is None else g.amounts for g in groups]
        )
        squares = np.bincount(rows, self.masses.take(columns) * values * values)
        values *= (squares**-0.5).astype(np.float32).take(rows)
        return coo_array((values, (rows.astype(np.int32), columns)), (len(texts), len(self.masses)))

    @cached_property
    def _index(self) -> Index:
        return Index(self.keys)


def _steps(texts: list[str]) -> list[list[str]]:
    return [texts[start : start + _STEP] for start in range(0, len(texts), _STEP)]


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


def _idf(counts: Floats, texts: int, chinese: float) -> Floats:
    weights = 1 + idf(1 + np.minimum(counts, texts), 1 + texts)
    return np.asarray(weights ** (_IDF_POWER * (1 - chinese)))
