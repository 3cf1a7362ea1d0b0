"""The graph that links each text to those most like it."""

import numpy as np
from scipy.sparse import csr_array, diags_array, vstack

from intentory.arrays import Floats, Ints, Sparse, unit_rows
from intentory.discovery.geometry import centroids, in_blocks, k_means
from intentory.text.terms import document_frequencies, idf, tf_idf

_FEWEST, _MOST = 11, 25  # neighbours; between these, a quarter of the root of the rows
_WORD_WEIGHT = 0.2  # of the words' cosine, beside the vectors'
_FADE = 0.22  # a link whose cosine is this much under a text's best counts 1/e
_SMOOTHING_SHARE = 0.77  # of a point that its neighbours replace in each step
_CANDIDATES = 3_000  # points that are searched for one point's neighbours
_CELL = 100  # points that share their candidates


def neighbour_graph(points: Floats, words: Sparse, seed: int, reach: float = 1) -> Sparse:
    """Symmetric link weights, shape (rows, rows). Vectors propose neighbours, and words help to
    choose among them. `reach` scales their number. Needs two rows."""
    rows, weighted = len(points), weighted_words(words)
    count = min(max(int(reach * min(rows**0.5 / 4, _MOST)), _FEWEST), max(1, rows // 4))
    near, cosine = _search(points, min(2 * count, rows - 1), seed)

    def links(at: slice) -> Sparse:
        own = np.arange(rows)[at].repeat(near.shape[1])
        by_words = (weighted[own] * weighted[near[at].ravel()]).sum(axis=1)
        alike = cosine[at] + _WORD_WEIGHT * by_words.reshape(cosine[at].shape)
        best = np.argsort(-alike, axis=1, kind="stable")[:, :count]
        others, alike = (np.take_along_axis(each, best, 1) for each in (near[at], alike))
        weights, starts = np.exp((alike - alike[:, :1]) / _FADE), count * np.arange(len(best) + 1)
        return csr_array((weights.ravel(), others.ravel(), starts), shape=(len(best), rows))

    directed = vstack(in_blocks(links, rows), format="csr")
    return directed + directed.T


def random_walk(graph: Sparse) -> Sparse:
    """The matrix that replaces each row by the mean of its neighbours."""
    return (diags_array(1 / graph.sum(axis=1)) @ graph).tocsr()


def smoothed(points: Floats, walk: Sparse, steps: int) -> Floats:
    """Unit vectors, each drawn toward its neighbours: wording fades, and the subject stays."""
    for _ in range(steps):
        points = unit_rows(blended(points, walk, _SMOOTHING_SHARE))
    return points


def blended(values: Floats, walk: Sparse, share: float) -> Floats:
    """Each row, with this `share` of it replaced by the mean of its neighbours."""

    def blend(at: slice) -> Floats:
        return np.asarray((1 - share) * values[at] + share * (walk[at] @ values))

    return np.vstack(in_blocks(blend, len(values), 1_024))


def weighted_words(counts: Sparse) -> Sparse:
    """Unit rows in which each term that occurs weighs its inverse document frequency."""
    return tf_idf(counts, idf(document_frequencies(counts), counts.shape[0] + 1))


def _search(points: Floats, count: int, seed: int) -> tuple[Ints, Floats]:
    """Each point's nearest others and their cosines, in no order; exact up to _CANDIDATES points.

    The points of one k-means cell search the cells that their members are nearest to.
    """
    cells = k_means(points, len(points) // _CELL + 1, seed)
    centres, sizes = centroids(points, cells), np.bincount(cells)
    members = np.split(np.argsort(cells, kind="stable"), np.cumsum(sizes)[:-1])
    near = np.empty((len(points), count), np.int32)
    cosine = np.empty((len(points), count), np.float32)

    def search(cell: int) -> None:
        own = members[cell]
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
            np.fill_diagonal(block[:, start:], -np.inf)  # a point is not its own neighbour
            top = np.argpartition(block, -count, axis=1)[:, -count:]
            near[rows], cosine[rows] = pool[top], np.take_along_axis(block, top, 1)

    in_blocks(lambda at: search(at.start), len(members), 1)
    return near, cosine
