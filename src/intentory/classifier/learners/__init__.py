"""Learners turn arrays into scores. They know nothing of texts, names or thresholds."""

from dataclasses import dataclass, replace
from typing import Protocol, Self

import numpy as np

from intentory.arrays import Bools, Floats, Ints, Sparse


@dataclass(frozen=True)
class Inputs:
    terms: Sparse  # (texts, terms)
    vectors: Floats | None = None  # (texts, dimensions)
    parts: Sparse | None = None  # (terms, terms): in training, what each term stands for
    chinese: float = 0.0  # in training, the share of tokens that are Chinese characters
    sample_weight: Floats | None = None  # (texts,): in training; 1 for each if None
    chinese_encoder: bool = False  # in training, whether the encoder is made for Chinese
    tickets: bool = False  # in training, whether the texts are long

    def take(self, rows: Ints) -> "Inputs":
        vectors = None if self.vectors is None else self.vectors[rows]
        sample_weight = None if self.sample_weight is None else self.sample_weight[rows]
        return replace(self, terms=self.terms[rows], vectors=vectors, sample_weight=sample_weight)

    def weights(self) -> Floats:
        if self.sample_weight is None:
            return np.ones(self.terms.shape[0], np.float32)
        return self.sample_weight


class Learner(Protocol):
    """A dataclass with a SCHEMA, which `storage.parts` saves."""

    @classmethod
    def fit(cls, inputs: Inputs, targets: Bools) -> Self:
        """`targets` is (texts, intents); a `none` example has no True."""

    def scores(self, inputs: Inputs) -> Floats:
        """(texts, intents), about 1 for an intent that applies and 0 for one that does not."""
