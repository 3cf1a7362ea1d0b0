"""Queries that share an intent's subject and ask for something else.

To words and vectors alike, "unlock my card" is much like "lock my card", "cancel my order" like
"track my order", and "the app is not working" like "download the app". The patterns are
model-written.
"""

import numpy as np
import polars as pl

from intentory.arrays import Bools
from intentory.text.polarity.opposites import polarities

_ONE_SIDED = 0.25  # of an intent's examples take one side of a pair of opposites, none the other
_FAULT = (
    r"(?:not|n'?t|stopped) (?:work|load|open|respond)|\b(?:error|crash|stuck|bugs?\b|glitch|slow)"
    "|打不开|用不了|闪退|崩溃|报错|卡住|没反应"
)
_UNDOING = r"\b(?:cancel|cancellation|undo)\b|取消|撤销"
# What a query says; and anything in an example that could mean the same.
_ACTS = {
    _FAULT: rf"{_FAULT}|\b(?:not|cannot|cant|wont|why)\b|n't|fail|problem|issue|wrong|broke"
    "|support|help|不|没|失败|问题",
    _UNDOING: rf"{_UNDOING}|cancel|stop|clos|delet|remov|terminat|rever|refund|forget|no longer"
    r"|(?:not|n'?t) (?:want|need)|\b(?:end|un(?:sub|book|reg))|不要|不想|退|停|关|删",
}
_SHORT = 48  # bytes; a longer message may say one thing and then ask for another
_ENOUGH = 6  # examples, to say that an intent is never about an act


def mismatches(queries: list[str], examples: list[str], targets: Bools) -> Bools:
    """Shape (queries, intents). The texts are prepared, and `targets` is (examples, intents)."""
    members = targets.T.astype(np.float32)
    sizes = members.sum(axis=1)

    given, sides = polarities(examples), polarities(queries)
    one, other = (members @ (given == side) for side in (1, -1))  # (intents, pairs)
    own = np.sign(one - other) * ((one + other >= _ONE_SIDED * sizes[:, None]) & (one * other == 0))
    found = np.abs(sides) @ np.abs(own.T) > sides @ own.T

    asked, known = (pl.Series(texts, dtype=pl.String) for texts in (queries, examples))
    for act, alike in _ACTS.items():
        says = asked.str.contains(act) & (asked.str.len_bytes() <= _SHORT)
        never = (members @ known.str.contains(alike).to_numpy() == 0) & (sizes >= _ENOUGH)
        found |= np.outer(says.to_numpy(), never)
    return np.asarray(found)
