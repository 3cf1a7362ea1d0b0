"""Correcting Chinese typos: a character that was picked for another with the same sound."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from ahocorasick_rs import AhoCorasick

from intentory.storage.parts import schema
from intentory.text.characters import HAN
from intentory.text.tokens import words

_COMMON_BLOCK = range(0x4E00, 0xA000)
_TONES = dict.fromkeys(map(ord, "\u0304\u0301\u030c\u0300"))


@dataclass(frozen=True)
class Homophones:
    """A character is replaced if that gives a word of the examples, breaks up no dictionary word,
    and no example has the character beside either neighbour."""

    SCHEMA = schema("words", "pairs", "sounds")

    words: list[str]  # of the examples, the commonest last
    pairs: list[str]  # of neighbouring characters in the examples
    sounds: list[str]  # for each syllable of those words, the characters that are read so

    @classmethod
    def fit(cls, texts: Sequence[str]) -> Self | None:
        """From prepared examples. None if they have no Chinese word."""
        texts = [text for text in texts if HAN.search(text)]
        counts = Counter(w for text in texts for w in words(text) if len(HAN.findall(w)) == len(w))
        listed = sorted((w for w in counts if len(w) > 1), key=lambda w: (counts[w], w))
        if not listed:
            return None
        pairs = {text[at : at + 2] for text in texts for at in range(len(text) - 1)}
        used = set("".join(listed))
        sounds = [group for group in _by_sound() if not used.isdisjoint(group)]
        return cls(listed, sorted(pair for pair in pairs if len(HAN.findall(pair)) == 2), sounds)

    def correct_all(self, texts: list[str]) -> list[str]:
        """Normalised texts."""
        return [text if text.isascii() else self._correct(text) for text in texts]

    def _correct(self, text: str) -> str:
        automaton, meant = self._by_sounds
        found = automaton.find_matches_as_indexes(text.translate(self._table), overlapping=True)
        misspelled = [(end - at, at, meant[i]) for i, at, end in found if meant[i] != text[at:end]]
        for _, start, word in sorted(misspelled, reverse=True):
            wrong = [at for at, right in enumerate(word, start) if text[at] != right]
            if len(wrong) == 1 and self._is_typo(text, wrong[0], start, start + len(word)):
                text = text[:start] + word + text[start + len(word) :]
        return text

    def _is_typo(self, text: str, at: int, start: int, end: int) -> bool:
        if text[max(at - 1, 0) : at + 1] in self._pairs or text[at : at + 2] in self._pairs:
            return False
        import rjieba

        breaks = {0, *(stop for *_, stop in rjieba.tokenize(text, hmm=False))}
        return breaks >= {start, at, at + 1, end}

    @cached_property
    def _pairs(self) -> frozenset[str]:
        return frozenset(self.pairs)

    @cached_property
    def _table(self) -> dict[int, str]:
        """Each character to the first with its sound."""
        return {ord(character): group[0] for group in self.sounds for character in group}

    @cached_property
    def _by_sounds(self) -> tuple[AhoCorasick, list[str]]:
        """What finds the words by their sound, and the commonest word for each sound."""
        meant = {word.translate(self._table): word for word in self.words}
        return AhoCorasick(list(meant)), list(meant.values())


def _by_sound() -> list[str]:
    """Characters, grouped by their usual pinyin without its tone."""
    from pypinyin.pinyin_dict import pinyin_dict

    groups: dict[str, str] = defaultdict(str)
    for code in _COMMON_BLOCK:
        if readings := pinyin_dict.get(code):
            usual = unicodedata.normalize("NFD", readings.partition(",")[0])
            groups[usual.translate(_TONES)] += chr(code)
    return list(groups.values())
