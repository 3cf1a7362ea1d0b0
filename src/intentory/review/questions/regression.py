"""Gaussian process regression from a few queries of the pool to all of them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from intentory.arrays import Floats, Ints, softmax
from intentory.review.questions.pool import Pool

NOISE = 0.1  # the variance of an answer
_GAMMA, _SMOOTH_GAMMA = 1.5, 2.5
# The shares in the kernel of points, smoothed points, terms and being in one cluster. The first
# suits a log whose intents lie apart, and the last one whose intents cut across its subjects.
_MIXES = np.array([[0.15, 0.55, 0.2, 0.1], [0.3, 0.35, 0.35, 0], [0.5, 0, 0.5, 0]], np.float32)
_EVIDENCE = 2.0  # the independent columns that the targets are taken to be worth


@dataclass(frozen=True)
class Regression:
    pool: Pool
    clusters: Ints  # (pool,)
    answered: Ints  # (answers,): rows of the pool
    mix: Floats  # like a row of _MIXES
    weights: Floats  # (answers, labels)
    misses: Floats  # (answers, labels): each target less its prediction from the other answers

    @classmethod
    def fit(cls, pool: Pool, clusters: Ints, answered: Ints, targets: Floats) -> Self:
        """The mixes of kernels are averaged by how likely each makes the targets."""
        if not len(answered):
            return cls(pool, clusters, answered, _MIXES[0], targets, targets)
        parts = np.array(_kernels(pool, clusters, answered, answered))
        noise = NOISE * np.eye(len(answered), dtype=np.float32)
        fits = [_log_likelihood(np.tensordot(mix, parts, 1) + noise, targets) for mix in _MIXES]
        mix = (softmax(_EVIDENCE * np.array(fits)) @ _MIXES).astype(np.float32)
        inverse = np.linalg.inv(np.tensordot(mix, parts, 1) + noise)
        weights = inverse @ targets
        return cls(pool, clusters, answered, mix, weights, weights / np.diag(inverse)[:, None])

    def predict(self, rows: Ints) -> Floats:
        """Shape (rows, labels)."""
        parts = _kernels(self.pool, self.clusters, rows, self.answered)
        return np.asarray(sum(map(np.multiply, self.mix, parts)) @ self.weights)


def radial(first: Floats, second: Floats, gamma: float) -> Floats:
    """A radial kernel of unit vectors, lowered so that unrelated ones have 0."""
    kernel = (gamma * first) @ second.T
    np.exp(kernel, out=kernel)
    kernel -= 1
    kernel /= np.expm1(gamma)
    return np.asarray(kernel)


def _kernels(pool: Pool, clusters: Ints, first: Ints, second: Ints) -> list[Floats]:
    return [
        radial(pool.points[first], pool.points[second], _GAMMA),
        radial(pool.smooth[first], pool.smooth[second], _SMOOTH_GAMMA),
        (pool.terms[first] @ pool.terms[second].T).toarray(),
        (clusters[first, None] == clusters[second]).astype(np.float32),
    ]


def _log_likelihood(covariance: Floats, targets: Floats) -> float:
    """Of one column of the targets, at the scale that suits them best, up to a constant."""
    factor = cho_factor(covariance, check_finite=False)
    misfit = (targets * cho_solve(factor, targets, check_finite=False)).sum()
    return float(-len(targets) / 2 * np.log(misfit + 1e-9) - np.log(np.diag(factor[0])).sum())
