"""Whether two logs look like the same traffic, though no row proves it.

An export changes in many ways: its time zone, its precision, its columns. So this looks only at
the queries, and at roughly when they were asked.
"""

from dataclasses import dataclass
from datetime import timedelta
from typing import Self

import polars as pl

from intentory.traffic.entry import Content

_PROBE = 5_000  # rows, whose queries stand for a large log
# Between independent logs, at most 1/e of the queries have the same count by chance.
_EQUAL, _FEWEST = 0.75, 10
_TIME_ZONES = timedelta(hours=14)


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


def share_rows(old: Probe, new: Probe) -> bool:
    """Whether most queries of the smaller log have the very same traffic in the other."""
    if old.content.timed and new.content.timed:
        starts = pl.concat(each.rows.select(pl.min("time")) for each in (old, new))["time"]
        if starts.null_count() or abs(starts[0] - starts[1]) > _TIME_ZONES:
            return False
    first, second = _totals(old, new, pl.lit(True))
    equal = len(first.join(second, on=["draw", "count"]))
    return equal >= max(_FEWEST, _EQUAL * min(len(first), len(second)))


def share_time_and_queries(old: Probe, new: Probe) -> bool:
    """Whether, for the time that both span, one has most of the other's queries."""
    at = pl.col("time" if old.content.timed and new.content.timed else "day")
    spans = pl.concat(each.rows.select(first=at.min(), last=at.max()) for each in (old, new))
    if spans["first"].null_count():
        return False
    first, second = _totals(old, new, at.is_between(spans["first"].max(), spans["last"].min()))
    shared = len(first.join(second, on="draw"))
    return shared >= max(_FEWEST, min(len(first), len(second)) / 2)


def _totals(old: Probe, new: Probe, when: pl.Expr) -> list[pl.DataFrame]:
    drawn = pl.col("draw") <= min(old.share, new.share)
    return [
        each.rows.filter(drawn, when).group_by("draw").agg(pl.sum("count")) for each in (old, new)
    ]
