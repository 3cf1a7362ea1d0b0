"""Between runs: which clusters of a fresh fit are really new."""

import numpy as np

from intentory.arrays import Floats, Ints
from intentory.discovery.fitting.problem import Problem
from intentory.discovery.geometry import centroids, renumbered

_NOVEL = 0.3  # a query is novel if its share of earlier neighbours is under this times the mean
_PART = 0.25  # of a fresh cluster that must be new for a cluster to open
_LEAST = 3  # queries


def incremental_start(problem: Problem, fresh: Ints, familiar: Floats) -> Ints:
    """A start for the final fit: the earlier clusters, then those to open, and -1 for the rest.

    `fresh` is a clustering of all queries that ignores earlier runs. `familiar` is the share of
    earlier queries around each query.
    """
    old = problem.earlier >= 0
    novel = ~old & (problem.released | (familiar < _NOVEL * familiar[old].mean()))
    sizes = np.bincount(fresh)
    novel_sizes = np.bincount(fresh[novel], minlength=len(sizes))
    if problem.new is None:
        least = np.where(np.bincount(fresh[problem.released], minlength=len(sizes)), 1, _LEAST)
        opened = np.flatnonzero(novel_sizes >= np.maximum(least, _PART * sizes))
        if problem.released.any() and not len(opened):
            opened = novel_sizes.argmax(axis=0, keepdims=True)
    else:
        opened = np.argsort(-novel_sizes, kind="stable")[: problem.new]
        novel = novel if novel.sum() >= problem.new else ~old
    joining = novel & np.isin(fresh, opened)
    return renumbered(np.where(joining, problem.kept + fresh, problem.earlier))


def outside_earlier(problem: Problem, clusters: Ints, points: Floats) -> Ints:
    """The clusters, with each released query that fell into an earlier one sent to the nearest new
    one: regrouping must not change what a person has decided."""
    misplaced = problem.released & (clusters < problem.kept)
    centres = centroids(points, clusters)[problem.kept :]
    if len(centres):
        clusters = clusters.copy()
        clusters[misplaced] = problem.kept + (points[misplaced] @ centres.T).argmax(axis=1)
    return clusters
