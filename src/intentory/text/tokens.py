"""Normalised text to words."""

import re

from intentory.text.characters import HAN
from intentory.text.stopwords import STOPWORDS

_WORD = re.compile(r"\w+(?:'\w+)?")


def words(text: str) -> list[str]:
    """The words of a normalised text, without punctuation. Chinese is segmented."""
    found = _WORD.findall(text)
    if text.isascii() or not HAN.search(text):
        return found
    import rjieba  # its dictionary takes a moment to load, which English need not wait for

    return [word for run in found for word in (rjieba.cut(run) if HAN.search(run) else [run])]


def is_stopword(word: str) -> bool:
    """Whether a normalised word is a function word or a courtesy, in English or Chinese."""
    return word in STOPWORDS
