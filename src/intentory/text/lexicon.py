"""What is known about words, and the text that algorithms see as a result."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from intentory.languages import INSTALLED, Languages
from intentory.storage.parts import load_part, save_part
from intentory.text.familiar import Familiar
from intentory.text.lookup.gazetteer import Gazetteer
from intentory.text.lookup.tags import Tags
from intentory.text.normalize.batch import normalize_all
from intentory.text.parts.tickets import Tickets
from intentory.text.requests import Requests
from intentory.text.tokens import TOKEN
from intentory.text.typos.homophones import Homophones
from intentory.text.typos.pinyin import Pinyin
from intentory.text.typos.spelling import Speller
from intentory.text.typos.variants import Variants

if TYPE_CHECKING:
    from intentory.text.redaction import Corpus

_STEP = 2_048  # texts at a time, so that their arrays stay in the processor's cache
_PARTS = {
    "requests": Requests,
    "speller": Speller,
    "homophones": Homophones,
    "pinyin": Pinyin,
    "tickets": Tickets,
}


@dataclass(frozen=True)
class Lexicon:
    entities: Gazetteer | None = None
    tags: Tags | None = None
    parser: str | os.PathLike[str] | None = None  # for stuic, whose model keeps its own copy
    # None for the papers' methods, and in what was saved in format 1: they see whole messages.
    requests: Requests | None = field(default_factory=Requests)
    speller: Speller | None = None
    homophones: Homophones | None = None
    languages: Languages = INSTALLED  # saved with the rest, so that a model keeps its answers
    pinyin: Pinyin | None = None
    corpus: "Corpus | None" = None  # a workspace's, for redacting its texts
    tickets: Tickets | None = None  # if a classifier's examples are long

    def prepare(self, texts: Iterable[str], masked: bool = False) -> list[str]:
        """Texts as algorithms see them: the request alone, normalised and spelled correctly, with
        types for entities. A classifier's are `masked`."""
        return self.correct(self.as_typed(texts, masked))

    def as_typed(
        self, texts: Iterable[str], masked: bool, normal: list[str] | None = None
    ) -> list[str]:
        """`prepare` up to the typos. `normal` saves normalising, if the caller has done so."""
        texts = list(texts if self.entities is None else map(self.entities.replace, texts))
        if self.tickets is not None:
            return [self.tickets.prepare(self.blanked(t), self.languages, masked) for t in texts]
        if normal is None or self.entities is not None:
            normal = normalize_all(texts, masked)
        if self.requests is None:
            return normal
        typed = []
        for at in range(0, len(texts), _STEP):
            step = normal[at : at + _STEP]
            found = self.requests.shortened(texts[at : at + _STEP], step, self.languages)
            for row, request in zip(found, normalize_all(found.values(), masked), strict=True):
                step[row] = request
            typed += self.requests.trimmed(step)
        return typed

    def blanked(self, text: str, courtesies: bool = False) -> str:
        """The message alone, with spaces for the rest, so that offsets hold."""
        if self.requests is None:
            return text
        return self.requests.blanked(text, self.languages, courtesies)

    def correct(self, typed: list[str]) -> list[str]:
        """Without typos. A text in another language than the examples' has none."""
        texts = typed
        for corrector in (*self._variants, self.speller, self.pinyin, self.homophones):
            if corrector is not None:
                steps = (texts[at : at + _STEP] for at in range(0, len(texts), _STEP))
                texts = [text for step in steps for text in corrector.correct_all(step)]
        familiar = self.familiar
        return [
            old if new != old and not familiar.has_most(new) and familiar.is_foreign(old) else new
            for old, new in zip(typed, texts, strict=True)
        ]

    def fitted(self, prepared: list[str]) -> Self:
        """With the words of a classifier's prepared examples, and what corrects typos to them."""
        familiar = sorted(set(TOKEN.findall(" ".join(prepared))))
        return replace(
            self,
            requests=replace(self.requests or Requests(), familiar=familiar),
            speller=Speller.fit(prepared),
            homophones=Homophones.fit(prepared),
            pinyin=Pinyin.fit(prepared),
        )

    @cached_property
    def familiar(self) -> Familiar:
        words = frozenset(self.requests.familiar if self.requests else ())
        return Familiar(words, self.languages, self.speller)

    @cached_property
    def _variants(self) -> list[Variants]:
        codes = sorted(self.familiar.codes & self.languages.tables("spelling").keys())
        return [Variants(self.familiar.words, self.languages, code) for code in codes]

    def save(self, folder: Path) -> None:
        if self.entities is not None:
            self.entities.save(folder / "entities")
        if self.tags is not None:
            self.tags.save(folder / "tags")
        save_part(self.languages.snapshot(), folder / "languages")
        for name in *_PARTS, "corpus":
            if (part := getattr(self, name)) is not None:
                save_part(part, folder / name)

    @classmethod
    def load(cls, folder: Path) -> Self:
        kinds: dict[str, Any] = _PARTS | {"languages": Languages}
        if (folder / "corpus.json").exists():
            from intentory.text.redaction import Corpus  # slow to load, and not for predicting

            kinds["corpus"] = Corpus
        parts: dict[str, Any] = {"requests": None}
        for name, kind in kinds.items():
            if (folder / f"{name}.json").exists():
                parts[name] = load_part(kind, folder / name)
        entities = Gazetteer.load(folder / "entities") if (folder / "entities").exists() else None
        tags = Tags.load(folder / "tags") if (folder / "tags").exists() else None
        return cls(entities, tags, **parts)
