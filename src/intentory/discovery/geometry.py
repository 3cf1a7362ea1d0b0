"""Sentence vectors as points: groups' centres, fewer dimensions, a better metric, and k-means."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
from scipy.sparse import csr_array

from intentory.arrays import Floats, Ints, Sparse, unit_rows
from intentory.threads import in_threads, one_blas_thread

T = TypeVar("T")
DIMENSIONS = 128  # of the points that are clustered
_ROUNDS = 3  # of k-means, whose groups are only a start
_BLOCK = 512  # points at a time, whose cosines then fit the processor's cache


def in_blocks(work: Callable[[slice], T], rows: int, size: int = _BLOCK) -> list[T]:
    """The result for each block of rows, from all processors."""
    with one_blas_thread:
        return in_threads(work, (slice(start, start + size) for start in range(0, rows, size)))


def one_hot(labels: Ints, count: int | None = None) -> Sparse:
    """Shape (rows, count). A row labelled -1 is empty."""
    placed = labels >= 0
    starts = np.concatenate([[0], np.cumsum(placed)])
    shape = len(labels), int(labels.max(initial=-1)) + 1 if count is None else count
    return csr_array((np.ones(starts[-1], np.float32), labels[placed], starts), shape=shape)


def renumbered(labels: Ints) -> Ints:
    """Labels from 0 without gaps, in their old order. -1 stays."""
    return np.where(labels < 0, -1, np.searchsorted(np.unique(labels[labels >= 0]), labels))


def means(points: Floats, labels: Ints) -> Floats:
    members = one_hot(labels)
    return np.asarray(members.T @ points / np.maximum(members.sum(axis=0), 1)[:, None])


def centroids(points: Floats, labels: Ints) -> Floats:
    """Each group's mean direction, as a unit vector."""
    return unit_rows(one_hot(labels).T @ points)


def cosine_to_centroid(points: Floats, labels: Ints) -> Floats:
    """Of each unit vector with its own group's."""
    return np.asarray(np.vecdot(points, centroids(points, labels)[labels]))


def principal(points: Floats, dimensions: int = DIMENSIONS) -> Floats:
    """Centred unit vectors along the directions in which the points differ most."""
    centred = points - points.mean(axis=0)
    if centred.shape[1] <= dimensions:
        return unit_rows(centred)
    sample = unit_rows(centred[:: len(centred) // 5_000 + 1])
    return unit_rows(centred @ np.linalg.eigh(sample.T @ sample)[1][:, -dimensions:])


def k_means(points: Floats, count: int, seed: int) -> Ints:
    """At most `count` groups of unit vectors.

    A fifth of the seeds go to the points that the rest suit worst, so that a small group far
    from all others gets one.
    """
    late = count // 5
    seeds = points[np.random.default_rng(seed).permutation(len(points))[: count - late]]
    labels = _nearest(points, seeds)
    worst = np.argsort(np.vecdot(points, seeds[labels]), kind="stable")[: 2 * late : 2]
    labels[worst] = len(seeds) + np.arange(len(worst))
    for _ in range(_ROUNDS):
        labels = _nearest(points, centroids(points, renumbered(labels)))
    return renumbered(labels)


def _nearest(points: Floats, centres: Floats) -> Ints:
    return np.concatenate(in_blocks(lambda at: (points[at] @ centres.T).argmax(1), len(points)))
