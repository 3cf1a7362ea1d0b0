"""Which words of a text are a person's name, where some of them are ordinary words too."""

import re
from collections.abc import Iterator

from intentory.text.characters import HAN
from intentory.text.redaction.cues import Span, listed
from intentory.text.redaction.dictionary import WordClass, has_trait
from intentory.text.redaction.frequencies import frequency, is_rare
from intentory.text.redaction.reading import Reading, Word
from intentory.text.wordlists import plain, world_names


def find_names(reading: Reading) -> Iterator[Span]:
    """Cued and listed names, each with the words beside it that may be the rest of the name."""
    words = [word for word in reading.words if word.key not in listed("particle")]
    signs = _Signs(reading)
    named = [signs.is_name(word) for word in words]
    pairs = [at for at in range(len(words) - 1) if signs.adjacent(words[at], words[at + 1])]
    for at in pairs:
        if signs.is_full_name(words[at], words[at + 1]):
            named[at] = named[at + 1] = True
        elif named[at]:
            named[at + 1] |= signs.continues(words[at], words[at + 1])
    for at in reversed(pairs):
        named[at] |= named[at + 1] and signs.precedes(words[at])
    yield from ((word.start, word.end) for word, each in zip(words, named, strict=True) if each)


class _Signs:
    def __init__(self, reading: Reading) -> None:
        self._text, self._languages, self._cued = reading.text, reading.languages, reading.cued
        self._cased = any(self._text[word.start].islower() for word in reading.words)
        self._alone = len(reading.words) == 1
        self._nouns_too = any(has_trait(each, "capitalises_nouns") for each in reading.languages)
        self._given, self._family = world_names()

    def is_name(self, word: Word) -> bool:
        if self._is_cued(word, "name"):
            return not HAN.match(
                word.key
            )  # there a cue is surer of a name's ends than the segmenter
        if word.word_class is WordClass.UNKNOWN:
            return not word.key[-1].isdigit() and self._is_cued(word, "perhaps_name")
        if word.word_class is not WordClass.AMBIGUOUS:
            return word.word_class in (WordClass.NAME, WordClass.LIKELY_NAME)
        given, rare = self._is_given(word), self._is_rare(word)
        if self._is_cued(word, "perhaps_name"):
            return self._is_capital(word) or (rare and (given or not word.key.isascii()))
        if self._alone or (self._is_capital(word) and self._starts_sentence(word)):
            return given and rare
        return self._is_capital(word) and not self._nouns_too and (given or rare)

    def is_full_name(self, first: Word, second: Word) -> bool:
        if HAN.match(first.key):  # a surname that is also a word, and a given name
            surname = first.key in listed("surname_or_word")
            rare = second.word_class < WordClass.ORDINARY or not frequency(second.key, "zh")
            likely = rare or self._is_cued(first, "perhaps_name")
            return surname and likely and len(second.key) > 1 and bool(HAN.match(second.key))
        capitals = self._is_capital(first) and self._is_capital(second)
        family = second.word_class is WordClass.AMBIGUOUS and plain(second.key) in self._family
        if first.word_class is WordClass.UNKNOWN:
            return capitals and (family or second.word_class is WordClass.UNKNOWN)
        if first.word_class is not WordClass.AMBIGUOUS or plain(first.key) not in self._given:
            return False
        if second.word_class is WordClass.UNKNOWN:
            return self._is_given(first) and (capitals or self._is_rare(first))
        cued = self._is_cued(first, "perhaps_name")
        sure = capitals or (self._is_given(first) and (cued or self._is_rare(second)))
        return family and second.key not in listed("stop") and sure

    def continues(self, name: Word, word: Word) -> bool:
        if word.key in listed("stop") or word.key[0].isdigit():
            return False
        if HAN.match(word.key):
            return name.key in listed("surname") and len(word.key) <= 2
        return word.word_class is not WordClass.ORDINARY or self._is_capital(word)

    def precedes(self, word: Word) -> bool:
        if word.word_class is WordClass.AMBIGUOUS:
            inside = self._is_capital(word) and not self._starts_sentence(word)
            return self._is_given(word) or inside
        return word.word_class is WordClass.UNKNOWN and not word.key[-1].isdigit()

    def adjacent(self, first: Word, second: Word) -> bool:
        between = self._text[first.end : second.start]
        return between in ("", " ", "-", "'") or between.strip().lower() in listed("particle")

    def _is_given(self, word: Word) -> bool:
        return plain(word.key) in self._given and word.key not in listed("stop")

    def _is_rare(self, word: Word) -> bool:
        return is_rare(word.key, self._languages)

    def _is_cued(self, word: Word, kind: str) -> bool:
        return any(start < word.end and word.start < end for start, end in self._cued[kind])

    def _is_capital(self, word: Word) -> bool:
        """In a text where most words have one, it says nothing; but a name alone is such a text."""
        written = self._text[word.start : word.end]
        return written.istitle() and len(written) > 1 and (self._cased or self._text.count(" ") < 3)

    def _starts_sentence(self, word: Word) -> bool:
        return bool(
            re.search(r"(?:^|[.!?:\n])\W*$", self._text[max(0, word.start - 5) : word.start])
        )
