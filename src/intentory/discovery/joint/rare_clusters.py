"""Small groups that are far from everything else: rare intents, which merging would swallow."""

import numpy as np

from intentory.arrays import Floats, Ints, unit_rows
from intentory.discovery.geometry import k_means, one_hot, renumbered
from intentory.discovery.joint.agglomeration import agglomerate

_GROUPS = 600
_FEWEST, _LEAST_SHARE = 3, 0.002  # of the rows are in a rare cluster
_TIGHT = 0.25  # the least mean cosine inside it
_APART = 0.38  # times that, the most with any group outside


def find_rare_clusters(vectors: Floats, points: Floats, largest: float, seed: int) -> Ints:
    """Each row's rare cluster, or -1. `points` are the `vectors` in fewer dimensions.

    The candidates are the nodes of an average-linkage tree over small groups.
    """
    groups = k_means(points, min(_GROUPS, len(points) // 3 + 1), seed)
    sums = one_hot(groups).T @ unit_rows(vectors - vectors.mean(axis=0))
    sizes = np.bincount(groups).astype(np.float32)
    products = sums @ sums.T
    least = max(_FEWEST, _LEAST_SHARE * len(points))
    rare = np.full(len(sizes), -1)
    for number, node in enumerate(_nodes(sums / sizes[:, None], sizes)):
        size = sizes[node].sum()
        if least <= size <= largest:
            toward = products[node].sum(axis=0)
            inside = (toward[node].sum() - size) / (size * (size - 1))
            # Adding to a group's size keeps one stray member from spoiling its cluster.
            outside = np.delete(toward / (size * (sizes + 1)), node).max(initial=0)
            if inside > _TIGHT and outside < _APART * inside:
                rare[node] = number
    return rare[groups]


def with_rare_clusters(clusters: Ints, rare: Ints) -> Ints:
    """The clusters, and one more for each rare one that is a minority in its own."""
    result = clusters.copy()
    for number in np.unique(rare[rare >= 0]):
        homes = np.bincount(clusters[rare == number])
        if 2 * homes.max() < (clusters == homes.argmax()).sum():
            result[rare == number] = result.max() + 1
    return renumbered(result)


def _nodes(centres: Floats, sizes: Floats) -> list[list[int]]:
    """The groups under each node of the tree, from the leaves up."""
    under = [[group] for group in range(len(sizes))]
    nodes = list(under)
    # The dot product of two groups' means is the mean cosine between their members.
    for a, b, _ in agglomerate(centres, sizes, lambda group, products, _: -products[group]):
        under[a] = under[a] + under[b]
        nodes.append(under[a])
    return nodes
