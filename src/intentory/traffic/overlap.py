"""What two dated logs share. A cell is one query and URL, on one day or at one time."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from intentory.arrays import Bools, Ints

# The logs of one run are first compared on about this many cells, as there may be hundreds.
_PROBE = 2_000
_ITEM = pl.struct("key", "url").hash()


def cell(timed: bool) -> pl.Expr:
    return pl.struct("key", "url", "day", *["time"] * timed).hash().alias("cell")


@dataclass(frozen=True)
class Cells:
    """Sorted by `hashes`."""

    hashes: Ints
    items: Ints  # the hash of the query and URL alone
    slots: Ints  # days or microseconds since 1970
    counts: Ints
    share: float  # of the items that were taken

    @classmethod
    def of(cls, rows: pl.LazyFrame, timed: bool, size: int | None = None) -> Self:
        """Given the log's `size`, only a probe: the cells of a few items."""
        share = min(1.0, _PROBE / size) if size else 1.0
        slot = pl.col("time" if timed else "day").cast(pl.Int64)
        taken = rows.filter(slot.is_not_null(), _ITEM.cast(pl.Float64) <= share * 2**64)
        cells = taken.group_by(cell(timed)).agg(
            _ITEM.first().alias("item"), slot.first().alias("slot"), pl.sum("count")
        )
        hashes, items, slots, counts = (each.to_numpy() for each in cells.sort("cell").collect())
        return cls(hashes, items, slots, counts, share)

    def where(self, kept: Bools) -> Self:
        hashes, items, slots = self.hashes[kept], self.items[kept], self.slots[kept]
        return type(self)(hashes, items, slots, self.counts[kept], self.share)


@dataclass(frozen=True)
class Overlap:
    """Of the days that both logs have, or of the time that both span."""

    slots: Ints  # the days, or the distinct times
    old_larger: Bools  # for each: whether the old log has something that the new one lacks
    new_larger: Bools
    shared: Ints  # for each: the cells that both have
    equal: int  # cells with the same count in both
    fewest: int  # the cells of the log that has fewer

    @classmethod
    def of(cls, old: Cells, new: Cells, timed: bool) -> Self:
        share = min(old.share, new.share) * 2.0**64
        old, new = old.where(old.items <= share), new.where(new.items <= share)
        if timed and len(old.slots) and len(new.slots):
            first, last = (
                max(old.slots.min(), new.slots.min()),
                min(old.slots.max(), new.slots.max()),
            )
            slots = np.union1d(old.slots, new.slots)
            slots = slots[(first <= slots) & (slots <= last)]
        else:
            slots = np.intersect1d(old.slots, new.slots)
        old, new = old.where(np.isin(old.slots, slots)), new.where(np.isin(new.slots, slots))
        _, in_old, in_new = np.intersect1d(old.hashes, new.hashes, True, return_indices=True)

        def by_slot(cells: Cells, which: Ints | Bools) -> Ints:
            return np.bincount(slots.searchsorted(cells.slots[which]), minlength=len(slots))

        def larger(cells: Cells, shared: Ints, others: Ints) -> Bools:
            exceeds = np.ones(len(cells.hashes), bool)
            exceeds[shared] = cells.counts[shared] > others
            return by_slot(cells, exceeds) > 0

        return cls(
            slots,
            larger(old, in_old, new.counts[in_new]),
            larger(new, in_new, old.counts[in_old]),
            by_slot(old, in_old),
            int((old.counts[in_old] == new.counts[in_new]).sum()),
            min(len(old.hashes), len(new.hashes)),
        )

    @property
    def crossing(self) -> Bools:
        """For each slot: whether each log has something that the other lacks."""
        return self.old_larger & self.new_larger

    @property
    def identical(self) -> int:
        """The cells of the slots that are the same row for row."""
        return int(self.shared[~self.old_larger & ~self.new_larger].sum())

    @property
    def mostly_equal(self) -> bool:
        return 2 * self.equal >= self.fewest > 0


def days_of(slots: Ints) -> list[str]:
    days: list[str] = np.datetime_as_string(slots.astype("datetime64[D]")).tolist()
    return days
