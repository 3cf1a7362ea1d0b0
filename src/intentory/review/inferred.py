"""The queries that nobody labelled one by one, and that are sure enough to train on."""

import numpy as np
import polars as pl

from intentory.labels import DISCARD, Origin
from intentory.review.conditions import IS_CLAIMED
from intentory.review.questions.pool import pool_of, sureness
from intentory.review.questions.propagation import propagated
from intentory.workspace.state import State

_COLUMNS = ["key", "text", "count", "cluster", "score", "kind", "removed"]
_SURE = 0.92  # the `sureness` from which a cluster's member is an example
_LEAST = 0.2  # in logs of broad intents, that threshold falls until this share passes it
_CORE, _FEWEST = 0.12, 8  # every cluster gives at least this share and number of its surest members
_OVERRULED = 0.9  # if known intents claim more of a named cluster, a person has overruled them
_SURE_SCORE = 0.3  # the threshold for the cluster score, where there are no vectors
# Answers bring at most so many queries for each label, or more if the total allows.
_AROUND_EACH, _AROUND_ALL = 70, 3_000


def inferred_queries(state: State, combined: pl.Expr) -> pl.DataFrame:
    """key, text, count, cluster, label and score, from decisions on clusters and from answers.

    Members that are `combined` may have other intents besides, so these do not count against them.
    """
    queries = state.sample.with_row_index()
    members = queries.filter("reviewed", pl.col("intent") != DISCARD, origin=Origin.INFERRED)
    members = members.with_columns(claimed=IS_CLAIMED & ~combined, combined=combined)
    chosen = _surest(state, members).select(*_COLUMNS, label="intent")
    if len(state.answers):
        # Answers are about single queries, so they outrank a decision on a whole cluster.
        spread = propagated(state)
        if state.verdicts:
            contradicted = spread.filter(pl.col("likeliest") != pl.col("intent"))["key"]
            chosen = chosen.filter(~pl.col("key").is_in(contradicted.implode()))
        chosen = pl.concat([chosen, _around_answers(spread, queries, chosen)])
    # What users reply to a bot's question may be a name or a password.
    usable = pl.col("kind").ne_missing("answer") & ~pl.col("removed")
    return chosen.filter(usable).drop("kind", "removed")


def _surest(state: State, members: pl.DataFrame) -> pl.DataFrame:
    """A cluster that mixes two intents has few members near its centre, and gives only those.

    If known intents claim nearly all of a cluster, the person has knowingly overruled them. It then
    gives a few examples, and answers can bring the rest.
    """
    if members.is_empty():
        return members
    measures = _measures(state)
    table = members.join(measures, on="index", how="left", maintain_order="left")
    table = table.with_columns(overruled=pl.mean("claimed").over("cluster") > _OVERRULED)
    table = table.filter(pl.col("overruled") | ~pl.col("claimed"))

    own, score = pl.col("sureness"), pl.col("score")
    measured = own.count().over("cluster")
    place = pl.when(measured > 0).then(own).otherwise(score).rank("ordinal", descending=True)
    place = place.over("cluster")
    bar = min(_SURE, measures["sureness"].quantile(1 - _LEAST) or _SURE)
    return table.filter(
        pl.when("overruled")
        .then(place <= _FEWEST)
        .when(measured > 0, ~pl.col("combined"))
        .then((own >= bar) | (place <= (_CORE * measured).clip(_FEWEST)))
        # All of the junk cluster has one low score.
        .otherwise(score >= score.max().over("cluster").clip(None, _SURE_SCORE))
    )


def _measures(state: State) -> pl.DataFrame:
    """index and sureness of the queries with a vector."""
    queries = state.snapshot.sample
    if not queries["vector"].count():
        return pl.DataFrame(schema={"index": pl.UInt32, "sureness": pl.Float32})
    rows = pool_of(state.snapshot).rows
    table = pl.DataFrame({"index": rows.astype(np.uint32), "sureness": sureness(state)})
    return table.filter(queries["vector"].gather(rows).is_not_null())


def _around_answers(
    spread: pl.DataFrame, queries: pl.DataFrame, chosen: pl.DataFrame
) -> pl.DataFrame:
    """A sample of the queries that answers label surely, beyond the `chosen`, in its columns."""
    sure = spread.filter("sure", pl.col("likeliest") != DISCARD).drop("intent")
    sure = sure.join(chosen, on="key", how="anti")
    most = max(_AROUND_EACH, _AROUND_ALL // max(sure["likeliest"].n_unique(), 1))
    shuffled = sure.sort("key").sample(fraction=1, shuffle=True, seed=0)
    sure = shuffled.filter(pl.int_range(pl.len()).over("likeliest") < most)
    kept = queries.filter(pl.col("intent").ne_missing(DISCARD))
    added = kept.join(sure, on="key", maintain_order="left")
    added = added.with_columns(label="likeliest", score=pl.col("margin").cast(pl.Float32))
    return added.select(chosen.columns)
