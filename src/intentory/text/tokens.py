"""Normalised text to words."""

import re

from intentory.text.normalize import HAN

_WORD = re.compile(r"\w+(?:'\w+)?")


def words(text: str) -> list[str]:
    """The words of a normalised text, without punctuation. Chinese is segmented."""
    found = _WORD.findall(text)
    if text.isascii() or not HAN.search(text):
        return found
    import rjieba  # its dictionary takes a moment to load, which English need not wait for

    return [word for run in found for word in (rjieba.cut(run) if HAN.search(run) else [run])]
