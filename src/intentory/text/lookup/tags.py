"""The semantic tag repository: words and the tags that they carry.

Its file is a NumPy archive (`numpy.load` opens it) of integer arrays: `intentory_tags`, the format
version; `edges`, the trie of the words; `starts` and `ids`, each node's tags; and `names`, the
tags in UTF-8, one a line.
"""

import os
import zipfile
import zlib
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np

from intentory.arrays import Sparse
from intentory.errors import IntentoryError
from intentory.storage import atomic_file
from intentory.text.lookup.trie import Trie
from intentory.text.normalize import normalize

_MARK, _FORMAT = "intentory_tags", 1
_MOST_WEIGHT = 4  # characters; a longer match is no better evidence


class Tags:
    def __init__(self, tags: Mapping[str, Iterable[str]]) -> None:
        """Words are normalised, and those that become the same word pool their tags."""
        ids: dict[str, int] = {}
        pooled: dict[str, dict[int, None]] = {}
        for written, given in tags.items():
            word = normalize(written)
            for tag in given if word else ():
                if name := " ".join(tag.split()):
                    pooled.setdefault(word, {})[ids.setdefault(name, len(ids))] = None
        self.names = list(ids)
        self._trie, prefixes = Trie.of(pooled)
        rows = [pooled.get(prefix, ()) for prefix in prefixes]
        self._starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
        self._ids = np.array([tag for row in rows for tag in row], np.int32)

    def __len__(self) -> int:
        return int(np.count_nonzero(np.diff(self._starts)))

    def of(self, word: str) -> tuple[str, ...]:
        """The tags of a normalised word."""
        node = self._trie.node(word)
        return tuple(self.names[tag] for tag in self._ids[slice(*self._starts[node : node + 2])])

    def counts(self, texts: Sequence[str]) -> Sparse:
        """Shape (texts, names): the characters of each normalised text that carry each tag."""
        from scipy.sparse import csr_array

        rows, lengths, nodes = self._trie.find(texts)
        order = np.argsort(rows, kind="stable")
        starts = rows[order].searchsorted(np.arange(len(texts) + 1)).astype(np.int32)
        weights = np.minimum(lengths[order], _MOST_WEIGHT).astype(np.float32)
        shape = len(texts), len(self._trie.edges)
        return csr_array((weights, nodes[order].astype(np.int32), starts), shape) @ self._by_node

    def pairs(self) -> list[tuple[str, str]]:
        """Every word with each of its tags."""
        spans = zip(self._trie.prefixes(), pairwise(self._starts.tolist()), strict=True)
        ids = self._ids.tolist()
        return [(word, self.names[tag]) for word, (start, end) in spans for tag in ids[start:end]]

    def save(self, path: str | os.PathLike[str]) -> None:
        arrays = {
            _MARK: np.array(_FORMAT),
            "edges": self._trie.edges,
            "starts": self._starts,
            "ids": self._ids,
            "names": np.frombuffer("\n".join([*self.names, ""]).encode(), np.uint8),
        }
        with (
            atomic_file(Path(path)) as scratch,
            zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        ):
            for name, array in arrays.items():  # `savez_compressed` takes seconds longer
                with archive.open(f"{name}.npy", "w") as file:
                    np.save(file, array)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        if not Path(path).exists():
            raise IntentoryError(
                f"There is no tag repository at {path}. `intentory tags build -o {path}` makes one."
            )
        tags = cls({})
        try:
            with zipfile.ZipFile(path) as archive:
                version = np.load(archive.open(f"{_MARK}.npy"))
                if version <= _FORMAT:
                    edges, tags._starts, tags._ids, names = (
                        np.load(archive.open(f"{name}.npy"))
                        for name in ("edges", "starts", "ids", "names")
                    )
        except (zipfile.BadZipFile, zlib.error, OSError, EOFError, KeyError, ValueError):
            raise IntentoryError(
                f"{path} is not a tag repository, or is damaged. If it is a source of tags, "
                f"run `intentory tags build {path} -o TAGS` first."
            ) from None
        if version > _FORMAT:
            raise IntentoryError(
                f"The tag repository {path} has format version {version}, and this release reads "
                f"up to {_FORMAT}. Upgrade intentory."
            )
        tags._trie, tags.names = Trie(edges), names.tobytes().decode().split("\n")[:-1]
        return tags

    @cached_property
    def _by_node(self) -> Sparse:
        from scipy.sparse import csr_array

        ones, shape = np.ones(len(self._ids), np.float32), (len(self._starts) - 1, len(self.names))
        return csr_array((ones, self._ids, self._starts), shape)


def is_repository(path: Path) -> bool:
    """Whether this is a file that `Tags.save` wrote."""
    if not (path.is_file() and zipfile.is_zipfile(path)):
        return False
    with zipfile.ZipFile(path) as archive:
        return f"{_MARK}.npy" in archive.namelist()
