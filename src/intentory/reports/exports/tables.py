"""The tables that describe a workspace."""

import polars as pl

from intentory.errors import IntentoryError
from intentory.reports.trends import trends
from intentory.text.privacy import mask
from intentory.workspace.state import State


def masked(texts: pl.Expr) -> pl.Expr:
    return texts.map_elements(mask, pl.String)


def queries_table(state: State) -> pl.DataFrame:
    """Not masked: its texts are what joins it to the user's own log."""
    return state.queries.select("text", "count", "cluster", "covered_by", "intent", "score")


def clusters_table(state: State) -> pl.DataFrame:
    return state.clusters.select(
        *("cluster", "intent", "covered_by", masked(pl.col("suggested_name"))),
        *("queries", "traffic", masked(pl.col("top_terms").list.join(", "))),
        masked(pl.col("top_sites").list.join(", ")),
        masked(pl.col("examples").list.join(" | ")),
    )


def trends_table(state: State, period: str) -> pl.DataFrame:
    table = trends(state, period)
    if table.is_empty():
        raise IntentoryError(
            f"The logs in {state.snapshot.workspace} have no dates, so there are no trends. Run "
            "`discover` with --date-column to name the column that has them."
        )
    return table.with_columns(name=pl.coalesce("intent", masked(pl.col("name"))))
