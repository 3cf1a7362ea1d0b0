"""Traffic over time, for each cluster and each intent."""

import polars as pl

from intentory.errors import IntentoryError
from intentory.labels import DISCARD
from intentory.reports.demand import by_intent, demand
from intentory.review.suggestions import suggested_clusters
from intentory.workspace.state import State

_LENGTHS = {"day": "1d", "week": "1w", "month": "1mo"}


def trends(state: State, period: str = "week") -> pl.DataFrame:
    """period, partial, level, cluster, intent, name, traffic, share. Empty without dates.

    `period` is its first day (weeks start on Monday), and `partial` marks one that the logs do
    not span from end to end. `level` is `cluster`, or `intent` for the requests that have one.
    """
    if period not in ("week", "month"):
        raise IntentoryError(f"There is no period `{period}`. Choose week or month.")
    daily = with_periods(demand(state, state.daily), period)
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


def with_periods(daily: pl.DataFrame, period: str) -> pl.DataFrame:
    """Each day's `period`, by its first day, and whether the days span only a `partial` one."""
    start = pl.col("day").dt.truncate(_LENGTHS[period])
    end = start.dt.offset_by(_LENGTHS[period]).dt.offset_by("-1d")
    return daily.with_columns(period=start, partial=(start < pl.min("day")) | (end > pl.max("day")))
