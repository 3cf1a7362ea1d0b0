"""What a user has told us about words, and the text that algorithms see as a result."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from intentory.storage.parts import load_part, save_part
from intentory.text.batch import normalize_all
from intentory.text.gazetteer import Gazetteer
from intentory.text.requests import Requests
from intentory.text.tags import Tags


@dataclass(frozen=True)
class Lexicon:
    entities: Gazetteer | None = None
    tags: Tags | None = None
    parser: str | os.PathLike[str] | None = None  # for stuic, whose model keeps its own copy
    # None for the papers' methods, and in what was saved in format 1: they see whole messages.
    requests: Requests | None = field(default_factory=Requests)

    def prepare(self, texts: Iterable[str], masked: bool = False) -> list[str]:
        """Texts as algorithms see them: the request alone, normalised, with types for entities.

        A classifier's are `masked`, so that no saved vocabulary holds a private detail.
        """
        if self.entities is not None:
            texts = map(self.entities.replace, texts)
        if self.requests is not None:
            texts = self.requests.extract_all(texts)
        return normalize_all(texts, masked)

    def save(self, folder: Path) -> None:
        if self.entities is not None:
            self.entities.save(folder / "entities")
        if self.tags is not None:
            self.tags.save(folder / "tags")
        if self.requests is not None:
            save_part(self.requests, folder / "requests")

    @classmethod
    def load(cls, folder: Path) -> Self:
        entities, tags, requests = folder / "entities", folder / "tags", folder / "requests.json"
        return cls(
            Gazetteer.load(entities) if entities.exists() else None,
            Tags.load(tags) if tags.exists() else None,
            requests=load_part(Requests, requests) if requests.exists() else None,
        )
