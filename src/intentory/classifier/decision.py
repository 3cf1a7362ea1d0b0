"""The one place where scores become probabilities, and probabilities become intents or `none`."""

from dataclasses import dataclass

import numpy as np

from intentory.arrays import Floats, Ints, sigmoid
from intentory.classifier.scope import Scope
from intentory.storage.parts import schema


@dataclass(frozen=True)
class Expected:
    """What a threshold is expected to do to the traffic that it was chosen for."""

    SCHEMA = schema("answered", "wrong")

    answered: float  # as a share of the messages
    wrong: float  # as a share of the answers


@dataclass(frozen=True)
class Decision:
    """In a single-label model the intents compete, with each other and with `none`, which always
    scores `none_score`. If it has a `scope`, they share the chance of being in scope instead. In
    a multi-label model each intent competes with `none` alone."""

    SCHEMA = schema(
        "multi_label",
        "none_score",
        "threshold",
        "scope",
        "expected",
        inverse_temperature="sharpness",
    )

    multi_label: bool
    inverse_temperature: float | None  # None where the scores are probabilities already
    none_score: float
    threshold: float = 0.5
    scope: Scope | None = None
    expected: Expected | None = None

    def probabilities(self, scores: Floats) -> Floats:
        """Shape (texts, intents), like `scores`."""
        if self.inverse_temperature is None:
            return scores
        if self.multi_label:
            return sigmoid(self.inverse_temperature * (scores - self.none_score))
        top = scores.max(axis=1, keepdims=True)
        odds = scores - top
        odds *= self.inverse_temperature
        np.exp(odds, out=odds)
        total = odds.sum(axis=1, keepdims=True)
        if self.scope is None:
            in_scope = sigmoid(self.inverse_temperature * (top - self.none_score) + np.log(total))
        else:
            in_scope = self.scope.chances(scores)[:, None]
        odds *= in_scope / total
        return np.asarray(odds)

    def choose(
        self, probabilities: Floats, names: list[str], best: Ints, threshold: float
    ) -> list[tuple[str, ...]]:
        """The intents of each text, likeliest first. One with no chance at all is never chosen."""
        threshold = max(threshold, 1e-30)
        if not self.multi_label:
            options = [*zip(names), ()]
            accepted = probabilities[np.arange(len(best)), best] >= threshold
            return list(map(options.__getitem__, np.where(accepted, best, -1).tolist()))
        rows, columns = np.nonzero(probabilities >= threshold)
        order = np.argsort(-probabilities[rows, columns], kind="stable")
        chosen: list[tuple[str, ...]] = [()] * len(best)
        for row, column in zip(rows[order].tolist(), columns[order].tolist(), strict=True):
            chosen[row] += (names[column],)
        return chosen
