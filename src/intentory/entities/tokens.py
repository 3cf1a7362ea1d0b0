"""Texts as written to tokens, which keep their offsets."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from intentory.arrays import Bools, Ints
from intentory.entities.numbers import DIGITS
from intentory.text.normalize import MAX_CHARACTERS
from intentory.text.tokens import MARKS, UNSPACED

# Letters, a number, or any other one character: an entity may be the `5` of `5pm`.
_TOKEN = re.compile(rf"[a-zA-Z]++(?![^\0-\x7f])|(?:[^\W\d_{UNSPACED}]|[{MARKS}])+|{DIGITS}|\S")


@dataclass(frozen=True)
class Tokens:
    """The tokens of several texts, one after another."""

    texts: list[str]  # as far as they are read
    words: list[str]
    rows: Ints  # the text that each token is in
    starts: Ints
    ends: Ints

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        texts = [text[:MAX_CHARACTERS] for text in texts]
        found = list(_TOKEN.finditer("\n".join(texts)))
        words = [token[0] for token in found]
        starts = np.array([token.start() for token in found], np.int64)
        firsts = np.cumsum([0, *(len(text) + 1 for text in texts)])
        rows = firsts.searchsorted(starts, "right") - 1
        starts -= firsts[rows]
        return cls(texts, words, rows, starts, starts + np.array(list(map(len, words)), np.int64))

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def first(self) -> Bools:
        """Whether each token begins its text."""
        return np.diff(self.rows, prepend=-1) > 0

    def single_spaced(self) -> tuple[Ints, Ints]:
        """The starts and ends as they would be with no padding, and one space for each gap."""
        gaps = self.starts - np.where(self.first, 0, np.roll(self.ends, 1))
        extra = gaps - ((gaps > 0) & ~self.first)
        totals = extra.cumsum()
        shift = totals - (totals - extra)[self.first][self.first.cumsum() - 1]
        return self.starts - shift, self.ends - shift

    def touched(self, spans: Sequence[tuple[int, int, int]]) -> list[slice]:
        """The tokens in each span of row, start and end."""
        rows, starts, ends = np.array(spans, np.int64).reshape(-1, 3).T
        firsts = places(self.rows, self.ends).searchsorted(places(rows, starts), "right")
        lasts = places(self.rows, self.starts).searchsorted(places(rows, ends))
        return list(map(slice, firsts.tolist(), lasts.tolist()))


def places(rows: Ints, offsets: Ints) -> Ints:
    """Numbers that sort by row, then by offset."""
    return np.asarray((rows << 32) + offsets)
