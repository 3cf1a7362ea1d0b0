"""The examples that a workspace's decisions amount to."""

import polars as pl

from intentory.labels import Origin
from intentory.workspace.decisions import DISCARD
from intentory.workspace.workspace import Workspace

PER_INTENT = 300  # inferred examples
_SURE = 0.3  # the score below which a query is never an example


def examples_of(work: Workspace, per_intent: int = PER_INTENT) -> pl.DataFrame:
    """text, label and origin: the known examples, then what decisions add."""
    given = work.snapshot.known.select("text", "label", origin=pl.lit(Origin.GIVEN.value))
    decided = work.queries.filter(pl.col("intent") != DISCARD).rename({"intent": "label"})
    inferred = (
        decided.filter(pl.col("origin") == Origin.INFERRED, pl.col("score") >= _SURE)
        .sort("score", "key", descending=True)
        .filter(pl.int_range(pl.len()).over("label") < per_intent)
    )
    confirmed = decided.filter(pl.col("origin") == Origin.CONFIRMED)
    return pl.concat([given, confirmed.select(given.columns), inferred.select(given.columns)])
