"""Agglomerative clustering, under any rule for the cost of a merge."""

from collections.abc import Callable

import numpy as np

from intentory.arrays import Floats


def agglomerate(
    costs: Floats, merge: Callable[[int, int], Floats], steps: int
) -> list[tuple[int, int]]:
    """The cheapest merges, in order. In each pair the second group joins the first, the lower.

    `costs` is symmetric, and is overwritten. `merge(a, b)` makes the two one, and gives its cost
    of joining each group.
    """
    merges, everyone, gone = [], np.arange(len(costs)), np.zeros(len(costs), bool)
    np.fill_diagonal(costs, np.inf)
    closest = costs.argmin(axis=1)
    for _ in range(steps):
        first = int(costs[everyone, closest].argmin())
        a, b = sorted((first, int(closest[first])))
        merges.append((a, b))
        row, gone[b] = merge(a, b), True
        row[gone] = row[a] = np.inf
        costs[a] = costs[:, a] = row
        costs[b] = costs[:, b] = np.inf
        stale = ~gone & ((closest == a) | (closest == b))
        closest[row < costs[everyone, closest]] = a
        stale[a] = True
        closest[stale] = costs[stale].argmin(axis=1)
    return merges
