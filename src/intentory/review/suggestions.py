"""The names that answers suggest for undecided clusters."""

import polars as pl

from intentory.discovery.rules import BARE
from intentory.review.conditions import IS_ANSWERED
from intentory.review.proposals import likeliest_intents
from intentory.workspace.journal import standing
from intentory.workspace.state import State

_AGREEMENT = 2 / 3  # of a cluster's answers


def suggested_clusters(state: State) -> pl.DataFrame:
    """`State.clusters` as a person is shown them: where the answers in an open cluster agree on an
    intent, that is its `suggested_name`. One that is no single request keeps its own."""
    if state.answers.is_empty():
        return state.clusters
    # A query is moved to an intent because it is unlike its cluster, unless most of them are.
    moves = (action for action in standing(state.decisions.actions) if action.kind == "move")
    moved = pl.col("id").is_in([id for action in moves for id in action.ids.tolist()])
    most = pl.len().over("cluster", "intent") > pl.len().over("cluster") / 2
    agreed = (
        state.sample.lazy()
        .filter(IS_ANSWERED & pl.col("intent").is_not_null() & (~moved | pl.col("follows") | most))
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
    by_model = likeliest_intents(state)
    likeliest = pl.col("cluster").replace_strict(by_model, default=None, return_dtype=pl.String)
    suggested = [likeliest] * bool(by_model) + [nameable.then("agreed"), name]
    return (
        state.clusters.join(agreed, on="cluster", how="left", maintain_order="left")
        .with_columns(suggested_name=pl.coalesce(suggested))
        .drop("agreed")
    )
