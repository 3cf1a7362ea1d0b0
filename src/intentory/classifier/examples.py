"""The training examples that a model keeps, masked, and matching texts against them."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from intentory.labels import Origin, split_labels
from intentory.storage.parts import schema
from intentory.text.key import query_key
from intentory.text.lookup.gazetteer import Gazetteer
from intentory.text.normalize import normalize
from intentory.text.normalize.batch import match_keys
from intentory.text.privacy import mask

Intents = tuple[str, ...]


@dataclass(frozen=True)
class Examples:
    SCHEMA = schema("texts", "labels", "origins", "marks")

    texts: list[str]
    labels: list[str]
    origins: list[str]
    # Where masking makes examples with different labels alike, 16 bits of a checksum tell them
    # apart: too few to recover what was masked. Elsewhere None.
    marks: list[int | None]

    @classmethod
    def of(cls, texts: Sequence[str], labels: Sequence[str], origins: Sequence[str]) -> Self:
        keys, masked = match_keys(texts), list(map(mask, texts))
        # Some private details show only once normalised: full-width or Chinese digits.
        shown = [t if k == normalize(t) else k for t, k in zip(masked, keys, strict=True)]
        plain = cls(shown, list(labels), list(map(str, origins)), [None] * len(keys))
        marks = [
            _checksum(text) if len(plain._labels_of(key)) > 1 else None
            for text, key in zip(texts, keys, strict=True)
        ]
        return cls(plain.texts, plain.labels, plain.origins, marks)

    def redacted(self, entities: Gazetteer | None) -> Self:
        """Without names, addresses and short secrets too. Such an example matches no text."""
        from intentory.text.redaction import redact  # slow to load, and not for predicting

        listed = ([] if entities is None else entities.find(text) for text in self.texts)
        texts = [
            redact(text, [(entity.start, entity.end) for entity in found])
            for text, found in zip(self.texts, listed, strict=True)
        ]
        # A checksum would give a short secret away.
        rows = zip(self.marks, self.texts, texts, strict=True)
        return replace(self, texts=texts, marks=[m if old == new else None for m, old, new in rows])

    def __len__(self) -> int:
        return len(self.texts)

    def contains(self, texts: Iterable[str], checked: bool = False) -> list[bool]:
        """Whether each text was trained on. With `checked`, inferred examples do not count."""
        from intentory.text.redaction import redact_all

        known, texts = set(self._trusted if checked else self.keys), list(texts)
        pairs = zip(match_keys(texts), match_keys(redact_all(texts)), strict=True)
        return [not known.isdisjoint(keys) for keys in pairs]

    def matches(self, texts: Sequence[str], keys: list[str]) -> dict[int, Intents]:
        """By position, the labels of texts that equal undisputed given or confirmed examples."""
        found, trusted = {}, self._trusted
        for position in [i for i, key in enumerate(keys) if key in trusted]:
            labels = self._labels_of(keys[position])
            if len(labels) > 1:
                mark = _checksum(texts[position])
                labels = [label for label in labels if mark in trusted[keys[position]][label]]
            if len(labels) == 1:
                found[position] = labels[0]
        return found

    def conflicts(self) -> list[tuple[str, list[Intents]]]:
        """Texts that given or confirmed examples label in more than one way."""
        found = []
        for key, marks_of in self._trusted.items():
            marks = [mark for each in marks_of.values() for mark in each]
            if len(marks) > len(set(marks)):
                found.append((key, list(marks_of)))
        return found

    def overruled(self) -> list[bool]:
        """Whether each example is an inferred one whose text a person or a file has labelled."""
        rows = zip(self.keys, self.origins, strict=True)
        return [origin == Origin.INFERRED and key in self._trusted for key, origin in rows]

    @cached_property
    def keys(self) -> list[str]:
        return match_keys(self.texts)

    def _labels_of(self, key: str) -> list[Intents]:
        return list(self._trusted.get(key, ()))

    @cached_property
    def _trusted(self) -> dict[str, dict[Intents, set[int | None]]]:
        """For the key of each given or confirmed example: its labels, and their marks."""
        intents = {label: tuple(sorted(split_labels(label))) for label in set(self.labels)}
        found: dict[str, dict[Intents, set[int | None]]] = defaultdict(dict)
        rows = zip(self.keys, self.labels, self.origins, self.marks, strict=True)
        for key, label, origin, mark in rows:
            if origin != Origin.INFERRED:
                found[key].setdefault(intents[label], set()).add(mark)
        return dict(found)


def _checksum(text: str) -> int:
    return zlib.crc32(query_key(text).encode(errors="surrogatepass")) & 0xFFFF
