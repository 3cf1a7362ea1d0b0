"""What a user has told us about words, and the text that algorithms see as a result."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from intentory.text.batch import normalize_all
from intentory.text.gazetteer import Gazetteer
from intentory.text.tags import Tags


@dataclass(frozen=True)
class Lexicon:
    entities: Gazetteer | None = None
    tags: Tags | None = None
    parser: str | os.PathLike[str] | None = None  # for stuic, whose model keeps its own copy

    def prepare(self, texts: Iterable[str], masked: bool = False) -> list[str]:
        """Texts as algorithms see them: normalised, with entities replaced by their type.

        A classifier's are `masked`, so that no saved vocabulary holds a private detail.
        """
        if self.entities is not None:
            texts = map(self.entities.replace, texts)
        return normalize_all(texts, masked)

    def save(self, folder: Path) -> None:
        if self.entities is not None:
            self.entities.save(folder / "entities")
        if self.tags is not None:
            self.tags.save(folder / "tags")

    @classmethod
    def load(cls, folder: Path) -> Self:
        entities, tags = folder / "entities", folder / "tags"
        return cls(
            Gazetteer.load(entities) if entities.exists() else None,
            Tags.load(tags) if tags.exists() else None,
        )
