"""Requests for opposite things, which sentence vectors barely tell apart."""

import numpy as np
import polars as pl

from intentory.arrays import Floats
from intentory.languages import INSTALLED

_OPPOSITE = "_opposite"
_EDGE = r"[^\p{L}--\p{Han}]"


def polarities(texts: list[str]) -> Floats:
    """Shape (texts, pairs): 1 or -1 where a prepared text takes a side, else 0."""
    series = pl.Series(texts, dtype=pl.String)
    keys = {key for table in INSTALLED.tables("opposites").values() for key in table}
    pairs = [(key.removesuffix(_OPPOSITE), key) for key in sorted(keys) if key.endswith(_OPPOSITE)]
    sides = np.array([[_has(series, side) for side in pair] for pair in pairs])
    # A text that has both is read as the opposite: "取消订阅" holds "订阅".
    return np.where(sides[:, 1], -1, sides[:, 0]).T.astype(np.float32)


def _has(texts: pl.Series, side: str) -> Floats:
    pattern = INSTALLED.pattern("opposites", side)
    return texts.str.contains(f"(?:^|{_EDGE}){pattern}(?:{_EDGE}|$)").to_numpy()
