"""Conditions on the rows of `State.queries`."""

import polars as pl

from intentory.labels import Origin
from intentory.text.kinds import Kind
from intentory.workspace.state import State

_SURE = 0.5  # the confidence of the known examples' guess

IS_CONFIRMED = pl.col("origin").eq_missing(Origin.CONFIRMED.value)
IS_REQUEST = pl.col("kind").fill_null(Kind.REQUEST.value) == Kind.REQUEST.value
# Its cluster's decision would take it from a known intent. It is no example of either until a
# person has said which.
IS_CLAIMED = (
    (pl.col("origin") == Origin.INFERRED)
    & (pl.col("guess") != pl.col("intent"))
    & (pl.col("guess_confidence") >= _SURE)
).fill_null(False)


def is_removed(state: State) -> pl.Expr:
    """A person took it out of the examples."""
    return pl.col("key").is_in(list(state.removed))
