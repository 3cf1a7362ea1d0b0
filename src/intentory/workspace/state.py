"""One run with the journal laid over it. A state never changes, so any thread may read it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Number
from typing import Any, Self

import polars as pl

from intentory.arrays import Ints
from intentory.errors import IntentoryError
from intentory.labels import NONE, Origin, intents_in
from intentory.workspace.assignments import Assignments
from intentory.workspace.decisions import DISCARD, Action, Topic, latest, settled, standing
from intentory.workspace.snapshot import Snapshot

Description = dict[str, Any]  # a row of Snapshot.clusters

_LABEL = pl.coalesce("intent", "covered_by")
_STATUS = (
    pl.when(_LABEL.is_null())
    .then(pl.lit("open"))
    .when(_LABEL == DISCARD)
    .then(pl.lit("discarded"))
    .when(_LABEL == NONE)
    .then(pl.lit("out_of_scope"))
    .when(pl.col("covered_by") == _LABEL)
    .then(pl.lit("known"))
    .otherwise(pl.lit("named"))
)


@dataclass(frozen=True, eq=False)
class State:
    assignments: Assignments
    actions: Sequence[Action]

    @classmethod
    def of(cls, snapshot: Snapshot, actions: Sequence[Action]) -> Self:
        before = [action for action in actions if action.run != _run(snapshot)]
        return cls(Assignments.of(snapshot, actions, settled(before)), actions)

    def after(self, fresh: Sequence[Action]) -> Self:
        if not fresh:
            return self
        if any(action.run != self.run for action in fresh):  # made as this run was ending
            return self.of(self.snapshot, [*self.actions, *fresh])
        return type(self)(self.assignments.after(fresh), [*self.actions, *fresh])

    @property
    def snapshot(self) -> Snapshot:
        return self.assignments.snapshot

    @property
    def run(self) -> str:
        return _run(self.snapshot)

    @property
    def position(self) -> int:
        """The id of the latest action."""
        return self.actions[-1].id if self.actions else 0

    @property
    def version(self) -> str:
        """Differs between any two states of a workspace."""
        return f"{self.run}.{self.position}"

    @cached_property
    def settled(self) -> set[int]:
        return settled(self.actions)

    @cached_property
    def verdicts(self) -> dict[int, str]:
        return latest(self.actions, Topic.INTENT)

    @cached_property
    def left_out(self) -> set[int | str]:
        """The clusters and intents that coverage does not count."""
        return set(latest(self.actions, Topic.LEFT_OUT))

    @cached_property
    def known_intents(self) -> set[str]:
        return intents_in(self.snapshot.known["label"].drop_nulls())

    @cached_property
    def intents(self) -> list[str]:
        """The known intents and those that people named."""
        named = set(self.clusters["intent"].drop_nulls()) - {NONE, DISCARD}
        return sorted(self.known_intents | named)

    @cached_property
    def descriptions(self) -> dict[int, Description]:
        """Of each cluster that has a query."""
        described = {row["cluster"]: row for row in self.snapshot.clusters.to_dicts()}
        rows = latest(self.actions, Topic.SEEN) | described
        for action in (action for action in self.actions if action.run == self.run):
            for edit in (edit for edit in action.edits if edit.topic == Topic.DESCRIPTION):
                rows[edit.subject] = rows[edit.subject] | edit.new
        alive = set(self.assignments.sizes["cluster"])
        return {
            cluster: row | {"nearest": [near for near in row["nearest"] or [] if near in alive]}
            for cluster, row in rows.items()
            if cluster in alive
        }

    def described(self, cluster: int) -> Description:
        if not isinstance(cluster, Number):
            raise IntentoryError(f"A cluster is given by its number, not by {cluster!r:.60}.")
        if cluster not in self.descriptions:
            raise IntentoryError(
                f"There is no cluster {cluster}. It may have been merged, or regrouped by a "
                "later run. Nothing was changed."
            )
        return self.descriptions[cluster]

    def label(self, cluster: int) -> str | None:
        """The cluster's decision, else the known intent that covers it."""
        return self.verdicts.get(cluster) or self.described(cluster)["covered_by"]

    @cached_property
    def clusters(self) -> pl.DataFrame:
        described = pl.DataFrame(list(self.descriptions.values()), self.snapshot.clusters.schema)
        intent = pl.col("cluster").replace_strict(
            self.verdicts, default=None, return_dtype=pl.String
        )
        left_out = [c for c in self.descriptions if {c, self.label(c)} & self.left_out]
        first = ["cluster", "intent", "covered_by", "suggested_name", "status", "left_out"]
        return (
            self.assignments.sizes.join(described, on="cluster", how="left")
            .with_columns(intent=intent, left_out=pl.col("cluster").is_in(left_out))
            .with_columns(status=_STATUS)
            .select(*first, pl.exclude(first))
            .sort("traffic", "cluster", descending=[True, False])
        )

    @cached_property
    def queries(self) -> pl.DataFrame:
        return self._labelled(self.snapshot.queries, self.assignments.cluster)

    def queries_at(self, rows: Ints) -> pl.DataFrame:
        """Some rows of `queries`, without the cost of making them all."""
        return self._labelled(self.snapshot.queries[rows], self.assignments.cluster[rows])

    @cached_property
    def confirmed(self) -> pl.Series:
        """The keys of the queries that a person put somewhere one by one."""
        keys = (m.keys for a in standing(self.actions) if a.kind == "move" for m in a.moves)
        return pl.concat([pl.Series(dtype=pl.String), *keys])

    def _labelled(self, queries: pl.DataFrame, cluster: Ints) -> pl.DataFrame:
        confirmed = pl.col("key").is_in(self.confirmed.implode())
        decisions = self.clusters.select("cluster", "covered_by", "intent")
        return (
            queries.drop("previous", "vector")
            .with_columns(cluster=pl.Series(cluster, dtype=pl.Int64))
            .join(decisions, on="cluster", how="left", maintain_order="left")
            .with_columns(
                origin=pl.when(confirmed)
                .then(pl.lit(Origin.CONFIRMED.value))
                .when(pl.col("intent").is_not_null())
                .then(pl.lit(Origin.INFERRED.value))
            )
            # A query put into a known intent's cluster is an example of it, decided or not.
            .with_columns(
                intent=pl.coalesce("intent", pl.when(origin=Origin.CONFIRMED).then("covered_by"))
            )
        )


def _run(snapshot: Snapshot) -> str:
    return snapshot.folder.name if snapshot.folder else ""
