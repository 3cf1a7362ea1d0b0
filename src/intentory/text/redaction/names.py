"""Which words of a text are a person's name, where some of them are ordinary words too."""

import re
from itertools import pairwise

from intentory.text.characters import HAN
from intentory.text.redaction.analysis import Analysis, Word
from intentory.text.redaction.cues import listed
from intentory.text.redaction.dictionary import WordClass, has_trait
from intentory.text.redaction.frequencies import frequency, is_rare
from intentory.text.spans import Span
from intentory.text.wordlists import plain, world_names

_SENTENCE_END = re.compile(r"(?:^|[.!?:\n])\W*$")


def find_names(analysis: Analysis) -> list[Span]:
    """Cued and listed names, each with the words beside it that may be the rest of the name."""
    words = [word for word in analysis.words if word.key not in listed("particle")]
    rules = _NameRules(analysis)
    names = set(filter(rules.is_name, words))
    pairs = [pair for pair in pairwise(words) if rules.are_adjacent(*pair)]
    for first, second in pairs:
        if rules.is_full_name(first, second) or (first in names and rules.follows(first, second)):
            names |= {first, second}
    for first, second in reversed(pairs):
        if second in names and rules.precedes(first):
            names.add(first)
    return [(word.start, word.end) for word in names]


class _NameRules:
    def __init__(self, analysis: Analysis) -> None:
        self._text, self._languages = analysis.text, analysis.languages
        self._is_cued = analysis.is_cued
        self._is_one_word = len(analysis.words) == 1
        # Capitals say nothing in a text where every word has one, unless it may be a name alone.
        has_lower_case = any(self._text[word.start].islower() for word in analysis.words)
        self._capitals_count = has_lower_case or self._text.count(" ") < 3
        self._given, self._family = world_names()

    def is_name(self, word: Word) -> bool:
        """Whatever its neighbours are."""
        if self._is_cued(word, "name"):  # in Chinese the cue knows the name's ends better
            return not HAN.match(word.key)
        if word.word_class is WordClass.UNKNOWN:
            return not word.key[-1].isdigit() and self._is_cued(word, "perhaps_name")
        if word.word_class is not WordClass.AMBIGUOUS:
            return word.word_class is not WordClass.ORDINARY
        given, rare, capital = self._is_given(word), self._is_rare(word), self._is_capital(word)
        if self._is_cued(word, "perhaps_name"):
            return capital or (rare and (given or not word.key.isascii()))
        if self._is_one_word or (capital and self._starts_sentence(word)):
            return given and rare
        nouns_too = any(has_trait(each, "capitalises_nouns") for each in self._languages)
        return capital and not nouns_too and (given or rare)

    def is_full_name(self, first: Word, second: Word) -> bool:
        """Whether two words are a name, though neither would be by itself: "mark fisher"."""
        if HAN.match(first.key):  # a surname that is also a word, and a given name
            surname = first.key in listed("surname_or_word")
            rare = second.word_class < WordClass.ORDINARY or not frequency(second.key, "zh")
            likely = rare or self._is_cued(first, "perhaps_name")
            return surname and likely and len(second.key) > 1 and bool(HAN.match(second.key))
        if first.word_class not in (WordClass.UNKNOWN, WordClass.AMBIGUOUS):
            return False
        capitals = self._is_capital(first) and self._is_capital(second)
        family = second.word_class is WordClass.AMBIGUOUS and plain(second.key) in self._family
        if first.word_class is WordClass.UNKNOWN:
            return capitals and (family or second.word_class is WordClass.UNKNOWN)
        if plain(first.key) not in self._given:
            return False
        if second.word_class is WordClass.UNKNOWN:
            return self._is_given(first) and (capitals or self._is_rare(first))
        cued = self._is_cued(first, "perhaps_name")
        sure = capitals or (self._is_given(first) and (cued or self._is_rare(second)))
        return family and second.key not in listed("stop") and sure

    def follows(self, name: Word, word: Word) -> bool:
        """Whether the word after a name is part of it."""
        if word.key in listed("stop") or word.key[0].isdigit():
            return False
        if HAN.match(word.key):
            return name.key in listed("surname") and len(word.key) <= 2
        return word.word_class is not WordClass.ORDINARY or self._is_capital(word)

    def precedes(self, word: Word) -> bool:
        """Whether the word before a name is part of it."""
        if word.word_class is WordClass.AMBIGUOUS:
            inside = self._is_capital(word) and not self._starts_sentence(word)
            return self._is_given(word) or inside
        return word.word_class is WordClass.UNKNOWN and not word.key[-1].isdigit()

    def are_adjacent(self, first: Word, second: Word) -> bool:
        between = self._text[first.end : second.start]
        return between in ("", " ", "-", "'") or between.strip().lower() in listed("particle")

    def _is_given(self, word: Word) -> bool:
        return plain(word.key) in self._given and word.key not in listed("stop")

    def _is_rare(self, word: Word) -> bool:
        return is_rare(word.key, self._languages)

    def _is_capital(self, word: Word) -> bool:
        written = self._text[word.start : word.end]
        return self._capitals_count and written.istitle() and len(written) > 1

    def _starts_sentence(self, word: Word) -> bool:
        return bool(_SENTENCE_END.search(self._text[max(0, word.start - 5) : word.start]))
