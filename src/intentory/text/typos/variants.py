"""Languages in which a word has many spellings, such as Hindi in Latin letters."""

import re
from collections import defaultdict
from collections.abc import Collection
from difflib import get_close_matches

from intentory.languages import Languages
from intentory.text.wordlists import ordinary_words

_SHORT = 3  # letters, up to which an English word may as well be an abbreviation


class Variants:
    """A word that no example has becomes the closest of theirs that is a spelling of it: the two
    are equal after the language's replacements."""

    def __init__(self, familiar: Collection[str], languages: Languages, code: str) -> None:
        self._word = re.compile(languages.pattern("spelling", "word", code))
        self._replacements = languages.tables("spelling")[code]["replacements"]
        self._familiar, self._spellings = familiar, defaultdict(list)
        for word in filter(self._word.fullmatch, familiar):
            if len(word) > 1:
                self._spellings[self._reduced(word)].append(word)

    def correct_all(self, texts: list[str]) -> list[str]:
        """Normalised texts."""
        return [self._word.sub(lambda word: self._correct(word[0]), text) for text in texts]

    def _correct(self, word: str) -> str:
        if word in self._familiar or (len(word) > _SHORT and word in ordinary_words()):
            return word
        spellings = self._spellings.get(self._reduced(word), [])
        return next(iter(get_close_matches(word, spellings, 1, 0.4)), word)

    def _reduced(self, word: str) -> str:
        for pattern, replacement in self._replacements:
            word = re.sub(pattern, replacement, word)
        return word
