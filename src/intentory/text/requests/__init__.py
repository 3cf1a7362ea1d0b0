"""A message to the request in it: the one step that removes greetings, footers and repeats."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from intentory.storage.parts import schema
from intentory.text.characters import HAN, fold
from intentory.text.normalize import MAX_CHARACTERS
from intentory.text.normalize.batch import normalize_all
from intentory.text.requests import courtesies, footers
from intentory.text.requests.repeats import Repeats, find_repeats
from intentory.text.screening import Screen
from intentory.text.tokens import TOKEN

_FINAL = " \t\r\n.!?,;~|-—。！？，；～、…"
_NO_QUESTION = _FINAL.replace("?", "")
_VARIANTS = [*map(chr, range(0x1F3FB, 0x1F400)), "\ufe0e", "\ufe0f", "\u200d♀", "\u200d♂"]
_EMOJI_VARIANT = re.compile("|".join(_VARIANTS))  # skin tones, presentation and gender
_SCREEN = Screen("|".join([*_VARIANTS, footers.TRIGGERS]), courtesies.TRIGGERS)
_MOST_STUDIED = 20_000  # texts


@dataclass(frozen=True)
class Requests:
    """No step leaves a text empty: a greeting alone is still a greeting."""

    SCHEMA = schema("repeats", "familiar", "keeps_courtesies", "keeps_question_marks")

    repeats: list[int] = field(default_factory=list)  # see `find_repeats`
    familiar: list[str] = field(default_factory=list)  # the words of a classifier's examples
    keeps_courtesies: bool = False
    keeps_question_marks: bool = False  # but never in Chinese

    @classmethod
    def learn(cls, texts: Sequence[str]) -> Self:
        """The general rules, and the footers and headers that these texts repeat."""
        studied = sorted(texts)[:: len(texts) // _MOST_STUDIED + 1]
        return cls(find_repeats(cls().extract_all(studied)))

    def extract_all(self, texts: Iterable[str]) -> list[str]:
        """The requests as they were written, without final punctuation or variants of emoji."""
        texts = list(texts)
        for row, request in self.shortened(texts, normalize_all(texts, masked=True)).items():
            texts[row] = request
        return self.trimmed(texts)

    def shortened(self, texts: Sequence[str], normal: Sequence[str]) -> dict[int, str]:
        """By row, the requests that are less than their texts, which also come normalised."""
        signed, polite = _SCREEN.rows(normal)
        if "\n" in "".join(texts):
            signed.update(row for row, text in enumerate(texts) if "\n" in text)
        found = {}
        for row in range(len(texts)) if self.repeats else signed | polite:
            text = texts[row][:MAX_CHARACTERS]
            if row in signed:
                text = self._unsigned(text)
            if self.repeats:
                text = _unless_empty(self._repeats.remove(text), text)
            if row in polite and not self.keeps_courtesies:
                text = text[courtesies.inside_courtesies(text, fold(text))]
            if len(text) < len(texts[row]):
                found[row] = text.strip()
        return found

    def trimmed(self, texts: Iterable[str]) -> list[str]:
        """Without final punctuation."""
        if not self.keeps_question_marks:
            return [text.rstrip(_FINAL) or text for text in texts]
        return [
            text.rstrip(_NO_QUESTION if text.isascii() or not HAN.search(text) else _FINAL) or text
            for text in texts
        ]

    def _unsigned(self, text: str) -> str:
        if not text.isascii():
            text = _EMOJI_VARIANT.sub("", text) or text
        if ">" in text:
            text = _unless_empty(footers.without_quoted_lines(text, fold(text)), text)
        text = footers.above_footer(text, fold(text))
        return footers.above_notice(text, fold(text), self._familiar) if self.familiar else text

    @cached_property
    def _repeats(self) -> Repeats:
        return Repeats(self.repeats)

    @cached_property
    def _familiar(self) -> frozenset[str]:
        return frozenset(self.familiar)


def _unless_empty(part: str, whole: str) -> str:
    return part if TOKEN.search(part) else whole
