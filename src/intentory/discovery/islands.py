"""Small groups that are far from everything else: rare intents, which merging would swallow."""

import numpy as np

from intentory.arrays import Floats, Ints, unit_rows
from intentory.discovery.geometry import k_means, one_hot, renumbered

_GROUPS = 600
_LEAST, _LEAST_SHARE = 3, 0.002  # of the rows, in an island
_TIGHT = 0.25  # the least mean cosine inside an island
_APART = 0.38  # times that, the most with any group outside


def find_islands(vectors: Floats, points: Floats, largest: float, seed: int) -> Ints:
    """Each row's island, or -1. `points` are the `vectors` in fewer dimensions.

    The candidates are the nodes of an average-linkage tree over small groups.
    """
    groups = k_means(points, min(_GROUPS, len(points) // 3 + 1), seed)
    sums = one_hot(groups).T @ unit_rows(vectors - vectors.mean(axis=0))
    sizes = np.bincount(groups).astype(np.float32)
    products = sums @ sums.T
    cosines = products / np.outer(sizes, sizes)
    least = max(_LEAST, _LEAST_SHARE * len(points))
    islands = np.full(len(sizes), -1)
    for number, node in enumerate(_nodes(cosines, sizes)):
        size = sizes[node].sum()
        if least <= size <= largest:
            toward = products[node].sum(axis=0)
            inside = (toward[node].sum() - size) / (size * (size - 1))
            # Adding to a group's size keeps one stray member from spoiling its island.
            outside = np.delete(toward / (size * (sizes + 1)), node).max(initial=0)
            if inside > _TIGHT and outside < _APART * inside:
                islands[node] = number
    return islands[groups]


def carved(clusters: Ints, islands: Ints) -> Ints:
    """The clusters, and one more for each island that is a minority in its own."""
    result = clusters.copy()
    for island in np.unique(islands[islands >= 0]):
        homes = np.bincount(clusters[islands == island])
        if 2 * homes.max() < (clusters == homes.argmax()).sum():
            result[islands == island] = result.max() + 1
    return renumbered(result)


def _nodes(cosines: Floats, sizes: Floats) -> list[list[int]]:
    """The groups under each node of the tree, from the leaves up."""
    cosines, sizes = cosines.copy(), sizes.copy()
    np.fill_diagonal(cosines, -np.inf)
    under = [[group] for group in range(len(sizes))]
    nodes = list(under)
    for _ in range(len(sizes) - 1):
        a, b = divmod(int(cosines.argmax()), len(sizes))
        cosines[a] = cosines[:, a] = np.average(cosines[[a, b]], axis=0, weights=sizes[[a, b]])
        cosines[b] = cosines[:, b] = -np.inf
        sizes[a] += sizes[b]
        under[a] = under[a] + under[b]
        nodes.append(under[a])
    return nodes
