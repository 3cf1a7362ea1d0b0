"""`normalize` and `mask` for many texts, at the pace that `fast` needs."""

from collections.abc import Iterable, Sequence

import numpy as np

from intentory.text.normalize import MAX_CHARACTERS, normalize
from intentory.text.privacy import mask

_WORTH_SCREENING, _STEP = 64, 4_096  # texts
_FEW_DIGITS = 4  # well below what is masked


def normalize_all(texts: Iterable[str], masked: bool = False) -> list[str]:
    texts = list(texts)
    rows: Iterable[int] = range(len(texts))
    if len(texts) >= _WORTH_SCREENING:
        starts = range(0, len(texts), _STEP)
        rows = (at + row for at in starts for row in _unusual(texts[at : at + _STEP]))
    normal = list(map(str.lower, texts))  # all that most texts need
    for row in rows:
        normal[row] = mask(normalize(texts[row])) if masked else normalize(texts[row])
    return normal


def match_keys(texts: Iterable[str]) -> list[str]:
    """Texts with the same key are the same example."""
    return normalize_all(texts, masked=True)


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
