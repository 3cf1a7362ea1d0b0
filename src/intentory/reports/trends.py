"""Traffic over time, for each cluster and each intent."""

import polars as pl

from intentory.errors import IntentoryError
from intentory.labels import DISCARD
from intentory.reports.alerts import counted_steps, with_subject
from intentory.reports.demand import by_intent, demand
from intentory.reports.failures import OUTCOMES
from intentory.reports.figures import Figures
from intentory.review.suggestions import suggested_clusters
from intentory.workspace.schema import TRAFFIC
from intentory.workspace.state import State
from intentory.workspace.timeline import date_of, usual_days

_LENGTHS = {"day": "1d", "week": "1w", "month": "1mo"}
_MOST_DAYS, _MOST_WEEKS = 28, 30  # in a chart, beyond which its periods are longer
_THIN = 0.1  # a period with less than this times the usual traffic is not drawn


def trends(state: State, period: str = "week") -> pl.DataFrame:
    """period, partial, level, cluster, intent, name, traffic, share. Empty without dates.

    `period` is its first day (weeks start on Monday), and `partial` marks one that the logs do
    not span from end to end. `level` is `cluster`, or `intent` for the requests that have one.
    """
    if period not in ("week", "month"):
        raise IntentoryError(f"There is no period `{period}`. Choose week or month.")
    daily = _with_periods(demand(state, state.daily.drop_nulls("day")), period)
    periods = daily.group_by("period", "partial").agg(total=pl.sum("count"))
    intent = pl.when(pl.col("intent").ne_missing(DISCARD)).then(pl.coalesce("intent", "covered_by"))
    clusters = suggested_clusters(state).select(
        "cluster", intent, name=pl.coalesce(intent, "suggested_name")
    )
    requests = by_intent(daily.filter(pl.col("label") != DISCARD, kind="request"))
    requests = requests.with_columns(intent="label")

    def level(name: str, subjects: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
        sums = rows.group_by("period", name).agg(traffic=pl.sum("count").round().cast(pl.Int64))
        table = periods.join(subjects, how="cross").join(sums, on=["period", name], how="left")
        return table.with_columns(pl.col("traffic").fill_null(0), level=pl.lit(name))

    intents = requests.select("intent", name="intent").unique()
    levels = level("cluster", clusters, daily), level("intent", intents, requests)
    return (
        pl.concat(levels, how="diagonal")
        .select(
            *("period", "partial", "level", "cluster", "intent", "name", "traffic"),
            share=(pl.col("traffic") / pl.col("total")).fill_nan(0),
        )
        .sort("level", "period", "cluster", "intent")
    )


def series(figures: Figures) -> tuple[str, pl.DataFrame]:
    """For charts: the length of a period, and need, period, partial, share and failure_rate for
    each need in each. Logs without dates have a period for each run that added some."""
    cells, timeline = counted_steps(figures), figures.state.snapshot.timeline
    if timeline and timeline.dated:
        span = timeline.steps[-1] - timeline.steps[0] + 1
        period = "day" if span < _MOST_DAYS else "week" if span <= 7 * _MOST_WEEKS else "month"
        cells = _with_periods(cells, period)
    else:
        period = "log"
        cells = cells.with_columns(period=pl.col("step").rank("dense"), partial=False)
    periods = cells.group_by("period", "partial").agg(total=pl.sum("count"))
    periods = periods.filter(pl.col("total") >= _THIN * pl.median("total"))
    sums = with_subject(figures, cells).group_by("period", "need").agg(pl.sum(*TRAFFIC))
    table = periods.join(sums.select(pl.col("need").unique()), how="cross")
    table = table.join(sums, on=["period", "need"], how="left").sort("period")
    share = pl.col("count").fill_null(0) / pl.col("total")
    return period, table.select("need", "period", "partial", OUTCOMES[1], share=share)


def _with_periods(daily: pl.DataFrame, period: str) -> pl.DataFrame:
    """Each day's `period`, by its first day, and whether the days span only a `partial` one."""
    start, days = pl.col("day").dt.truncate(_LENGTHS[period]), usual_days(daily)
    end = start.dt.offset_by(_LENGTHS[period]).dt.offset_by("-1d")
    first, last = map(date_of, days[[0, -1]] if len(days) else (0, 0))
    return daily.with_columns(period=start, partial=(start < first) | (end > last))
