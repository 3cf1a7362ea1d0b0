"""Which traffic is recent, and which earlier traffic it is compared with."""

from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
import polars as pl

from intentory.arrays import Ints
from intentory.traffic.ledger import Ledger
from intentory.workspace.table import Table, summed

_RECENT_DAYS, _EARLIER_DAYS = 28, 31  # at least, where the logs go back so far
_EDGE = 0.02  # of the traffic, at each end, may have stray dates
_GAP = 7  # days without traffic, beyond which they are stray
_EPOCH = date(1970, 1, 1)


@dataclass(frozen=True)
class Timeline:
    """Time goes in steps: days, or for logs without dates the runs that added them."""

    dated: bool
    step: pl.Expr  # of a row that has `day` and `log`; null if it has no place in time
    steps: Ints  # those with traffic, in order
    earlier: int  # the first step that the recent traffic is compared with
    recent: int  # its own first step
    added: int | None  # the first step of the latest logs, if others came before them


def timeline_of(table: Table, ledger: Ledger) -> Timeline | None:
    """None if the traffic has no before and after."""
    runs = {entry.id: entry.runs[0] for entry in ledger.entries}
    if len({*runs.values()}) < 2 and not any(entry.content.days for entry in ledger.entries):
        return None
    run, count = pl.col("log").replace_strict(runs, return_dtype=pl.Int32), pl.col("count")
    each = (table.scan(number, "days") for number in range(table.partitions))
    traffic = summed((days.select("day", "log", count) for days in each), "day", "log")
    has_dates = count.filter(pl.col("day").is_not_null()).sum() >= count.sum() / 2
    dated = traffic.group_by(run == run.max()).agg(has_dates)["count"].all()
    if dated and len(days := usual_days(traffic)) > 1:
        return _by_days(days, ledger)
    steps, totals = traffic.group_by(run).agg(count.sum()).sort("log").to_numpy().T
    if len(steps) < 2:
        return None
    # The run before, or as many as it takes for half as much traffic.
    back, last = np.searchsorted(totals[-2::-1].cumsum(), totals[-1] / 2), int(steps[-1])
    return Timeline(False, run, steps, int(steps[max(len(steps) - 2 - back, 0)]), last, last)


def _by_days(days: Ints, ledger: Ledger) -> Timeline:
    first, last, usual = int(days[0]), int(days[-1]), set(days.tolist())
    # Replaced logs count too: their last day marks where the added traffic begins.
    ends = [
        (entry.runs[0], max(own))
        for entry in ledger.entries
        if (own := usual.intersection(map(_number, entry.content.days)))
    ]
    latest = min((run for run, end in ends if end == last), default=0)
    added = max((int(days[days > end][0]) for run, end in ends if run < latest), default=None)
    start = max(last + 1 - _RECENT_DAYS, (first + last) // 2 + 1)
    recent = int(days[days >= min(start, added or start)][0])
    earlier = int(days[days < recent][-1]) + 1 - max(_EARLIER_DAYS, last + 1 - recent)
    day = pl.col("day").cast(pl.Int32)
    return Timeline(
        True, pl.when(day.is_between(first, last)).then(day), days, earlier, recent, added
    )


def usual_days(traffic: pl.DataFrame) -> Ints:
    """The `day`s as numbers, in order, without the few that lie far before or after the rest."""
    sums = traffic.group_by(pl.col("day").cast(pl.Int32)).agg(pl.sum("count"))
    sums = sums.drop_nulls().sort("day")
    days, share = sums["day"].to_numpy(), sums["count"].to_numpy().cumsum()
    if len(days) < 2:
        return days
    first, last = np.searchsorted(share / share[-1], [_EDGE, 1 - _EDGE])
    usual_gap = np.median(np.diff(days[first : last + 1])) if first < last else 0
    stretch = np.cumsum(np.diff(days, prepend=days[0]) > max(_GAP, 2 * usual_gap))
    return np.asarray(days[(stretch >= stretch[first]) & (stretch <= stretch[last])])


def date_of(day: int) -> date:
    return _EPOCH + timedelta(int(day))


def _number(day: str) -> int:
    return (date.fromisoformat(day) - _EPOCH).days
