"""The share of traffic that the known intents cover, and how far it may be off."""

from typing import NamedTuple

import polars as pl

_DOUBTFUL = 0.05, 0.95  # a guess with a confidence between these could go either way


class Share(NamedTuple):
    estimate: float
    low: float
    high: float


def covered_share(queries: pl.DataFrame | pl.LazyFrame) -> Share:
    """From `count`, `covered_by` and `guess_confidence`, of the queries that are to be counted.

    The whole log is counted, so the doubt is not that of a sample. It lies in the queries that
    the known examples neither clearly take nor clearly leave.
    """
    covered, confidence = pl.col("covered_by").is_not_null(), pl.col("guess_confidence")
    sure = covered & (confidence >= _DOUBTFUL[1]).fill_null(True)
    possible = covered | (confidence >= _DOUBTFUL[0]).fill_null(False)
    count = pl.col("count")
    shares = (
        (count.filter(rows).sum() / count.sum()).fill_nan(0).alias(name)
        for name, rows in zip(Share._fields, (covered, sure, possible), strict=True)
    )
    return Share(*queries.lazy().select(shares).collect().row(0))
