"""The training examples that a model keeps, masked, and matching texts against them."""

import hashlib
import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import zip_longest
from typing import Self

from intentory.labels import CHECKED, split_labels
from intentory.storage.parts import schema
from intentory.text.key import query_key
from intentory.text.lookup.gazetteer import Gazetteer
from intentory.text.normalize import normalize
from intentory.text.normalize.batch import match_keys
from intentory.text.privacy import mask

Intents = tuple[str, ...]


@dataclass(frozen=True)
class Examples:
    SCHEMA = schema("texts", "labels", "origins", "marks", "digests")

    texts: list[str]
    labels: list[str]
    origins: list[str]
    # Where masking makes examples with different labels alike, 16 bits of a checksum tell them
    # apart: too few to recover what was masked. Elsewhere None.
    marks: list[int | None]
    # In place of the key of an example that lost only unknown words, such as typos. Elsewhere "".
    digests: list[str] = field(default_factory=list)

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
        """As they may be shown. An example with a name or a secret then matches no text."""
        from intentory.text import redaction  # slow to load, and not for predicting

        corpus = redaction.Corpus.of(self.texts, self.labels)
        listed = ([] if entities is None else entities.find(text) for text in self.texts)
        texts = [
            redaction.redact(text, [(entity.start, entity.end) for entity in found], corpus)
            for text, found in zip(self.texts, listed, strict=True)
        ]
        hashable = redaction.redact_for_hashing(self.texts, corpus)
        marks, digests = list(self.marks), [""] * len(texts)
        for row, text in enumerate(self.texts):
            if text != texts[row] and text == hashable[row]:
                digests[row] = _digest(self.keys[row])
            elif text != texts[row]:
                marks[row] = None  # a checksum would give a short secret away
        return replace(self, texts=texts, marks=marks, digests=digests)

    def __len__(self) -> int:
        return len(self.texts)

    def contains(self, texts: Iterable[str], checked: bool = False) -> list[bool]:
        """Whether each text was trained on. With `checked`, only a file's or a person's count."""
        from intentory.text.redaction import Corpus, redact_all

        known, texts = set(self._trusted if checked else self.keys), list(texts)
        rows = zip(self.texts, self.keys, strict=True)
        private = [text for text, key in rows if "<" in key and key in known]
        corpus = Corpus.of(self.texts, self.labels)
        alike = set(match_keys(redact_all(private, corpus)))
        pairs = zip(match_keys(texts), match_keys(redact_all(texts, corpus)), strict=True)
        return [key in known or _digest(key) in known or shown in alike for key, shown in pairs]

    def matches(self, texts: Sequence[str], keys: list[str]) -> dict[int, Intents]:
        """By position, the labels of texts that equal undisputed given or confirmed examples."""
        found, trusted = {}, self._trusted
        if likely := self._digest_starts:
            pairs = zip(keys, map(zlib.crc32, map(str.encode, keys)), strict=True)
            keys = [_digest(k) if s in likely and k not in trusted else k for k, s in pairs]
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
        """Whether each example is unchecked, and a person or a file has labelled its text."""
        rows = zip(self.keys, self.origins, strict=True)
        return [origin not in CHECKED and key in self._trusted for key, origin in rows]

    @cached_property
    def keys(self) -> list[str]:
        return [digest or key for key, digest in zip_longest(match_keys(self.texts), self.digests)]

    @cached_property
    def _digest_starts(self) -> set[int]:
        return {int(digest[:8], 16) for digest in self.digests if digest}

    def _labels_of(self, key: str) -> list[Intents]:
        return list(self._trusted.get(key, ()))

    @cached_property
    def _trusted(self) -> dict[str, dict[Intents, set[int | None]]]:
        """For the key of each given or confirmed example: its labels, and their marks."""
        intents = {label: tuple(sorted(split_labels(label))) for label in set(self.labels)}
        found: dict[str, dict[Intents, set[int | None]]] = defaultdict(dict)
        rows = zip(self.keys, self.labels, self.origins, self.marks, strict=True)
        for key, label, origin, mark in rows:
            if origin in CHECKED:
                found[key].setdefault(intents[label], set()).add(mark)
        return dict(found)


def _digest(key: str) -> str:
    """It starts with a checksum, which rules most texts out in a fraction of the time."""
    data = key.encode(errors="surrogatepass")
    return f"{zlib.crc32(data):08x}{hashlib.blake2s(data, digest_size=4).hexdigest()}"


def _checksum(text: str) -> int:
    return zlib.crc32(query_key(text).encode(errors="surrogatepass")) & 0xFFFF
