"""Agglomerative clustering of weighted points, under any rule for the cost of a merge."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from intentory.arrays import Floats, Ints

# Of merging one group with each, from the dot products of the groups' means, and their sizes.
Cost = Callable[[int, Floats, Floats], Floats]


class Merge(NamedTuple):
    into: int  # the lower of the two groups
    group: int
    loss: float  # what it adds to the sum of squares within groups


def agglomerate(centres: Floats, sizes: Floats | Ints, cost: Cost, apart: int = 0) -> list[Merge]:
    """The cheapest merges, in order. The first `apart` groups never join each other."""
    centres, sizes = centres.astype(np.float64), sizes.astype(np.float64)
    products = centres @ centres.T
    everyone, gone = np.arange(len(sizes)), np.zeros(len(sizes), bool)

    def costs_of(a: int) -> Floats:
        row = cost(a, products, sizes)
        row[gone] = row[a] = row[: apart if a < apart else 0] = np.inf
        return row

    costs = np.array(list(map(costs_of, range(len(sizes)))))
    merges, closest = [], costs.argmin(axis=1)
    for _ in range(len(sizes) - max(apart, 1)):
        first = int(costs[everyone, closest].argmin())
        a, b = sorted((first, int(closest[first])))
        share = sizes[b] / (sizes[a] + sizes[b])
        squared_distance = products[a, a] + products[b, b] - 2 * products[a, b]
        merges.append(Merge(a, b, squared_distance * sizes[a] * share))
        products[a] += share * (products[b] - products[a])
        products[a, a] += share * (products[a, b] - products[a, a])
        products[:, a] = products[a]
        sizes[a], gone[b] = sizes[a] + sizes[b], True
        costs[a] = costs[:, a] = costs_of(a)
        costs[b] = costs[:, b] = np.inf
        stale = ~gone & ((closest == a) | (closest == b) | (everyone == a))
        closest[costs[a] < costs[everyone, closest]] = a
        closest[stale] = costs[stale].argmin(axis=1)
    return merges
