"""Finding known entities in text, and replacing them by their type."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from intentory.text.lookup.names import Match, NameFinder, longest, name_key
from intentory.text.spans import replaced
from intentory.text.tokens import TOKEN, marks_to_spaces

_ACCENTS = range(0x300, 0x370)


@dataclass(frozen=True)
class Entity:
    """`start` and `end` count characters in the text as the user wrote it."""

    start: int
    end: int
    value: str  # `text[start:end]`, or the canonical value of which that is a synonym
    type: str
    confidence: float = 1.0
    role: str | None = None
    group: str | None = None
    number: float | None = None  # the value of a number or an amount


class Gazetteer:
    """Entity names and their types. The longest match on word boundaries wins.

    `classes` has the IRI of each type that came from an RDF graph. Names saved in format 1 lack
    `whole_words`: they were cut at their vowel signs, so texts must be too.
    """

    def __init__(
        self,
        types: Mapping[str, str],
        classes: Mapping[str, str] | None = None,
        whole_words: bool = True,
    ) -> None:
        self._whole_words = whole_words
        self.types = {key: kind for name, kind in types.items() if (key := name_key(name))}
        self.classes = dict(classes or {})
        self._finder = NameFinder(self.types)

    def __len__(self) -> int:
        return len(self.types)

    def find(self, text: str) -> list[Entity]:
        found = self._matches(text)
        return [Entity(start, end, text[start:end], self.types[key]) for start, end, key in found]

    def replace(self, text: str) -> str:
        """The text with each entity replaced by its type: the paper's -N."""
        typed, at, last = "", 0, None
        for start, end, key in self._matches(text):
            kind, between = self.types[key], text[at:start]
            if kind != last or between.strip():  # a brand and its product are one item
                typed = _join(_join(typed, between), kind)
            at, last = end, kind
        return _join(typed, text[at:])

    def remove(self, text: str) -> str:
        """The text with a space in place of each entity."""
        return replaced(text, ((start, end, " ") for start, end, _ in self._matches(text)))

    def is_only_entity(self, text: str) -> bool:
        """Whether the text names one or more entities and says nothing else."""
        rest = self.remove(text)
        return rest != text and not TOKEN.search(rest)

    def save(self, path: Path) -> None:
        stored = {"types": self.types, "classes": self.classes, "whole_words": self._whole_words}
        path.write_text(json.dumps(stored, ensure_ascii=False), encoding="utf-8")

    @classmethod
    def load(cls, path: Path) -> Self:
        stored = json.loads(path.read_bytes())
        return cls(stored["types"], stored["classes"], stored.get("whole_words", False))

    def _matches(self, text: str) -> list[Match]:
        seen = text if self._whole_words else marks_to_spaces(text, keep=_ACCENTS)
        return longest(self._finder.find(seen))


def _join(left: str, right: str) -> str:
    """Chinese has no spaces, so a type in Latin letters could fuse with its neighbour."""
    edge = left[-1:] + right[:1]
    fuses = len(edge) == 2 and edge.isascii() and edge.isalnum()
    return f"{left} {right}" if fuses else left + right
