"""The rounds of AdaBoost.MH (Schapire and Singer's real-valued form)."""

import numpy as np
from numba import njit

from intentory.arrays import Bools, Floats, Ints, Sparse
from intentory.progress import track

_NEGLIGIBLE = 1e-15  # weights whose products would be subnormal in float32, and so very slow


def boost_stumps(terms: Sparse, targets: Bools, rounds: int) -> tuple[Ints, Floats, Floats]:
    """Each round's term, and its votes when present and when absent, shape (rounds, intents)."""
    columns, by_term = _distinct_columns(terms)
    rounds = rounds if len(columns) else 0
    weights = np.where(targets, 1.0, -1.0) / targets.size  # signed by the target
    weights32 = weights.astype(np.float32)
    chosen, votes = np.zeros(rounds, np.int64), np.zeros((rounds, 2, targets.shape[1]))
    for step in track(range(rounds), "Boosting"):
        best = _best_term(by_term.indptr, by_term.indices, weights32)
        branch = np.zeros(len(targets), np.int64)
        branch[by_term.indices[by_term.indptr[best] : by_term.indptr[best + 1]]] = 1
        chosen[step], votes[step] = columns[best], _vote_and_reweigh(branch, weights, weights32)
    return chosen, votes[:, 1], votes[:, 0]


def _distinct_columns(terms: Sparse) -> tuple[Ints, Sparse]:
    """Terms found in the same examples make the same stump, so the first stands for all."""
    by_term = (terms > 0).tocsc()
    first: dict[bytes, int] = {}
    for column, rows in enumerate(np.split(by_term.indices, by_term.indptr[1:-1])):
        if len(rows):
            first.setdefault(rows.tobytes(), column)
    columns = np.array(list(first.values()), np.int64)
    return columns, by_term[:, columns]


@njit(cache=True, fastmath=True, nogil=True)
def _best_term(starts: Ints, rows: Ints, weights: Floats) -> int:
    """The term with the least sum of sqrt(W+ W-) over both branches and all intents."""
    intents, zero = weights.shape[1], np.float32(0)
    totals = np.zeros((2, intents))
    for row in range(len(weights)):
        for k in range(intents):
            totals[0, k] += max(weights[row, k], zero)
            totals[1, k] -= min(weights[row, k], zero)
    all_plus, all_minus = totals[0].astype(np.float32), totals[1].astype(np.float32)
    plus, minus = np.zeros(intents, np.float32), np.zeros(intents, np.float32)
    # sqrt((P - p)(M - m)) >= sqrt(PM) (1 - p/P - m/M), which bounds what each example can save.
    ratio = np.sqrt((totals[1] + _NEGLIGIBLE) / (totals[0] + _NEGLIGIBLE))
    inverse, unsplit = 1 / ratio, np.sqrt(totals[0] * totals[1]).sum()
    saves = np.zeros(len(weights))
    for row in range(len(weights)):
        most = 0.0
        for k in range(intents):
            most += max(weights[row, k], zero) * ratio[k] - min(weights[row, k], zero) * inverse[k]
        saves[row] = most
    best, least = 0, np.float32(2)
    for term in range(len(starts) - 1):
        lowest = unsplit
        for at in range(starts[term], starts[term + 1]):
            lowest -= saves[rows[at]]
        if lowest > least:  # most terms are too rare to win
            continue
        plus[:], minus[:] = zero, zero
        for at in range(starts[term], starts[term + 1]):
            example = weights[rows[at]]
            for k in range(intents):
                plus[k] += max(example[k], zero)
                minus[k] -= min(example[k], zero)
        cost = zero
        for k in range(intents):
            absent = max(all_plus[k] - plus[k], zero) * max(all_minus[k] - minus[k], zero)
            cost += np.sqrt(plus[k] * minus[k]) + np.sqrt(absent)
        if cost < least:
            best, least = term, cost
    return best


@njit(cache=True, fastmath=True, nogil=True)
def _vote_and_reweigh(branch: Ints, weights: Floats, weights32: Floats) -> Floats:
    """The votes of the two branches. `weights` and their float32 copy are updated in place."""
    examples, intents = weights.shape
    plus, minus = np.zeros((2, intents)), np.zeros((2, intents))
    for row in range(examples):
        side = branch[row]
        for k in range(intents):
            plus[side, k] += max(weights[row, k], 0.0)
            minus[side, k] -= min(weights[row, k], 0.0)
    smoothing = 0.5 / weights.size
    odds = np.sqrt((plus + smoothing) / (minus + smoothing))  # exp(vote)
    total = (plus / odds + minus * odds).sum()
    if_true, if_false = 1 / (odds * total), odds / total
    for row in range(examples):
        side = branch[row]
        for k in range(intents):
            weight = weights[row, k]
            weight *= if_true[side, k] if weight > 0 else if_false[side, k]
            weights[row, k] = weight
            weights32[row, k] = weight if abs(weight) > _NEGLIGIBLE else 0.0
    votes: Floats = np.log(odds)
    return votes
