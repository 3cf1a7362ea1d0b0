"""A message to the request in it: the one step that takes away what carries none."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from intentory.storage.parts import schema
from intentory.text.characters import fold
from intentory.text.courtesies import inside_courtesies
from intentory.text.footers import above_footer, without_quoted_lines
from intentory.text.normalize import MAX_CHARACTERS
from intentory.text.repeats import find_repeats, without_repeats
from intentory.text.tokens import TOKEN

_FINAL = " \t\r\n.!?,;~。！？，；～、…"
_EMOJI_VARIANT = re.compile("[\U0001f3fb-\U0001f3ff\ufe0e\ufe0f]|\u200d[\u2640\u2642]")
_MOST_STUDIED = 20_000  # texts


@dataclass(frozen=True)
class Requests:
    """No step leaves a text empty: a greeting alone is still a greeting."""

    SCHEMA = schema("repeats")

    repeats: list[int] = field(default_factory=list)  # see `find_repeats`

    @classmethod
    def learn(cls, texts: Sequence[str]) -> Self:
        """The general rules, and the footers and headers that these texts repeat."""
        step = len(texts) // _MOST_STUDIED + 1
        return cls(find_repeats([_unsigned(text) for text in sorted(texts)[::step]]))

    def extract(self, text: str) -> str:
        """The request as it was written, without final punctuation or the variants of emoji."""
        text = _unsigned(text)
        if self.repeats:
            text = _unless_empty(without_repeats(text, self._repeats), text)
        text = text[inside_courtesies(text, fold(text))]
        return text.rstrip(_FINAL).lstrip() or text

    def extract_all(self, texts: Iterable[str]) -> list[str]:
        return list(map(self.extract, texts))

    @cached_property
    def _repeats(self) -> frozenset[int]:
        return frozenset(self.repeats)


def _unsigned(text: str) -> str:
    """What the general rules leave of a mail."""
    text = text[:MAX_CHARACTERS]
    if not text.isascii():
        text = _EMOJI_VARIANT.sub("", text) or text
    if ">" in text:
        text = _unless_empty(without_quoted_lines(text, fold(text)), text)
    return above_footer(text, fold(text))


def _unless_empty(part: str, whole: str) -> str:
    return part if TOKEN.search(part) else whole
