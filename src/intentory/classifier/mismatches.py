"""Queries that share an intent's subject and ask for something else.

To words and vectors alike, "unlock my card" is much like "lock my card", and "the app is not
working" like "download the app". The patterns are model-written.
"""

import numpy as np
import polars as pl

from intentory.arrays import Bools
from intentory.text.opposites import polarities

_ONE_SIDED = 0.25  # of an intent's examples take one side of a pair of opposites, none the other
_FAULT = (
    r"(?:not|n'?t|stopped) (?:work|load|open|respond)|\b(?:error|crash|stuck|bugs?\b|glitch|slow)"
    "|打不开|用不了|闪退|崩溃|报错|卡住|没反应"
)
_COMPLAINT = (
    rf"{_FAULT}|\b(?:not|cannot|cant|wont|why)\b|n't|fail|problem|issue|wrong|broke|support|help"
    "|不|没|失败|问题"
)
_SHORT = 48  # bytes; a longer message may report a fault and then ask for something
_ENOUGH = 6  # examples, to say that an intent has no complaints


def mismatches(queries: list[str], examples: list[str], targets: Bools) -> Bools:
    """Shape (queries, intents). The texts are prepared, and `targets` is (examples, intents)."""
    members = targets.T.astype(np.float32)
    sizes = members.sum(axis=1)

    given, sides = polarities(examples), polarities(queries)
    one, other = (members @ (given == side) for side in (1, -1))  # (intents, pairs)
    own = np.sign(one - other) * ((one + other >= _ONE_SIDED * sizes[:, None]) & (one * other == 0))
    opposite = np.abs(sides) @ np.abs(own.T) > sides @ own.T

    series = pl.Series(queries, dtype=pl.String)
    fault = (series.str.contains(_FAULT) & (series.str.len_bytes() <= _SHORT)).to_numpy()
    complaints = pl.Series(examples, dtype=pl.String).str.contains(_COMPLAINT).to_numpy()
    content = (members @ complaints == 0) & (sizes >= _ENOUGH)
    return np.asarray(opposite | np.outer(fault, content))
