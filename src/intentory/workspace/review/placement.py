"""Which cluster each query of a run is in, once people's moves are replayed."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl

from intentory.arrays import Ints
from intentory.workspace.decisions import Action, standing
from intentory.workspace.snapshot import Snapshot


@dataclass(frozen=True, eq=False)
class Placement:
    snapshot: Snapshot
    cluster: Ints  # for each row of `snapshot.queries`

    @classmethod
    def of(cls, snapshot: Snapshot, actions: Sequence[Action], kept: Collection[int]) -> Self:
        """The `kept` clusters were decided while the run was regrouping them, so they stay."""
        stays = pl.col("previous").is_in(list(kept))
        cluster = snapshot.queries.select(pl.when(stays).then("previous").otherwise("cluster"))
        later = [action for action in actions if action.id > snapshot.decided]
        placed = cls(snapshot, cluster.to_series().to_numpy(writable=True)).after(later)
        # Queries that a run sent to a cluster while it was being merged follow the others.
        for merge in (action for action in standing(later) if action.kind == "merge"):
            for move in merge.moves:
                placed.cluster[placed.cluster == move.source] = move.target
        return placed

    def after(self, actions: Sequence[Action]) -> Self:
        """A move takes only those of its queries that are in its source."""
        moves = [move for action in actions for move in action.moves]
        if not moves:
            return self
        cluster, keys = self.cluster.copy(), self.snapshot.queries["key"]
        for move in moves:
            rows = np.flatnonzero(cluster == move.source)
            moved = keys.gather(rows).is_in(pl.Series(move.keys, dtype=pl.String).implode())
            cluster[rows[moved.to_numpy()]] = move.target
        return type(self)(self.snapshot, cluster)

    def rows(self, cluster: int) -> Ints:
        return np.flatnonzero(self.cluster == cluster)

    def keys(self, cluster: int) -> list[str]:
        return self.snapshot.queries["key"].gather(self.rows(cluster)).to_list()

    @cached_property
    def sizes(self) -> pl.DataFrame:
        """cluster, queries, traffic and added, for each cluster that has a query."""
        queries = self.snapshot.queries
        sums = {
            "queries": np.bincount(self.cluster),
            "traffic": np.bincount(self.cluster, queries["count"].to_numpy()),
            "added": np.bincount(self.cluster, queries["added"].to_numpy()),
        }
        sizes = pl.DataFrame(sums).with_row_index("cluster").cast(pl.Int64)
        return sizes.filter(pl.col("queries") > 0)
