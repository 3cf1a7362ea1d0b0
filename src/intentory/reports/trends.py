"""Traffic over time, for each cluster and each intent."""

import polars as pl

from intentory.errors import IntentoryError
from intentory.review.suggestions import suggested_clusters
from intentory.workspace.decisions import DISCARD
from intentory.workspace.state import State

_LENGTHS = {"day": "1d", "week": "1w", "month": "1mo"}


def trends(state: State, period: str = "week") -> pl.DataFrame:
    """period, partial, level, cluster, intent, name, traffic, share. Empty without dates.

    `period` is its first day (weeks start on Monday), and `partial` marks one that the logs do
    not span from end to end. `level` is `cluster`, or `intent` for the sum of an intent's clusters.
    """
    if period not in ("week", "month"):
        raise IntentoryError(f"There is no period `{period}`. Choose week or month.")
    queries, clusters = state.sums, suggested_clusters(state)
    daily = (
        state.snapshot.daily.join(queries.select("key", "cluster"), on="key")
        .group_by("day", "cluster")
        .agg(traffic=pl.col("count").sum())
        .collect()
    )
    daily = with_periods(daily, period)
    periods = daily.group_by("period", "partial").agg(total=pl.col("traffic").sum())
    intent = pl.when(pl.col("intent").ne_missing(DISCARD)).then(pl.coalesce("intent", "covered_by"))
    names = clusters.select("cluster", intent=intent, name=pl.coalesce(intent, "suggested_name"))
    sums = daily.group_by("period", "cluster").agg(pl.col("traffic").sum())
    by_cluster = (
        periods.join(names, how="cross")
        .join(sums, on=["period", "cluster"], how="left")
        .with_columns(pl.col("traffic").fill_null(0), level=pl.lit("cluster"))
    )
    by_intent = (
        by_cluster.drop_nulls("intent")
        .group_by("period", "partial", "total", "intent", "name")
        .agg(pl.col("traffic").sum(), level=pl.lit("intent"))
    )
    return (
        pl.concat([by_cluster, by_intent], how="diagonal")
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
