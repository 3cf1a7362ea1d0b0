"""Gaussian process regression from a few queries of the pool to all of them.

The kernel adds up radial ones of the points and of the smoothed points, and a linear one of terms.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.linalg import cho_solve, cholesky
from scipy.linalg.lapack import strtri

from intentory.arrays import Floats, Ints, Sparse
from intentory.discovery.geometry import in_blocks
from intentory.review.questions.pool import Pool, Space

NOISE = 0.1  # the variance of an answer
_GAMMA, _SMOOTH_GAMMA = 1.5, 2.5
_POINTS, _SMOOTH, _TERMS = 0.2, 0.5, 0.3  # their shares in the kernel
_OTHER_SPACE = 0.5  # the gain in log-likelihood that it takes to leave the clustering's space


@dataclass(frozen=True)
class Regression:
    space: Space
    terms: Sparse
    answered: Ints  # (answers,): rows of the pool
    targets: Floats  # (answers, labels)
    noise: Floats | float = NOISE  # of each answer

    @classmethod
    def fit(cls, pool: Pool, answered: Ints, targets: Floats) -> Self:
        """In the space where the answers are likeliest: a person may label by subject what was
        clustered by intent."""
        usual, *others = (cls(space, pool.terms, answered, targets) for space in pool.spaces)
        for other in others if len(answered) else ():
            if other._log_likelihood() > usual._log_likelihood() + _OTHER_SPACE:
                return other
        return usual

    @cached_property
    def residuals(self) -> Floats:
        """Each target less its prediction from the other answers, shape (answers, labels)."""
        inverse_factor = strtri(self._factor)[0] if len(self.answered) else self._factor
        return np.asarray(self._weights / np.square(inverse_factor).sum(axis=1, keepdims=True))

    def predict(self, rows: Ints) -> Floats:
        """Shape (rows, labels)."""
        weights, scores = self._weights, self.terms[rows] @ self._term_weights

        def add(at: slice) -> None:
            scores[at] += self._radial(rows[at]) @ weights

        in_blocks(add, len(rows))
        return np.asarray(scores)

    def _radial(self, rows: Ints) -> Floats:
        """Shape (rows, answers)."""
        kernel = radial(self.space.points[rows], self._answers.points, _GAMMA, _POINTS)
        kernel += radial(self.space.smooth[rows], self._answers.smooth, _SMOOTH_GAMMA, _SMOOTH)
        return kernel

    @cached_property
    def _answers(self) -> Space:
        return Space(self.space.points[self.answered], self.space.smooth[self.answered])

    @cached_property
    def _factor(self) -> Floats:
        """The upper Cholesky factor of the answers' covariance."""
        terms = self.terms[self.answered]
        covariance = self._radial(self.answered) + _TERMS * (terms @ terms.T).toarray()
        covariance[np.diag_indices_from(covariance)] += self.noise
        return np.asarray(cholesky(covariance, check_finite=False))

    @cached_property
    def _weights(self) -> Floats:
        return np.asarray(cho_solve((self._factor, False), self.targets, check_finite=False))

    @cached_property
    def _term_weights(self) -> Floats:
        """A linear kernel is cheaper to apply to its features than to every answer."""
        return np.asarray(self.terms[self.answered].T @ (_TERMS * self._weights))

    def _log_likelihood(self) -> float:
        """Of one column of the targets, at the scale that suits them best, up to a constant."""
        misfit = (self.targets * self._weights).sum() + 1e-9
        return float(-len(self.targets) / 2 * np.log(misfit) - np.log(np.diag(self._factor)).sum())


def radial(first: Floats, second: Floats, gamma: float, scale: float = 1.0) -> Floats:
    """A radial kernel of unit vectors: `scale` for equal ones, and 0 for orthogonal ones."""
    kernel = (gamma * first) @ second.T
    np.exp(kernel, out=kernel)
    kernel -= 1
    kernel *= float(scale / np.expm1(gamma))
    return np.asarray(kernel)
