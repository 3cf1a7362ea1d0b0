"""From held-out scores, and from the scores of a log, to a decision rule.

Every estimate is shrunk toward a default, which it keeps when there is little or no evidence.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import log_expit, log_softmax

from intentory.arrays import Floats
from intentory.classifier.decision import Decision
from intentory.classifier.scope import Scope, root
from intentory.classifier.training.holdout import HeldOut

_THRESHOLD = 0.5  # an answer must be more likely right than not
_THRESHOLD_MULTI_LABEL = 0.45  # the best for F1 is half of the F1
_INVERSE_TEMPERATURES = np.geomspace(2, 60, 40)
_USUAL_INVERSE_TEMPERATURE, _PRIOR_WEIGHT = 16.0, 4.0
_FULL_DATA_GAIN = 1.15  # the real learner has seen more than the held-out ones, and errs less

ASSUMED_SHARE = 0.2  # of a small model's traffic that is out of scope, where no log tells
# Examples resemble each other more than they do real messages, so a slope fitted to them would be
# too steep. This one suits traffic.
_SCOPE_SLOPE = 13.0
_NONE_SCORE = 0.3  # as a share of a typical top score
_SHORTEST_LOG = 30  # queries, to have quantiles
_HIGHEST_NONE = 0.5  # above it, what should be `none` is just what some intent looks like

_MIDDLES, _USUAL_MIDDLE = np.linspace(0.15, 0.7, 23), 0.4
_MOST_CELLS = 20_000


def calibrate_single(held: HeldOut, sizes: Floats | float) -> Decision:
    """One softmax, in which `none` has a fixed score. It suits traffic that is mostly in scope."""
    scores, targets = held.scores[held.known], held.targets[held.known]
    losses = [-log_softmax(each * scores, axis=1)[targets].sum() for each in _INVERSE_TEMPERATURES]
    best = _INVERSE_TEMPERATURES[np.argmin(losses + _temperature_penalty())]
    none_score = _NONE_SCORE * _typical_score(np.median(sizes))
    if (none := ~held.targets.any(axis=1)).any():  # most `none` examples should be rejected
        none_score = max(none_score, min(np.median(held.scores[none].max(axis=1)), _HIGHEST_NONE))
    return Decision(False, float(best * _FULL_DATA_GAIN), float(none_score), _THRESHOLD)


def calibrate_scope(held: HeldOut, sizes: Floats, log: Floats | None = None) -> Scope:
    """The boundaries for traffic of which half is out of scope.

    `sizes` are the examples of each intent, and `log` holds the scores of that traffic. A boundary
    is the mean of up to three estimates, none of which is reliable alone.
    """
    typical = _typical_score(np.median(sizes))
    estimates = [root(typical / 2)]
    if log is not None and len(log) >= _SHORTEST_LOG:  # it shows how real messages score
        low, high = np.quantile(root(log.max(axis=1)), [0.05, 0.95])
        estimates = [(low + high) / 2, max(high, root(typical)) / 2]
    if held.hidden.any():  # most unknown requests score less
        estimates.append(root(np.quantile(held.scores[~held.known].max(axis=1), 0.8)))
    # An intent with many examples, or very similar ones, gives higher scores to other texts too.
    own = held.own_scores(typical) + _typical_score(sizes)
    boundaries = np.mean(estimates) + (own - own.mean()) / 4
    return Scope(boundaries.tolist(), _SCOPE_SLOPE, 0.5)


def calibrate_multi(held: HeldOut) -> Decision:
    """Platt scaling of all intents together, on the cells that are in any doubt."""
    scores, targets = held.scores.ravel(), held.targets.ravel()
    doubtful = np.argsort(-np.where(targets, np.inf, scores))[:_MOST_CELLS]
    scores, signs = scores[doubtful], np.where(targets[doubtful], 1, -1)
    losses = [
        -log_expit(np.outer(_INVERSE_TEMPERATURES, signs * (scores - middle))).sum(axis=1)
        + _temperature_penalty()
        + 100 * _PRIOR_WEIGHT * (middle - _USUAL_MIDDLE) ** 2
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
    floors = scores.max(axis=0).clip(max=_HIGHEST_NONE)
    if (scope := decision.scope) is None:
        return replace(decision, none_score=max(decision.none_score, float(floors.max())))
    boundaries = np.maximum(scope.boundaries, root(floors)).tolist()
    return replace(decision, scope=replace(scope, boundaries=boundaries))


def _temperature_penalty() -> Floats:
    return np.asarray(
        _PRIOR_WEIGHT * np.log(_INVERSE_TEMPERATURES / _USUAL_INVERSE_TEMPERATURE) ** 2
    )


def _typical_score(examples: Any) -> Any:
    """Of a real message. Held-out examples cannot tell: those made from templates score higher."""
    return 0.35 + 0.1 * np.log(np.clip(examples, 1, 100))
