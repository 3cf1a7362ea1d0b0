"""The queries of a cluster that are worth a look."""

import polars as pl

from intentory.review.conditions import IS_CONFIRMED
from intentory.workspace.state import State

_SHOWN = 12


def members(state: State, cluster: int) -> pl.DataFrame:
    return state.queries_at(state.assignments.rows(state.described(cluster)["cluster"]))


def by_traffic(state: State, cluster: int, count: int) -> pl.DataFrame:
    return _first(members(state, cluster), count, pl.col("count"), pl.col("score"))


def typical_and_borderline(state: State, cluster: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Typical: what a person confirmed, its varied examples, then its most asked sure queries.
    Borderline: the lowest scores."""
    queries = members(state, cluster)
    example = pl.col("text").is_in(state.described(cluster)["examples"])
    doubtful = queries.filter(~IS_CONFIRMED & ~example)
    borderline = _first(doubtful, min(_SHOWN, len(queries) // 3), -pl.col("score"), pl.col("count"))
    others = queries.filter(~pl.col("key").is_in(borderline["key"].implode()))
    sure = pl.col("score") >= pl.col("score").median()
    typical = _first(others, _SHOWN, IS_CONFIRMED | example, sure, pl.col("count"), pl.col("score"))
    return typical.sort("count", descending=True, maintain_order=True), borderline


def _first(queries: pl.DataFrame, count: int, *most: pl.Expr) -> pl.DataFrame:
    return (
        queries.lazy()
        .sort(*most, "key", descending=[*[True] * len(most), False])
        .head(count)
        .collect()
    )
