"""Kernel ridge regression on sentence vectors."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from intentory.arrays import Bools, Floats, Ints
from intentory.storage.parts import schema
from intentory.threads import in_threads, one_blas_thread

_GAMMA, _RIDGE = 2.5, 0.15
_MOST_EXACT = 16_384  # examples; their kernel takes 1 GB
_LANDMARKS = 4_096
_STEP = 2_048
_PART = 2_560  # landmarks that one thread scores


@dataclass(frozen=True)
class KernelRidge:
    """A score is a weighted sum of exp(gamma * (cosine - 1)) to the landmarks.

    Every example is a landmark, up to a limit. Past it a sample is, while all examples still
    shape the weights (Nystrom's method), so time grows linearly and memory stays bounded.
    """

    SCHEMA = schema("rows", "landmarks", "weights", gamma="sharpness")

    rows: Ints  # (landmarks,): which examples they are
    landmarks: Floats  # (landmarks, dimensions)
    weights: Floats  # (landmarks, intents)
    gamma: float = _GAMMA

    @classmethod
    def fit(cls, vectors: Floats, targets: Bools, sample_weight: Floats) -> Self:
        if len(vectors) <= _MOST_EXACT:
            weights = _solve(
                _kernel(vectors, vectors), _RIDGE / sample_weight, targets.astype(np.float32)
            )
            return cls(np.arange(len(vectors)), vectors, weights)
        rows = _landmarks(vectors, targets)
        landmarks = vectors[rows]
        # Normal equations square the condition number, hence double precision.
        normal = _RIDGE * _kernel(landmarks, landmarks).astype(np.float64)
        moments = np.zeros((len(rows), targets.shape[1]))
        for start in range(0, len(vectors), _STEP):
            step = slice(start, start + _STEP)
            root = np.sqrt(sample_weight[step, None], dtype=np.float64)
            near = root * _kernel(vectors[step], landmarks)
            normal += near.T @ near
            moments += near.T @ (root * targets[step])
        return cls(rows, landmarks, _solve(normal, 1e-3, moments).astype(np.float32))

    def scores(self, vectors: Floats) -> Floats:
        def part(start: int) -> Floats:
            at = slice(start, start + _PART)
            return np.asarray(_kernel(vectors, self.landmarks[at], self.gamma) @ self.weights[at])

        with one_blas_thread:
            return np.asarray(sum(in_threads(part, range(0, len(self.landmarks), _PART))))


def _kernel(first: Floats, second: Floats, gamma: float = _GAMMA) -> Floats:
    kernel = (gamma * first) @ second.T
    kernel -= gamma
    return np.asarray(np.exp(kernel, out=kernel))


def _solve(matrix: Floats, ridge: Floats | float, right: Floats) -> Floats:
    """Overwrites `matrix`, which is symmetric: its transpose is the layout that LAPACK wants."""
    from scipy.linalg import cho_factor, cho_solve

    matrix[np.diag_indices_from(matrix)] += ridge
    factor = cho_factor(matrix.T, lower=True, overwrite_a=True, check_finite=False)
    return np.ascontiguousarray(cho_solve(factor, right, check_finite=False))


def _landmarks(vectors: Floats, targets: Bools) -> Ints:
    """Examples with distinct vectors, from each intent in turn, so that small ones have some."""
    random = np.random.default_rng(0)
    fingerprints = vectors @ random.standard_normal((vectors.shape[1],), dtype=np.float32)
    rows = random.permutation(np.unique(fingerprints, return_index=True)[1])
    groups = np.where(targets.any(axis=1), targets.argmax(axis=1), -1)[rows]
    order = np.argsort(groups, kind="stable")
    turns = np.arange(len(rows)) - np.searchsorted(groups[order], groups[order])
    return np.sort(rows[order[np.argsort(turns, kind="stable")[:_LANDMARKS]]])
