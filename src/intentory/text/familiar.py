"""The words of a classifier's examples, and whether a text is in their language."""

import unicodedata
from dataclasses import dataclass
from functools import cached_property

from intentory.languages import Languages
from intentory.text.tokens import TOKEN
from intentory.text.typos.spelling import Speller

_FEWEST = 3  # of a language's function words, to say that the examples use it
_LEAST_SHARE = 0.25  # as many as of the main language's


@dataclass(frozen=True)
class Familiar:
    words: frozenset[str]
    languages: Languages
    speller: Speller | None  # if the examples are English

    def has_all(self, text: str) -> bool:
        return self.words.issuperset(TOKEN.findall(text))

    def is_foreign(self, text: str) -> bool:
        """Whether most of a normalised text's words are new, and show another language: by its
        function words, by its script, or by being in no dictionary."""
        tokens = [token for token in TOKEN.findall(text) if token[0].isalpha()]
        new = [token for token in tokens if token not in self.words]
        if 2 * len(new) <= len(tokens) or not self.words:
            return False
        odd = sum(not self.speller.is_word(token) for token in new) if self.speller else 0
        return (odd >= 2 and 2 * odd >= len(tokens)) or any(
            token in self._foreign_words or _script(token) not in self._scripts for token in new
        )

    @cached_property
    def codes(self) -> set[str]:
        """The languages of the examples."""
        counts = {code: len(self.words & each) for code, each in self._function_words.items()}
        least = max(_FEWEST, _LEAST_SHARE * max(counts.values()))
        return {code for code, count in counts.items() if count >= least}

    @cached_property
    def _function_words(self) -> dict[str, set[str]]:
        languages, keys = self.languages, ("telltale", "telltale_unread")
        return {
            code: {word for key in keys for word in languages.words("words", key, code)}
            for code in languages.tables("words")
        }

    @cached_property
    def _foreign_words(self) -> set[str]:
        others = (each for code, each in self._function_words.items() if code not in self.codes)
        return {
            w for each in others for w in each if not (self.speller and self.speller.is_word(w))
        }

    @cached_property
    def _scripts(self) -> set[str]:
        return {_script(word) for word in self.words}


def _script(word: str) -> str:
    return unicodedata.name(word[0], "").partition(" ")[0]
