"""Lists of terms to sparse counts, and their TF-IDF weighting."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from intentory.arrays import Floats, Ints, Sparse
from intentory.storage.parts import schema


@dataclass(frozen=True)
class Vocabulary:
    SCHEMA = schema("terms")

    terms: list[str]

    @classmethod
    def of(cls, documents: Iterable[Iterable[str]]) -> Self:
        return cls(sorted({term for document in documents for term in document}))

    def counts(self, documents: Sequence[Iterable[str]]) -> Sparse:
        """Shape (documents, terms). Terms outside the vocabulary are left out."""
        column = self._columns
        rows = [[column[term] for term in document if term in column] for document in documents]
        columns = np.array([index for row in rows for index in row], dtype=np.int32)
        starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
        shape = len(rows), len(self.terms)
        matrix = csr_array((np.ones(len(columns), np.float32), columns, starts), shape=shape)
        matrix.sum_duplicates()
        return matrix

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {term: index for index, term in enumerate(self.terms)}


def ngrams(tokens: Sequence[str], sizes: Iterable[int], joiner: str = " ") -> list[str]:
    return [joiner.join(tokens[i : i + n]) for n in sizes for i in range(len(tokens) - n + 1)]


def document_frequencies(counts: Sparse) -> Ints:
    """The number of rows that have each term."""
    return np.bincount(counts.indices, minlength=counts.shape[1])


def idf(having: Floats | Ints, documents: int) -> Floats:
    """The inverse document frequency of terms that `having` of the documents have."""
    return np.asarray(np.log(documents / np.maximum(having, 1)))


def tf_idf(counts: Sparse, weights: Floats) -> Sparse:
    """Rows of length 1, in which each term that occurs has its weight, however often it does."""
    weighted = (counts > 0).multiply(weights.astype(np.float32)[None, :]).tocsr()
    lengths = np.sqrt((weighted * weighted).sum(axis=1))
    return weighted.multiply(1 / np.maximum(lengths, 1e-6)[:, None]).tocsr()
