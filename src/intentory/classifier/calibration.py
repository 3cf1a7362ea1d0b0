"""From held-out scores, and from the scores of a log, to a decision rule.

Every estimate leans on a default, which it keeps when there is little or no evidence.
"""

from dataclasses import replace

import numpy as np
from scipy.special import log_expit, log_softmax, logit

from intentory.arrays import Floats
from intentory.classifier.decision import Decision, sigmoid
from intentory.classifier.holdout import HeldOut

_THRESHOLD = 0.5  # an answer must be more likely right than not
_THRESHOLD_MULTI_LABEL = 0.45  # the best for F1 is half of the F1
_INVERSE_TEMPERATURES = np.geomspace(2, 60, 40)
_USUAL_INVERSE_TEMPERATURE, _LEAN = 16.0, 4.0
_FULL_DATA_GAIN = 1.15  # the real learner has seen more than the held-out ones, and errs less

ASSUMED_SHARE = 0.2  # of traffic that is out of scope, where no log tells
LEAST_SHARE = 0.1  # next week brings requests that this log lacks
_NONE_SCORE = 0.3  # as a share of a typical top score
# Examples resemble each other more than they do real messages, so a slope fitted to them would be
# too steep. This one suits traffic.
_SCOPE_SLOPE = 11.0
_UNKNOWN_BELOW = 0.8  # the share of unknown requests that score below an even boundary
_HIGHEST_NOISE = 0.5  # above it, random letters are what some intent looks like: codes or names

_MIDDLES, _USUAL_MIDDLE = np.linspace(0.15, 0.7, 23), 0.4
_MOST_CELLS = 20_000


def calibrate_single(held: HeldOut, examples_per_intent: float) -> Decision:
    """One softmax, in which `none` has a fixed score. It suits traffic that is mostly in scope."""
    scores, targets = held.scores[held.known], held.targets[held.known]
    losses = [-log_softmax(each * scores, axis=1)[targets].sum() for each in _INVERSE_TEMPERATURES]
    best = _INVERSE_TEMPERATURES[np.argmin(losses + _temperature_penalty())]
    none_score = _NONE_SCORE * _typical_score(examples_per_intent)
    return Decision(False, float(best * _FULL_DATA_GAIN), none_score, _THRESHOLD)


def calibrate_scope(held: HeldOut, examples_per_intent: float) -> Decision:
    """The rule for traffic of which half is out of scope. `for_share` moves it from there."""
    boundaries = [_typical_score(examples_per_intent) / 2]
    if held.hidden.any():
        boundaries.append(np.quantile(held.scores[~held.known].max(axis=1), _UNKNOWN_BELOW))
    decision = calibrate_single(held, examples_per_intent)
    return replace(decision, none_score=float(np.mean(boundaries)), scope_slope=_SCOPE_SLOPE)


def for_share(even: Decision, out_of_scope: float) -> Decision:
    """Bayes' rule: the more of the traffic is out of scope, the higher a text must score."""
    none_score = even.none_score + float(logit(out_of_scope)) / _SCOPE_SLOPE
    return replace(even, none_score=none_score, out_of_scope=out_of_scope)


def estimate_share(even: Decision, scores: Floats) -> float:
    """The share of a log that is out of scope, by the EM of Saerens et al. (2002).

    The assumed share counts for a few texts, so that a short log cannot mislead.
    """
    log_odds, share = _SCOPE_SLOPE * (even.none_score - scores.max(axis=1)), ASSUMED_SHARE
    for _ in range(100):
        expected = sigmoid(log_odds + logit(share)).sum()
        share = float((expected + _LEAN * ASSUMED_SHARE) / (len(scores) + _LEAN))
    return float(np.clip(share, LEAST_SHARE, 1 - LEAST_SHARE))


def calibrate_multi(held: HeldOut) -> Decision:
    """Platt scaling of all intents together, on the cells that are in any doubt."""
    scores, targets = held.scores.ravel(), held.targets.ravel()
    doubtful = np.argsort(-np.where(targets, np.inf, scores))[:_MOST_CELLS]
    scores, signs = scores[doubtful], np.where(targets[doubtful], 1, -1)
    losses = [
        -log_expit(np.outer(_INVERSE_TEMPERATURES, signs * (scores - middle))).sum(axis=1)
        + _temperature_penalty()
        + 100 * _LEAN * (middle - _USUAL_MIDDLE) ** 2
        for middle in _MIDDLES
    ]
    middle, inverse_temperature = divmod(int(np.argmin(losses)), len(_INVERSE_TEMPERATURES))
    return Decision(
        True,
        float(_INVERSE_TEMPERATURES[inverse_temperature]),
        float(_MIDDLES[middle]),
        _THRESHOLD_MULTI_LABEL,
    )


def above_noise(decision: Decision, scores: Floats) -> Decision:
    """Make `none` outscore random letters, whose `scores` are high if one intent is very broad."""
    floor = min(float(scores.max()), _HIGHEST_NOISE)
    return replace(decision, none_score=max(decision.none_score, floor))


def _temperature_penalty() -> Floats:
    return np.asarray(_LEAN * np.log(_INVERSE_TEMPERATURES / _USUAL_INVERSE_TEMPERATURE) ** 2)


def _typical_score(examples_per_intent: float) -> float:
    """Of a real message. Held-out examples cannot tell: those made from templates score higher."""
    return float(0.35 + 0.1 * np.log(np.clip(examples_per_intent, 1, 100)))
