"""From held-out scores to a decision rule.

Every estimate is shrunk toward a default, which it keeps when there is little or no evidence.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import log_expit, log_softmax, logit

from intentory.arrays import Floats
from intentory.classifier.decision import Decision
from intentory.classifier.scope import Scope, root
from intentory.classifier.training.holdout import HeldOut

_INVERSE_TEMPERATURES = np.geomspace(2, 60, 40)
_USUAL_INVERSE_TEMPERATURE, _PRIOR_WEIGHT = 16.0, 4.0
_FULL_DATA_GAIN = 1.15  # the real learner has seen more than the held-out ones, and errs less

ASSUMED_SHARE = 0.2  # of a small model's traffic that is out of scope, where no log tells
# Examples resemble each other more than they do real messages, so a slope fitted to them would be
# too steep. This one suits traffic.
_SCOPE_SLOPE = 13.0
_NONE_SCORE = 0.3  # as a share of a typical top score
_HIGHEST_NONE = 0.5  # above it, what should be `none` is just what some intent looks like

_MIDDLES, _USUAL_MIDDLE = np.linspace(0.15, 0.7, 23), 0.4
_MOST_CELLS = 20_000


def calibrate_single(held: HeldOut, sizes: Floats | float, sharper: float = 1) -> Decision:
    """One softmax, in which `none` has a fixed score. It suits traffic that is mostly in scope."""
    scores, targets = held.scores[held.known], held.targets[held.known]
    losses = [-log_softmax(each * scores, axis=1)[targets].sum() for each in _INVERSE_TEMPERATURES]
    best = _INVERSE_TEMPERATURES[np.argmin(losses + _temperature_penalty())]
    none_score = _NONE_SCORE * _typical_score(np.median(sizes))
    if (none := ~held.targets.any(axis=1)).any():  # most `none` examples should be rejected
        none_score = max(none_score, min(np.median(held.scores[none].max(axis=1)), _HIGHEST_NONE))
    return Decision(False, float(best * _FULL_DATA_GAIN * sharper), float(none_score))


def calibrate_scope(held: HeldOut, sizes: Floats, share: float) -> Scope:
    """The boundaries for traffic of which this `share` is out of scope, where there is no log.

    `sizes` are the examples of each intent. A boundary is the mean of two estimates, neither of
    which is reliable alone.
    """
    typical = _typical_score(np.median(sizes))
    estimates = [root(typical / 2)]
    if held.hidden.any():  # most unknown requests score less
        estimates.append(root(np.quantile(held.scores[~held.known].max(axis=1), 0.8)))
    # An intent with many examples, or very similar ones, gives higher scores to other texts too.
    own = held.own_scores(typical) + _typical_score(sizes)
    boundaries = np.mean(estimates) + (own - own.mean()) / 4
    boundaries += logit(share) / _SCOPE_SLOPE  # Bayes' rule
    return Scope(boundaries.tolist(), _SCOPE_SLOPE, share)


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
        True, float(_INVERSE_TEMPERATURES[inverse_temperature]), float(_MIDDLES[middle])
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
