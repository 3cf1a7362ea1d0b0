"""What a run of discovery is given."""

from collections.abc import Callable
from dataclasses import dataclass

import polars as pl

from intentory.encoder import Encoder
from intentory.text.lexicon import Lexicon

NEW = 4  # an intent is new if its share of the traffic is at least this many times what it was
# Taken out of its cluster to be grouped again, so barred from the clusters that stay.
RELEASED = pl.col("barred")


@dataclass(frozen=True)
class Task:
    """A query is known by its `row`, and a cluster by its lasting id."""

    # The sample, by key: row, id, key, text and count; the cluster and score of those that stay
    # where they are; `previous`, the cluster that each had before this run; and `barred`
    queries: pl.DataFrame
    clicks: pl.DataFrame  # id, key, site, clicks
    known: pl.DataFrame  # text, label
    earlier: pl.DataFrame  # the clusters that stay, as they were described
    lexicon: Lexicon
    method: str
    encoder: Encoder | None  # gives unit vectors and remembers them; None if the method needs none
    new_ids: Callable[[int], list[int]]
    total: int | None  # the clusters asked for, known intents and earlier clusters included
    granularity: int  # steps finer (+) or coarser (-) than the method's choice
    seed: int
    by: str | None  # "intent" or "topic"; None lets the method see which suits the log
    # row, conversation, position (among the user's turns, from 0) and prompt (what the agent had
    # asked for, as a code), for each turn of the logs that have conversations
    turns: pl.DataFrame
    kinds: pl.DataFrame  # key and kind, as people corrected them
    # text and label: people's answers, and the surest queries of the clusters that they named
    labelled: pl.DataFrame
    # Clusters whose decision was taken back. An undo may restore it, so no other gets their id.
    retired: frozenset[int]
    names: dict[int, str]  # a cluster that is formed again keeps its name while that suits it
    # id, and whether it was asked `earlier` and in the `recent` traffic, for each query of either
    # period that is or was fitted; with the prepared text, cluster and kind of earlier ones
    periods: pl.DataFrame | None = None

    def prepared(self, queries: pl.DataFrame) -> pl.DataFrame:
        """With the `prepared` text that algorithms see."""
        texts = self.lexicon.prepare(queries["text"].to_list())
        return queries.with_columns(prepared=pl.Series(texts, dtype=pl.String))
