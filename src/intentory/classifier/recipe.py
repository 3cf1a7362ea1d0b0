"""The choices that a model is trained with."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from numbers import Real

from intentory.classifier.methods import method_named
from intentory.encoder.choice import EncoderChoice
from intentory.errors import IntentoryError
from intentory.formats.entity_lists import EntityLists
from intentory.text.lexicon import Lexicon


@dataclass(frozen=True)
class Recipe:
    """Everything about a model that is not its examples."""

    method: str = "hybrid"
    encoder: EncoderChoice = None
    lexicon: Lexicon = field(default_factory=Lexicon)
    seed: int = 0
    lists: EntityLists = field(default_factory=EntityLists)  # for the tagger
    wrong_cost: float = 1.0  # how many missed answers one wrong answer is worth

    def __post_init__(self) -> None:
        if not (isinstance(self.wrong_cost, Real) and 0 < self.wrong_cost < math.inf):
            raise IntentoryError(f"--wrong-cost takes a number above 0, not {self.wrong_cost!r}.")

    def lexicon_for(
        self, examples: Sequence[str], traffic: Sequence[str] = (), labels: Sequence[str] = ()
    ) -> Lexicon:
        """How a model of these examples prepares texts."""
        if method_named(self.method).as_published:
            return replace(self.lexicon, requests=None, speller=None, homophones=None, tickets=None)
        from intentory.classifier.training.preparation import (
            fit_lexicon,  # predicting need not load it
        )

        return fit_lexicon(self.lexicon, examples, traffic, labels)
