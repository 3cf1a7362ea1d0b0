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

_LANES = 16  # intents are padded to a multiple of this, so that their loop is all vector code
_RESCALE_EVERY = 12  # factors of a view; each is above 1e-12, so float64 cannot underflow


class View(NamedTuple):
    starts: Ints  # (queries + 1,) into tokens
    tokens: Ints
    above: Floats  # beta + j for each of `tokens`
    counts: Floats  # (tokens, padded intents): so the loop over intents is contiguous
    totals: Floats  # (padded intents,)
    beta: float


def make_view(matrix: Sparse, intents: int, beta: float) -> View:
    """A view with empty counts, from whole-number counts of shape (queries, tokens)."""
    repeats = matrix.data.astype(np.int64)
    starts = np.concatenate([[0], np.cumsum(repeats)])[matrix.indptr]
    tokens = np.repeat(matrix.indices, repeats).astype(np.uint32)
    above = beta + np.arange(len(tokens)) - np.repeat(np.cumsum(repeats) - repeats, repeats)
    width = -(-intents // _LANES) * _LANES
    counts = np.zeros((max(matrix.shape[1], 1), width), np.float32)
    return View(
        starts, tokens, above.astype(np.float32), counts, np.zeros(width, np.float32), float(beta)
    )


@njit(cache=True, inline="always")
def _tally(view: View, query: int, intent: int, change: float) -> None:
    for at in range(view.starts[query], view.starts[query + 1]):
        view.counts[view.tokens[at], intent] += change
    view.totals[intent] += change * (view.starts[query + 1] - view.starts[query])


@njit(cache=True, inline="always")
def _weigh(view: View, query: int, weights: Floats) -> None:
    """Multiply `weights` by the view's factors, two tokens to a division."""
    tokens, counts, totals = view.tokens, view.counts, view.totals
    first, end = view.starts[query], view.starts[query + 1]
    for at in range(first, end, 2):
        one, above = tokens[at], view.above[at]
        below = np.float32(len(counts) * view.beta + at - first)
        if at + 1 < end:
            two, over, under = tokens[at + 1], view.above[at + 1], below + np.float32(1)
            for k in range(len(weights)):
                top = (counts[one, k] + above) * (counts[two, k] + over)
                weights[k] *= top / ((totals[k] + below) * (totals[k] + under))
        else:
            for k in range(len(weights)):
                weights[k] *= (counts[one, k] + above) / (totals[k] + below)
        if (at - first) % _RESCALE_EVERY == _RESCALE_EVERY - 2:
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
            _rescale(weights)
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
        _tally(words, query, intent, 1.0)
        _tally(clicks, query, intent, 1.0)
