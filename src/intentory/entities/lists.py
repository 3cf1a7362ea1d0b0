"""Entities that are found by lookups and regexes, and the synonyms of any entity."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from intentory.formats.entity_lists import EntityLists
from intentory.formats.markup import Span
from intentory.progress import log
from intentory.storage.parts import schema
from intentory.text.characters import fold
from intentory.text.lookup.gazetteer import Entity
from intentory.text.lookup.names import NameFinder, longest, name_key


@dataclass(frozen=True)
class Lists:
    SCHEMA = schema("lookups", "regexes", "synonyms", "values", "precision")

    lookups: dict[str, list[str]]  # each name's key, and its types
    regexes: dict[str, list[str]]  # each type's patterns
    synonyms: dict[str, str]  # of any type, as Rasa's are
    values: dict[str, dict[str, str]]  # for each type, the synonyms that its markup gives
    precision: dict[str, float]  # of each type's matches in the examples, if it has any

    @classmethod
    def fit(cls, given: EntityLists, texts: Sequence[str], spans: Sequence[list[Span]]) -> Self:
        lookups: dict[str, list[str]] = defaultdict(list)
        for kind, names in given.lookups.items():
            for key in set(map(name_key, names)) - {""}:
                lookups[key].append(kind)
        values: dict[str, dict[str, str]] = defaultdict(dict)
        for text, marked in zip(texts, spans, strict=True):
            for span in marked:
                if span.value is not None:
                    values[span.type][_key(text[span.start : span.end])] = span.value
        lists = cls(
            dict(sorted(lookups.items())),
            {kind: list(filter(_compiles, each)) for kind, each in given.regexes.items()},
            {_key(written): value for written, value in given.synonyms.items()},
            dict(values),
            {},
        )
        # A list that has "nice" for a city, or a pattern for any number, is only a hint.
        matches, hits = Counter[str](), Counter[str]()
        for text, marked in zip(texts, spans, strict=True):
            for found in lists.find(text):
                matches[found.type] += 1
                hits[found.type] += (found.start, found.end, found.type) in [s[:3] for s in marked]
        return replace(lists, precision={k: (hits[k] + 1) / (n + 1) for k, n in matches.items()})

    def find(self, text: str) -> list[Entity]:
        """Every match, with its type's precision as the confidence. They may overlap."""
        found = []
        if self.lookups:
            names = longest(self._finder.find(text))
            found += [(a, b, kind) for a, b, key in names for kind in self.lookups[key]]
        for kind, pattern in self._patterns:
            spans = (match.span() for match in pattern.finditer(text))
            found += [(a, b, kind) for a, b in spans if _is_whole(text, a, b)]
        return [
            Entity(start, end, text[start:end], kind, self.precision.get(kind, 1.0))
            for start, end, kind in dict.fromkeys(found)
        ]

    def canonical(self, written: str, kind: str) -> str:
        if not (self.synonyms or self.values):
            return written
        key = _key(written)
        return self.values.get(kind, {}).get(key) or self.synonyms.get(key, written)

    @cached_property
    def _finder(self) -> NameFinder:
        return NameFinder(self.lookups)

    @cached_property
    def _patterns(self) -> list[tuple[str, re.Pattern[str]]]:
        return [(k, re.compile(p, re.IGNORECASE)) for k, each in self.regexes.items() for p in each]


def _key(written: str) -> str:
    return " ".join(fold(written).split())


def _compiles(pattern: str) -> bool:
    try:
        re.compile(pattern)
    except re.error as error:
        log.warning(f"Warning: Python cannot read the regex `{pattern}` ({error}). It is left out.")
        return False
    return True


def _is_whole(text: str, start: int, end: int) -> bool:
    """Whether a match is not empty, and cuts neither a number nor a word in Latin letters."""
    edges = (text[at - 1 : at + 1] for at in (start, end) if 0 < at < len(text))
    return start < end and not any(e.isdecimal() or (e.isascii() and e.isalpha()) for e in edges)
