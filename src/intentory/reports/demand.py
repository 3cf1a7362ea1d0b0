"""What becomes of each query. Every figure of the terminal, the page and the report sums this."""

import polars as pl

from intentory.labels import NONE, SEPARATOR
from intentory.workspace.decisions import DISCARD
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


def demand(state: State, queries: pl.LazyFrame) -> pl.LazyFrame:
    """Rows of `State.queries`, or sums of like ones, with their `status`, and their `label`: a
    person's word on them, else the known intent that covers them."""
    label = pl.col("label")
    clusters = state.clusters.filter("left_out")["cluster"].to_list()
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


def cluster_need(cluster: int | str) -> str:
    """The need of a cluster's requests that have no intent. No intent can be called so."""
    return f"{SEPARATOR}{cluster}"


def with_need(queries: pl.LazyFrame) -> pl.LazyFrame:
    """The requests that want something, each with its `need`: its intent, or else its cluster's.
    One with several intents is there for each."""
    wanting = queries.filter(HAS_INTENT | IS_OPEN)
    need = pl.concat_list(pl.format(cluster_need("{}"), "cluster"))
    intents = pl.col("label").str.split(SEPARATOR)
    return wanting.with_columns(need=intents.fill_null(need)).explode("need")
