"""The collapsed Gibbs sampler of the Click Intent Model (equation 1, in its exact form).

A view is one kind of token that an intent generates: words, or clicked sites. Both are
Dirichlet-multinomial, so one piece of code serves both. For a query whose i-th token (from 0)
is the j-th repeat (from 0) of w, intent k gets the factor

    (n[w, k] + beta + j) / (n[k] + V * beta + i)

The paper leaves out i and j, which is only right for one token.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from intentory.arrays import Floats, Ints, Sparse

_RESCALE_EVERY = 16  # factors; each is above 1e-15, so this many cannot underflow float64


class View(NamedTuple):
    starts: Ints  # (queries + 1,) into tokens
    tokens: Ints  # equal tokens of a query are adjacent
    counts: Floats  # (tokens, intents): token-major, so the loop over intents is contiguous
    totals: Floats  # (intents,)
    beta: float


def make_view(matrix: Sparse, intents: int, beta: float) -> View:
    """A view with empty counts, from whole-number counts of shape (queries, tokens)."""
    repeats = matrix.data.astype(np.int64)
    starts = np.concatenate([[0], np.cumsum(repeats)])[matrix.indptr]
    tokens = np.repeat(matrix.indices, repeats).astype(np.int32)
    counts = np.zeros((max(matrix.shape[1], 1), intents), np.float32)
    return View(starts, tokens, counts, np.zeros(intents), float(beta))


@njit(cache=True, inline="always")
def _tally(view: View, query: int, intent: int, change: float) -> None:
    for at in range(view.starts[query], view.starts[query + 1]):
        view.counts[view.tokens[at], intent] += change
    view.totals[intent] += change * (view.starts[query + 1] - view.starts[query])


@njit(cache=True, inline="always")
def _weigh(view: View, query: int, weights: Floats, totals: Floats) -> None:
    """Multiply `weights` by the view's factors, keeping their sum near 1."""
    first, repeat = view.starts[query], 0
    for k in range(len(weights)):
        totals[k] = view.totals[k] + len(view.counts) * view.beta
    for at in range(first, view.starts[query + 1]):
        token = view.tokens[at]
        repeat = repeat + 1 if at > first and token == view.tokens[at - 1] else 0
        above, below = np.float32(view.beta + repeat), np.float32(at - first)
        for k in range(len(weights)):
            weights[k] *= (view.counts[token, k] + above) / (totals[k] + below)
        if (at - first) % _RESCALE_EVERY == _RESCALE_EVERY - 1:
            _rescale(weights)
    _rescale(weights)


@njit(cache=True, inline="always")
def _rescale(weights: Floats) -> None:
    total = 0.0
    for k in range(len(weights)):
        total += weights[k]
    scale = 1 / total
    for k in range(len(weights)):
        weights[k] *= scale


@njit(cache=True, fastmath=True, error_model="numpy", nogil=True)
def sweep(
    views: tuple[View, View],
    sizes: Floats,
    alpha: float,
    intents: Ints,
    clamped: Ints,
    draws: Floats,
    posteriors: Floats,
) -> None:
    """Resample every query's intent once, in place. -1 in `intents` means not yet placed.

    `draws` are uniform numbers, one for each query. Each conditional is added to `posteriors`,
    unless that has no rows. A negative draw leaves the query out of the counts: it is only scored.
    """
    weights = np.empty(len(sizes), np.float64)
    totals = np.empty(len(sizes), np.float32)
    for query in range(len(intents)):
        intent = intents[query]
        if intent >= 0:
            if clamped[query] >= 0:
                continue
            sizes[intent] -= 1
            _tally(views[0], query, intent, -1.0)
            _tally(views[1], query, intent, -1.0)
        intent = clamped[query]
        if intent < 0:
            for k in range(len(sizes)):
                weights[k] = sizes[k] + alpha
            _weigh(views[0], query, weights, totals)
            _weigh(views[1], query, weights, totals)
            if len(posteriors):
                for k in range(len(sizes)):
                    posteriors[query, k] += weights[k]
            if draws[query] < 0:
                continue
            intent, left = 0, draws[query] - weights[0]
            while left >= 0 and intent < len(sizes) - 1:
                intent += 1
                left -= weights[intent]
        intents[query] = intent
        sizes[intent] += 1
        _tally(views[0], query, intent, 1.0)
        _tally(views[1], query, intent, 1.0)
