"""How much of the traffic is labelled correctly, so that a person knows when to stop."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.special import expit, log_expit, logit

from intentory.arrays import Bools, Floats, softmax
from intentory.labels import DISCARD
from intentory.review.conditions import IS_CONFIRMED, IS_REQUEST
from intentory.review.questions.labelling import Labelling, labelling_of, margins
from intentory.review.questions.selection import weighted_sample
from intentory.threads import one_blas_thread
from intentory.workspace.state import State

_FEWEST = 40  # answers
_SURVEY = 3_000  # queries
_INTERCEPT, _SLOPE = -1.65, 7.4  # of the log-odds that a label is right, against its margin
_SPREAD = 0.35  # the scale of the intercept's prior, a t distribution with 3 degrees of freedom
_CENTRAL = 0.8  # what questions add to it: they are typical queries, and so easier
_SHIFTS = np.linspace(-4, 4, 161)
# The standard error of the share's log-odds, as seen in simulations: a part that stays, and one
# that falls with the root of the answers.
_ERROR, _EARLY_ERROR = 0.28, 0.7


@dataclass(frozen=True)
class Estimate:
    """The share of the requests' traffic whose likeliest label is right, and a range for it."""

    share: float
    low: float
    high: float
    answers: int

    def __str__(self) -> str:
        share, low, high = (int(100 * each) for each in (self.share, self.low, self.high))
        return (
            f"After {self.answers:,} answers, about {share}% of the requests are labelled "
            f"correctly ({low}% to {high}%)."
        )


@one_blas_thread
def estimate(state: State) -> Estimate | None:
    """None until there are enough answers to check it against.

    A label's margin gives its chance of being right. That curve is moved up or down by how often
    each answer is what the other answers predict.
    """
    labelling = labelling_of(state)
    traffic = labelling.pool.traffic * labelling.where(
        IS_REQUEST & pl.col("intent").ne_missing(DISCARD)
    )
    checked = labelling.where(IS_CONFIRMED)[labelling.regression.answered]  # not an LLM's
    if (count := int(checked.sum())) < _FEWEST or not traffic.any():
        return None
    rows, weights = weighted_sample(traffic, _SURVEY, np.random.default_rng(0))
    log_odds = _shift(labelling, checked) + _log_odds(labelling.scores(rows))
    answered = labelling.where(IS_CONFIRMED)[rows]
    sure, rest = weights[answered].sum(), weights[~answered].sum()
    chance = (weights * expit(log_odds))[~answered].sum() / rest if rest else 1.0
    error = 1.96 * (_ERROR + _EARLY_ERROR / count**0.5)
    chances = expit(logit(chance) + np.array([0, -error, error]))
    # Even if no answer was a surprise, errors may be this common (the rule of three).
    chances = np.minimum(chances, 1 - np.array([1, 3, 0]) / count)
    share, low, high = ((sure + rest * chances) / (sure + rest)).tolist()
    return Estimate(share, low, high, count)


def _shift(labelling: Labelling, checked: Bools) -> float:
    """The posterior mean of what this log adds to the intercept.

    The only answer of its intent can never be predicted from the others, so it is no evidence.
    """
    repeated = checked & (np.bincount(labelling.answers)[labelling.answers] > 1)
    held = labelling.held_out()[repeated]
    signs = np.where(held.argmax(axis=1) == labelling.answers[repeated], 1, -1)
    likelihood = log_expit(signs * (_SHIFTS[:, None] + _CENTRAL + _log_odds(held))).sum(axis=1)
    return float(softmax(likelihood - 2 * np.log1p((_SHIFTS / _SPREAD) ** 2 / 3)) @ _SHIFTS)


def _log_odds(scores: Floats) -> Floats:
    return _INTERCEPT + _SLOPE * margins(scores)
