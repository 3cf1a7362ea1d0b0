"""The threshold with the best expected F-score."""

from dataclasses import replace

import numpy as np

from intentory.arrays import Floats
from intentory.classifier.decision import Decision, Expected

_USUAL_F = 0.9  # where there is nothing to go by


def with_threshold(
    decision: Decision, scores: Floats, weights: Floats, wrong_cost: float
) -> Decision:
    """The decision for traffic with these `scores`, of shape (texts, intents), and `weights`.

    F is the right answers over a weighted mean of the answers given and the answers wanted, which
    weigh `wrong_cost` to 1. An answer raises it if its chance is above F times the first weight
    (Lipton, Elkan and Naryanaswamy, 2014), so the threshold is the fixed point of that rule.
    """
    strictness = wrong_cost / (1 + wrong_cost)
    chances = decision.probabilities(scores).astype(float) if len(scores) else scores
    if not (wanted := weights @ chances.sum(axis=1)):
        return replace(decision, threshold=strictness * _USUAL_F)
    if not decision.multi_label:
        chances = chances.max(axis=1, keepdims=True)
    threshold = 0.0
    for _ in range(10):
        given = chances >= threshold
        answers, right = (weights @ each.sum(axis=1) for each in (given, given * chances))
        threshold = strictness * right / (strictness * answers + (1 - strictness) * wanted)
    answered = np.average(given.any(axis=1), weights=weights)
    expected = Expected(float(answered), float(1 - right / answers))
    return replace(decision, threshold=float(f"{threshold:.3g}"), expected=expected)
