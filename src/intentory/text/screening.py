"""Finding the few texts of a batch that a slow step could change."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from ahocorasick_rs import BytesAhoCorasick, Implementation

_PUNCTUATION = b',.!?;:~()*"'
_TO_SPACES = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION))


class Screen:
    """Lists of triggers: pieces of text, with bars between them. A space in one also stands for
    punctuation, and for a text's start or end. A line break and a space stand for its start alone.
    """

    def __init__(self, *lists: str) -> None:
        self._lists = lists
        self._list_of = [number for number, each in enumerate(lists) for _ in each.split("|")]

    def rows(self, texts: Sequence[str]) -> list[set[int]]:
        """For each list, which of some normalised texts have a trigger of it."""
        rows: list[set[int]] = [set() for _ in self._lists]
        joined = " \n ".join(["", *texts, ""]).encode(errors="replace").translate(_TO_SPACES)
        if found := self._automaton.find_matches_as_indexes(joined, overlapping=True):
            breaks = np.flatnonzero(np.frombuffer(joined, np.uint8) == ord("\n"))
            triggers, starts, _ = zip(*found, strict=True)
            found_in = breaks.searchsorted(starts, "right") - 1
            for trigger, row in zip(triggers, found_in.tolist(), strict=True):
                rows[self._list_of[trigger]].add(row)
        return rows

    @cached_property
    def _automaton(self) -> BytesAhoCorasick:
        triggers = "|".join(self._lists).encode().split(b"|")
        return BytesAhoCorasick(triggers, implementation=Implementation.DFA)
