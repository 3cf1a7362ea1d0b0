"""Choosing the queries of a large log that get encoded and fitted."""

import zlib

import polars as pl

SAMPLE = 25_000
HEAVY = 0.25  # of a sample goes to the queries with the most traffic, the rest to the tail
EACH_CLUSTER = 10  # earlier queries that stay in the sample


def choose_sample(queries: pl.DataFrame, size: int, seed: int) -> pl.Series:
    """True for about `size` of the queries, or for all of a smaller log, whatever their order.

    `queries` is as in a Task, where `fitted` is null for a new query. `pinned` ones are always
    chosen. New queries get at least half of the places, and of the others those with vectors go
    first.
    """
    if len(queries) <= size:
        return pl.repeat(True, len(queries), eager=True)
    salt = zlib.crc32(str(seed).encode()) | 1
    draw = [zlib.crc32(key.encode()) * salt % 2**32 for key in queries["key"]]
    order = queries.with_row_index().with_columns(
        draw=pl.Series(draw), cluster=pl.coalesce("cluster", "previous")
    )
    order = order.sort(pl.col("fitted").not_(), "draw", "key")
    new, old = order.filter(pl.col("fitted").is_null()), order.drop_nulls("fitted")
    places = min(len(new), max(size // 2, size - len(old)))
    encoded = old if old["fitted"].sum() < size - places else old.filter("fitted")
    chosen = [
        order.filter("pinned")["index"],
        _heavy_and_tail(new, places),
        _heavy_and_tail(encoded, size - places),
        old.drop_nulls("cluster").group_by("cluster").head(EACH_CLUSTER)["index"],
    ]
    return pl.int_range(len(queries), eager=True).is_in(pl.concat(chosen).cast(pl.Int64).implode())


def _heavy_and_tail(shuffled: pl.DataFrame, size: int) -> pl.Series:
    heavy = shuffled.sort("count", descending=True, maintain_order=True).head(int(size * HEAVY))
    return pl.concat([heavy["index"], shuffled["index"]]).unique(maintain_order=True).head(size)
