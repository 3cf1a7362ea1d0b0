"""Dividing a message into sentences and clauses, and telling which of them ask for something.

Discovery, training and prediction all divide a message here. The words that it goes by are in
`languages/<code>/parts.toml`.
"""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from intentory.languages import Languages
from intentory.text.characters import fold
from intentory.text.tokens import TOKEN, UNSPACED

_LETTER = rf"[^\W{UNSPACED}]"  # of a script that has spaces between its words
_START, _END = rf"(?:(?<!{_LETTER})|(?!{_LETTER}))", rf"(?:(?<!{_LETTER})|(?!{_LETTER}|'))"
_WINDOW = re.compile(r"\S.{0,300}(?<=\S)(?!\S)|\S{1,300}", re.DOTALL)  # any encoder reads it all
_PASTED = 60  # characters after a colon, as in "translate this: ..."
_UNPUNCTUATED = 100  # characters without a break


class Break(IntEnum):
    """What sets a part apart from the one before."""

    CLAUSE = 0
    SENTENCE = 1
    PARAGRAPH = 2


class Mood(IntEnum):
    """From the least to the most like a request."""

    TELLS = 0
    PLAIN = 1  # a command, or keywords
    COMPLAINS = 2
    ASKS = 3


class Part(NamedTuple):
    start: int
    end: int
    after: Break
    adds: bool  # it is announced as one more request: "also, ..."
    mood: Mood


def joined(parts: list[Part]) -> Part:
    """Neighbours as one part."""
    first, mood = parts[0], max(part.mood for part in parts)
    return first._replace(end=parts[-1].end, mood=first.mood if mood == Mood.PLAIN else mood)


def grouped(parts: list[Part], by: Break) -> list[list[Part]]:
    """The parts of each sentence, or of each paragraph."""
    groups: list[list[Part]] = []
    for part in parts:
        if part.after >= by or not groups:
            groups.append([])
        groups[-1].append(part)
    return groups


def divide(text: str, languages: Languages) -> list[Part]:
    """The clauses of a text, in order and without the words that join them."""
    rules, folded = _rules(languages), fold(text).replace("\u2019", "'")
    parts, start, after, adds = list[Part](), 0, Break.PARAGRAPH, False
    for gap, end, kind in rules.gaps(folded):
        if TOKEN.search(folded, start, gap):
            adds = adds or bool(rules.adding.match(folded, start, gap))
            for window in _WINDOW.finditer(folded, start, gap):
                mood = rules.mood(window[0])
                if mood == Mood.PLAIN and after == Break.CLAUSE and not adds:
                    mood = min(mood, parts[-1].mood)  # "I went out and bought it"
                parts.append(Part(*window.span(), after, adds, mood))
                after, adds = Break.SENTENCE, False
            after = Break.CLAUSE
        start, after = end, max(after, kind)
        adds = adds or bool(rules.adding.match(folded, gap, end))
    return parts


def may_divide(text: str, languages: Languages) -> bool:
    """Quicker than `divide`, and false only for a text of one part."""
    return len(text) > _UNPUNCTUATED or bool(_rules(languages).gap.search(fold(text)))


class _Rules:
    def __init__(self, languages: Languages) -> None:
        def anywhere(key: str) -> str:
            return languages.pattern("parts", key)

        def word(key: str) -> str:
            return f"{_START}{anywhere(key)}{_END}"

        self.gap = re.compile(
            rf"(?<!{_LETTER})(?:{anywhere('abbreviations')}|[a-z])\. "
            r"|\n(?<=[^\n]{50}[a-z,\r]\n)(?=[a-z])"  # a line that a mail program has wrapped
            r"|(?P<PARAGRAPH>\n[^\S\n]*\n\s*)"
            rf"|(?P<SENTENCE>:(?![/\d])(?=.{{{_PASTED}}})|(?<=[.!?;]) "
            rf"|(?<=[!?;])(?=[{UNSPACED}])|(?<=。)|\n)"
            rf"|(?P<CLAUSE>(?:{word('joining')} ?)+|,(?!\d)|(?<=[{UNSPACED}]) (?=[{UNSPACED}]))"
        )
        self.opening = re.compile(f" (?={word('opening')})")
        self.adding = re.compile(rf"\s*(?:\S+ ){{0,2}}?{word('adding')}")
        self.cues = [
            (Mood.ASKS, re.compile(rf"\?|{anywhere('asks')}")),
            (Mood.COMPLAINS, re.compile(anywhere("complains"))),
            (Mood.TELLS, re.compile(f"^{word('tells')}")),
        ]

    def gaps(self, folded: str) -> Iterator[tuple[int, int, Break]]:
        """The start, end and kind of each break. The last is the text's end."""
        found = [(*g.span(), Break[g.lastgroup]) for g in self.gap.finditer(folded) if g.lastgroup]
        start = 0
        for gap in [*found, (len(folded), len(folded), Break.PARAGRAPH)]:
            if gap[0] - start > _UNPUNCTUATED:  # as speech recognisers write
                for opening in self.opening.finditer(folded, start, gap[0]):
                    yield *opening.span(), Break.SENTENCE
            yield gap
            start = gap[1]

    def mood(self, folded: str) -> Mood:
        return next((mood for mood, cue in self.cues if cue.search(folded)), Mood.PLAIN)


_rules = cache(_Rules)
