"""The semantic tag repository: words and the tags that they carry."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

from ahocorasick_rs import AhoCorasick


class Tags:
    def __init__(self, tags: Mapping[str, Sequence[str]]) -> None:
        self._tags = dict(tags)
        self._matcher = AhoCorasick(list(self._tags))

    def __len__(self) -> int:
        return len(self._tags)

    def of(self, word: str) -> Sequence[str]:
        return self._tags.get(word, ())

    def within(self, text: str) -> list[str]:
        """The tags of every word of the repository that occurs in a normalised text."""
        found = self._matcher.find_matches_as_strings(text, overlapping=True)
        return [tag for word in found for tag in self._tags[word]]

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(self._tags, ensure_ascii=False), encoding="utf-8")

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(json.loads(path.read_bytes()))
