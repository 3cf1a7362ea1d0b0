"""The inner loop of the support vector machine."""

import numpy as np
from numba import njit

from intentory.arrays import Bools, Floats, Ints


@njit(cache=True, fastmath=True, nogil=True)
def descend(
    starts: Ints,
    columns: Ints,
    values: Floats,
    targets: Bools,
    order: Ints,
    softness: Floats,
    duals: Floats,
    weights: Floats,
) -> None:
    """One pass of dual coordinate descent over sparse rows, for all intents at once.

    Updates `duals` (texts, intents) and `weights` (terms, intents) in place. `softness` is each
    row's 1 / 2C of the usual squared hinge loss.
    """
    intents = targets.shape[1]
    scores = np.empty(intents, np.float32)
    for row in order:
        scores[:] = 0
        curvature = softness[row]
        for at in range(starts[row], starts[row + 1]):
            value, term = values[at], weights[columns[at]]
            curvature += value * value
            for intent in range(intents):
                scores[intent] += value * term[intent]
        for intent in range(intents):
            old, applies = duals[row, intent], targets[row, intent]
            new = old + (applies - scores[intent] - softness[row] * old) / curvature
            new = max(new, 0.0) if applies else min(new, 0.0)
            if new != old:  # rare, which is what makes a pass cheap
                duals[row, intent] = new
                for at in range(starts[row], starts[row + 1]):
                    weights[columns[at], intent] += (new - old) * values[at]
