"""The tables that a run stores. A change here needs a step in `intentory.migration`."""

import polars as pl

from intentory.formats.markup import ENTITIES

# `rated` is the part of `count` that has an outcome, and `failed` the part that went wrong.
TRAFFIC = dict.fromkeys(["count", "rated", "failed"], pl.Int64())
# What a run finds out about a query. Decisions are not in it.
FINDINGS = pl.Schema(
    {
        "cluster": pl.Int64(),
        "score": pl.Float32(),
        "kind": pl.String(),
        "topic": pl.String(),
        "covered_by": pl.String(),
        "guess": pl.String(),  # the likeliest known intent, covering or not
        "guess_confidence": pl.Float32(),
    }
)
QUERIES = pl.Schema(
    {
        "id": pl.Int64(),  # `query_ids` of its key
        "key": pl.String(),
        "text": pl.String(),  # as first spelled
        **TRAFFIC,
        "added": pl.Int64(),  # the part of `count` that the latest logs brought
        **FINDINGS,
        "order": pl.Int64(),  # of first appearance
        "arrived": pl.Int32(),  # the number of the run that first saw it
        "joined": pl.Int32(),  # and of the run that put it in its cluster
    }
)
# `day` is null for rows without a date, which have only their log to place them in time.
DAYS = pl.Schema({"id": pl.Int64(), "day": pl.Date(), "log": pl.Int32(), **TRAFFIC})
CLICKS = pl.Schema({"id": pl.Int64(), "site": pl.String(), "clicks": pl.Int64()})
# A copy of the rows that have been fitted, each with its row in vectors.npy.
SAMPLE = pl.Schema({**QUERIES, "vector": pl.Int32()})
CLUSTERS = pl.Schema(
    {
        "cluster": pl.Int64(),
        "suggested_name": pl.String(),
        "title": pl.String(),
        "group": pl.String(),
        "mixed": pl.Boolean(),
        "top_terms": pl.List(pl.String),
        "top_sites": pl.List(pl.String),
        "site_clicks": pl.List(pl.Int64),
        "examples": pl.List(pl.String),
        "cohesion": pl.Float64(),
        "nearest": pl.List(pl.Int64),
        "x": pl.Float64(),
        "y": pl.Float64(),
    }
)
KNOWN = pl.Schema(
    {
        "source": pl.String(),
        "text": pl.String(),
        "label": pl.String(),
        "entities": ENTITIES,
        "form": pl.String(),  # example, name or article
        "description": pl.String(),  # of its intent
    }
)


def conformed(table: pl.DataFrame, schema: pl.Schema) -> pl.DataFrame:
    """With just these columns, null where the table lacks them."""
    missing = {name: pl.lit(None) for name in schema if name not in table}
    return table.with_columns(**missing).select(schema.names()).cast(schema)
