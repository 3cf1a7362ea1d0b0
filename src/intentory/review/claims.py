"""Queries that a cluster's decision would take from a known intent."""

import polars as pl

from intentory.labels import Origin

_SURE = 0.5  # the confidence of the known examples' guess

# Over `State.queries`. Such a query is no example of either until a person has said which.
CLAIMED = (
    (pl.col("origin") == Origin.INFERRED)
    & (pl.col("guess") != pl.col("intent"))
    & (pl.col("guess_confidence") >= _SURE)
).fill_null(False)
