"""A linear support vector machine for each intent: the learner of `fast`."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from intentory.arrays import Bools, Floats
from intentory.classifier.learners import Inputs
from intentory.storage.parts import schema

_SOFTNESS, _PASSES = 0.25, 10


@dataclass(frozen=True)
class LinearSvm:
    """Squared hinge loss that asks for 1 or more where an intent applies, and else 0 or less.

    There is no intercept, so a text with no known term scores 0 however uneven the intents are.
    """

    SCHEMA = schema("weights")

    weights: Floats  # (terms, intents)

    @classmethod
    def fit(cls, inputs: Inputs, targets: Bools, passes: int = _PASSES) -> Self:
        from intentory.classifier.learners.descent import descend  # prediction needs no Numba

        terms = inputs.terms @ inputs.parts
        weights = np.zeros((terms.shape[1], targets.shape[1]), np.float32)
        duals = np.zeros(targets.shape, np.float32)
        wanted, random = np.ascontiguousarray(targets), np.random.default_rng(0)
        softness = _SOFTNESS / inputs.weights()
        for _ in range(passes):
            order = random.permutation(len(targets))
            descend(
                terms.indptr, terms.indices, terms.data, wanted, order, softness, duals, weights
            )
        return cls(inputs.parts @ weights)

    def scores(self, inputs: Inputs) -> Floats:
        return np.asarray(inputs.terms @ self.weights)
