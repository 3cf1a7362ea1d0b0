"""Matching names in text as it was written, whatever its case, width, accents or punctuation."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate
from typing import TypeAlias

from ahocorasick_rs import AhoCorasick

from intentory.text.characters import HAN, fold
from intentory.text.normalize.numerals import numeral_edges
from intentory.text.tokens import TOKEN, UNSPACED

Match: TypeAlias = tuple[int, int, str]  # start, end and the name's key

_ACCENT = re.compile("[\u0300-\u036f]")
_ASCII = bytes(ord(c.lower()) if TOKEN.match(c) else 32 for c in map(chr, range(128))).ljust(256)
_UNMISTAKABLE = 4  # characters, from which a Chinese name is not two words' edges by chance


def name_key(text: str) -> str:
    """Folded tokens between single spaces. Texts with the same key name the same thing."""
    if text.isascii():
        return " ".join(text.encode().translate(_ASCII).decode().split())
    return " ".join(map(_fold, TOKEN.findall(text)))


def written(key: str) -> str:
    """A key as people would write it: no spaces between Chinese characters."""
    return re.sub(f"(?<=[{UNSPACED}]) (?=[{UNSPACED}])", "", key)


class NameFinder:
    def __init__(self, keys: Iterable[str]) -> None:
        self._keys = list(keys)
        self._matcher = AhoCorasick([f" {key} " for key in self._keys])

    def find(self, text: str) -> list[Match]:
        """Every name that begins and ends on word boundaries, overlapping ones too."""
        if text.isascii():
            folded = text.encode().translate(_ASCII).decode()
            if "  " not in folded:  # nothing moved, so the offsets hold as they are
                return [(start, end - 2, self._keys[i]) for i, start, end in self._search(folded)]
        hits = self._search(folded := name_key(text))
        if not hits:
            return []
        # Where each token starts in `folded`, and where it is in `text`.
        starts = accumulate((len(token) + 1 for token in folded.split(" ")), initial=0)
        index = {at: i for i, at in enumerate(starts)}
        spans = [token.span() for token in TOKEN.finditer(text)]
        found = [
            (spans[index[start]][0], spans[index[end - 1] - 1][1], self._keys[i])
            for i, start, end in hits
        ]
        return found if text.isascii() else _on_chinese_words(found, text)

    def _search(self, folded: str) -> list[tuple[int, int, int]]:
        return self._matcher.find_matches_as_indexes(f" {folded} ", overlapping=True)


def longest(matches: list[Match]) -> list[Match]:
    """The matches that no longer one overlaps, from left to right."""
    if len(matches) < 2:
        return matches
    taken, kept = bytearray(max(end for _, end, _ in matches)), []
    for start, end, key in sorted(matches, key=lambda match: (match[0] - match[1], match[0])):
        if not any(taken[start:end]):
            taken[start:end] = b"\1" * (end - start)
            kept.append((start, end, key))
    return sorted(kept)


@lru_cache(maxsize=1 << 16)
def _fold(token: str) -> str:
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", token)).casefold()
    return unicodedata.normalize("NFKC", fold(plain)).replace(" ", "") or token


def _on_chinese_words(matches: list[Match], text: str) -> list[Match]:
    """Without the short names that cut a dictionary word, as 上海 does in 马上海报."""
    if all(end - start >= _UNMISTAKABLE for start, end, _ in matches) or not HAN.search(text):
        return matches
    import rjieba  # its dictionary takes a moment to load, which English need not wait for

    # A lone surrogate cannot be passed to Rust.
    words = rjieba.cut(fold(text).encode(errors="replace").decode(), False)
    edges = set(accumulate(map(len, words), initial=0)) | numeral_edges(fold(text))
    return [
        (start, end, key)
        for start, end, key in matches
        if end - start >= _UNMISTAKABLE or {start, end} <= edges or not HAN.search(key)
    ]
