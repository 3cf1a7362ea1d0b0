"""Choosing the queries whose answers say most about the traffic that is in doubt."""

import numpy as np
from scipy.linalg import cholesky, solve_triangular

from intentory.arrays import Floats, Ints
from intentory.review.questions.regression import NOISE, radial

_GAMMA = 14.0  # far narrower than the regression's, so that small intents get a question


def weighted_sample(weights: Floats, size: int, random: np.random.Generator) -> tuple[Ints, Floats]:
    """At most `size` rows, and weights that make their sums unbiased (priority sampling).

    Heavy rows are certain to be drawn, and those without weight never are.
    """
    rows = np.flatnonzero(weights > 0)
    if len(rows) <= size:
        return rows, weights[rows]
    priority = weights[rows] / (1 - random.random(len(rows)))
    order = np.argpartition(-priority, size)
    chosen = np.sort(rows[order[:size]])
    return chosen, np.maximum(weights[chosen], priority[order[size]])


def most_informative(points: Floats, weights: Floats, known: Floats, count: int) -> list[int]:
    """In turn, the point whose answer would take most from the weighted variance of all `points`
    under a Gaussian process that has seen the `known` points and the earlier choices.

    So a choice is central to much weight, and far from all that was asked before.
    """
    covariance = radial(points, points, _GAMMA)
    if len(known):
        seen = radial(known, known, _GAMMA) + NOISE * np.eye(len(known), dtype=np.float32)
        factor, across = cholesky(seen, lower=True), radial(points, known, _GAMMA).T
        explained = solve_triangular(factor, across, lower=True, check_finite=False)
        covariance -= explained.T @ explained
    weights = (weights / weights.sum()).astype(np.float32)
    variance, reach = np.diag(covariance) + NOISE, np.square(covariance) @ weights
    # Each choice subtracts an outer product from the covariance. Keeping them apart is faster.
    updates = np.zeros((min(count, len(points)), len(points)), np.float32)
    chosen: list[int] = []
    for step in range(len(updates)):
        gain = reach / variance
        gain[chosen] = -np.inf
        chosen.append(best := int(gain.argmax()))
        earlier = updates[:step]
        update = (covariance[best] - earlier[:, best] @ earlier) / np.sqrt(variance[best])
        weighted = weights * update
        overlap = covariance @ weighted - (earlier @ weighted) @ earlier
        reach += update * (update * (update @ weighted) - 2 * overlap)
        variance -= update**2
        updates[step] = update
    return chosen
