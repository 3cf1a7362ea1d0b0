"""Dividing one cluster into parts."""

import numpy as np

from intentory.arrays import Floats, Ints, Sparse
from intentory.discovery.geometry import k_means, means, principal, renumbered
from intentory.discovery.joint.mixture import Mixture
from intentory.discovery.joint.neighbours import (
    neighbour_graph,
    random_walk,
    smoothed,
    weighted_words,
)
from intentory.discovery.joint.tree import Tree
from intentory.threads import one_blas_thread


def split(vectors: Floats | None, words: Sparse, parts: int, seed: int) -> Ints:
    """Each row's part, from 0. No part is empty unless there are fewer rows than parts.

    `words` holds counts, shape (rows, terms). Without `vectors` the words alone decide.
    """
    rows = words.shape[0]
    if rows <= parts:
        return np.arange(rows)
    with one_blas_thread:
        points = principal(word_vectors(words) if vectors is None else vectors)
        walk = random_walk(neighbour_graph(points, words, seed))
        smooth = smoothed(points, walk, 2)
        groups = k_means(smooth, max(200, 2 * parts), seed)
        if groups.max() < parts:  # too few distinct points, so equal ones have to part
            groups = renumbered(np.where(np.arange(rows) < parts, np.arange(rows), groups + parts))
        start = Tree(means(smooth, groups), groups).cut(parts)
        return Mixture(points, [words], walk).fit(start, np.full(rows, -1), 4)[0]


def word_vectors(words: Sparse) -> Floats:
    """A stand-in for sentence vectors: a fixed random projection of the weighted words."""
    directions = np.random.default_rng(0).standard_normal((words.shape[1], 128), np.float32)
    return np.asarray(weighted_words(words) @ directions)


def split_to(count: int, labels: Ints, first: int, points: Floats, words: Sparse) -> Ints:
    """Halve the largest of the clusters from `first` on, until there are `count` clusters."""
    labels = labels.copy()
    while (
        len(sizes := np.bincount(labels[labels >= 0])) < count and sizes[first:].max(initial=0) > 1
    ):
        rows = np.flatnonzero(labels == first + sizes[first:].argmax())
        labels[rows[split(points[rows], words[rows], 2, 0) == 1]] = len(sizes)
    return labels
