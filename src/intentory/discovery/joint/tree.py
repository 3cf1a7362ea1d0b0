"""Merging small groups into clusters, and choosing where to stop."""

import numpy as np

from intentory.arrays import Floats, Ints, Sparse
from intentory.discovery.geometry import one_hot, renumbered
from intentory.discovery.joint.agglomeration import agglomerate

_LINK_WEIGHT = 0.8  # of the share of links inside clusters, beside the variance explained
_PRICE = 0.1  # of multiplying the number of clusters by e
_LARGE, _LARGE_BONUS = 150, 0.004  # rows in the mean cluster; times ln(size / _LARGE) squared
_TOLERANCE = 0.004  # cuts that gain this much less than the best count 1/e


class Tree:
    """The order in which groups merge, given their `centres` and each row's group.

    A merge costs the squared distance times (ab / (a + b)) ** size_power, for sizes a and b.
    A power of 1 is Ward's rule, which favours even sizes. The first `apart` groups never join each
    other, and their `reluctance` raises the cost of taking in a group that is large beside them.
    """

    def __init__(
        self,
        centres: Floats,
        groups: Ints,
        size_power: float = 1,
        apart: int = 0,
        reluctance: Floats | float = 0,
    ) -> None:
        self.groups, self.leaves, self.size_power = groups, len(centres), size_power
        weights = np.zeros(self.leaves)
        weights[:apart] = reluctance

        def cost(a: int, products: Floats, sizes: Floats) -> Floats:
            distances = (products[a, a] + products.diagonal() - 2 * products[a]).clip(0)
            growth = weights[a] * np.log1p(sizes / sizes[a]) + weights * np.log1p(sizes[a] / sizes)
            return np.asarray(distances * (1 / sizes[a] + 1 / sizes) ** -size_power * (1 + growth))

        self._merges = agglomerate(centres, np.bincount(groups), cost, apart)

    def cut(self, clusters: int) -> Ints:
        """Each row's cluster. The groups kept apart keep their numbers."""
        root = np.arange(self.leaves)
        for a, b, _ in reversed(self._merges[: max(0, self.leaves - clusters)]):
            root[b] = root[a]
        return renumbered(root)[self.groups]

    def natural_count(self, graph: Sparse) -> int:
        """The number of clusters that best pays for itself.

        More clusters explain more variance, but cut more of the graph's links and cost more to
        name. The best few cuts are averaged, since the optimum is flat.
        """
        members = one_hot(self.groups)
        links = (members.T @ graph @ members).toarray() / max(graph.sum(), 1e-9)
        gain = [0.0]
        for a, b, loss in self._merges:
            gain.append(gain[-1] - loss / len(self.groups) + _LINK_WEIGHT * 2 * links[a, b])
            links[a] += links[b]
            links[:, a] += links[:, b]
        counts = self.leaves - np.arange(len(gain))
        net = np.array(gain) - _PRICE * np.log(counts)
        # Few links cross the inside of a large cluster, so halving it looks cheaper than it is.
        size = len(self.groups) / counts
        net += _LARGE_BONUS * np.log(np.maximum(size / _LARGE, 1)) ** 2
        weights = np.exp((net - net.max()) / _TOLERANCE) / counts
        return round(float(np.exp(weights @ np.log(counts) / weights.sum())))
