"""What a discovery method is given, and what it gives back."""

from dataclasses import dataclass

from intentory.arrays import Floats, Ints, Sparse


@dataclass(frozen=True)
class Problem:
    words: Sparse  # (queries, terms) counts
    clicks: Sparse  # (queries, sites) counts
    vectors: Floats | None  # (queries, dimensions)
    clamped: Ints  # (queries,) a cluster below `fixed`, or -1 where the query is free
    fixed: int  # clusters that exist already: known intents, and those of earlier runs
    new: int | None  # clusters to open; None lets the method choose
    seed: int


@dataclass(frozen=True)
class Solution:
    clusters: Ints  # (queries,)
    scores: Floats  # (queries,) from 0 to 1: how surely the query belongs
