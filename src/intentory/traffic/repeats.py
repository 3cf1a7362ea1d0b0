"""Finding an earlier log's rows in a new one, in order, from a checksum of each row."""

from collections.abc import Collection

import numpy as np

Checksums = np.ndarray[tuple[int], np.dtype[np.uint32]]  # one for each row
Fingerprint = tuple[int, int]  # a log's number of rows, and the sum of their checksums


def held_whole(new: Checksums, earlier: Collection[Fingerprint]) -> dict[Fingerprint, range]:
    """The earlier logs that lie end to end at the start or the end of this one, and where."""
    held, left, rows = dict[Fingerprint, range](), new, range(len(new))
    for step in (1, -1):
        left, rows = left[::step], rows[::step]
        while found := [
            (n, checksum)
            for n, checksum in earlier
            if 0 < n <= len(left)
            and (n, checksum) not in held
            and left[:n].sum(dtype=np.int64) == checksum
        ]:
            held |= {each: rows[: each[0]][::step] for each in found}
            left, rows = left[max(found)[0] :], rows[max(found)[0] :]
    return held


def shared_run(old: Checksums, new: Checksums) -> range:
    """The new log's rows that the old one has too, if the two are windows of one stream."""
    shifts = [*_shifts(old, new), *(-shift for shift in _shifts(new, old))]
    runs = (range(max(shift, 0), min(len(new), len(old) + shift)) for shift in shifts)
    return max(runs, key=len, default=range(0))


def _shifts(inner: Checksums, outer: Checksums) -> list[int]:
    """The first place in `outer` from which it is the same as `inner`, until either ends."""
    sums, own = (np.cumsum(np.append(0, rows), dtype=np.int64) for rows in (outer, inner))
    starts = np.arange(len(outer) if len(inner) else 0)
    lengths = np.minimum(len(outer) - starts, len(inner))
    for start in starts[sums[starts + lengths] - sums[starts] == own[lengths]]:
        if np.array_equal(outer[start : start + lengths[start]], inner[: lengths[start]]):
            return [int(start)]
    return []
