"""A run that only adds a little to the earlier one fits only that, beside some earlier queries."""

from dataclasses import replace

import polars as pl

from intentory.discovery.coverage import COVERAGE
from intentory.discovery.pipeline import Result
from intentory.discovery.sampling import choose_sample
from intentory.workspace.schema import CLUSTERS
from intentory.workspace.snapshot import Snapshot

_FEWEST = 2_000  # earlier queries that stand for the clusters
_DESCRIBED = 0.5  # of a cluster's fitted queries have to be there, for a new description
_LAYOUT = ("group", "nearest", "x", "y")


def to_fit(queries: pl.DataFrame, corrected: pl.Series, seed: int) -> pl.DataFrame:
    """The new queries, those that people spoke of, and as many earlier ones as there are new."""
    earlier = queries.drop_nulls("cluster")
    size = max(_FEWEST, len(queries) - len(earlier))
    if earlier["fitted"].sum() <= 2 * size:
        return queries
    chosen = earlier["key"].filter(choose_sample(earlier.with_columns(previous=None), size, seed))
    return queries.filter(_open(corrected) | pl.col("key").is_in(chosen.implode()))


def with_earlier(
    found: Result,
    queries: pl.DataFrame,
    corrected: pl.Series,
    before: Snapshot,
    clusters: pl.DataFrame,
    encoded: pl.Series,
) -> Result:
    """The result for all `queries`: the earlier ones and most `clusters` stay as they were.
    `encoded` is the text of each stored vector."""
    judged = found.queries.join(queries.filter(_open(corrected)), on="key", how="semi")
    stored = before.queries.select(
        "key", "kind", "topic", *COVERAGE, prepared=encoded.gather(before.queries["vector"])
    )
    others = queries.join(judged, on="key", how="anti").drop(stored.columns[1:], strict=False)
    rows = pl.concat([judged, others.join(stored, on="key")], how="diagonal_relaxed")
    rows = queries.select("key").join(rows, on="key", maintain_order="left")

    there = pl.col("key").is_in(found.queries["key"].implode())
    shares = rows.filter("fitted").group_by("cluster").agg(share=there.mean())
    kept = clusters.join(shares.filter(pl.col("share") >= _DESCRIBED), on="cluster", how="anti")
    described = found.clusters.select(CLUSTERS.names()).cast(CLUSTERS)
    described = described.update(kept.drop(_LAYOUT), on="cluster", include_nulls=True)
    return replace(found, queries=rows, clusters=described)


def _open(corrected: pl.Series) -> pl.Expr:
    return pl.col("cluster").is_null() | pl.col("pinned") | pl.col("key").is_in(corrected.implode())
