"""A workspace as a person sees it: the latest run, with their decisions laid over it."""

import os
from collections.abc import Mapping
from pathlib import Path

import polars as pl

from intentory.errors import IntentoryError
from intentory.formats.options import ReadOptions
from intentory.formats.tables import Source, find_column, read_table
from intentory.storage import Store
from intentory.workspace.decisions import Decisions
from intentory.workspace.snapshot import Snapshot


class Workspace:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self._store = Store(self.path, "workspace")
        self._snapshot = Snapshot(self._store.current())
        self.decisions = Decisions(self.path)

    @property
    def snapshot(self) -> Snapshot:
        """The latest run, also when another process has just finished it."""
        if (folder := self._store.current()) != self._snapshot.folder:
            self._snapshot = Snapshot(folder)
        return self._snapshot

    @property
    def queries(self) -> pl.DataFrame:
        """key, text, count, added, cluster, score, covered_by, intent and origin for each query."""
        # A cluster that was decided while a run was regrouping it keeps its queries.
        kept = pl.col("previous").is_in(list(self.decisions.settled()))
        cluster = pl.when(kept).then("previous").otherwise("cluster")
        queries = self.snapshot.queries.with_columns(cluster=cluster).drop("previous")
        covered = self.snapshot.clusters.select("cluster", "covered_by")
        queries = queries.join(covered, on="cluster", how="left", maintain_order="left")
        verdicts = self.decisions.verdicts()
        intent = pl.col("cluster").replace_strict(verdicts, default=None, return_dtype=pl.String)
        origin = pl.when(intent.is_not_null()).then(pl.lit("inferred"))
        return queries.with_columns(intent=intent, origin=origin)

    @property
    def clusters(self) -> pl.DataFrame:
        """One row for each cluster, by traffic."""
        sizes = self.queries.group_by("cluster").agg(
            pl.col("intent").first(),
            queries=pl.len().cast(pl.Int64),
            traffic=pl.col("count").sum(),
            added=pl.col("added").sum(),
        )
        clusters = sizes.join(self.snapshot.clusters, on="cluster", how="left")
        return clusters.sort("traffic", "cluster", descending=[True, False])

    def name(self, cluster: int, intent: str) -> None:
        """Accept a cluster as an intent; `none` makes it out of scope and `-` discards it."""
        self.decide({cluster: intent})

    def decide(self, verdicts: Mapping[int, str]) -> None:
        """Name several clusters: all of them, or none if one is wrong."""
        if missing := set(verdicts) - set(self.clusters["cluster"]):
            raise IntentoryError(f"{self.path} has no cluster {min(missing)}. Nothing was changed.")
        self.decisions.decide(verdicts)

    def apply(self, decisions: Source, options: ReadOptions | None = None) -> int:
        """Decide from a table of cluster and intent. Returns how many rows had an intent."""
        table = read_table(decisions, options or ReadOptions())
        cluster, intent = (
            find_column(table, [], name, decisions) for name in ("cluster", "intent")
        )
        rows = table.select(cluster, intent).drop_nulls().collect()
        self.decide({int(cluster): intent.strip() for cluster, intent in rows.iter_rows()})
        return len(rows)
