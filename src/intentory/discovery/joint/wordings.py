"""Clusters that are wordings of one intent, as their cues or their clicks show."""

import numpy as np
from scipy.sparse.csgraph import connected_components

from intentory.arrays import Bools, Floats, Ints, Sparse, unit_rows
from intentory.discovery.fitting.problem import Problem
from intentory.discovery.geometry import means, one_hot, renumbered
from intentory.discovery.joint.config import Config

_FEWEST = 3  # queries of a cluster that have its cue or site


def merged_wordings(problem: Problem, clusters: Ints, points: Floats, config: Config) -> Ints:
    """Clusters merge if most of their queries have the same cue, or if they are alike and most of
    their clicked queries lead to the same site. Known intents and opposites stay as they are."""
    centres = unit_rows(means(points, clusters))
    same = np.eye(len(centres), dtype=bool)
    if problem.frames is not None:
        same |= _same_majority(problem.frames.cues > 0, clusters, np.bincount(clusters), config)
    if problem.clicks.nnz:
        sites = (problem.clicks > 0).sum(axis=1)
        clicked = sites > 0
        shares = (problem.clicks > 0).multiply(1 / sites.clip(1)[:, None]).tocsr()
        special = shares.sum(axis=0) < config.general_site * clicked.sum()
        by_site = _same_majority(
            shares[:, special], clusters, np.bincount(clusters, clicked), config
        )
        same |= by_site & (centres @ centres.T > config.alike)
    if problem.polarities is not None:
        sides = means(problem.polarities, clusters).round()
        same &= sides @ sides.T >= 0
    same[: problem.known] = same[:, : problem.known] = False
    parts = connected_components(same)[1]
    first = np.unique(parts, return_index=True)[1]  # so that known intents keep their numbers
    return renumbered(first[parts][clusters])


def _same_majority(tokens: Sparse, clusters: Ints, sizes: Floats | Ints, config: Config) -> Bools:
    """For each pair of clusters, whether one token leads in both, and most of each has it."""
    counts = np.pad((one_hot(clusters).T @ tokens).toarray(), ((0, 0), (0, 1)))
    leader, most = counts.argmax(axis=1), counts.max(axis=1)
    led = (most > config.majority * sizes) & (most >= _FEWEST)
    return np.asarray((leader[:, None] == leader) & led[:, None] & led)
