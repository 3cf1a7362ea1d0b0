"""The words of a classifier's examples, and whether a text is in their language."""

import unicodedata
from dataclasses import dataclass
from functools import cached_property

from intentory.languages import Languages
from intentory.text.tokens import TOKEN
from intentory.text.typos.spelling import Speller

_MOST = 0.75  # of a text's tokens
_FEWEST = 8  # function words in the examples, from which a second language counts as theirs


@dataclass(frozen=True)
class Familiar:
    words: frozenset[str]
    languages: Languages
    speller: Speller | None  # if the examples are English

    def has_most(self, text: str) -> bool:
        tokens = TOKEN.findall(text)
        return sum(token in self.words for token in tokens) >= _MOST * len(tokens)

    def is_foreign(self, text: str) -> bool:
        """Whether a normalised text shows another language: by function words that no example
        has, by its script, or by words of no dictionary."""
        tokens = [token for token in TOKEN.findall(text) if token[0].isalpha()]
        new = [token for token in tokens if token not in self.words]
        if not new or not self.words:
            return False
        foreign = {t for t in new if t in self._foreign_words or _script(t) not in self._scripts}
        unlisted = {t for t in new if self.speller and not self.speller.is_word(t)}
        if 2 * len(new) <= len(tokens):  # mostly familiar, but those may be a title's words
            return bool(foreign) and len(foreign | unlisted) >= max(2, len(tokens) / 5)
        return bool(foreign) or len(unlisted) >= max(2, len(tokens) / 3)

    @cached_property
    def codes(self) -> set[str]:
        """The languages of the examples."""
        counts = {code: len(self.words & each) for code, each in self._function_words.items()}
        least = min(_FEWEST, max(1, *counts.values()))
        return {code for code, count in counts.items() if count >= least}

    @cached_property
    def _function_words(self) -> dict[str, set[str]]:
        languages, keys = self.languages, ("stop", "telltale", "telltale_unread")
        return {
            code: {word for key in keys for word in languages.words("words", key, code)}
            for code in languages.tables("words")
        }

    @cached_property
    def _foreign_words(self) -> set[str]:
        lists = self._function_words
        own = set().union(*(lists[code] for code in self.codes))
        return set().union(*lists.values()) - own

    @cached_property
    def _scripts(self) -> set[str]:
        return {_script(word) for word in self.words}


def _script(word: str) -> str:
    return unicodedata.name(word[0], "").partition(" ")[0]
