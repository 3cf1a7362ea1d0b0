"""What becomes of each query. Every figure of the terminal, the page and the report sums this."""

import polars as pl

from intentory.labels import DISCARD, NONE, SEPARATOR
from intentory.workspace.state import State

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


def demand(state: State, queries: pl.DataFrame) -> pl.DataFrame:
    """Labelled queries, or sums of like ones, with their `status`, and their `label`: a
    person's word on them, else the known intent that covers them."""
    label = pl.col("label")
    clusters = [subject for subject in state.left_out if isinstance(subject, int)]
    intents = [subject for subject in state.left_out if isinstance(subject, str)]
    status = (
        pl.when(pl.col("kind") != "request")
        .then("kind")
        .when(pl.col("cluster").is_in(clusters) | label.is_in(intents))
        .then(pl.lit("left_out"))
        .when(label.is_null())
        .then(pl.lit("open"))
        .when(label == DISCARD)
        .then(pl.lit("discarded"))
        .when(label == NONE)
        .then(pl.lit("out_of_scope"))
        .when(label == pl.col("covered_by"))
        .then(pl.lit("known"))
        .otherwise(pl.lit("named"))
    )
    labelled = queries.with_columns(label=pl.coalesce("intent", "covered_by"))
    return labelled.with_columns(status=status)


def by_intent(queries: pl.DataFrame) -> pl.DataFrame:
    """With one intent in each `label`. A query that has several gives each an equal part of its
    traffic, so that traffic still adds up."""
    intents = pl.col("label").str.split(SEPARATOR)
    traffic = [name for name in ("count", "added", "rated", "failed") if name in queries]
    parts = pl.col(traffic) / intents.list.len().fill_null(1)
    return queries.with_columns(parts, label=intents).explode("label")
