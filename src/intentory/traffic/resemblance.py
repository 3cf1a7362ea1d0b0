"""Whether two logs look like the same traffic, though no row proves it.

An export changes in many ways: its time zone, its precision, its columns. So this looks only at
the queries, and at roughly when they were asked.
"""

from dataclasses import dataclass
from datetime import timedelta
from typing import Self

import numpy as np
import polars as pl

from intentory.traffic.entry import Content

_PROBE = 5_000  # rows, whose queries stand for a large log
_EQUAL = 0.75  # between independent logs, at most 1/e of the queries have the same count
_SURPRISE = 12.0  # in nats, as of ten queries that each come once
_FEWEST = 10  # events or queries
_ENDS = 0.1  # of a log's traffic
_MINUTE = 60_000_000  # microseconds
_SHIFTS = np.arange(-14 * 60, 14 * 60 + 1, 15)  # minutes


@dataclass(frozen=True)
class Probe:
    """The rows of a random `share` of a log's queries, the same queries in every log."""

    content: Content
    rows: pl.DataFrame  # draw (a query's number from 0 to 1), url (its hash), day, time and count
    share: float

    @classmethod
    def of(cls, content: Content, rows: pl.LazyFrame) -> Self:
        share, draw = min(1.0, _PROBE / content.rows), pl.col("key").hash() / 2**64
        taken = rows.select(pl.col("url").hash(), "day", "time", "count", draw=draw)
        return cls(content, taken.filter(pl.col("draw") <= share).collect(), share)

    @property
    def is_summary(self) -> bool:
        """Whether it is a tally with one row for each thing, unlike a part of a larger export."""
        return self.content.is_tally and not self.rows.drop("count").is_duplicated().any()


def shift_between(old: Probe, new: Probe) -> timedelta | None:
    """Of logs with times of day: by how much the new one's clock is ahead, if most events of the
    time that both then span are the same, as precisely as both say. Zones differ by quarters of
    an hour."""
    events = [rows.drop_nulls("time") for rows in _drawn(old, new)]
    if any(rows.is_empty() for rows in events):
        return None
    tick = max(np.gcd.reduce(r["time"].dt.epoch("us").to_numpy(), initial=_MINUTE) for r in events)
    at, query = pl.col("time").dt.epoch("us") // tick, (pl.col("draw") * 2**53).cast(pl.Int64)
    (before, asked), (after, again) = (r.select(at, query).unique().to_numpy().T for r in events)
    shifts = _SHIFTS * _MINUTE // tick
    same = np.array([np.isin(again + after - by, asked + before).sum() for by in shifts])
    shift = shifts[same.argmax()]
    start, end = max(before.min(), after.min() - shift), min(before.max(), after.max() - shift)
    fewest = min(((start <= at) & (at <= end)).sum() for at in (before, after - shift))
    # A query that comes every minute matches at any shift.
    beyond_chance = same.max() - np.sort(same)[-2]
    found = same.max() >= fewest / 2 and beyond_chance >= max(_FEWEST, same.max() / 4)
    return timedelta(minutes=int(_SHIFTS[same.argmax()])) if found else None


def share_rows(old: Probe, new: Probe) -> bool:
    """Whether most queries of the smaller log have the very same traffic in the other, on the days
    that both span if they have dates."""
    first, second = _totals(old, new)
    counts = first.join(second, on=["draw", "count"])["count"].to_numpy()
    # Two Poisson counts around n are equal about once in the root of 4 pi n.
    surprise = np.log(4 * np.pi * counts.clip(1)).sum() / 2
    return bool(len(counts) >= _EQUAL * min(len(first), len(second)) and surprise >= _SURPRISE)


def share_time_and_queries(old: Probe, new: Probe) -> bool:
    """Whether, for the time that both span, one has most of the other's queries."""
    first, second = _totals(old, new)
    shared = len(first.join(second, on="draw"))
    dated = bool(old.content.days and new.content.days)
    return dated and shared >= max(_FEWEST, min(len(first), len(second)) / 2)


def only_touch(old: Probe, new: Probe) -> bool:
    """Whether two logs with times share only their ends, as exports by conversation do."""
    if not (old.content.timed and new.content.timed):
        return False
    shared = (each["count"].sum() for each in _totals(old, new))
    whole = (rows["count"].sum() for rows in _drawn(old, new))
    return all(part < _ENDS * float(total) for part, total in zip(shared, whole, strict=True))


def _totals(old: Probe, new: Probe) -> list[pl.DataFrame]:
    """Each log's traffic by query, in the time that both span."""
    drawn = _drawn(old, new)
    if old.content.days and new.content.days:
        at = pl.col("time" if old.content.timed and new.content.timed else "day")
        spans = pl.concat(each.rows.select(first=at.min(), last=at.max()) for each in (old, new))
        shared = at.is_between(pl.lit(spans["first"]).max(), pl.lit(spans["last"]).min())
        drawn = [rows.filter(shared) for rows in drawn]
    return [rows.group_by("draw").agg(pl.sum("count")) for rows in drawn]


def _drawn(old: Probe, new: Probe) -> list[pl.DataFrame]:
    """Each log's rows of the queries that both probes have drawn."""
    return [each.rows.filter(pl.col("draw") <= min(old.share, new.share)) for each in (old, new)]
