"""The graph that links each text to those most like it."""

import numpy as np
from scipy.sparse import csr_array, diags_array

from intentory.arrays import Floats, Ints, Sparse, unit_rows
from intentory.discovery.geometry import k_means, means
from intentory.discovery.joint.config import CONFIG, Config
from intentory.text.terms import document_frequencies, idf, tf_idf

_CANDIDATES = 3_000  # points that are searched for one point's neighbours
_CELL = 100  # points that share their candidates


def neighbour_graph(
    points: Floats, words: Sparse, seed: int, reach: float = 1, config: Config = CONFIG
) -> Sparse:
    """Symmetric link weights, shape (rows, rows). Vectors propose neighbours, and words help to
    choose among them. `reach` scales their number. Needs two rows."""
    rows, (fewest, most) = len(points), config.neighbours
    count = min(int(np.clip(reach * min(rows**0.5 / 4, most), fewest, None)), max(1, rows // 4))
    near, cosine = _search(points, min(2 * count, rows - 1), seed)
    weighted = weighted_words(words)
    for rank in range(near.shape[1]):
        cosine[:, rank] += config.word_weight * (weighted * weighted[near[:, rank]]).sum(axis=1)
    best = np.argsort(-cosine, axis=1, kind="stable")[:, :count]
    near, cosine = np.take_along_axis(near, best, 1), np.take_along_axis(cosine, best, 1)
    weights = np.exp((cosine - cosine[:, :1]) / config.link_fade)
    links = csr_array(
        (weights.ravel(), near.ravel(), np.arange(0, near.size + 1, count)), shape=(rows, rows)
    )
    return links + links.T


def random_walk(graph: Sparse) -> Sparse:
    """The matrix that replaces each row by the mean of its neighbours."""
    return (diags_array(1 / graph.sum(axis=1)) @ graph).tocsr()


def smoothed(points: Floats, walk: Sparse, steps: int) -> Floats:
    """Unit vectors, each drawn toward its neighbours: wording fades, and the subject stays."""
    for _ in range(steps):
        points = unit_rows(0.3 * points + walk @ points)
    return points


def weighted_words(counts: Sparse) -> Sparse:
    """Unit rows in which each term that occurs weighs its inverse document frequency."""
    return tf_idf(counts, idf(document_frequencies(counts), counts.shape[0] + 1))


def _search(points: Floats, count: int, seed: int) -> tuple[Ints, Floats]:
    """Each point's nearest others and their cosines, in no order; exact up to _CANDIDATES points.

    The points of one k-means cell search the cells that their members are nearest to.
    """
    cells = k_means(points, len(points) // _CELL + 1, seed)
    centres = unit_rows(means(points, cells))
    members = np.split(np.argsort(cells, kind="stable"), np.cumsum(np.bincount(cells))[:-1])
    sizes = np.bincount(cells)
    near = np.empty((len(points), count), np.int32)
    cosine = np.empty((len(points), count), np.float32)
    for cell, own in enumerate(members):
        affinity = points[own] @ centres.T
        priority = np.exp(10 * (affinity - affinity.max(axis=1, keepdims=True))).sum(axis=0)
        priority[cell] = np.inf
        order = np.argsort(-priority, kind="stable")
        order = order[: np.searchsorted(np.cumsum(sizes[order]), _CANDIDATES) + 1]
        pool = np.concatenate([members[other] for other in order])
        searched = points[pool].T
        for start in range(0, len(own), 256):
            rows = own[start : start + 256]
            block = points[rows] @ searched
            block[np.arange(len(rows)), start + np.arange(len(rows))] = -np.inf
            top = np.argpartition(block, -count, axis=1)[:, -count:]
            near[rows], cosine[rows] = pool[top], np.take_along_axis(block, top, 1)
    return near, cosine
