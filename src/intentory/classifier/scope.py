"""Whether a text is in scope, from its top score and the share of traffic that is out of scope."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from intentory.arrays import Floats, sigmoid
from intentory.storage.parts import schema


@dataclass(frozen=True)
class Scope:
    """The log-odds of being in scope are linear in the square root of the top score."""

    SCHEMA = schema("boundaries", "slope", "out_of_scope")

    boundaries: list[float]  # by best guess: the square root at which the odds are even
    slope: float
    out_of_scope: float  # the share of traffic that the boundaries are for

    def log_odds(self, scores: Floats) -> Floats:
        """Shape (texts,), from `scores` of shape (texts, intents)."""
        boundaries = np.array(self.boundaries, np.float32)[scores.argmax(axis=1)]
        return np.asarray(self.slope * (root(scores.max(axis=1)) - boundaries))

    def chances(self, scores: Floats) -> Floats:
        return sigmoid(self.log_odds(scores))

    def raised(self, step: float) -> Self:
        return replace(self, boundaries=[boundary + step for boundary in self.boundaries])


def root(scores: Floats | float) -> Floats:
    return np.asarray(np.sqrt(np.maximum(scores, 0)))
