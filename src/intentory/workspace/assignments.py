"""Which cluster each query of a run is in, once people's moves are replayed."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from intentory.arrays import Ints
from intentory.workspace.decisions import Action, standing
from intentory.workspace.snapshot import Snapshot


@dataclass(frozen=True, eq=False)
class Assignments:
    snapshot: Snapshot
    cluster: Ints  # for each row of `snapshot.queries`
    sizes: pl.DataFrame  # cluster, queries, traffic and added, for each cluster that has a query

    @classmethod
    def of(cls, snapshot: Snapshot, actions: Sequence[Action], kept: Collection[int]) -> Self:
        """The `kept` clusters were decided while the run was regrouping them, so they stay."""
        stays = pl.col("previous").is_in(list(kept))
        cluster = pl.when(stays).then("previous").otherwise("cluster")
        # A query that left the logs and came back was placed by the run, not by the person.
        if homes := _homes([action for action in actions if action.id <= snapshot.about.decided]):
            cluster = pl.col("key").replace_strict(homes, default=cluster, return_dtype=pl.Int64)
        later = [action for action in actions if action.id > snapshot.about.decided]
        start = snapshot.queries.select(cluster).to_series().cast(pl.Int32).to_numpy()
        return cls(snapshot, start, _sizes(snapshot.queries, start)).after(later)

    def after(self, actions: Sequence[Action]) -> Self:
        if not (actions := moving(actions)):
            return self
        cluster, keys = self.cluster.copy(), self.snapshot.queries["key"]
        for action in actions:
            for move in action.moves:
                rows = np.flatnonzero(cluster == move.source)
                # A merge also takes the queries that a run was sending to the cluster just then.
                if action.kind != "merge":
                    rows = rows[keys.gather(rows).is_in(move.keys.implode()).to_numpy()]
                cluster[rows] = move.target
        # Only the queries that moved are counted again.
        rows = np.flatnonzero(cluster != self.cluster)
        moved = self.snapshot.queries.select("count", "added")[rows]
        gone = _sizes(moved, self.cluster[rows]).with_columns(-pl.exclude("cluster"))
        sizes = (
            pl.concat([self.sizes, gone, _sizes(moved, cluster[rows])]).group_by("cluster").sum()
        )
        return type(self)(self.snapshot, cluster, sizes.filter(pl.col("queries") > 0))

    def rows(self, cluster: int) -> Ints:
        return np.flatnonzero(self.cluster == cluster)

    def keys(self, cluster: int) -> pl.Series:
        return self.snapshot.queries["key"].gather(self.rows(cluster))


def moving(actions: Sequence[Action]) -> list[Action]:
    """Those that move queries, without the pairs of an action and its undo."""
    undone = {action.undoes for action in actions} & {action.id for action in actions}
    return [
        action for action in actions if action.moves and not undone & {action.id, action.undoes}
    ]


def _homes(actions: Sequence[Action]) -> dict[str, int]:
    """The cluster of each query that a person put somewhere one by one."""
    homes: dict[str, int] = {}
    for action in standing(actions):
        for move in action.moves:
            if action.kind == "move":
                homes.update(dict.fromkeys(move.keys, move.target))
            elif action.kind == "merge":
                homes |= {key: move.target for key, home in homes.items() if home == move.source}
    return homes


def _sizes(queries: pl.DataFrame, cluster: Ints) -> pl.DataFrame:
    sizes = (
        queries.with_columns(cluster=cluster)
        .group_by("cluster")
        .agg(queries=pl.len(), traffic=pl.col("count").sum(), added=pl.col("added").sum())
    )
    return sizes.cast(pl.Int64)
