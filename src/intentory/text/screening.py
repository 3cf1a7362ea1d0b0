"""Finding the few texts of a batch that a slow step could change."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from ahocorasick_rs import BytesAhoCorasick, Implementation

_PUNCTUATION = b',.!?;:~()*"'
_TO_SPACES = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION))


class Cues:
    """Lists of pieces of text, with bars between the pieces. A space in one also stands for
    punctuation, and for a text's start or end. A line break and a space stand for its start alone.
    """

    def __init__(self, *lists: str) -> None:
        self._lists = len(lists)
        self._cues = [(n, cue.encode()) for n, cues in enumerate(lists) for cue in cues.split("|")]

    def rows(self, texts: Sequence[str]) -> list[set[int]]:
        """For each list, which of some normalised texts have a cue of it."""
        rows: list[set[int]] = [set() for _ in range(self._lists)]
        joined = " \n ".join(["", *texts, ""]).encode(errors="replace").translate(_TO_SPACES)
        if found := self._automaton.find_matches_as_indexes(joined, overlapping=True):
            breaks = np.flatnonzero(np.frombuffer(joined, np.uint8) == ord("\n"))
            cues, starts, _ = zip(*found, strict=True)
            for cue, row in zip(cues, breaks.searchsorted(starts, "right").tolist(), strict=True):
                rows[self._cues[cue][0]].add(row - 1)
        return rows

    @cached_property
    def _automaton(self) -> BytesAhoCorasick:
        return BytesAhoCorasick([cue for _, cue in self._cues], implementation=Implementation.DFA)
