"""Finding earlier logs in a new one, from a checksum of each row."""

from collections.abc import Collection, Iterable

import numpy as np

Checksums = np.ndarray[tuple[int], np.dtype[np.uint32]]  # one for each row
Print = tuple[int, int]  # a log's number of rows, and the sum of their checksums

_NO_CHANCE = 5  # different rows in the same order; "hi" may well end one log and start the next


def held_whole(new: Checksums, earlier: Collection[Print]) -> tuple[set[Print], int]:
    """The earlier logs that lie end to end at the start or the end of this one, and their rows."""
    held, left = set[Print](), new
    for _ in range(2):
        while found := [
            (n, checksum)
            for n, checksum in earlier
            if 0 < n <= len(left)
            and (n, checksum) not in held
            and left[:n].sum(dtype=np.int64) == checksum
        ]:
            held.update(found)
            left = left[max(found)[0] :]
        left = left[::-1]
    return held, len(new) - len(left)


def past_overlap(new: Checksums, earlier: Iterable[Checksums]) -> range:
    """The rows of a rolling window that come after an earlier one, whichever end is the newest."""
    choices = [rows := range(len(new))]
    for old in earlier:
        choices += [rows[_overlap(old, new) :], rows[: len(new) - _overlap(new, old)]]
    return min(choices, key=len)


def _overlap(first: Checksums, second: Checksums) -> int:
    """The most rows that both end the first log and start the second."""
    most = min(len(first), len(second))
    ends, starts = (np.cumsum(rows[:most], dtype=np.int64) for rows in (first[::-1], second))
    if not len(equal := np.flatnonzero(ends == starts)):
        return 0
    shared = second[: equal[-1] + 1]
    same = np.array_equal(first[-len(shared) :], shared)
    return len(shared) if same and len(np.unique(shared)) >= _NO_CHANCE else 0
