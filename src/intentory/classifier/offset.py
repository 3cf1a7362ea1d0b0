"""How far off the log-odds of being in scope are, for a whole log, and what answers say of it."""

import numpy as np

from intentory.arrays import Bools, Floats, sigmoid, softmax

OFFSETS = np.linspace(-5, 5, 201)

_SLIPS = 0.03  # of answers are surprising whatever the odds, and must not move them far


def offset_posterior(log_odds: Floats, in_scope: Bools, spread: float) -> Floats:
    """The chance of each of OFFSETS, given that queries with these odds were `in_scope` or not.

    `spread` is the standard deviation of the offset before any answer.
    """
    chances = sigmoid(np.where(in_scope, 1, -1) * (OFFSETS[:, None] + log_odds))
    likelihood = np.log(_SLIPS + (1 - 2 * _SLIPS) * chances).sum(axis=1)
    return softmax(likelihood - (OFFSETS / spread) ** 2 / 2)
