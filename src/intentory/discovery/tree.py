"""Merging small groups into clusters, and choosing where to stop."""

import numpy as np

from intentory.arrays import Floats, Ints, Sparse
from intentory.discovery.geometry import one_hot, renumbered

_SIZE_POWER = 0.8  # 1 is Ward's rule, which favours even sizes; real logs are uneven
_LINK_WORTH = 0.8  # of the share of links inside clusters, beside the share of variance explained
_PRICE = 0.115  # of multiplying the number of clusters by e
_TOLERANCE = 0.004


class Tree:
    """The order in which groups of points merge. The first `apart` groups never join each other."""

    def __init__(self, points: Floats, groups: Ints, apart: int = 0) -> None:
        self.groups, members = groups, one_hot(groups)
        self.leaves = members.shape[1]
        self.merges: list[tuple[int, int]] = []  # the second joins the first, which is lower
        self._losses: list[float] = []  # of explained variance, for each merge
        sizes = members.sum(axis=0).astype(np.float64)
        centres = (members.T @ points) / sizes[:, None]
        lengths = (centres**2).sum(axis=1)
        distances = np.maximum(lengths[:, None] + lengths - 2 * centres @ centres.T, 0)
        costs = distances * (1 / (1 / sizes[:, None] + 1 / sizes)) ** _SIZE_POWER
        costs[:apart, :apart] = np.inf
        np.fill_diagonal(costs, np.inf)
        closest = costs.argmin(axis=1)
        gone, everyone = np.zeros(self.leaves, bool), np.arange(self.leaves)
        for _ in range(self.leaves - max(apart, 1)):
            first = int(costs[everyone, closest].argmin())
            a, b = sorted((first, int(closest[first])))
            share = sizes[b] / (sizes[a] + sizes[b])
            self.merges.append((a, b))
            self._losses.append(distances[a, b] * sizes[a] * share / len(points))
            distances[a] = distances[:, a] = np.maximum(
                (1 - share) * (distances[a] - share * distances[a, b]) + share * distances[b], 0
            )
            sizes[a] += sizes[b]
            gone[b] = True
            row = distances[a] * (1 / (1 / sizes[a] + 1 / sizes)) ** _SIZE_POWER
            row[gone] = row[a] = np.inf
            if a < apart:
                row[:apart] = np.inf
            costs[a] = costs[:, a] = row
            costs[b] = costs[:, b] = np.inf
            stale = ~gone & ((closest == a) | (closest == b) | (row < costs[everyone, closest]))
            stale[a] = True
            closest[stale] = costs[stale].argmin(axis=1)

    def cut(self, clusters: int) -> Ints:
        """Each point's cluster. The groups kept apart keep their numbers."""
        root = np.arange(self.leaves)
        for a, b in reversed(self.merges[: max(0, self.leaves - clusters)]):
            root[b] = root[a]
        return renumbered(root)[self.groups]

    def natural_count(self, graph: Sparse) -> int:
        """The number of clusters that best pays for itself.

        More clusters explain more variance, but cut more of the graph's links and cost more to
        name. The best few cuts are averaged, since the optimum is flat.
        """
        members = one_hot(self.groups)
        links = (members.T @ graph @ members).toarray() / graph.sum()
        worth = [0.0]
        for (a, b), loss in zip(self.merges, self._losses, strict=True):
            worth.append(worth[-1] - loss + _LINK_WORTH * 2 * links[a, b])
            links[a] += links[b]
            links[:, a] += links[:, b]
        counts = self.leaves - np.arange(len(worth))
        net = np.array(worth) - _PRICE * np.log(counts)
        weights = np.exp((net - net.max()) / _TOLERANCE) / counts
        return round(float(np.exp(weights @ np.log(counts) / weights.sum())))
