"""What people's decisions tell the next run."""

import polars as pl

from intentory.labels import NONE, Origin
from intentory.workspace.decisions import DISCARD
from intentory.workspace.state import State

_SUREST = 20  # queries of a named cluster


def corrected_kinds(state: State) -> pl.DataFrame:
    """key and kind."""
    clusters = [subject for subject in state.kinds if isinstance(subject, int)]
    keys = pl.Series([key for key in state.kinds if isinstance(key, str)], dtype=pl.String)
    corrected = pl.col("cluster").is_in(clusters) | pl.col("key").is_in(keys.implode())
    return state.queries.filter(corrected).select("key", "kind")


def labelled_queries(state: State) -> pl.DataFrame:
    """text and label: what people answered, and the surest queries of the clusters they named."""
    named = state.queries.filter(state.reviewed | (pl.col("origin") == Origin.CONFIRMED))
    named = named.filter(~pl.col("intent").is_in([NONE, DISCARD]))
    surest = pl.int_range(pl.len()).over("cluster") < _SUREST
    ranked = named.sort("score", "key", descending=[True, False])
    return ranked.filter(surest | (pl.col("origin") == Origin.CONFIRMED)).select(
        "text", label="intent"
    )
