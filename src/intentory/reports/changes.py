"""Whether a rate has risen, and since when: one likelihood ratio test for shares and failures."""

from typing import NamedTuple

import numpy as np

from intentory.arrays import Floats, Ints

_EVIDENCE = 2.0  # a log likelihood ratio must exceed ln(series) by this much
_SEARCH = 2.0  # and by this much more for a start that was searched for
_LEAST_RATIO = 1.5  # of the odds after and before
_LASTING = 0.25  # of a rise must remain in its later half, or it was a spike
_FEWEST = 3  # steps since a rise, unless the logs have hardly more
_MANY = 8  # with this many series, their spread estimates the overdispersion
_MAD = 1.2  # times the median absolute deviation is a cautious standard deviation


class Rise(NamedTuple):
    """The clearest rise of one series."""

    start: int  # the first step after it
    before: float
    after: float
    hits: float  # from `start` on
    is_clear: bool


def rises(hits: Floats, trials: Floats, starts: Ints, expected: int, shares: bool) -> list[Rise]:
    """`hits` and `trials` have shape (series, steps). A rise may begin at any of `starts`, of which
    one may be `expected`. `shares` rise when others fall, so they must outgrow the typical one."""
    steps = hits.shape[1]
    if steps > 2 * _FEWEST:
        starts = starts[(starts <= steps - _FEWEST) | (starts == starts[0])]
    (a, b), (m, n) = (_around(each, starts) for each in (hits, trials))
    before, after, pooled = _rate(a, m), _rate(b, n), _rate(a + b, m + n)
    evidence = _likelihood(a, m, before) + _likelihood(b, n, after)
    evidence = np.maximum(evidence - _likelihood(a + b, m + n, pooled), 0) * (m > 0) * (n > 0)

    ratio = _odds(after) / _odds(before)
    typical = np.maximum(np.quantile(ratio, 0.5, axis=0, method="lower"), 1) if shares else 1
    (_, late), (_, late_trials) = (_around(each, (starts + steps) // 2) for each in (hits, trials))
    lasts = late >= late_trials * (before + _LASTING * (after - before))
    possible, penalty = (ratio >= _LEAST_RATIO * typical) & lasts, _SEARCH * (starts != expected)
    column = np.where(possible, evidence - penalty, -np.inf).argmax(axis=1)
    best, start = (np.arange(len(hits)), column), starts[column]

    # Users repeat themselves and come in bursts, so counts vary by more than chance. That shows
    # from step to step, and from one series to another.
    fitted = np.where(
        np.arange(steps) < start[:, None], before[best][:, None], after[best][:, None]
    )
    z = np.sign(after - before) * np.sqrt(2 * evidence)
    spread = _MAD * np.median(np.abs(z - np.median(z, axis=0)), axis=0) * (len(z) >= _MANY)
    dispersion = np.maximum(_dispersion(hits, trials, fitted), spread[column] ** 2).clip(1)
    score = evidence[best] / dispersion - penalty[column]
    is_clear = possible[best] & (score > np.log(max(len(hits), 10)) + _EVIDENCE)
    columns = start, before[best], after[best], b[best], is_clear
    return list(map(Rise, *(each.tolist() for each in columns)))


def _dispersion(hits: Floats, trials: Floats, rates: Floats) -> Floats:
    """Pearson's, of each series about its two rates; 0 where there are too few steps."""
    variance = trials * rates * (1 - rates)
    chi_square = _rate((hits - trials * rates) ** 2, variance).sum(axis=1)
    freedom = (variance > 0).sum(axis=1) - 2
    return np.where(freedom > 0, chi_square / np.maximum(freedom, 1), 0)


def _around(counts: Floats, starts: Ints) -> tuple[Floats, Floats]:
    """The sums before each start, and from it on."""
    sums = counts.cumsum(axis=1)
    return sums[:, starts - 1], sums[:, -1:] - sums[:, starts - 1]


def _rate(hits: Floats, trials: Floats) -> Floats:
    return hits / np.maximum(trials, 1e-9)


def _odds(rate: Floats) -> Floats:
    return (rate + 1e-9) / (1 - rate + 1e-9)


def _likelihood(hits: Floats, trials: Floats, rate: Floats) -> Floats:
    rate = rate.clip(1e-12, 1 - 1e-12)
    return np.asarray(hits * np.log(rate) + (trials - hits) * np.log1p(-rate))
