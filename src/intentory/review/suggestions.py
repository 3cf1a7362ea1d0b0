"""The names that answers suggest for undecided clusters."""

import polars as pl

from intentory.discovery.rules import BARE
from intentory.review.conditions import IS_ANSWERED
from intentory.workspace.state import State

_AGREEMENT = 2 / 3  # of a cluster's answers


def suggested_clusters(state: State) -> pl.DataFrame:
    """`State.clusters` as a person is shown them: where the answers in an open cluster agree on an
    intent, that is its `suggested_name`. One that is no single request keeps its own."""
    if state.answers.is_empty():
        return state.clusters
    agreed = (
        state.sample.lazy()
        .filter(IS_ANSWERED, pl.col("intent").is_not_null())
        .filter(pl.len().over("cluster", "intent") >= _AGREEMENT * pl.len().over("cluster"))
        .filter(pl.col("intent").is_in(state.intents))
        .group_by("cluster")
        .agg(agreed=pl.first("intent"))
        .collect()
    )
    name = pl.col("suggested_name")
    nameable = pl.when(
        ~pl.col("mixed").fill_null(False), ~name.is_in(BARE), status="open", kind="request"
    )
    return (
        state.clusters.join(agreed, on="cluster", how="left", maintain_order="left")
        .with_columns(suggested_name=pl.coalesce(nameable.then("agreed"), name))
        .drop("agreed")
    )
