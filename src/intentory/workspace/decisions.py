"""What the journal's actions add up to: the values that queries, intents and clusters have now."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import polars as pl

from intentory.workspace.journal import Action, Change, Topic, standing

# What can be decided about a query. Null is no decision.
FIELDS = pl.Schema(
    {
        "label": pl.Categorical(),  # intents' ids joined by `|`, or NONE or DISCARD
        "origin": pl.Categorical(),  # of the label
        "follows": pl.Int32(),  # the run in which it was put in a cluster, to have its intent
        "kind": pl.Categorical(),
        "cluster": pl.Int64(),
        "removed": pl.Boolean(),  # from the examples
        "skipped": pl.Boolean(),  # as a question
    }
)
_NOTHING = pl.DataFrame(schema={"id": pl.Int64, **FIELDS})


@dataclass(frozen=True, eq=False)
class Decisions:
    settled_until: int = 0  # the moves up to this action are in the run's table already
    actions: Sequence[Action] = ()
    queries: pl.DataFrame = field(default_factory=_NOTHING.clone)  # id and FIELDS

    def after(self, fresh: Sequence[Action]) -> Self:
        queries = self.queries
        for name, dtype in FIELDS.items():
            since = self.settled_until if name == "cluster" else 0
            changes = [c for a in fresh if a.id > since for c in a.changes if name in c.new]
            if changes:
                values = pl.Series(name, [change.new[name] for change in changes], dtype)
                which = np.repeat(np.arange(len(changes)), [len(c.ids) for c in changes])
                ids = np.concatenate([change.ids for change in changes])
                rows = values.gather(which).to_frame().with_columns(id=ids)
                rows = rows.unique("id", keep="last")
                queries = queries.update(rows, on="id", how="full", include_nulls=True)
        return replace(self, actions=[*self.actions, *fresh], queries=queries)

    @property
    def position(self) -> int:
        """The id of the latest action."""
        return self.actions[-1].id if self.actions else 0

    def said(self, topic: Topic) -> dict[Any, Any]:
        """The value that each intent or cluster has, if it has one."""
        return self._said.get(topic, {})

    @cached_property
    def _said(self) -> dict[str, dict[Any, Any]]:
        values: dict[str, dict[Any, Any]] = {}
        for edit in (edit for action in self.actions for edit in action.edits):
            values.setdefault(edit.topic, {})[edit.subject] = edit.new
        return {topic: {s: v for s, v in each.items() if v} for topic, each in values.items()}

    @cached_property
    def labels(self) -> set[str]:
        """Every label that a query or a cluster has."""
        own = self.queries["label"].drop_nulls().unique()
        return {*own, *self.said(Topic.LABEL).values()}

    @cached_property
    def shaped(self) -> set[int]:
        """The clusters that a person has merged, split or put queries into."""
        changes = (
            c for a in standing(self.actions) if a.kind in ("merge", "move") for c in a.changes
        )
        targets = {change.new["cluster"] for change in changes if "cluster" in change.new}
        return {*targets, *self.split_from, *self.split_from.values()}

    @property
    def once_named(self) -> set[int]:
        """The clusters that have a label, or that undoing would give one again."""
        edits = (edit for action in standing(self.actions) for edit in action.edits)
        return {int(edit.subject) for edit in edits if edit.topic == Topic.LABEL}

    @cached_property
    def split_from(self) -> dict[int, int]:
        """For each cluster that a split made, the one that it was part of."""
        changes = (c for a in standing(self.actions) if a.kind == "split" for c in a.changes)
        return {c.new["cluster"]: c.old["cluster"] for c in changes if "cluster" in c.new}

    def changes(self, queries: pl.DataFrame, **new: Any) -> list[Change]:
        """What gives these values to the `queries`: their id and, to move them, their cluster.
        A value may be an expression of their columns."""
        own = [name for name in new if name != "cluster"]
        varying = {name: value for name, value in new.items() if isinstance(value, pl.Expr)}
        columns = {f"new_{name}": value for name, value in varying.items()}
        rows = queries.select("id", *{"cluster"} & new.keys(), **columns)
        rows = rows.join(self.queries.select("id", *own), on="id", how="left")
        groups = rows.sort("id").group_by(*new, *columns, maintain_order=True).agg("id")
        return [
            Change(
                ids.to_numpy(),
                {name: row[name] for name in new},
                new | {name: row[f"new_{name}"] for name in varying},
            )
            for ids, row in zip(groups["id"], groups.drop("id").iter_rows(named=True), strict=True)
        ]
