"""The one place where scores become probabilities, and probabilities become intents or `none`."""

from dataclasses import dataclass

import numpy as np

from intentory.arrays import Floats, Ints


@dataclass(frozen=True)
class Decision:
    """In a single-label model the intents compete, with each other and with `none`, which always
    scores `none_score`. In a multi-label model each intent competes with `none` alone."""

    multi_label: bool
    sharpness: float | None  # None where the scores are probabilities already
    none_score: float
    threshold: float

    def probabilities(self, scores: Floats) -> Floats:
        """Shape (texts, intents), like `scores`."""
        if self.sharpness is None:
            return scores
        if self.multi_label:
            return np.asarray(0.5 + 0.5 * np.tanh(self.sharpness / 2 * (scores - self.none_score)))
        top = np.maximum(scores.max(axis=1, keepdims=True), self.none_score)
        odds = scores - top
        odds *= self.sharpness
        np.exp(odds, out=odds)
        odds /= odds.sum(axis=1, keepdims=True) + np.exp(self.sharpness * (self.none_score - top))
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
