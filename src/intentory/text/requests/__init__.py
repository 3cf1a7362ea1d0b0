"""A message to the request in it: the one step that removes greetings, footers and repeats."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Self

from intentory.languages import INSTALLED, SHARED, Languages, rules_for
from intentory.storage.parts import schema
from intentory.text.characters import HAN, fold
from intentory.text.normalize import MAX_CHARACTERS
from intentory.text.normalize.batch import normalize_all
from intentory.text.requests import courtesies, footers
from intentory.text.requests.repeats import Repeats, find_repeats
from intentory.text.screening import Screen
from intentory.text.spans import blank
from intentory.text.tokens import TOKEN

_FINAL = " \t\r\n.!?,;~|-—。！？，；～、…"
_NO_QUESTION = _FINAL.replace("?", "")
_VARIANTS = [*map(chr, range(0x1F3FB, 0x1F400)), "\ufe0e", "\ufe0f", "\u200d♀", "\u200d♂"]
_EMOJI_VARIANT = re.compile("|".join(_VARIANTS))  # skin tones, presentation and gender
_BLANKS = re.compile(" {2,}")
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

    def extract_all(self, texts: Iterable[str], languages: Languages = INSTALLED) -> list[str]:
        """The requests as they were written, without final punctuation or variants of emoji."""
        texts = list(texts)
        for row, request in self.shortened(texts, normalize_all(texts), languages).items():
            texts[row] = request
        return self.trimmed(texts)

    def shortened(
        self, texts: Sequence[str], normal: Sequence[str], languages: Languages
    ) -> dict[int, str]:
        """By row, the requests that are shorter than their texts. `normal` is the texts normalised.

        Each rule runs only where the screen finds one of `footers.SIGNS` or a language's courtesy.
        """
        signs, found = _screen(languages).candidates(normal), {}
        if "\n" in "".join(texts):
            for row in (row for row, text in enumerate(texts) if "\n" in text):
                signs[row].append("sign")
        for row in range(len(texts)) if self.repeats else signs:
            text, names = texts[row][:MAX_CHARACTERS], signs[row]
            if "sign" in names or names.count("detail") > 1:
                text = _EMOJI_VARIANT.sub("", text) or text
                text = _BLANKS.sub(" ", _footers(languages).blanked(text)).strip()
            if self.familiar and ("company" in names or "\n" in text):
                text = _footers(languages).above_notice(text, self._familiar)
            if self.repeats:
                text = _BLANKS.sub(" ", self._without_repeats(text))
            if not self.keeps_courtesies and (codes := frozenset(names).difference(footers.SIGNS)):
                text = text[_courtesies(languages, codes).inside(text, fold(text))]
            if len(text := text.strip()) < len(texts[row]):
                found[row] = text
        return found

    def blanked(self, text: str, languages: Languages, courtesies: bool) -> str:
        """With spaces for quoted lines, footers and repeats, and if asked for the `courtesies`
        around the rest."""
        text = self._without_repeats(_footers(languages).blanked(text))
        if courtesies and not self.keeps_courtesies:
            folded = fold(text)
            signs = _screen(languages).candidates([" ".join(folded.split())])
            if codes := frozenset(signs[0]).difference(footers.SIGNS):
                inside = _courtesies(languages, codes).inside(text, folded)
                return blank(text, [(0, inside.start), (inside.stop, len(text))])
        return text

    def trimmed(self, texts: Iterable[str]) -> list[str]:
        """Without final punctuation."""
        if not self.keeps_question_marks:
            return [text.rstrip(_FINAL) or text for text in texts]
        return [
            text.rstrip(_NO_QUESTION if text.isascii() or not HAN.search(text) else _FINAL) or text
            for text in texts
        ]

    def _without_repeats(self, text: str) -> str:
        rest = self._repeats.blanked(text) if self.repeats else text
        return rest if TOKEN.search(rest) else text

    @cached_property
    def _repeats(self) -> Repeats:
        return Repeats(self.repeats)

    @cached_property
    def _familiar(self) -> frozenset[str]:
        return frozenset(self.familiar)


_footers = lru_cache(8)(footers.Footers)


@lru_cache(64)
def _courtesies(languages: Languages, codes: frozenset[str]) -> courtesies.Courtesies:
    """Only the languages whose courtesies a text shows: "die" pads one in German alone."""
    return courtesies.Courtesies(rules_for(languages, "courtesies", SHARED, *codes))


@lru_cache(8)
def _screen(languages: Languages) -> Screen[str]:
    signs = footers.SIGNS | {"sign": "|".join([footers.SIGNS["sign"], *_VARIANTS])}
    in_all = {name: rules_for(languages, "footers").source(each) for name, each in signs.items()}
    return Screen(languages.by_language("courtesies", courtesies.SIGNS) | in_all)
