"""What a model says of texts: in columns for many, or as one result for each."""

from bisect import bisect
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from intentory.arrays import Floats, Ints
from intentory.classifier.decision import Decision
from intentory.classifier.requests import Found
from intentory.labels import SEPARATOR, join_labels, split_labels
from intentory.text.lookup.gazetteer import Entity

_RANKED = 10


@dataclass(frozen=True)
class Request:
    """One thing that a message asks for. Offsets count characters of the whole message."""

    start: int
    end: int
    text: str
    intent: str  # of a multi-label model, all that apply to this request, joined by `|`
    confidence: float
    entities: tuple[Entity, ...] = ()

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.end


def intents_of(requests: Iterable[Request]) -> str:
    """Joined by `|` without repeats, or `none`."""
    return join_labels(split_labels(SEPARATOR.join(each.intent for each in requests)))


@dataclass(frozen=True)
class Answers:
    """Each list has an item for each text."""

    intents: list[tuple[str, ...]]
    confidence: list[float]
    best_guess: list[str]
    probabilities: Floats  # (texts, names)
    names: list[str]
    threshold: float
    decision: Decision
    divide: Callable[[], dict[int, list[Found]]]
    own_words: Callable[[], list[str]]  # the texts, with spaces for greetings and footers

    @property
    def intent(self) -> list[str]:
        return list(map(join_labels, self.intents))

    def take(self, rows: Ints) -> "Answers":
        """The answers at these rows, which may repeat."""
        listed = rows.tolist()
        return replace(
            self,
            intents=[self.intents[row] for row in listed],
            confidence=[self.confidence[row] for row in listed],
            best_guess=[self.best_guess[row] for row in listed],
            probabilities=self.probabilities[rows],
            own_words=cache(lambda: [self.own_words()[row] for row in listed]),
            divide=lambda: {
                at: self.divided[r] for at, r in enumerate(listed) if r in self.divided
            },
        )

    @cached_property
    def divided(self) -> dict[int, list[Found]]:
        """By row, the passages of the texts that are not read as one request."""
        return self.divide()

    @property
    def requests(self) -> list[str]:
        """The intent of each request, joined by `|`, or `none`."""
        column = self.intent
        for row in self.divided:
            column[row] = intents_of(self.requests_in(row, ""))
        return column

    def requests_in(self, row: int, text: str) -> list[Request]:
        """From left to right, without entities."""
        if row not in self.divided:
            if not (intents := self.intents[row]):
                return []
            own = self.own_words()[row].rstrip()
            start, end = len(own) - len(own.lstrip()), len(own)
            return [
                Request(start, end, text[start:end], join_labels(intents), self.confidence[row])
            ]
        found = sorted(self.divided[row], key=lambda each: each.start)
        chances = np.array([each.chances for each in found])
        chosen = self.decision.choose(chances, self.names, chances.argmax(axis=1), self.threshold)
        return [
            Request(start, end, text[start:end], join_labels(intents), float(chances.max()))
            for (start, end, chances), intents in zip(found, chosen, strict=True)
            if intents
        ]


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
    def requests(self) -> tuple[Request, ...]:
        """Each request in the text that has an intent, from left to right."""
        found = self._answers.requests_in(self._row, self.text)
        starts = [each.start for each in found[1:]]  # an entity between two belongs to the first
        return tuple(
            replace(each, entities=tuple(e for e in self.entities if bisect(starts, e.start) == at))
            for at, each in enumerate(found)
        )

    @property
    def ranking(self) -> tuple[tuple[str, float], ...]:
        """The ten likeliest intents with their probabilities, best first."""
        chances, names = self._answers.probabilities[self._row], self._answers.names
        top = (-chances).argsort()[:_RANKED]
        ranked = zip(map(names.__getitem__, top.tolist()), chances[top].tolist(), strict=True)
        others = [pair for pair in ranked if pair[0] != self.best_guess]  # it may be in a tie
        return ((self.best_guess, self.confidence), *others)[:_RANKED]
