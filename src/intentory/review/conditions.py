"""Conditions on the rows of `State.labelled`."""

import polars as pl

from intentory.labels import Origin
from intentory.text.kinds import Kind

_LIKELY = 0.35  # the confidence of the known examples' guess; at 0.5, new intents took too much

IS_CONFIRMED = pl.col("origin").eq_missing(Origin.CONFIRMED.value)
# By a person or an LLM, for that very query.
IS_ANSWERED = pl.col("origin").is_in([Origin.CONFIRMED, Origin.MODEL]).fill_null(False)
IS_REQUEST = pl.col("kind").fill_null(Kind.REQUEST.value) == Kind.REQUEST.value
# Its cluster was named one intent, and the known examples confidently guess another. It is an
# example of neither until a person has said which.
IS_CLAIMED = (
    (pl.col("origin") == Origin.INFERRED)
    & (pl.col("guess") != pl.col("intent"))
    & (pl.col("guess_confidence") >= _LIKELY)
).fill_null(False)
