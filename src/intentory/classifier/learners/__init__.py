"""Learners turn arrays into scores. They know nothing of texts, names or thresholds."""

from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np

from intentory.arrays import Bools, Floats, Ints, Sparse


@dataclass(frozen=True)
class Inputs:
    terms: Sparse  # (texts, terms)
    vectors: Floats | None = None  # (texts, dimensions)
    parts: Sparse | None = None  # (terms, terms): in training, what each term stands for
    chinese: float = 0.0  # in training, the share of tokens that are Chinese characters
    worth: Floats | None = None  # (texts,): in training, what each text counts for; 1 if None

    def take(self, rows: Ints) -> "Inputs":
        vectors = None if self.vectors is None else self.vectors[rows]
        worth = None if self.worth is None else self.worth[rows]
        return Inputs(self.terms[rows], vectors, self.parts, self.chinese, worth)

    def weights(self) -> Floats:
        return np.ones(self.terms.shape[0], np.float32) if self.worth is None else self.worth


class Learner(Protocol):
    """A dataclass of arrays, JSON values and other such dataclasses, which is how it is saved."""

    @classmethod
    def fit(cls, inputs: Inputs, targets: Bools) -> Self:
        """`targets` is (texts, intents); a `none` example has no True."""

    def scores(self, inputs: Inputs) -> Floats:
        """(texts, intents), about 1 for an intent that applies and 0 for one that does not."""
