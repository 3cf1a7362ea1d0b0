"""One run with the journal laid over it. A state never changes, so any thread may read it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Number
from typing import Any, Self

import numpy as np
import polars as pl

from intentory.arrays import Ints
from intentory.errors import IntentoryError
from intentory.formats.tables.table import lazily
from intentory.labels import NONE, Origin, intents_in
from intentory.workspace.assignments import Assignments, moving
from intentory.workspace.decisions import DISCARD, SKIP, Action, Topic, latest, settled, standing
from intentory.workspace.journal import Journal
from intentory.workspace.migrations import migrated_description, migrated_table
from intentory.workspace.schema import CLUSTERS, QUERIES
from intentory.workspace.snapshot import Snapshot
from intentory.workspace.tail import read_queries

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
class State(Journal):
    assignments: Assignments

    @classmethod
    def of(cls, snapshot: Snapshot, actions: Sequence[Action]) -> Self:
        snapshot = snapshot.with_queries(Journal(actions).pinned) if snapshot.tail else snapshot
        before = [action for action in actions if action.run != _run(snapshot)]
        return cls(actions, Assignments.of(snapshot, actions, settled(before)))

    def after(self, fresh: Sequence[Action]) -> Self:
        if not fresh:
            return self
        actions, snapshot = [*self.actions, *fresh], self.snapshot
        snapshot = snapshot.with_queries(Journal(actions).pinned) if snapshot.tail else snapshot
        # An action of another run was made as this one was ending.
        if snapshot is not self.snapshot or any(action.run != self.run for action in fresh):
            return self.of(snapshot, actions)
        return type(self)(actions, self.assignments.after(fresh))

    def with_queries(self, keys: pl.Series) -> Self:
        """One whose `queries` has these too, where they are in a tail on disk."""
        snapshot = self.snapshot.with_queries(keys)
        return self if snapshot is self.snapshot else self.of(snapshot, self.actions)

    @property
    def snapshot(self) -> Snapshot:
        return self.assignments.snapshot

    @property
    def run(self) -> str:
        return _run(self.snapshot)

    @property
    def version(self) -> str:
        """Differs between any two states of a workspace."""
        return f"{self.run}.{self.position}"

    @property
    def run_number(self) -> int:
        return len(self.snapshot.about.runs) - 1

    @cached_property
    def known(self) -> pl.DataFrame:
        """The known examples that stand, under their intents' present names."""
        known = self.standing_examples(self.snapshot.known)
        labels = {label: self._relabelled(label) for label in known["label"].unique()}
        return known.with_columns(pl.col("label").replace(labels)) if self.renamed else known

    @cached_property
    def known_intents(self) -> set[str]:
        return intents_in(self.known["label"].drop_nulls())

    @cached_property
    def intents(self) -> list[str]:
        """The known intents and those that people named."""
        named = {*self.clusters["intent"].drop_nulls(), *intents_in(self.answered.values())}
        return sorted(self.known_intents | named - {NONE, DISCARD, SKIP})

    @cached_property
    def recorded(self) -> dict[int, Description]:
        """Each cluster that has a query, with known intents under their names in the files."""
        described = {row["cluster"]: row for row in self.snapshot.clusters.to_dicts()}
        seen = latest(self.actions, Topic.SEEN)
        rows = {cluster: migrated_description(row) for cluster, row in seen.items()} | described
        for action in (action for action in self.actions if action.run == self.run):
            for edit in (edit for edit in action.edits if edit.topic == Topic.DESCRIPTION):
                rows[edit.subject] = rows[edit.subject] | edit.new
        alive = set(self._sizes["cluster"])
        return {
            cluster: row | {"nearest": [near for near in row["nearest"] or [] if near in alive]}
            for cluster, row in rows.items()
            if cluster in alive
        }

    @cached_property
    def descriptions(self) -> dict[int, Description]:
        """The same, as a person sees them."""
        return {
            cluster: row
            | {
                "covered_by": self._relabelled(row["covered_by"]),
                "kind": self.kinds.get(cluster, row["kind"]),
            }
            for cluster, row in self.recorded.items()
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
        described = pl.DataFrame(list(self.descriptions.values()), CLUSTERS)
        intent = pl.col("cluster").replace_strict(
            self.verdicts, default=None, return_dtype=pl.String
        )
        left_out = [c for c in self.descriptions if {c, self.label(c)} & self.left_out]
        first = ["cluster", "intent", "covered_by", "suggested_name", "status", "left_out"]
        return (
            self._sizes.join(described, on="cluster", how="left")
            .with_columns(intent=intent, left_out=pl.col("cluster").is_in(left_out))
            .with_columns(status=_STATUS)
            .select(*first, pl.exclude(first))
            .sort("traffic", "cluster", descending=[True, False])
        )

    @cached_property
    def queries(self) -> pl.DataFrame:
        """All of them, but for the tail of a huge log."""
        return self._labelled(self.snapshot.queries, self.assignments.cluster)

    @property
    def every_query(self) -> pl.LazyFrame:
        """`queries` and the tail, a file at a time."""
        if not self.snapshot.tail:
            return self.queries.lazy()
        schema = self.queries.schema
        return lazily(lambda: (each.select(schema.names()) for each in self.with_tail()), schema)

    @property
    def sums(self) -> pl.LazyFrame:
        """What figures add up: `queries`, and for the tail rows without a text. Each row stands for
        as many distinct `queries` as that column says."""
        own = self.queries.lazy().with_columns(queries=pl.lit(1, pl.Int64))
        if (sums := self.snapshot.tail_sums) is None:
            return own
        tail = self._labelled(migrated_table(sums, QUERIES), self._followed(sums))
        return pl.concat([own, tail.with_columns(sums["queries"]).lazy()])

    @cached_property
    def merges(self) -> dict[int, int]:
        """Where each cluster's tail has gone since the run, with the rest of that cluster."""
        merges, alive = dict[int, int](), set(self.assignments.sizes["cluster"])
        for move in (move for a in self.moves_since_run if a.kind != "move" for move in a.moves):
            if move.source not in alive:
                moved = {old: move.target for old, new in merges.items() if new == move.source}
                merges = {move.source: move.target} | merges | moved
        return merges

    def with_tail(self) -> Iterator[pl.DataFrame]:
        """`queries`, and then each file of the tail, with `arrived`."""
        yield self.queries.with_columns(self.snapshot.queries["arrived"])
        for tail in map(read_queries, self.snapshot.tail.files if self.snapshot.tail else []):
            tail = tail.filter(self._on_disk)
            yield self._labelled(tail, self._followed(tail)).with_columns(tail["arrived"])

    def search_tail(self, condition: pl.Expr, limit: int) -> tuple[pl.DataFrame, int]:
        """Of the queries on disk that meet a condition: the heaviest, and how many there are."""
        if not self.snapshot.tail:
            return self.queries_at(np.arange(0)), 0
        found = self.snapshot.tail.queries.filter(condition, self._on_disk)
        heaviest = found.top_k(limit, by=["count", "order"], reverse=[False, True])
        top, total = pl.collect_all([heaviest, found.select(pl.len())], engine="streaming")
        top = migrated_table(top, QUERIES).sort("order")
        return self._labelled(top, self._followed(top)), total.item()

    @property
    def _on_disk(self) -> pl.Expr:
        return ~pl.col("key").is_in(self.snapshot.from_tail["key"].implode())

    def _followed(self, tail: pl.DataFrame) -> Ints:
        return tail["cluster"].replace(self.merges).to_numpy()

    @property
    def moves_since_run(self) -> list[Action]:
        return moving([a for a in self.actions if a.id > self.snapshot.about.decided])

    @cached_property
    def _sizes(self) -> pl.DataFrame:
        if (sums := self.snapshot.tail_sums) is None:
            return self.assignments.sizes
        tail = sums.select(
            cluster=self._followed(sums), queries="queries", traffic="count", added="added"
        )
        sizes = pl.concat([self.assignments.sizes, tail]).group_by("cluster").sum()
        return sizes.filter(pl.col("queries") > 0)

    def queries_at(self, rows: Ints) -> pl.DataFrame:
        """Some rows of `queries`, without the cost of making them all."""
        return self._labelled(self.snapshot.queries[rows], self.assignments.cluster[rows])

    @cached_property
    def reviewed(self) -> pl.Series:
        """For each of `queries`: whether a decision on its cluster was made with it there."""
        runs = latest(self.actions, Topic.REVIEWED)
        merged = (m.keys for a in standing(self.actions) if a.kind == "merge" for m in a.moves)
        cluster = pl.lit(pl.Series(self.assignments.cluster, dtype=pl.Int64))
        return self.snapshot.queries.select(
            reviewed=(pl.col("arrived") <= cluster.replace_strict(runs, default=0))
            | pl.col("key").is_in(pl.concat([self.confirmed, *merged]).implode())
        ).to_series()

    def unreviewed(self, cluster: int) -> int:
        """How many queries have joined a decided cluster since, and so are not examples."""
        if cluster not in self.verdicts or not self.run_number:
            return 0
        return int((~self.reviewed.gather(self.assignments.rows(cluster))).sum())

    def _labelled(self, queries: pl.DataFrame, cluster: Ints) -> pl.DataFrame:
        def by(column: str, values: dict[Any, Any]) -> pl.Expr:
            if not values:
                return pl.lit(None, pl.String)
            return pl.col(column).replace_strict(values, default=None, return_dtype=pl.String)

        covering = {each: row["covered_by"] for each, row in self.descriptions.items()}
        covered_by = pl.col("covered_by").replace(self.renamed)
        if not self.snapshot.about.covers_queries:
            covered_by = by("cluster", covering)
        answer = by("key", dict(self.answers.select("key", "intent").iter_rows()))
        verdict, moved = by("cluster", self.verdicts), pl.col("key").is_in(self.confirmed.implode())
        return (
            queries.drop("arrived", "previous", "vector", "order")
            .with_columns(cluster=pl.Series(cluster, dtype=pl.Int64))
            .with_columns(
                kind=pl.coalesce(
                    by("key", {k: kind for k, kind in self.kinds.items() if isinstance(k, str)}),
                    by(
                        "cluster", {k: kind for k, kind in self.kinds.items() if isinstance(k, int)}
                    ),
                    "kind",
                ),
                covered_by=covered_by,
                guess=pl.col("guess").replace(self.renamed),
                # A query put into a known intent's cluster is an example of it, decided or not.
                intent=pl.coalesce(answer, verdict, pl.when(moved).then(by("cluster", covering))),
                origin=pl.when(moved | answer.is_not_null())
                .then(pl.lit(Origin.CONFIRMED.value))
                .when(verdict.is_not_null())
                .then(pl.lit(Origin.INFERRED.value)),
            )
        )


def _run(snapshot: Snapshot) -> str:
    return snapshot.folder.name if snapshot.folder else ""
