"""From sentence vectors to the points that are clustered, with what the encoder underrates."""

import numpy as np

from intentory.arrays import Floats, Ints, Sparse, unit_rows
from intentory.discovery.fitting.problem import Problem
from intentory.discovery.geometry import k_means, means, one_hot, principal

_TAUGHT_DIMENSIONS = 256  # of the metric that labelled texts teach
_SHRINKAGE = 0.1  # of their covariance toward a sphere, however many they are
_OPPOSITE_WEIGHT = 0.9  # of an axis such as on or off, beside a unit vector
_AROUND, _EACH_SIDE = 40, 0.15  # like queries, and the share of them that each side needs
_FEW_USES = 40  # a word with this many pulls half as hard as a common one


def points_of(problem: Problem, vectors: Floats) -> Floats:
    """Unit vectors in the metric that labelled texts teach, with more axes for opposites."""
    if (problem.labelled >= 0).any():
        vectors = _whitened(principal(vectors, _TAUGHT_DIMENSIONS), problem.labelled)
    points = principal(vectors)
    if not problem.polarities.any():
        return points
    sides = _contested(problem.polarities, points, problem.seed)
    return unit_rows(np.hstack([points, _OPPOSITE_WEIGHT * sides], dtype=np.float32))


def pulled_by_words(points: Floats, words: Sparse, labels: Ints, pull: float) -> Floats:
    """Unit vectors drawn toward those of the texts that share their words.

    A word pulls in proportion to the chance that two texts with it share a group in `labels`.
    """
    present = (words > 0).astype(np.float32)
    uses, by_group = present.sum(axis=0), present.T @ one_hot(labels)
    together = ((by_group * by_group).sum(axis=1) - uses) / np.maximum(uses * (uses - 1), 1)
    centres = (present.T @ points) * (together / (uses + _FEW_USES))[:, None]
    return unit_rows(points + pull * (present @ centres))


def _whitened(points: Floats, labels: Ints) -> Floats:
    """Unit vectors in which the differences found inside groups, such as phrasing, count less.

    The pooled covariance of the labelled rows is shrunk toward a sphere, more so for few rows.
    """
    placed = labels >= 0
    residuals = points[placed] - means(points, labels)[labels[placed]]
    degrees_of_freedom = len(residuals) - len(np.unique(labels[placed]))
    variances, axes = np.linalg.eigh(residuals.T @ residuals)
    if degrees_of_freedom < 1 or variances.mean() < 1e-6:
        return points
    floor = variances.mean() * (_SHRINKAGE + points.shape[1] / degrees_of_freedom)
    return unit_rows(points @ (axes / np.sqrt(variances + floor)))


def _contested(sides: Floats, points: Floats, seed: int) -> Floats:
    """The sides that queries take, where like queries take the other. Elsewhere, as with "add" in
    "add a song", the word is only one wording among many."""
    cells = k_means(points, len(points) // _AROUND + 1, seed)
    both = np.minimum(means(sides.clip(0), cells), means((-sides).clip(0), cells)) >= _EACH_SIDE
    return np.asarray(sides * both[cells])[:, both.any(axis=0)]
