"""Sentence vectors as points: fewer dimensions, a better metric, and k-means."""

import numpy as np
from scipy.sparse import csr_array

from intentory.arrays import Floats, Ints, Sparse, unit_rows

_ROUNDS = 3  # of k-means
_FEW_USES = 40  # a word with this many pulls half as hard as a common one


def one_hot(labels: Ints, count: int | None = None) -> Sparse:
    """Shape (rows, count). A row labelled -1 is empty."""
    placed = labels >= 0
    starts = np.concatenate([[0], np.cumsum(placed)])
    shape = len(labels), int(labels.max(initial=-1)) + 1 if count is None else count
    return csr_array((np.ones(starts[-1], np.float32), labels[placed], starts), shape=shape)


def renumbered(labels: Ints) -> Ints:
    """Labels from 0 without gaps, in their old order. -1 stays."""
    return np.where(labels < 0, -1, np.searchsorted(np.unique(labels[labels >= 0]), labels))


def means(points: Floats, labels: Ints, count: int | None = None) -> Floats:
    members = one_hot(labels, count)
    return np.asarray(members.T @ points / np.maximum(members.sum(axis=0), 1)[:, None])


def principal(points: Floats, dimensions: int) -> Floats:
    """Centred unit vectors along the directions in which the points differ most."""
    centred = unit_rows(points - points.mean(axis=0))
    if centred.shape[1] <= dimensions:
        return centred
    sample = centred[:: len(centred) // 5_000 + 1]
    return unit_rows(centred @ np.linalg.eigh(sample.T @ sample)[1][:, -dimensions:])


def whitened(points: Floats, labels: Ints, shrinkage: float) -> Floats:
    """Unit vectors in which the differences found inside groups, such as phrasing, count less.

    The pooled covariance of the labelled rows is shrunk toward a sphere, more so for few rows.
    """
    placed = labels >= 0
    residuals = points[placed] - means(points, labels)[labels[placed]]
    degrees_of_freedom = len(residuals) - len(np.unique(labels[placed]))
    variances, axes = np.linalg.eigh(residuals.T @ residuals)
    if degrees_of_freedom < 1 or variances.mean() < 1e-6:
        return points
    floor = variances.mean() * (shrinkage + points.shape[1] / degrees_of_freedom)
    return unit_rows(points @ (axes / np.sqrt(variances + floor)))


def with_words(points: Floats, words: Sparse, labels: Ints, pull: float) -> Floats:
    """Unit vectors drawn toward those of the texts that share their words.

    A word pulls in proportion to the chance that two texts with it share a group in `labels`.
    """
    present = (words > 0).astype(np.float32)
    uses, by_group = present.sum(axis=0), present.T @ one_hot(labels)
    together = ((by_group * by_group).sum(axis=1) - uses) / np.maximum(uses * (uses - 1), 1)
    centres = (present.T @ points) * (together / (uses + _FEW_USES))[:, None]
    return unit_rows(points + pull * (present @ centres))


def k_means(points: Floats, count: int, seed: int) -> Ints:
    """At most `count` groups of unit vectors.

    A fifth of the seeds go to the points that the rest suit worst, so that a small group far
    from all others gets one.
    """
    late = count // 5
    centres = points[np.random.default_rng(seed).permutation(len(points))[: count - late]]
    worst = np.argsort(_nearest(points, centres)[1], kind="stable")[: 2 * late : 2]
    centres = np.vstack([centres, points[worst]])
    for _ in range(_ROUNDS):
        labels = renumbered(_nearest(points, centres)[0])
        centres = unit_rows(one_hot(labels).T @ points)
    return labels


def _nearest(points: Floats, centres: Floats) -> tuple[Ints, Floats]:
    """Each point's nearest centre and its cosine, in blocks that fit the processor's cache."""
    which, cosine = np.empty(len(points), np.int64), np.empty(len(points), np.float32)
    for start in range(0, len(points), 512):
        block = points[start : start + 512] @ centres.T
        which[start : start + 512] = best = block.argmax(axis=1)
        cosine[start : start + 512] = block[np.arange(len(block)), best]
    return which, cosine
