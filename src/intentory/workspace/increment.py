"""An incremental run: it adds a little traffic, and leaves the earlier queries as they are."""

from dataclasses import dataclass, replace
from typing import Self

import polars as pl

from intentory.discovery.known.coverage import COVERAGE
from intentory.discovery.large.sampling import choose_sample
from intentory.discovery.pipeline import Result
from intentory.traffic.ledger import Ledger
from intentory.traffic.totals import changed_logs
from intentory.workspace.decisions import Topic
from intentory.workspace.evidence import corrected_kinds, undone_kinds
from intentory.workspace.queries import Queries
from intentory.workspace.schema import CLUSTERS
from intentory.workspace.snapshot import Settings, Snapshot
from intentory.workspace.state import State

_REFIT = 1.5  # times the traffic at the latest run that was not incremental
_FEWEST = 2_000  # earlier queries that stand for the clusters
_DESCRIBED = 0.5  # of a cluster's fitted queries have to be there, for a new description
_LAYOUT = ("group", "nearest", "x", "y")


def only_adds_logs(state: State, ledger: Ledger, settings: Settings, known: pl.DataFrame) -> bool:
    """Whether what the earlier run found still holds."""
    before, about = state.snapshot, state.snapshot.about
    kept = replace(about.settings, where=settings.where, granularity=0, clusters=None)
    since = (edit.topic for a in state.actions if a.id > about.decided for edit in a.edits)
    return (
        any(changed_logs(before.ledger, ledger))
        and 0 < ledger.traffic <= _REFIT * about.refitted
        and settings == kept
        and known.drop("source").equals(before.known.drop("source"))
        and {Topic.REMOVED, Topic.RENAMED}.isdisjoint(since)
        and not undone_kinds(state)
    )


@dataclass(frozen=True)
class Increment:
    before: Snapshot
    queries: Queries
    judged: pl.Series  # the keys of the new queries, and of those that people spoke of
    fitted: pl.DataFrame  # those, the new ones' conversations, and as many earlier ones as new

    @classmethod
    def of(cls, state: State, queries: Queries, turns: pl.LazyFrame) -> Self | None:
        """None where it would save little, or where topics have to be named afresh."""
        table, before = queries.table, state.snapshot
        earlier = table.drop_nulls("cluster").with_columns(previous=None)
        size = max(_FEWEST, len(table) - len(earlier))
        if earlier["fitted"].sum() <= 2 * size or before.about.by == "intent":
            return None
        corrected = pl.col("key").is_in(corrected_kinds(state)["key"].implode())
        judged = table.filter(pl.col("cluster").is_null() | pl.col("pinned") | corrected)["key"]
        chosen = earlier["key"].filter(choose_sample(earlier, size, before.settings.seed))
        # A turn's kind depends on whether it opens its conversation.
        new = pl.col("key").is_in(table.filter(pl.col("cluster").is_null())["key"].implode())
        beside = turns.filter(new.any().over("conversation")).select("key").collect()["key"]
        fitted = table.filter(pl.col("key").is_in(pl.concat([judged, chosen, beside]).implode()))
        return cls(before, queries, judged, fitted)

    @property
    def omitted(self) -> dict[int, int]:
        """For each cluster, how many of the queries that earlier runs fitted are left out."""
        others = self.queries.table.filter("fitted").join(self.fitted, on="key", how="anti")
        return dict(others["cluster"].value_counts().iter_rows())

    def extended(self, found: Result, clusters: pl.DataFrame, encoded: pl.Series) -> Result:
        """The result for all the queries, given the earlier `clusters` and each vector's text."""
        table, stored = self.queries.table, self.before.queries
        stored = stored.select(
            "key", "kind", "topic", *COVERAGE, prepared=encoded[stored["vector"]]
        )
        judged = pl.col("key").is_in(self.judged.implode())
        others = table.filter(~judged).drop(stored.columns[1:], strict=False).join(stored, on="key")
        rows = pl.concat([found.queries.filter(judged), others], how="diagonal_relaxed")
        rows = table.select("key").join(rows, on="key", maintain_order="left")

        there = pl.col("key").is_in(self.fitted["key"].implode())
        shares = rows.filter("fitted").group_by("cluster").agg(share=there.mean())
        kept = clusters.join(shares.filter(pl.col("share") >= _DESCRIBED), on="cluster", how="anti")
        described = found.clusters.select(CLUSTERS.names()).cast(CLUSTERS)
        return replace(
            found,
            queries=rows,
            clusters=described.update(kept.drop(_LAYOUT), on="cluster", include_nulls=True),
            clicks=self.queries.clicks.join(rows.filter("fitted"), on="key", how="semi"),
        )
