"""Telling English from the rest, and the languages that encoders read from those they do not."""

import re
from collections import Counter
from collections.abc import Sequence

from intentory.languages import INSTALLED
from intentory.text.characters import HAN
from intentory.text.tokens import listed_words
from intentory.text.wordlists import given_names, ordinary_words

_LETTERS = re.compile(r"[^\W\d_]+")
_ASCII_LETTERS = bytes(code if chr(code).isalpha() else ord(" ") for code in range(256))
_OTHER_SCRIPT = re.compile(r"[^\W\d_a-zA-Z\u00aa-\u024f]")
_ENGLISH = frozenset(INSTALLED.words("words", "telltale", "en"))
_FOREIGN = listed_words("telltale") - _ENGLISH
_UNREAD = listed_words("telltale_unread")  # as of Hindi in Latin letters
_SHORT, _RECURRING = 5, 5  # the most letters of a function word, and its fewest uses
_ENOUGH = 0.03  # of the texts


def is_foreign(text: str) -> bool:
    """Whether a normalised text is in another script, or shows more foreign words than English."""
    if not text.isascii() and _OTHER_SCRIPT.search(text):
        return True
    found = _LETTERS.findall(text)
    foreign = sum(word in _FOREIGN or not word.isascii() for word in found)
    return foreign > 2 * sum(word in _ENGLISH for word in found)


def in_unread_language(texts: Sequence[str], *, even_few: bool = True) -> list[bool]:
    """Whether each normalised text is in Latin letters, but in no language that an encoder reads.

    A language shows in its function words: short, recurring, and in no English dictionary. A few
    such texts are more likely to be about products, so they count only with `even_few`, and only
    by the words in `telltale_unread`.
    """
    english, names = ordinary_words(), given_names()
    documents = [_ascii_words(text) if text.isascii() else [] for text in texts]
    unknowns = [set(words) - english for words in documents]
    uses = Counter(word for unknown in unknowns for word in unknown)
    short = {w for w, n in uses.items() if n >= _RECURRING and len(w) <= _SHORT and w not in names}
    clear_cases = [
        unknown
        for text, words, unknown in zip(texts, documents, unknowns, strict=True)
        if len(unknown & _UNREAD) >= 2 or (len(unknown & short) >= 3 and _ENGLISH.isdisjoint(words))
        if unknown & _UNREAD or not is_foreign(text)
    ]
    if len(clear_cases) < _ENOUGH * len(texts):
        clear_cases = [each for each in clear_cases if even_few and len(each & _UNREAD) >= 2]
    if len(clear_cases) < _RECURRING:
        return [False] * len(texts)
    clear_uses = Counter(word for unknown in clear_cases for word in unknown)
    function_words = _UNREAD | {word for word in short if 2 * clear_uses[word] >= uses[word]}
    return [
        3 * len(unknown) >= len(words) and not function_words.isdisjoint(unknown)
        for words, unknown in zip(documents, unknowns, strict=True)
    ]


def foreign_share(texts: Sequence[str]) -> float:
    """The share of normalised texts that are not English."""
    unread = in_unread_language(texts, even_few=False)
    foreign = [marked or is_foreign(text) for text, marked in zip(texts, unread, strict=True)]
    return sum(foreign) / max(len(texts), 1)


def mostly_chinese(texts: Sequence[str]) -> bool:
    return 2 * sum(bool(HAN.search(text)) for text in texts) > len(texts)


def _ascii_words(text: str) -> list[str]:
    """Runs of letters, with apostrophes dropped. It is several times as fast as a regex."""
    return text.encode().translate(_ASCII_LETTERS, delete=b"'").decode().split()
