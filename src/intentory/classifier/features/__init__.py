"""Prepared texts to the sparse arrays that a learner sees."""

from typing import Protocol, Self

from intentory.arrays import Sparse
from intentory.classifier.learners import Inputs
from intentory.text.lexicon import Lexicon


class Features(Protocol):
    """A dataclass, saved as a learner is."""

    @classmethod
    def fit(cls, texts: list[str], lexicon: Lexicon, intents: int) -> tuple[Self, Inputs]:
        """The features that suit these texts, and the texts in those features."""

    def terms(self, texts: list[str], lexicon: Lexicon) -> Sparse:
        """Shape (texts, terms)."""
