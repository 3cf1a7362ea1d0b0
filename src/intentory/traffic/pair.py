"""A new log beside an earlier one: what the user said of them, and what their rows show."""

from datetime import date, timedelta
from functools import cached_property

import numpy as np
import polars as pl

from intentory.traffic.entry import Entry, on_days
from intentory.traffic.ledger import Ledger
from intentory.traffic.overlap import Overlap, shared_run

_COMMON = 5  # times in a log


class Pair:
    """Each measure of the rows is taken when a rule first asks for it."""

    def __init__(self, ledger: Ledger, old: Entry, new: Entry, is_recent: bool) -> None:
        self._ledger, self.old, self.new = ledger, old, new
        self.is_recent = is_recent  # whether the old log is among the latest
        before, after = old.content, new.content
        self.dated = bool(before.days and after.days)
        self.timed = before.timed and after.timed
        self.events = not (before.is_tally or after.is_tally)  # both have a row for each event
        self.together = new.runs[0] in old.runs  # given in one run, as the parts of an export are
        self.same_place = after.has_place_of(before)
        # They `meet` if one's last day is the other's first, and one `continues` the other if
        # they have other days too.
        self.meet = self.dated and (
            before.days[-1] == after.days[0] or after.days[-1] == before.days[0]
        )
        self.continues = self.meet and before.days != after.days
        # Found by the rules:
        self.shift: timedelta | None = None  # by which the new log's clock is ahead
        self.in_doubt = False  # both count, but only for want of dates

    @property
    def same_source(self) -> bool:
        return self.new.source is not None and self.new.source == self.old.source

    @property
    def same_stream(self) -> bool:
        """Whether the new log is proven to repeat some log of the old one's stream."""
        return self.new.stream == self.old.stream

    @property
    def replacing(self) -> bool:
        """Whether --replace is plainly meant for this very log."""
        return self.new.replace and not self.together and (self.same_place or self.same_source)

    @property
    def shared_period(self) -> tuple[str, str] | None:
        """The later first day and the earlier last day, which cross if the logs share none."""
        old, new = self.old.content.period, self.new.content.period
        return old and new and (max(old[0], new[0]), min(old[1], new[1]))

    @cached_property
    def overlap(self) -> Overlap:
        standing = self._ledger.whole(self.old).filter(~on_days(self.old.replaced_days))
        new = self._ledger.whole(self.new)
        within = self._in_shared_time(standing, new)
        return Overlap.of(standing.filter(within), new.filter(within), self.timed)

    @cached_property
    def samples(self) -> list[pl.DataFrame]:
        """Each log's rows of the same random queries."""
        samples = [self._ledger.sample(entry) for entry in (self.old, self.new)]
        least = min(share for _, share in samples)
        drawn = pl.col("key") / 2**64 <= least
        return [rows if share == least else rows.filter(drawn) for rows, share in samples]

    @cached_property
    def shared_samples(self) -> list[pl.DataFrame]:
        """Of the time that both span, if they have dates."""
        logs = (self._ledger.sample(entry)[0].lazy() for entry in (self.old, self.new))
        within = self._in_shared_time(*logs)
        return [rows.filter(within) for rows in self.samples]

    def _in_shared_time(self, *logs: pl.LazyFrame) -> pl.Expr:
        if self.timed:
            time = pl.col("time")
            spans = pl.concat(each.select(start=time.min(), end=time.max()) for each in logs)
            return time.is_between(*spans.select(pl.max("start"), pl.min("end")).collect().row(0))
        if self.dated and self.shared_period:
            first, last = map(date.fromisoformat, self.shared_period)
            return pl.col("day").is_between(first, last)
        return pl.lit(True)

    @property
    def are_summaries(self) -> bool:
        """Whether both are tallies with one row for each thing, unlike the parts of an export."""
        return all(
            entry.content.is_tally
            and not self._ledger.sample(entry)[0].drop("count").is_duplicated().any()
            for entry in (self.old, self.new)
        )

    @property
    def share_a_query(self) -> bool:
        old, new = (self._ledger.whole(entry).select("key") for entry in (self.old, self.new))
        return not old.join(new, on="key", how="semi").head(1).collect().is_empty()

    @cached_property
    def run(self) -> range:
        """The new log's rows that end one of the two and start the other."""
        return shared_run(self._ledger.checksums(self.old), self._ledger.checksums(self.new))

    @cached_property
    def distinct_in_run(self) -> int:
        """How many different rows `run` has; 0 for a dated tally, whose order proves nothing."""
        if (self.dated and not self.events) or not self.run:
            return 0
        rows = self._ledger.checksums(self.new)
        distinct = np.unique(rows[self.run.start : self.run.stop])
        # A row that is common may well end one log and start the next.
        return 0 if len(distinct) == 1 and (rows == distinct[0]).sum() > _COMMON else len(distinct)
