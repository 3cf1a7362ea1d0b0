"""Kernel ridge regression: an exponential kernel on vectors plus a linear one on terms."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from intentory.arrays import Bools, Floats
from intentory.classifier.learners import Inputs

_SHARPNESS, _TERM_WEIGHT, _RIDGE = 2.0, 0.3, 0.05


@dataclass(frozen=True)
class KernelRidge:
    vectors: Floats  # (examples, dimensions)
    vector_weights: Floats  # (examples, intents)
    term_weights: Floats  # (terms, intents)

    @classmethod
    def fit(cls, inputs: Inputs, targets: Bools) -> Self:
        from scipy.linalg import solve

        vectors = _vectors(inputs)
        kernel = _kernel(vectors, vectors)
        for start in range(0, len(kernel), 1024):
            rows = slice(start, start + 1024)
            kernel[rows] += _TERM_WEIGHT * (inputs.terms[rows] @ inputs.terms.T).toarray()
        kernel[np.diag_indices_from(kernel)] += _RIDGE
        dual = solve(kernel, targets.astype(np.float32), assume_a="pos", overwrite_a=True)
        return cls(vectors, dual, _TERM_WEIGHT * (inputs.terms.T @ dual))

    def scores(self, inputs: Inputs) -> Floats:
        near = _kernel(_vectors(inputs), self.vectors) @ self.vector_weights
        return np.asarray(near + inputs.terms @ self.term_weights)


def _kernel(first: Floats, second: Floats) -> Floats:
    return np.asarray(np.exp(_SHARPNESS * (first @ second.T - 1)))


def _vectors(inputs: Inputs) -> Floats:
    empty = np.zeros((inputs.terms.shape[0], 0), np.float32)
    return empty if inputs.vectors is None else inputs.vectors
