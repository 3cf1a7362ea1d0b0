"""What a run of discovery is given."""

from collections.abc import Callable
from dataclasses import dataclass, field

import polars as pl

from intentory.encoder import Encoder
from intentory.text.lexicon import Lexicon
from intentory.workers import Workers

# Taken out of its cluster by a regrouping, so barred from the clusters that stay.
RELEASED = pl.col("previous").is_not_null() & pl.col("cluster").is_null()


@dataclass(frozen=True)
class Task:
    """A query is known by its `row`, and a cluster by its lasting id."""

    # row, key, text and count; and from earlier runs cluster, score, previous and fitted
    queries: pl.DataFrame
    clicks: pl.DataFrame  # row, site, clicks
    known: pl.DataFrame  # text, label
    earlier: pl.DataFrame  # the clusters that stay, as they were described
    lexicon: Lexicon
    method: str
    encoder: Encoder | None  # gives unit vectors and remembers them; None if the method needs none
    new_ids: Callable[[int], list[int]]
    sample_size: int
    total: int | None = None  # the clusters asked for, known intents and earlier clusters included
    granularity: int = 0  # steps finer (+) or coarser (-) than the method's choice
    seed: int = 0
    workers: Workers = field(default_factory=Workers)
