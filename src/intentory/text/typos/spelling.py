"""Correcting English typos: a word that nobody knows becomes the likeliest one an edit away."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from typing import Self

import numpy as np

from intentory.arrays import Ints
from intentory.storage.parts import schema
from intentory.text.hashing import Index, Tokens
from intentory.text.wordlists import given_names, ordinary_words

_WORD = re.compile(r"(?<![a-z0-9_@/À-ɏ])[a-z]{3,24}(?![a-z0-9_@/À-ɏ])")
_LETTERS = re.compile("[a-z]+")
_ENGLISH_SHARE = 0.8  # of the examples' words; in another language, real words would look wrong
_COMMON = 15_000  # dictionary words that a typo may become, beside those of the examples
_DICTIONARY_WEIGHT = 0.01  # over a word's rank, it is the prior of a word that no example has
_STRAY_LETTER = 0.1  # one of many wrong letters is less likely than a letter left out or swapped
_FEW = 4  # texts, for which looking up each word is quicker than setting up arrays
_CHAT_WORDS = "pls plz thx idk lol omg btw asap nah yep yup nope signup logout uber donut mins"


@dataclass(frozen=True, eq=False)
class Speller:
    SCHEMA = schema("counts", "dictionary")

    counts: dict[str, int]  # the words of the examples
    dictionary: Ints  # real words, the commonest first, as compressed bytes

    @classmethod
    def fit(cls, texts: Sequence[str]) -> Self | None:
        """From prepared examples. None if their words are not English."""
        counts = Counter(word for word in _LETTERS.findall(" ".join(texts)) if len(word) < 25)
        real = _unpacked(_dictionary()).ranks
        if sum(n for word, n in counts.items() if word in real) <= _ENGLISH_SHARE * counts.total():
            return None
        return cls(dict(sorted(counts.items())), np.frombuffer(_dictionary(), np.uint8))

    def correct_all(self, texts: list[str]) -> list[str]:
        """Normalised texts. Only their unknown words are looked at one by one."""
        if len(texts) <= _FEW and all(map(str.isascii, texts)):
            return [_WORD.sub(lambda word: self._correct(word[0]), text) for text in texts]
        tokens, corrected = Tokens.of(texts), list(texts)
        unknown = np.flatnonzero(tokens.is_word & (self._own.index.find(tokens.hashes) < 0))
        unknown = unknown[self._real.index.find(tokens.hashes[unknown]) < 0]
        rows = tokens.rows[unknown]
        starts = tokens.starts[unknown] - tokens.starts[tokens.is_break][rows] - 1
        for row, start in zip(rows[::-1].tolist(), starts[::-1].tolist(), strict=True):
            if word := _WORD.match(text := corrected[row], start):
                corrected[row] = text[:start] + self._correct(word[0]) + text[word.end() :]
        return corrected

    def is_word(self, word: str) -> bool:
        return word in self.counts or word in self._real.ranks

    def _correct(self, word: str) -> str:
        if self.is_word(word):
            return word
        keys = _shortened(word)
        near = self._own.near(keys)
        if len(word) > 4:  # shorter words are often abbreviations, so they need more evidence
            near |= self._real.near(keys)
        chances = {
            other: self._prior(other) * _edit_chance(word, other)
            for other in sorted(near)
            if len(other) > 3
        }
        return max(chances, key=chances.__getitem__) if any(chances.values()) else self._split(word)

    def _prior(self, word: str) -> float:
        in_general = _DICTIONARY_WEIGHT / self._real.ranks.get(word, np.inf)
        return self.counts.get(word, 0) / self._total + in_general

    def _split(self, word: str) -> str:
        """Two words of the examples whose space was left out."""
        for at in range(2, len(word) - 2):
            if word[:at] in self.counts and word[at:] in self.counts:
                return f"{word[:at]} {word[at:]}"
        return word

    @cached_property
    def _total(self) -> int:
        return sum(self.counts.values())

    @cached_property
    def _own(self) -> "_WordList":
        return _WordList(" ".join(self.counts), len(self.counts))

    @cached_property
    def _real(self) -> "_WordList":
        return _unpacked(self.dictionary.tobytes())


@dataclass(frozen=True)
class _WordList:
    words: str  # with spaces between
    searched: int  # how many of the first words `near` may give

    def near(self, keys: Iterable[str]) -> set[str]:
        """Words one edit apart, and a few more, share one of the keys that `_shortened` gives."""
        return {
            other for found in filter(None, map(self._by_shortened.get, keys)) for other in found
        }

    @cached_property
    def index(self) -> Index:
        return Index(np.sort(Tokens.of([self.words]).hashes))

    @cached_property
    def ranks(self) -> dict[str, int]:
        return {word: rank for rank, word in enumerate(self.words.split(), 1)}

    @cached_property
    def _by_shortened(self) -> dict[str, tuple[str, ...]]:
        found: dict[str, tuple[str, ...]] = defaultdict(tuple)
        for word in self.words.split(maxsplit=self.searched)[: self.searched]:
            for key in _shortened(word):
                found[key] += (word,)
        return found


def _shortened(word: str) -> Iterable[str]:
    return [word[:at] + word[at + 1 :] for at in range(len(word) + 1)]


def _edit_chance(typed: str, meant: str) -> float:
    """How readily one slip turns `meant` into `typed`; 0 if it takes more."""
    at = 0
    while typed[at : at + 1] == meant[at : at + 1]:
        at += 1
    wrong, right = typed[at:], meant[at:]
    swapped = wrong[:2] == right[1::-1] and wrong[2:] == right[2:]
    doubled = wrong[1:] == right and typed[at - 1 : at] == wrong[:1]
    if swapped or doubled or wrong == right[1:]:
        return 1
    return _STRAY_LETTER if wrong[1:] in (right, right[1:]) else 0


@lru_cache(1)
def _unpacked(dictionary: bytes) -> _WordList:
    return _WordList(zlib.decompress(dictionary).decode(), _COMMON)


@cache
def _dictionary() -> bytes:
    """SymSpell's English words in their order, then others. "Don't" brings `don` and `dont`."""
    listed = files("symspellpy") / "frequency_dictionary_en_82_765.txt"
    words = listed.read_text(encoding="utf-8-sig").split()[::2]
    words += [word.replace("'", "") for word in words if "'" in word]
    words += [*_CHAT_WORDS.split(), *sorted(ordinary_words() | given_names())]
    distinct = dict.fromkeys(" ".join(words).replace("'", " ").split())
    return zlib.compress(" ".join(distinct).encode(), 1)
