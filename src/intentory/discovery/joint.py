"""The method `joint`: the intent generates the query's sentence vector and its clicks."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import csr_array

from intentory.arrays import Floats, Ints, Sparse, softmax, unit_rows
from intentory.discovery.problem import Problem, Solution

_NEIGHBOURS, _SHARPNESS, _ROUNDS = 12, 25.0, 20


def solve_joint(problem: Problem) -> Solution:
    assert problem.vectors is not None
    vectors = unit_rows(problem.vectors - problem.vectors.mean(axis=0))
    graph = _neighbour_graph(vectors)
    vectors = unit_rows(vectors + graph @ vectors + graph @ (graph @ vectors))
    free = problem.clamped < 0
    start = problem.clamped.copy()
    new = round(np.sqrt(free.sum() / 2)) if problem.new is None else problem.new
    if new and free.any():
        start[free] = problem.fixed + _first_clusters(vectors[free], new, problem.seed)
    posteriors = (start[:, None] == np.arange(problem.fixed + new)).astype(np.float32)
    clicks = (problem.clicks > 0).astype(np.float32)
    for _ in range(_ROUNDS):
        centres = unit_rows(posteriors.T @ vectors)
        evidence = _SHARPNESS * vectors @ centres.T + _click_evidence(clicks, posteriors)
        fresh = softmax(evidence)
        posteriors[free] = ((fresh + graph @ fresh) / 2)[free]
    return Solution(posteriors.argmax(axis=1), posteriors.max(axis=1))


def _neighbour_graph(vectors: Floats) -> Sparse:
    count = min(_NEIGHBOURS, len(vectors))
    blocks = np.array_split(vectors, len(vectors) // 512 + 1)
    near = np.vstack([np.argpartition(-b @ vectors.T, count - 1)[:, :count].copy() for b in blocks])
    weights = np.full(near.size, 1 / count, np.float32)
    starts = np.arange(0, near.size + 1, count)
    return csr_array((weights, near.ravel(), starts), shape=(len(vectors), len(vectors)))


def _first_clusters(vectors: Floats, count: int, seed: int) -> Ints:
    """Over-cluster by k-means, then merge by Ward's rule."""
    if len(vectors) < 2:
        return np.zeros(len(vectors), int)
    centres = np.random.default_rng(seed).permutation(vectors)[: 8 * count]
    for _ in range(8):
        nearest = (vectors @ centres.T).argmax(axis=1)
        centres = np.zeros_like(centres)
        np.add.at(centres, nearest, vectors)
        centres = unit_rows(centres)
    return np.asarray(fcluster(linkage(centres, "ward"), count, "maxclust")[nearest] - 1)


def _click_evidence(clicks: Sparse, posteriors: Floats) -> Floats:
    counts = clicks.T @ posteriors
    counts += 50 * counts.sum(axis=1, keepdims=True) / max(counts.sum(), 1) + 1e-6
    return np.asarray(clicks @ np.log(counts / counts.sum(axis=0)))
