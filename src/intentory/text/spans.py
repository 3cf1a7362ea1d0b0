"""Changing parts of a text. Spans come in order, and do not overlap."""

from collections.abc import Iterable
from typing import TypeAlias

Span: TypeAlias = tuple[int, int]


def replaced(text: str, replacements: Iterable[tuple[int, int, str]]) -> str:
    pieces, at = [], 0
    for start, end, new in replacements:
        pieces += [text[at:start], new]
        at = end
    return "".join([*pieces, text[at:]])


def blank(text: str, spans: Iterable[Span]) -> str:
    """With spaces in these spans, so that offsets and line breaks stay."""
    return replaced(text, ((start, end, spaces_for(text[start:end])) for start, end in spans))


def spaces_for(text: str) -> str:
    return "\n".join(" " * len(line) for line in text.split("\n"))
