"""The share of traffic that the known intents cover, and how far it may be off."""

from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.special import expit, logit

from intentory.arrays import Floats, softmax
from intentory.classifier.offset import OFFSETS, offset_posterior

_BOUNDS = 0.05, 0.95  # of a 90% interval
# Standard deviations of the error in a log's log-odds, as seen on simulated logs: the part that
# answers reveal, and the part that they do not, since they are not like the other queries.
_REVEALED, _HIDDEN = 0.7, 0.4
_SUREST = 0.995


class Share(NamedTuple):
    estimate: float
    low: float
    high: float


def covered_share(queries: pl.DataFrame, checks: pl.DataFrame) -> Share:
    """From `count`, `covered` and `guess_confidence` of the queries that are to be counted.

    The whole log is counted, so the doubt is not that of a sample: all the confidences of one log
    may be too high or too low together. A query without one is in no doubt. `checks` tell by how
    much: so many answered `queries` had this `guess_confidence`, and proved `covered` or not.
    """
    if not (total := queries["count"].sum()):
        return Share(0, 0, 0)
    covered, doubtful = pl.col("covered"), queries.drop_nulls("guess_confidence")
    sure = queries.filter(covered, pl.col("guess_confidence").is_null())["count"].sum()
    by_confidence = doubtful.group_by("guess_confidence").agg(pl.sum("count"))
    chances = expit(OFFSETS[:, None] + _log_odds(by_confidence))
    shares = (float(sure) + chances @ by_confidence["count"].to_numpy()) / float(total)

    checks = checks.drop_nulls("guess_confidence")
    checks = checks[np.repeat(np.arange(len(checks)), checks["queries"])]
    posterior = offset_posterior(_log_odds(checks), checks["covered"].to_numpy(), _REVEALED)
    posterior = posterior @ softmax(-(((OFFSETS[:, None] - OFFSETS) / _HIDDEN) ** 2) / 2)
    low, high = np.interp(_BOUNDS, posterior.cumsum() - posterior / 2, shares)
    counted = float(queries.filter(covered)["count"].sum()) / float(total)
    estimate = float(posterior @ shares) if len(checks) else counted
    return Share(estimate, min(float(low), estimate), max(float(high), estimate))


def _log_odds(rows: pl.DataFrame) -> Floats:
    return np.asarray(logit(rows["guess_confidence"].to_numpy().clip(1 - _SUREST, _SUREST)))
