"""Finding every listed word in many texts at once.

The trie is one sorted array, so a saved one is ready as soon as it is read. An Aho-Corasick
automaton of a quarter of a million words takes longer to build than a cold prediction may.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np

from intentory.arrays import Bools, Ints
from intentory.text.tokens import SPACED

_BITS = 21  # of a code point


@dataclass(frozen=True)
class Trie:
    """A node is a prefix of some word. Node 0 is the empty one, and parents come first."""

    edges: Ints  # (nodes,), sorted: the parent's number, then the last character; -1 for node 0

    @classmethod
    def of(cls, words: Iterable[str]) -> tuple[Self, list[str]]:
        """The trie, and the prefix at each node. No word may hold a line break."""
        prefixes = sorted({""} | {word[: end + 1] for word in words for end in range(len(word))})
        prefixes.sort(key=len)
        nodes = {prefix: node for node, prefix in enumerate(prefixes)}
        edges = [nodes[prefix[:-1]] << _BITS | ord(prefix[-1]) for prefix in prefixes[1:]]
        return cls(np.array([-1, *edges], np.int64)), prefixes

    def prefixes(self) -> list[str]:
        found = [""]
        for edge in self.edges[1:].tolist():
            found.append(found[edge >> _BITS] + chr(edge % 2**_BITS))
        return found

    def node(self, word: str) -> int:
        """The node of a prefix, or 0 if no word starts with it."""
        node = 0
        for character in word:
            edge = node << _BITS | ord(character)
            node = int(self.edges.searchsorted(edge, "right")) - 1
            if self.edges[node] != edge:
                return 0
        return node

    def find(self, texts: Sequence[str]) -> tuple[Ints, Ints, Ints]:
        """The text, the length and the node of every prefix that occurs, overlapping ones too.

        In a spaced script it must be a whole word: `app` does not occur in `happy`.
        """
        joined = "\n".join([*texts, ""]).encode("utf-32-le", "surrogatepass")
        codes = np.frombuffer(joined, np.uint32)
        rows = np.repeat(np.arange(len(texts)), [len(text) + 1 for text in texts])
        letters = _spaced_letters().take(codes, mode="clip")
        between = np.append(True, ~(letters[:-1] & letters[1:]))
        starts = np.flatnonzero(between[: len(codes)])
        nodes: Ints = np.zeros(len(starts), np.int64)
        found = [np.zeros((3, 0), np.int64)]
        while len(starts):  # every start takes one step down
            length = len(found)
            wanted = nodes << _BITS | codes[starts + length - 1]
            nodes = self._search(wanted)
            alive = self.edges[nodes] == wanted
            starts, nodes = starts[alive], nodes[alive]
            step = np.array([rows[starts], np.full(len(starts), length), nodes])
            found.append(step[:, between[starts + length]])
        rows, lengths, nodes = np.hstack(found)
        return rows, lengths, nodes

    def _search(self, wanted: Ints) -> Ints:
        """The last edge that is not above each. In sorted order the searches stay in cache."""
        order, nodes = np.argsort(wanted), np.empty_like(wanted)
        nodes[order] = self.edges.searchsorted(wanted[order], "right") - 1
        return nodes


@cache
def _spaced_letters() -> Bools:
    return np.array([chr(code).isalnum() for code in SPACED] + [False])
