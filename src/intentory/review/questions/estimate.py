"""How much of the traffic is labelled rightly, so that a person knows when to stop."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.special import expit, log_expit

from intentory.arrays import Floats, softmax
from intentory.labels import Origin
from intentory.review.questions.labelling import labelling_of, margins
from intentory.review.questions.selection import weighted_sample
from intentory.workspace.decisions import DISCARD
from intentory.workspace.state import State

_FEWEST = 20  # answers
_SURVEY = 3_000  # queries
_INTERCEPT, _SLOPE = -0.8, 5.7  # of the log-odds that a label is right, against its margin
_SPREAD = 0.6  # of the intercept, between logs
_SHIFTS = np.linspace(-4, 4, 161)
_BIAS = 0.03  # added to either side of the interval


@dataclass(frozen=True)
class Estimate:
    """The share of the requests' traffic whose likeliest label is right, and a range for it."""

    share: float
    low: float
    high: float
    answers: int

    def __str__(self) -> str:
        return (
            f"After {self.answers:,} answers, about {self.share:.0%} of the requests are labelled "
            f"rightly ({self.low:.0%} to {self.high:.0%})."
        )


def estimate(state: State) -> Estimate | None:
    """None until there are enough answers to check it against.

    A label's margin gives its chance of being right. That curve is moved up or down by how often
    each answer is what the other answers predict.
    """
    labelling = labelling_of(state)
    request = pl.col("kind").fill_null("request") == "request"
    traffic = labelling.pool.traffic * labelling.where(
        request & pl.col("intent").ne_missing(DISCARD)
    )
    if len(labelling.answers) < _FEWEST or not traffic.any():
        return None
    held = labelling.held_out()
    signs = np.where(held.argmax(axis=1) == labelling.answers, 1, -1)
    fit = log_expit(signs * _log_odds(held)).sum(axis=1) - (_SHIFTS / _SPREAD) ** 2 / 2
    posterior = softmax(fit)

    rows, weights = weighted_sample(traffic, _SURVEY, np.random.default_rng(0))
    chances = expit(_log_odds(labelling.scores(rows)))
    chances[:, labelling.where(pl.col("origin") == Origin.CONFIRMED)[rows]] = 1
    shares = chances @ weights / weights.sum()
    low, share, high = np.interp([0.025, 0.5, 0.975], np.cumsum(posterior), shares)
    unsure = _BIAS * (share < 1)
    return Estimate(
        float(share), float(max(low - unsure, 0)), float(min(high + unsure, 1)), len(signs)
    )


def _log_odds(scores: Floats) -> Floats:
    """Shape (shifts, queries)."""
    return np.asarray(_SHIFTS[:, None] + _INTERCEPT + _SLOPE * margins(scores))
