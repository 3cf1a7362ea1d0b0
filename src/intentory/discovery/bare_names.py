"""Clustering by subject the queries that only name something, where they are much of a log."""

from dataclasses import dataclass, replace
from math import ceil

import numpy as np
import polars as pl

from intentory.arrays import Bools
from intentory.discovery.fitting.fit import Fit, fit
from intentory.discovery.task import RELEASED, Task

_MUCH = 0.2  # of the traffic or of the queries; less stays one cluster
_MEAN_SHARE, _FEWEST = 0.05, 10  # of the log, and queries, for each subject


@dataclass(frozen=True)
class BareNames:
    rows: Bools  # of the sample. A query that has a cluster goes with most of that cluster.
    new: int  # clusters to open

    def fit(self, task: Task, sample: pl.DataFrame) -> Fit:
        return fit(replace(task, known=task.known.clear()), sample.filter(self.rows), self.new)


def bare_names(task: Task, sample: pl.DataFrame, bare: Bools) -> BareNames | None:
    """None if one cluster will do for the `bare` queries."""
    free = sample["cluster"].is_null().to_numpy()
    shares = sample.select("cluster", bare=bare).select(pl.mean("bare").over("cluster"))
    rows = np.where(free, bare, shares["bare"].to_numpy() > 0.5)
    earlier = sample.filter(rows)["cluster"].drop_nulls().n_unique()
    released = sample.filter(rows, RELEASED).height
    if earlier and not released:
        return BareNames(rows, 0) if earlier > 1 else None
    share = max(np.average(rows & free, weights=sample["count"].clip(1)), np.mean(rows & free))
    new = min(ceil(share / _MEAN_SHARE), int((rows & free).sum()) // _FEWEST)
    return BareNames(rows, new) if task.total is None and share > _MUCH and new > 1 else None
