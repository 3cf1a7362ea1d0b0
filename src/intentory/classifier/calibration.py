"""From held-out scores to a decision rule.

Every estimate leans on a default, which it keeps when there is little or no evidence.
"""

from dataclasses import replace

import numpy as np
from scipy.special import expit, log_expit, log_softmax

from intentory.arrays import Bools, Floats
from intentory.classifier.decision import Decision
from intentory.classifier.holdout import HeldOut

_THRESHOLD = 0.5  # an answer must be more likely right than not
_THRESHOLD_MULTI_LABEL = 0.45  # the best for F1 is half of the F1
_INVERSE_TEMPERATURES = np.geomspace(2, 60, 40)
_USUAL_INVERSE_TEMPERATURE, _LEAN = 16.0, 4.0
_FULL_DATA_GAIN = 1.15  # the real learner has seen more than the held-out ones, and errs less

_LOWEST_BOUNDARY, _USUAL_BOUNDARY = 0.15, 0.3
_FEW_INTENTS_BOUNDARY = 0.4  # too few to hide one, and so few that each claims more
_BOUNDARIES = np.linspace(0.05, 0.8, 76)
_OUT_OF_SCOPE = 0.1, 0.15  # the share of traffic assumed, with many intents and with few
_BLUR = 0.04  # a soft boundary, so that no single example decides where it lies
_PULL = 0.1
_MARGIN = 0.05  # a text that scores just the boundary must still beat `none` and the other intents

_HIGHEST_NOISE = 0.5  # above it, random letters are what some intent looks like: codes or names

_MIDDLES, _USUAL_MIDDLE = np.linspace(0.15, 0.7, 23), 0.4
_MOST_CELLS = 20_000


def calibrate_single(held: HeldOut, examples_per_intent: float) -> Decision:
    known = held.targets.any(axis=1) & ~held.hidden
    scores, targets = held.scores[known], held.targets[known]
    losses = [-log_softmax(each * scores, axis=1)[targets].sum() for each in _INVERSE_TEMPERATURES]
    inverse_temperature = (
        _INVERSE_TEMPERATURES[np.argmin(losses + _temperature_penalty())] * _FULL_DATA_GAIN
    )
    boundary = _boundary(held, known, examples_per_intent)
    return Decision(False, float(inverse_temperature), boundary - _MARGIN, _THRESHOLD)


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
    floor = min(float(np.quantile(scores.max(axis=1), 0.95)) + _MARGIN, _HIGHEST_NOISE)
    return replace(decision, none_score=max(decision.none_score, floor))


def _temperature_penalty() -> Floats:
    return np.asarray(_LEAN * np.log(_INVERSE_TEMPERATURES / _USUAL_INVERSE_TEMPERATURE) ** 2)


def _boundary(held: HeldOut, known: Bools, examples_per_intent: float) -> float:
    """The top score below which a text is better answered with `none`."""
    top = held.scores.max(axis=1)
    # Scores grow with the examples, from about 0.35 for one of each intent.
    typical = np.median(top[known]) if known.any() else 0.35 + 0.1 * np.log(examples_per_intent)
    if known.any() and known.all():
        return float(np.clip(typical / 2, _LOWEST_BOUNDARY, _FEW_INTENTS_BOUNDARY))
    default = float(np.clip(typical / 2, _LOWEST_BOUNDARY, _USUAL_BOUNDARY))
    if not known.any():
        return default

    right = held.targets[np.arange(len(top)), held.scores.argmax(axis=1)]
    none = ~held.targets.any(axis=1)
    trust = none.sum() / (none.sum() + 20)  # in real `none` examples over hidden intents
    assumed = np.clip(5 / held.targets.shape[1], *_OUT_OF_SCOPE)
    share = np.clip(none.sum() / (none | known).sum(), assumed, 0.5)
    accepted = expit((top - _BOUNDARIES[:, None]) / _BLUR)
    accuracy = (1 - share) * (accepted * right)[:, known].mean(axis=1)
    for rows, weight in [(none, trust), (held.hidden, 1 - trust)]:
        accuracy += share * weight * (1 - accepted)[:, rows].sum(axis=1) / max(rows.sum(), 1)
    # Examples made from templates score far above real texts, so a tie goes to the default.
    best = _BOUNDARIES[np.argmax(accuracy - _PULL * (_BOUNDARIES - default) ** 2)]
    # A hidden intent is closer to the others than most unknown requests are, so it counts half.
    evidence = (1 + trust) / 2 * known.sum() / (known.sum() + 20)
    return float(default + evidence * (best - default))
