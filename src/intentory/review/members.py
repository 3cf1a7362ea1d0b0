"""The queries of a cluster that are worth a look."""

import polars as pl

from intentory.review.conditions import IS_ANSWERED, IS_CONFIRMED
from intentory.workspace.state import State

_SHOWN = 12


def by_traffic(state: State, cluster: int, count: int) -> pl.DataFrame:
    queries = state.members([state.described(cluster)["cluster"]], "id", "count", "score")
    most = pl.col("count"), pl.col("score")
    return _first(state.rows(_first(queries, count, *most)["id"]), count, *most)


def typical_and_borderline(
    state: State, cluster: int, intent: str | None
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Typical: what a person confirmed, its varied examples, then its most asked sure queries.
    Borderline: the lowest scores. Queries that were given another `intent` are in neither."""
    if (queries := state.sample.filter(cluster=state.described(cluster)["cluster"])).is_empty():
        queries = by_traffic(state, cluster, 3 * _SHOWN)
    elsewhere = (IS_ANSWERED | pl.col("reviewed")) & (pl.col("intent") != pl.lit(intent, pl.String))
    if len(staying := queries.filter(~elsewhere.fill_null(False))):
        queries = staying
    example = pl.col("text").is_in(state.described(cluster)["examples"])
    doubtful = queries.filter(~IS_CONFIRMED & ~example)
    borderline = _first(doubtful, min(_SHOWN, len(queries) // 3), -pl.col("score"), pl.col("count"))
    others = queries.filter(~pl.col("id").is_in(borderline["id"].implode()))
    sure = pl.col("score") >= pl.col("score").median()
    typical = _first(others, _SHOWN, IS_CONFIRMED | example, sure, pl.col("count"), pl.col("score"))
    return typical.sort("count", descending=True, maintain_order=True), borderline


def _first(queries: pl.DataFrame, count: int, *most: pl.Expr) -> pl.DataFrame:
    descending = [True] * len(most) + [False]
    return queries.lazy().sort(*most, "id", descending=descending).head(count).collect()
