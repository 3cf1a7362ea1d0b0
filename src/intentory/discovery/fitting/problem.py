"""What a discovery method is given, and what it gives back."""

from dataclasses import dataclass

from intentory.arrays import Bools, Floats, Ints, Sparse


@dataclass(frozen=True)
class FrameCounts:
    """Counts of what is left of each text without its subject."""

    terms: Sparse  # (rows, terms)
    content: Sparse  # the columns that are no stop words
    cues: Sparse  # the columns that are cues


@dataclass(frozen=True)
class Problem:
    """Arrays with one row for each text: the log's queries, then any known examples."""

    words: Sparse  # (rows, terms) counts
    clicks: Sparse  # (rows, sites) counts
    tags: Sparse  # (rows, semantic tags) counts
    vectors: Floats | None  # (rows, dimensions)
    intents: Ints  # (rows,) the known intent that a row is clamped to, or -1
    earlier: Ints  # (queries,) the cluster of an earlier run that a query stays in, or -1
    released: Bools  # (queries,) taken out of an undecided cluster, so barred from the earlier ones
    labelled: Ints  # (rows,) like `intents`, with the labels that people gave too
    polarities: Floats  # (rows, pairs of opposites) 1, -1 or 0
    new: int | None = None  # clusters to open beside the earlier ones; None lets the method choose
    granularity: int = 0  # steps finer (+) or coarser (-) than the method's choice
    seed: int = 0
    frames: FrameCounts | None = None  # if the log is to be clustered by intent and not by subject

    @property
    def queries(self) -> int:
        return len(self.earlier)

    @property
    def known(self) -> int:
        """The number of known intents, which are numbered from 0 without gaps."""
        return int(self.intents.max(initial=-1)) + 1

    @property
    def kept(self) -> int:
        """The number of earlier clusters, which are numbered from 0 without gaps."""
        return int(self.earlier.max(initial=-1)) + 1

    @property
    def total(self) -> int | None:
        """The number of clusters asked for, earlier ones included."""
        return None if self.new is None else self.kept + self.new

    @property
    def idle(self) -> bool:
        """Whether every query has its cluster already."""
        return bool((self.earlier >= 0).all())


def stepped_count(clusters: int, steps: int) -> int:
    """A number of clusters after steps finer (+) or coarser (-): a half more, or 1, for each."""
    scaled = round(clusters * 1.5 ** max(-50, min(steps, 50)))
    return max(1, (max if steps > 0 else min)(scaled, clusters + steps))


@dataclass(frozen=True)
class Solution:
    clusters: Ints  # (queries,) earlier clusters keep their numbers, and new ones follow
    scores: Floats  # (queries,) from 0 to 1: how surely the query belongs
    points: Floats  # (rows, dimensions) unit vectors in the space that the method compared in
    projection: Floats | None = None  # of vectors onto frames, if the problem has them
