"""What two logs share exactly: the same rows in the same order, or with dates the same cells.

A slot is a day, or a time where both logs have times. A cell is one query and URL in one slot.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

Checksums = np.ndarray[tuple[int], np.dtype[np.uint32]]  # one for each row
Fingerprint = tuple[int, int]  # a log's number of rows, and the sum of their checksums


def cell(timed: bool) -> pl.Expr:
    return pl.struct("key", "url", "day", *["time"] * timed).hash().alias("cell")


@dataclass(frozen=True)
class Overlap:
    """Of the days that both logs have, or of the time that both span."""

    slots: int
    shared: int  # cells that both have
    equal: int  # cells with the same count in both
    identical: int  # cells in slots that are the same row for row
    fewest: int  # cells of the log that has fewer
    crossing: bool  # whether, in some slot, each log has something that the other lacks
    old_lacks: list[str]  # the days on which the new log has something more
    new_lacks: list[str]

    @classmethod
    def of(cls, old: pl.LazyFrame, new: pl.LazyFrame, timed: bool) -> Self:
        """From each log's rows in the time that both span."""
        slot = "time" if timed else "day"
        old, new = (
            rows.group_by(cell(timed), slot).agg(pl.sum("count").alias(side))
            for side, rows in (("old", old), ("new", new))
        )
        before, after = pl.col("old"), pl.col("new")  # a cell's counts, null where a log lacks it
        slots = (
            old.join(new, on=["cell", slot], how="full", coalesce=True)
            .group_by(slot)
            .agg(
                pl.count("old", "new"),
                shared=(before + after).count(),
                equal=(before == after).sum(),
                old_lacks=(before.fill_null(-1) < after).any(),
                new_lacks=(after.fill_null(-1) < before).any(),
            )
            .filter(pl.lit(timed) | ((before > 0) & (after > 0)))
        )
        old_lacks, new_lacks = pl.col("old_lacks"), pl.col("new_lacks")
        days = pl.col(slot).cast(pl.Date)
        found = slots.select(
            pl.sum("shared", "equal"),
            slots=pl.len(),
            identical=pl.col("shared").filter(~old_lacks, ~new_lacks).sum(),
            fewest=pl.min_horizontal(before.sum(), after.sum()),
            crossing=(old_lacks & new_lacks).any(),
            old_lacks=days.filter(old_lacks).unique().cast(pl.String).implode(),
            new_lacks=days.filter(new_lacks).unique().cast(pl.String).implode(),
        )
        return cls(**found.collect().row(0, named=True))

    @property
    def mostly_equal(self) -> bool:
        return 2 * self.equal >= self.fewest > 0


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
