"""Whether two logs look like the same traffic, though no row proves it.

An export changes in many ways: its time zone, its precision, its columns. So this looks only at
the queries, and at roughly when they were asked. It is given samples, whose `key` is a hash.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Self

import numpy as np
import polars as pl

_EQUAL = 0.75  # between independent logs, at most 1/e of the queries have the same count
_SURPRISE = 12.0  # in nats, as of ten queries that each come once
_MIN_MATCHES = 10  # events or queries
_ENDS = 0.1  # of a log's traffic
_MINUTE = 60_000_000  # microseconds
_SHIFTS = np.arange(-14 * 60, 14 * 60 + 1, 15)  # minutes; time zones differ by quarters of an hour


@dataclass(frozen=True)
class Resemblance:
    """Of the `shared` rows, which are those in the time that both logs span."""

    same_counts: bool  # most queries of the smaller log have the very same traffic in the other
    same_queries: bool  # most of them are in the other
    only_ends: bool  # those rows are few in both, as where exports by conversation meet

    @classmethod
    def of(cls, shared: Sequence[pl.DataFrame], samples: Sequence[pl.DataFrame]) -> Self:
        old, new = (rows.group_by("key").agg(pl.sum("count")) for rows in shared)
        both, fewest = old.join(new, on="key"), min(len(old), len(new))
        equal = both["count"].filter(both["count"] == both["count_right"]).to_numpy()
        # Two Poisson counts around n are equal about once in the root of 4 pi n.
        surprise = np.log(4 * np.pi * equal.clip(1)).sum() / 2
        return cls(
            same_counts=bool(len(equal) >= _EQUAL * fewest and surprise >= _SURPRISE),
            same_queries=len(both) >= max(_MIN_MATCHES, fewest / 2),
            only_ends=all(
                part["count"].sum() < _ENDS * float(whole["count"].sum())
                for part, whole in zip((old, new), samples, strict=True)
            ),
        )


def clock_shift(samples: Sequence[pl.DataFrame]) -> timedelta | None:
    """How far the new log's clock is ahead, if some shift makes most events of the two match."""
    events = [rows.drop_nulls("time") for rows in samples]
    if any(rows.is_empty() for rows in events):
        return None
    # Times are compared at the precision of the coarser log, and to the minute at worst.
    tick = max(np.gcd.reduce(r["time"].dt.epoch("us").to_numpy(), initial=_MINUTE) for r in events)
    ticks, query = pl.col("time").dt.epoch("us") // tick, (pl.col("key") // 2**11).cast(pl.Int64)
    (old_times, old_queries), (new_times, new_queries) = (
        rows.select(ticks, query).unique().to_numpy().T for rows in events
    )
    shifts = _SHIFTS * _MINUTE // tick
    old, new = np.sort(old_queries + old_times), np.sort(new_queries + new_times)  # of each event
    moved = (new - shift for shift in shifts)
    matches = np.array([(old.take(old.searchsorted(m), mode="clip") == m).sum() for m in moved])
    new_times = new_times - shifts[matches.argmax()]
    start, end = max(old_times.min(), new_times.min()), min(old_times.max(), new_times.max())
    fewest = min(((start <= times) & (times <= end)).sum() for times in (old_times, new_times))
    # A query that comes every minute matches at any shift, so the best must beat the second best.
    second, best = np.sort(matches)[-2:]
    found = best >= fewest / 2 and best - second >= max(_MIN_MATCHES, best / 4)
    return timedelta(minutes=int(_SHIFTS[matches.argmax()])) if found else None
