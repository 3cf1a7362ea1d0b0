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

_LANES = 8  # intents are padded to a multiple of this, so that their loop is all vector code
_RESCALE_EVERY = 12  # factors of a view; each is above 1e-12, so float64 cannot underflow


class View(NamedTuple):
    starts: Ints  # (queries + 1,) into tokens
    tokens: Ints
    above: Floats  # beta + j for each of `tokens`
    counts: Floats  # (tokens, padded intents): so the loop over intents is contiguous
    totals: Floats  # (padded intents,)
    beta: float
    by_fours: bool  # whether a product of four factors is sure to fit a float32


def make_view(matrix: Sparse, intents: int, beta: float) -> View:
    """A view with empty counts, from whole-number counts of shape (queries, tokens)."""
    repeats = matrix.data.astype(np.int64)
    starts = np.concatenate([[0], np.cumsum(repeats)])[matrix.indptr]
    tokens = np.repeat(matrix.indices, repeats).astype(np.uint32)
    above = beta + np.arange(len(tokens)) - np.repeat(np.cumsum(repeats) - repeats, repeats)
    width = -(-intents // _LANES) * _LANES
    counts = np.zeros((max(matrix.shape[1], 1), width), np.float32)
    most, totals = len(tokens) + len(counts) * beta, np.zeros(width, np.float32)
    by_fours = bool(most < 1e9 and beta > 1e-9 * max(most, 1))
    return View(starts, tokens, above.astype(np.float32), counts, totals, float(beta), by_fours)


@njit(cache=True, inline="always")
def _tally(view: View, query: int, intent: int, change: float) -> None:
    for at in range(view.starts[query], view.starts[query + 1]):
        view.counts[view.tokens[at], intent] += change
    view.totals[intent] += change * (view.starts[query + 1] - view.starts[query])


@njit(cache=True, inline="always")
def _weigh(view: View, query: int, weights: Floats) -> None:
    """Multiply `weights` by the view's factors, four tokens to a division where it can."""
    tokens, counts, totals, above = view.tokens, view.counts, view.totals, view.above
    first = at = view.starts[query]
    end = view.starts[query + 1]
    one, two, three = np.float32(1), np.float32(2), np.float32(3)
    while at < end:
        below = np.float32(len(counts) * view.beta + at - first)
        if view.by_fours and at + 4 <= end:
            a, b, c, d = tokens[at], tokens[at + 1], tokens[at + 2], tokens[at + 3]
            p, q, r, s = above[at], above[at + 1], above[at + 2], above[at + 3]
            for k in range(len(weights)):
                top = (counts[a, k] + p) * (counts[b, k] + q)
                top *= (counts[c, k] + r) * (counts[d, k] + s)
                n = totals[k] + below
                weights[k] *= top / (n * (n + one) * (n + two) * (n + three))
            at += 4
        else:
            a, p = tokens[at], above[at]
            for k in range(len(weights)):
                weights[k] *= (counts[a, k] + p) / (totals[k] + below)
            at += 1
        if (at - first) % _RESCALE_EVERY == 0:
            scale = 1 / _sum(weights)
            for k in range(len(weights)):
                weights[k] *= scale


@njit(cache=True, inline="always")
def _sum(weights: Floats) -> float:
    total = 0.0
    for k in range(len(weights)):
        total += weights[k]
    return total


@njit(cache=True, inline="always")
def _pick(weights: Floats, left: float, count: int) -> int:
    """The intent at which the running sum passes `left`, looking four at a time."""
    at = 0
    while at + 4 < count:
        four = (weights[at] + weights[at + 1]) + (weights[at + 2] + weights[at + 3])
        if left < four:
            break
        at, left = at + 4, left - four
    while at + 1 < count and left >= weights[at]:
        at, left = at + 1, left - weights[at]
    return at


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
    words, clicks = views
    weights = np.zeros(len(words.totals))
    for query in range(len(intents)):
        intent = intents[query]
        if intent >= 0:
            if clamped[query] >= 0:
                continue
            sizes[intent] -= 1
            _tally(words, query, intent, -1.0)
            _tally(clicks, query, intent, -1.0)
        intent = clamped[query]
        if intent < 0:
            for k in range(len(sizes)):
                weights[k] = sizes[k] + alpha
            _weigh(words, query, weights)
            _weigh(clicks, query, weights)
            total = _sum(weights)
            if len(posteriors):
                for k in range(len(sizes)):
                    posteriors[query, k] += weights[k] / total
            if draws[query] < 0:
                continue
            intent = _pick(weights, draws[query] * total, len(sizes))
        intents[query] = intent
        sizes[intent] += 1
        _tally(words, query, intent, 1.0)
        _tally(clicks, query, intent, 1.0)
