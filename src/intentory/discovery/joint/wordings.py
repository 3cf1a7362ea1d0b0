"""Clusters that are wordings of one intent, as their cues or their clicks show."""

import numpy as np

from intentory.arrays import Bools, Floats, Ints, Sparse
from intentory.discovery.fitting.problem import Problem
from intentory.discovery.geometry import centroids, means, one_hot, renumbered

_FEWEST = 3  # queries of a cluster that have its cue or site
_MAJORITY = 0.5  # and their least share
_GENERAL = 0.2  # a site that more of the clicked queries lead to says nothing
_ALIKE = 0.2  # the least cosine of two clusters that a site joins


def merged_wordings(problem: Problem, clusters: Ints, points: Floats) -> Ints:
    """Clusters merge if most of their queries have the same cue, or if one is the other's nearest
    and most of their clicks lead to the same site. Known intents and opposites stay as they are."""
    centres = centroids(points, clusters)
    same = np.zeros((len(centres), len(centres)), bool)
    if problem.frames is not None:
        same |= _same_majority(problem.frames.cues > 0, clusters, np.bincount(clusters))
    if problem.clicks.nnz:
        sites = (problem.clicks > 0).sum(axis=1)
        clicked = sites > 0
        shares = (problem.clicks > 0).multiply(1 / sites.clip(1)[:, None]).tocsr()
        special = shares.sum(axis=0) < _GENERAL * clicked.sum()
        by_site = _same_majority(shares[:, special], clusters, np.bincount(clusters, clicked))
        # Related intents share a site too, so a site alone must not join them.
        cosines = centres @ centres.T - 2 * np.eye(len(centres))
        nearest = cosines >= cosines.max(axis=1, keepdims=True).clip(min=_ALIKE)
        same |= by_site & (nearest | nearest.T)
    sides = means(problem.polarities, clusters).round()
    same &= sides @ sides.T >= 0
    same[: problem.known] = same[:, : problem.known] = False
    lowest = np.arange(len(same))  # of each connected part, so known intents keep their numbers
    for a, b in np.argwhere(np.triu(same, 1)):
        lowest[np.isin(lowest, lowest[[a, b]])] = lowest[[a, b]].min()
    return renumbered(lowest[clusters])


def _same_majority(tokens: Sparse, clusters: Ints, sizes: Floats | Ints) -> Bools:
    """For each pair of clusters, whether one token leads in both, and most of each has it."""
    counts = np.pad((one_hot(clusters).T @ tokens).toarray(), ((0, 0), (0, 1)))
    leader, most = counts.argmax(axis=1), counts.max(axis=1)
    led = (most > _MAJORITY * sizes) & (most >= _FEWEST)
    return np.asarray((leader[:, None] == leader) & led[:, None] & led)
