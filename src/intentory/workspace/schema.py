"""The tables that a run stores. A change here needs a step in `migrations.py`."""

import polars as pl

from intentory.formats.markup import ENTITIES

QUERIES = pl.Schema(
    {
        "key": pl.String(),
        "text": pl.String(),  # as first spelled
        "count": pl.Int64(),
        "added": pl.Int64(),  # the part of `count` that the latest logs brought
        "cluster": pl.Int64(),
        "score": pl.Float32(),
        "fitted": pl.Boolean(),  # by some run, rather than assigned from the sample
        "kind": pl.String(),
        "topic": pl.String(),
        "covered_by": pl.String(),
        "guess": pl.String(),  # the likeliest known intent, covering or not
        "guess_confidence": pl.Float32(),
        "arrived": pl.Int32(),  # the number of the run that first saw it
        "previous": pl.Int64(),  # the cluster that this run took the query out of, if any
        "vector": pl.Int32(),  # its row in vectors.npy, if this run used one
        "order": pl.Int64(),  # of first appearance, in a log that went in parts
    }
)
CLUSTERS = pl.Schema(
    {
        "cluster": pl.Int64(),
        "suggested_name": pl.String(),
        "title": pl.String(),
        "group": pl.String(),
        "kind": pl.String(),
        "mixed": pl.Boolean(),
        "top_terms": pl.List(pl.String),
        "top_sites": pl.List(pl.String),
        "examples": pl.List(pl.String),
        "cohesion": pl.Float64(),
        "nearest": pl.List(pl.Int64),
        "x": pl.Float64(),
        "y": pl.Float64(),
        "covered_by": pl.String(),
    }
)
KNOWN = pl.Schema(
    {"source": pl.String(), "text": pl.String(), "label": pl.String(), "entities": ENTITIES}
)
CLICKS = pl.Schema({"key": pl.String(), "site": pl.String(), "clicks": pl.Int64()})

TABLES = {"queries": QUERIES, "clusters": CLUSTERS, "known": KNOWN, "clicks": CLICKS}
