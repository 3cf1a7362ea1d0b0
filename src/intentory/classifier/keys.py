"""Texts, normalised and masked, at the pace that `fast` needs."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from intentory.text.normalize import MAX_CHARACTERS, normalize
from intentory.text.privacy import mask

_CONTENT = re.compile(r"[^\W_]|[\u2600-\u27bf\U0001f000-\U0001faff]")  # a letter, digit or emoji
_WORTH_SCREENING, _STEP = 64, 4_096  # texts
_FEW_DIGITS = 4  # well below what is masked


def match_keys(texts: Iterable[str]) -> list[str]:
    """`mask(normalize(text))` for each text. Texts with the same key are the same example."""
    texts = list(texts)
    if len(texts) < _WORTH_SCREENING:
        return [mask(normalize(text)) for text in texts]
    keys = list(map(str.lower, texts))  # all that most texts need
    for start in range(0, len(texts), _STEP):
        for row in _unusual(texts[start : start + _STEP]):
            keys[start + row] = mask(normalize(texts[start + row]))
    return keys


def blank_rows(keys: list[str]) -> list[int]:
    """The positions of the texts that are empty or only punctuation."""
    return [row for row, key in enumerate(keys) if not ("a" <= key < "{" or _CONTENT.search(key))]


def _unusual(texts: Sequence[str]) -> list[int]:
    """The rows that are not short, printable ASCII with single spaces, few digits and no `@%`."""
    sizes = np.fromiter(map(len, texts), np.intp, len(texts))
    ends = np.cumsum(sizes + 1)
    # Each text lies between two NULs, so a space at either end counts as a double one.
    codes = np.frombuffer("\0".join(["", *texts, ""]).encode("ascii", "replace"), np.uint8)
    before, here = codes[:-1], codes[1:]
    odd = (here < ord(" ")) | ((here <= ord(" ")) & (before <= ord(" ")))
    odd |= (here == ord("@")) | (here == ord("%"))
    odd[ends - 1] = before[ends - 1] == ord(" ")
    unusual = (sizes > MAX_CHARACTERS) | ~np.fromiter(map(str.isascii, texts), bool, len(texts))
    unusual[ends.searchsorted(np.flatnonzero(odd), "right")] = True
    digits = ends.searchsorted(np.flatnonzero(here - np.uint8(ord("0")) < 10), "right")
    unusual |= np.bincount(digits, minlength=len(texts)) > _FEW_DIGITS
    rows: list[int] = np.flatnonzero(unusual).tolist()
    return rows
