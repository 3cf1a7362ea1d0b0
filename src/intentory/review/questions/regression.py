"""Gaussian process regression from a few queries of the pool to all of them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.linalg import cho_factor, cho_solve, cholesky, solve_triangular

from intentory.arrays import Floats, Ints, Sparse, softmax
from intentory.discovery.geometry import one_hot
from intentory.review.questions.pool import Pool, Space

NOISE = 0.1  # the variance of an answer
_GAMMA, _SMOOTH_GAMMA = 1.5, 2.5
# The shares in the kernel of points, smoothed points, terms and being in one cluster. The first
# suits a log whose intents lie apart, and the last one whose intents cut across its subjects.
_MIXES = np.array([[0.15, 0.55, 0.2, 0.1], [0.3, 0.35, 0.35, 0], [0.5, 0, 0.5, 0]], np.float32)
_EVIDENCE = 2.0  # the targets' columns are correlated, and count as this many independent ones
_OTHER_SPACE = 0.5  # the gain in log-likelihood that it takes to leave the clustering's space


@dataclass(frozen=True)
class Kernel:
    space: Space
    features: tuple[Sparse, Sparse]  # terms and clusters, whose kernels are linear

    def radial_parts(self, first: Ints, second: Ints) -> list[Floats]:
        """Those of the points and of the smoothed points, each of shape (first, second)."""
        return [
            radial(self.space.points[first], self.space.points[second], _GAMMA),
            radial(self.space.smooth[first], self.space.smooth[second], _SMOOTH_GAMMA),
        ]

    def parts(self, rows: Ints) -> Floats:
        """Shape (4, rows, rows), in the order of a row of _MIXES."""
        linear = [(each[rows] @ each[rows].T).toarray() for each in self.features]
        return np.array([*self.radial_parts(rows, rows), *linear])


@dataclass(frozen=True)
class Regression:
    kernel: Kernel
    answered: Ints  # (answers,): rows of the pool
    mix: Floats  # like a row of _MIXES
    covariance: Floats  # (answers, answers), without noise
    targets: Floats  # (answers, labels)
    noise: Floats | float = NOISE  # of each answer

    @classmethod
    def fit(cls, pool: Pool, clusters: Ints, answered: Ints, targets: Floats) -> Self:
        """The space and the mix of kernels are chosen by the answers' marginal likelihood."""
        kernels = [Kernel(space, (pool.terms, one_hot(clusters))) for space in pool.spaces]
        if not len(answered):
            return cls(kernels[0], answered, _MIXES[0], targets[:, :0], targets)
        noise = NOISE * np.eye(len(answered), dtype=np.float32)
        parts = [kernel.parts(answered) for kernel in kernels]
        fits = np.zeros((len(kernels), len(_MIXES)))
        for space, row in np.ndindex(fits.shape):
            covariance = np.tensordot(_MIXES[row], parts[space], 1) + noise
            fits[space, row] = _log_likelihood(covariance, targets)
        fits[1:] -= _OTHER_SPACE
        best = fits.max(axis=1).argmax()
        mix = (softmax(_EVIDENCE * fits[best]) @ _MIXES).astype(np.float32)
        return cls(kernels[best], answered, mix, np.tensordot(mix, parts[best], 1), targets)

    @cached_property
    def residuals(self) -> Floats:
        """Each target less its prediction from the other answers, shape (answers, labels)."""
        identity = np.eye(len(self.answered), dtype=np.float32)
        inverse_factor = solve_triangular(self._factor, identity, check_finite=False)
        return np.asarray(self._weights / np.square(inverse_factor).sum(axis=1, keepdims=True))

    def predict(self, rows: Ints) -> Floats:
        """Shape (rows, labels)."""
        near, smooth = self.kernel.radial_parts(rows, self.answered)
        scores = (self.mix[0] * near + self.mix[1] * smooth) @ self._weights
        for features, weights in zip(self.kernel.features, self._feature_weights, strict=True):
            scores += features[rows] @ weights
        return np.asarray(scores)

    @cached_property
    def _factor(self) -> Floats:
        """The upper Cholesky factor of the covariance with noise."""
        noise = np.diag(np.full(len(self.answered), self.noise, np.float32))
        return np.asarray(cholesky(self.covariance + noise, check_finite=False))

    @cached_property
    def _weights(self) -> Floats:
        return np.asarray(cho_solve((self._factor, False), self.targets, check_finite=False))

    @cached_property
    def _feature_weights(self) -> list[Floats]:
        """A linear kernel is cheaper to apply to its features than to every answer."""
        pairs = zip(self.mix[2:], self.kernel.features, strict=True)
        return [share * (features[self.answered].T @ self._weights) for share, features in pairs]


def radial(first: Floats, second: Floats, gamma: float) -> Floats:
    """A radial kernel of unit vectors, lowered so that unrelated ones have 0."""
    kernel = (gamma * first) @ second.T
    np.exp(kernel, out=kernel)
    kernel -= 1
    kernel /= np.expm1(gamma)
    return np.asarray(kernel)


def _log_likelihood(covariance: Floats, targets: Floats) -> float:
    """Of one column of the targets, at the scale that suits them best, up to a constant."""
    factor = cho_factor(covariance, check_finite=False)
    misfit = (targets * cho_solve(factor, targets, check_finite=False)).sum()
    return float(-len(targets) / 2 * np.log(misfit + 1e-9) - np.log(np.diag(factor[0])).sum())
