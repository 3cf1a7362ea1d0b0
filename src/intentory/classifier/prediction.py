"""What a model says of texts: in columns for many, or as one result for each."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from intentory.arrays import Floats
from intentory.labels import join_labels
from intentory.text.lookup.gazetteer import Entity

_RANKED = 10


@dataclass(frozen=True)
class Answers:
    """Each list has an item for each text."""

    intents: list[tuple[str, ...]]
    confidence: list[float]
    best_guess: list[str]
    probabilities: Floats  # (texts, names)
    names: list[str]

    @property
    def intent(self) -> list[str]:
        return list(map(join_labels, self.intents))


@dataclass(init=False)
class Prediction:
    __slots__ = ("_answers", "_row", "best_guess", "confidence", "entities", "intents", "text")

    text: str
    intents: tuple[str, ...]  # likeliest first; empty when no intent applies
    confidence: float  # the chance that `best_guess` is right
    best_guess: str  # the top intent, rejected or not
    entities: tuple[Entity, ...]

    def __init__(self, text: str, entities: tuple[Entity, ...], answers: Answers, row: int) -> None:
        self.text, self.entities, self._answers, self._row = text, entities, answers, row
        self.intents = answers.intents[row]
        self.confidence = answers.confidence[row]
        self.best_guess = answers.best_guess[row]

    @property
    def intent(self) -> str:
        """The intents joined by `|`, or `none`."""
        return join_labels(self.intents)

    @property
    def ranking(self) -> tuple[tuple[str, float], ...]:
        """The ten likeliest intents with their probabilities, best first."""
        chances, names = self._answers.probabilities[self._row], self._answers.names
        top = (-chances).argsort()[:_RANKED]
        ranked = zip(map(names.__getitem__, top.tolist()), chances[top].tolist(), strict=True)
        others = [pair for pair in ranked if pair[0] != self.best_guess]  # it may be in a tie
        return ((self.best_guess, self.confidence), *others)[:_RANKED]


def entity_columns(predictions: Sequence[Prediction], learned: bool) -> dict[str, list[str]]:
    """For a table: types and values to read, and if some are `learned`, every field as JSON."""
    found = [each.entities for each in predictions]
    columns = {"entities": ["|".join(f"{e.type}:{e.value}" for e in each) for each in found]}
    if learned:
        rounded = (
            [vars(e) | {"confidence": round(e.confidence, 4)} for e in each] for each in found
        )
        columns["entity_spans"] = [json.dumps(each, ensure_ascii=False) for each in rounded]
    return columns
