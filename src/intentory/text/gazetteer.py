"""Finding known entities in text, and replacing them by their type."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ahocorasick_rs import AhoCorasick

from intentory.text.key import query_key
from intentory.text.normalize import HAN


@dataclass(frozen=True)
class Entity:
    """`value` is `text[start:end]` of the text as the user wrote it."""

    start: int
    end: int
    value: str
    type: str


class Gazetteer:
    """Entity names and their types. The longest match on word boundaries wins."""

    def __init__(self, types: Mapping[str, str]) -> None:
        self.types = {key: kind for name, kind in types.items() if (key := query_key(name))}
        self._matcher = AhoCorasick(list(self.types))

    def find(self, text: str) -> list[Entity]:
        folded = "".join(c.lower() if len(c.lower()) == 1 else c for c in text)
        matches = self._matcher.find_matches_as_indexes(folded, overlapping=True)
        found: list[Entity] = []
        for _, start, end in sorted(matches, key=lambda match: (match[1], -match[2])):
            free = not found or found[-1].end <= start
            if free and _is_boundary(folded, start) and _is_boundary(folded, end):
                found.append(Entity(start, end, text[start:end], self.types[folded[start:end]]))
        return found

    def replace(self, text: str) -> str:
        """The text with each entity replaced by its type: the paper's -N."""
        for entity in reversed(self.find(text)):
            text = text[: entity.start] + entity.type + text[entity.end :]
        return text

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(self.types, ensure_ascii=False), encoding="utf-8")

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(json.loads(path.read_bytes()))


def _is_boundary(text: str, at: int) -> bool:
    pair = text[max(at - 1, 0) : at + 1]
    return len(pair) < 2 or not pair.isalnum() or bool(HAN.search(pair))
