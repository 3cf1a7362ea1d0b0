"""The semantic tag repository: words and the tags that they carry.

Its file is gzipped UTF-8: a header line with the format version, then a sorted line for each word,
`word<TAB>tag|tag`. Loading only splits the lines; those of one first character are parsed when a
text first has that character.
"""

import gzip
import os
import zlib
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Self

from intentory.errors import IntentoryError
from intentory.storage import atomic_file
from intentory.text.normalize import normalize

_HEADER, _FORMAT = "intentory tags ", 1
_HOW_TO_BUILD = "`intentory tags build -o TAGS` makes one."
_DAMAGE = (gzip.BadGzipFile, EOFError, zlib.error)
_UNSPACED = "\u2e80"  # scripts from here on, Chinese among them, put no spaces between words

_Branch = dict[str, tuple[str, ...]]  # every prefix of some words; one that is no word has no tags


class Tags:
    def __init__(self, tags: Mapping[str, Iterable[str]]) -> None:
        """Words are normalised, and those that become the same word pool their tags."""
        pooled: dict[str, list[str]] = {}
        for word, given in tags.items():
            pooled.setdefault(normalize(word), []).extend(given)
        self._lines = sorted(
            f"{word}\t{cell}" for word, found in pooled.items() if word and (cell := _join(found))
        )
        self._branches: dict[str, _Branch] = {}

    def __len__(self) -> int:
        return len(self._lines)

    def pairs(self) -> list[tuple[str, str]]:
        """Every word with each of its tags."""
        rows = (line.split("\t") for line in self._lines)
        return [(word, tag) for word, cell in rows for tag in cell.split("|")]

    def of(self, word: str) -> tuple[str, ...]:
        """The tags of a normalised word."""
        return self._branch(word[0]).get(word, ()) if word else ()

    def matches(self, text: str) -> Iterator[tuple[int, int, tuple[str, ...]]]:
        """Start, end and tags of every word in a normalised text, overlapping ones too."""
        branches, size = self._branches, len(text)
        for start, first in enumerate(text):
            if first < _UNSPACED and _splits_word(text, start):
                continue
            branch, end = branches.get(first) or self._branch(first), start + 1
            while end <= size and (tags := branch.get(text[start:end])) is not None:
                if tags and (text[end - 1] >= _UNSPACED or not _splits_word(text, end)):
                    yield start, end, tags
                end += 1

    def within(self, text: str) -> list[str]:
        """The tags of every word of the repository that occurs in a normalised text."""
        return [tag for _, _, tags in self.matches(text) for tag in tags]

    def save(self, path: str | os.PathLike[str]) -> None:
        content = "\n".join([f"{_HEADER}{_FORMAT}", *self._lines, ""]).encode()
        with atomic_file(Path(path)) as scratch:
            scratch.write_bytes(gzip.compress(content, compresslevel=4, mtime=0))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        if not Path(path).is_file():
            raise IntentoryError(f"There is no tag repository at {path}. {_HOW_TO_BUILD}")
        try:
            header, *lines = gzip.decompress(Path(path).read_bytes()).decode().split("\n")
            version = int(header.split(_HEADER)[1])
        except (*_DAMAGE, ValueError, IndexError):
            raise IntentoryError(
                f"{path} is not a tag repository, or is damaged. If it is a source of tags, "
                f"run `intentory tags build {path} -o TAGS` first."
            ) from None
        if version > _FORMAT:
            raise IntentoryError(
                f"The tag repository {path} has format version {version}, and this release reads "
                f"up to {_FORMAT}. Upgrade intentory."
            )
        tags = cls({})
        tags._lines = lines[:-1]
        return tags

    def _branch(self, first: str) -> _Branch:
        if first not in self._branches:
            branch: _Branch = {}
            start = bisect_left(self._lines, first)
            for line in self._lines[start : bisect_left(self._lines, first + "\U0010ffff", start)]:
                word, _, cell = line.partition("\t")
                branch[word] = tuple(cell.split("|"))
                while (word := word[:-1]) and word not in branch:
                    branch[word] = ()
            self._branches[first] = branch
        return self._branches[first]


def is_repository(path: Path) -> bool:
    """Whether this is a file that `Tags.save` wrote."""
    if not path.is_file():
        return False
    try:
        with gzip.open(path) as file:
            return file.read(len(_HEADER)) == _HEADER.encode()
    except _DAMAGE:
        return False


def _join(tags: Iterable[str]) -> str:
    """Distinct tags in one cell, free of the file's separators."""
    tidy = (" ".join(tag.replace("|", " ").split()) for tag in tags)
    return "|".join(dict.fromkeys(filter(None, tidy)))


def _splits_word(text: str, at: int) -> bool:
    """Whether `at` is inside a word of a spaced script, as `app` is in `happy`."""
    pair = text[at - 1 : at + 1] if at else ""
    return len(pair) == 2 and pair.isalnum() and max(pair) < _UNSPACED
