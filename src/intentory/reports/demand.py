"""What becomes of each query. Every figure of the terminal, the page and the report sums this."""

import polars as pl

from intentory.labels import SEPARATOR
from intentory.workspace.state import STATUS, State

# The statuses of the requests that shares are of, and then of the queries that are in no share.
COUNTED = {
    "known": "Already covered",
    "named": "Newly named",
    "out_of_scope": "Out of scope",
    "discarded": "Discarded",
    "open": "New, undecided",
}
NOT_REQUESTS = {"small_talk": "Small talk", "answer": "Answers", "junk": "Junk"}
STATUSES = COUNTED | {"left_out": "Left out"} | NOT_REQUESTS

IS_COUNTED = pl.col("status").is_in(list(COUNTED))
IS_OPEN = pl.col("status") == "open"
HAS_INTENT = pl.col("status").is_in(["known", "named"])


def status_of(left_out: pl.Expr, counted: pl.Expr = STATUS) -> pl.Expr:
    """One of STATUSES, for a query or a cluster. `counted` is its status if shares count it."""
    request = pl.when(left_out).then(pl.lit("left_out")).otherwise(counted)
    return pl.when(pl.col("kind") != "request").then("kind").otherwise(request).alias("status")


def demand(state: State, queries: pl.DataFrame) -> pl.DataFrame:
    """Labelled queries, or sums of like ones, with their `status`, and their `label`: the intent
    that a person gave them, else the known one that covers them."""
    clusters = [subject for subject in state.left_out if isinstance(subject, int)]
    intents = [subject for subject in state.left_out if isinstance(subject, str)]
    left_out = pl.col("cluster").is_in(clusters) | pl.col("label").is_in(intents)
    labelled = queries.with_columns(label=pl.coalesce("intent", "covered_by"))
    return labelled.with_columns(status_of(left_out))


def by_intent(queries: pl.DataFrame) -> pl.DataFrame:
    """With one intent in each `label`. A query that has several gives each an equal part of its
    traffic, so that traffic still adds up."""
    intents = pl.col("label").str.split(SEPARATOR)
    traffic = [name for name in ("count", "added", "rated", "failed") if name in queries]
    parts = pl.col(traffic) / intents.list.len().fill_null(1)
    return queries.with_columns(parts, label=intents).explode("label")
