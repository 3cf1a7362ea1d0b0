"""Choosing the queries that get encoded and fitted."""

import numpy as np
import polars as pl

SAMPLE = 25_000
_HEAVY = 0.25  # of a sample goes to the busiest queries, and the rest evenly to the others


def choose_sample(queries: pl.DataFrame, size: int, seed: int) -> pl.DataFrame:
    """At most `size` rows, by their `id` and `count` alone.

    This is bottom-k sampling. The sample of several samples is that of all their rows, so it does
    not depend on partitions, and a log that grows keeps most of its sample.
    """
    if len(queries) <= size:
        return queries
    draw = queries["id"].to_numpy().view(np.uint64) * np.uint64((2 * seed + 1) % 2**64)
    order = np.argsort(draw)
    heavy = np.argsort(-queries["count"].to_numpy()[order], kind="stable")[: int(size * _HEAVY)]
    return queries[np.concatenate([order[heavy], np.delete(order, heavy)])[:size]]
