"""One run with the decisions laid over it. A state never changes, so any thread may read it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Number
from typing import Any, Self

import polars as pl

from intentory.errors import IntentoryError
from intentory.labels import DISCARD, NONE, Origin
from intentory.text.key import query_key
from intentory.text.query_keys import query_ids, query_keys
from intentory.workspace.decisions import Decisions
from intentory.workspace.descriptions import Description, descriptions_of
from intentory.workspace.intents import Intents
from intentory.workspace.journal import Action, Journal, Topic
from intentory.workspace.schema import CLUSTERS, QUERIES, TRAFFIC
from intentory.workspace.snapshot import Snapshot
from intentory.workspace.table import copied, summed

# The columns by which figures group queries.
_ALIKE = ("cluster", "kind", "topic", "intent", "origin", "reviewed", "covered_by", "guess")
_CONFIDENCE = ((pl.col("guess_confidence") * 100 + 1e-3).floor() / 100).cast(pl.Float64).round(2)
_OWN = {name: f"own_{name}" for name in ("label", "origin", "kind", "cluster")}
_LABEL = pl.coalesce("intent", "covered_by")
STATUS = (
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
    snapshot: Snapshot
    decisions: Decisions

    @classmethod
    def of(cls, snapshot: Snapshot, actions: Sequence[Action]) -> Self:
        return cls(snapshot, Decisions(snapshot.about.decided).after(actions))

    def after(self, fresh: Sequence[Action]) -> Self:
        return replace(self, decisions=self.decisions.after(fresh)) if fresh else self

    def labelled(self, rows: pl.LazyFrame, decided: pl.DataFrame | None = None) -> pl.LazyFrame:
        """Rows of the table as a person sees them. This alone says what a query's intent is:
        a person's label for it, else one for the cluster that it has joined since, else an LLM's.

        `reviewed` says that a person's decision was about this very query, and `corrected` that
        its kind is. `decided` may be the part of the decisions that has these rows.
        """
        decided = self.decisions.queries if decided is None else decided
        rows = rows.join(decided.lazy().rename(_OWN), on="id", how="left", maintain_order="left")
        names = {label: self.catalogue.named(label) for label in self.decisions.labels}
        rows = rows.with_columns(
            pl.col("own_origin", "own_kind").cast(pl.String),
            pl.col("removed", "skipped").fill_null(False),
            # One that left the logs and came back is where a run put it.
            follows=(pl.col("follows") >= pl.col("arrived").fill_null(0)).fill_null(False),
            own_label=_lookup(pl.col("own_label").cast(pl.String), names),
            cluster=pl.coalesce("own_cluster", "cluster"),
            joined=pl.when(pl.col("own_cluster").is_null()).then("joined").otherwise("arrived"),
        )
        own, verdict = pl.col("own_label"), _lookup(pl.col("cluster"), self.verdicts)
        reviewed = own.is_not_null() & pl.col("own_origin").ne_missing(Origin.MODEL.value)
        # To accept an LLM's proposal is not to overrule its labels.
        said = self.decisions.said
        accepted = dict(said(Topic.ACCEPTED).items() & said(Topic.LABEL).items())
        stands = reviewed | (own.is_not_null() & pl.col("cluster").is_in(list(accepted)))
        rows = rows.with_columns(
            intent=pl.coalesce(pl.when(stands).then(own), verdict, own),
            origin=pl.when(stands)
            .then("own_origin")
            .when(verdict.is_not_null())
            .then(pl.lit(Origin.INFERRED.value))
            .when(own.is_not_null() | pl.col("follows"))
            .then("own_origin"),
            reviewed=reviewed,
            kind=pl.coalesce("own_kind", "kind"),
            corrected=pl.col("own_kind").is_not_null(),
        )
        if self._renamed:
            rows = rows.with_columns(pl.col("covered_by", "guess").replace(self._renamed))
        return rows.drop(_OWN.values())

    def partitions(self) -> Iterator[pl.LazyFrame]:
        """Every query, `labelled`, in pieces that fit in memory."""
        table, decided = self.snapshot.table, self.decisions.queries
        homes = decided.with_columns(home=table.partition)
        pieces = homes.partition_by("home", as_dict=True, include_key=False)
        for number in range(table.partitions):
            yield self.labelled(table.scan(number), pieces.get((number,), decided.clear()))

    def select(self, condition: pl.Expr, *columns: str) -> pl.DataFrame:
        """Some columns of all the queries that meet a condition."""
        found = (each.filter(condition).select(columns).collect() for each in self.partitions())
        return pl.concat(map(copied, found))

    def rows(self, ids: pl.Series) -> pl.DataFrame:
        """The queries with these ids, as far as the logs have them."""
        sampled = self.snapshot.sample.filter(pl.col("id").is_in(ids.implode()))
        others = self.snapshot.table.rows(ids.filter(~ids.is_in(sampled["id"].implode())))
        return self.labelled(pl.concat([sampled.select(QUERIES.names()), others]).lazy()).collect()

    @cached_property
    def sample(self) -> pl.DataFrame:
        """The run's sample, row for row, and then the other queries that were labelled singly."""
        fitted = self.labelled(self.snapshot.sample.lazy()).collect()
        others = self.singly["id"].filter(~self.singly["id"].is_in(fitted["id"].implode()))
        return pl.concat([fitted, self.rows(others)], how="diagonal") if len(others) else fitted

    @cached_property
    def sums(self) -> pl.DataFrame:
        """What figures add up: a row for each group of like queries, and how many `queries`."""
        sizes, alike = pl.col(*TRAFFIC, "added").sum(), [*_ALIKE, "guess_confidence"]
        each = (
            rows.group_by(*_ALIKE, _CONFIDENCE).agg(sizes, queries=pl.len().cast(pl.Int64))
            for rows in self.partitions()
        )
        return pl.concat(sums.collect() for sums in each).group_by(alike).sum()

    @cached_property
    def daily(self) -> pl.DataFrame:
        """The traffic of each day, log, cluster, kind, intent and covered_by."""
        alike, table = ["cluster", "kind", "intent", "covered_by"], self.snapshot.table
        each = (
            table.scan(number, "days").join(rows.select("id", *alike), on="id").drop("id")
            for number, rows in enumerate(self.partitions())
        )
        return summed(each, "day", "log", *alike)

    @cached_property
    def catalogue(self) -> Intents:
        return Intents(self.snapshot.known, self.decisions)

    @cached_property
    def intents(self) -> list[str]:
        """The names of the known intents and of those that people made."""
        return sorted(set(self.catalogue.names.values()))

    @property
    def known_intents(self) -> set[str]:
        return self.catalogue.known

    @cached_property
    def known(self) -> pl.DataFrame:
        """The known examples that stand, under their intents' present names."""
        known = self.without_removed(self.snapshot.known)
        names = {label: self.catalogue.named(label) for label in known["label"].unique()}
        return known.with_columns(label=_lookup(pl.col("label"), names)).drop_nulls("label")

    def without_removed(self, examples: pl.DataFrame) -> pl.DataFrame:
        removed = self.decisions.queries.filter("removed")["id"]
        if removed.is_empty():
            return examples
        return examples.filter(~query_ids(query_keys(examples["text"])).is_in(removed.implode()))

    @cached_property
    def singly(self) -> pl.DataFrame:
        """id, intent, origin and removed of the queries and other texts that got a label or a
        cluster one by one."""
        own = self.decisions.queries.filter(pl.col("origin") != Origin.INFERRED.value).select("id")
        blank = own.with_columns(
            **{name: pl.lit(None, t) for name, t in QUERIES.items() if name != "id"}
        )
        rows = self.labelled(blank.lazy()).drop_nulls("origin")
        return rows.select("id", "intent", "origin", "removed").collect()

    @cached_property
    def answers(self) -> pl.DataFrame:
        """The rows of `singly` that have an intent."""
        return self.singly.filter(pl.col("intent").is_not_null())

    @cached_property
    def answered(self) -> set[str]:
        """The keys of the questions that were answered or skipped."""
        ids = {*self.answers["id"], *self.decisions.queries.filter("skipped")["id"]}
        return {query_key(text) for id, text in self.texts.items() if id in ids}

    @cached_property
    def texts(self) -> dict[int, str]:
        """By id, of what was decided one by one, unless it was erased with its log."""
        return Journal(self.snapshot.workspace).texts()

    @cached_property
    def verdicts(self) -> dict[int, str]:
        """What each cluster was named."""
        labels = self.decisions.said(Topic.LABEL).items()
        return {cluster: name for cluster, id in labels if (name := self.catalogue.named(id))}

    @cached_property
    def left_out(self) -> set[int | str]:
        """The clusters and intents that coverage does not count."""
        subjects = self.decisions.said(Topic.LEFT_OUT)
        named = (self.catalogue.named(s) if isinstance(s, str) else s for s in subjects)
        return set(filter(None, named))

    @property
    def settled(self) -> set[int]:
        """The clusters that a person has worked on, which no run may form again."""
        left_out = (subject for subject in self.left_out if isinstance(subject, int))
        return {*self.verdicts, *self.decisions.shaped, *left_out}

    @cached_property
    def descriptions(self) -> dict[int, Description]:
        """Each cluster that has a query, with the `kind` of most of its traffic. It is
        `covered_by` its commonest known intent, if at least half of its queries have one."""
        sums, queries = self.sums, pl.col("queries")
        kinds = sums.group_by("cluster", "kind").agg(pl.sum("count")).sort("count", "kind")
        covered = queries.filter(pl.col("covered_by").is_not_null()).sum() >= queries.sum() / 2
        covering = sums.filter(covered.over("cluster")).drop_nulls("covered_by")
        covering = covering.group_by("cluster", "covered_by").agg(queries.sum())
        covering = covering.sort("queries", "covered_by", descending=[False, True])
        kind = dict(kinds["cluster", "kind"].rows())
        covered_by = dict(covering["cluster", "covered_by"].rows())
        rows = descriptions_of(
            self.snapshot, self.sample, sorted(kind), self.decisions.split_from, self.members
        )
        return {
            c: row | {"kind": kind[c], "covered_by": covered_by.get(c)} for c, row in rows.items()
        }

    def described(self, cluster: int) -> Description:
        if not isinstance(cluster, Number):
            raise IntentoryError(f"A cluster is given by its number, not by {cluster!r:.60}.")
        if cluster not in self.descriptions:
            raise IntentoryError(
                f"There is no cluster {cluster}. It may have been merged, or formed again by a "
                "later run. Nothing was changed."
            )
        return self.descriptions[cluster]

    def members(self, clusters: Iterable[int], *columns: str) -> pl.DataFrame:
        return self.select(pl.col("cluster").is_in(list(clusters)), *columns)

    def label(self, cluster: int) -> str | None:
        """The cluster's decision, else the known intent that covers it."""
        return self.verdicts.get(cluster) or self.described(cluster)["covered_by"]

    def unreviewed(self, cluster: int) -> int:
        """How many queries have joined a decided cluster since, and so are not examples."""
        later = self.sums.filter(~pl.col("reviewed"), cluster=cluster, origin=Origin.INFERRED.value)
        return int(later["queries"].sum())

    @cached_property
    def clusters(self) -> pl.DataFrame:
        schema = {**CLUSTERS, "kind": pl.String(), "covered_by": pl.String()}
        described = pl.DataFrame(list(self.descriptions.values()), schema)
        left_out = [c for c in self.descriptions if {c, self.label(c)} & self.left_out]
        first = ["cluster", "intent", "covered_by", "suggested_name", "status", "left_out"]
        sizes = self.sums.group_by("cluster").agg(
            pl.sum("queries"), pl.sum("count").alias("traffic"), pl.sum("added", "rated", "failed")
        )
        return (
            sizes.join(described, on="cluster")
            .with_columns(
                intent=_lookup(pl.col("cluster"), self.verdicts),
                left_out=pl.col("cluster").is_in(left_out),
            )
            .with_columns(status=STATUS)
            .select(*first, pl.exclude(first))
            .sort("traffic", "cluster", descending=[True, False])
        )

    @property
    def run(self) -> str:
        return self.snapshot.about.runs[-1] if self.snapshot.folder else ""

    @property
    def run_number(self) -> int:
        return len(self.snapshot.about.runs) - 1

    @property
    def version(self) -> str:
        """Differs between any two states of a workspace."""
        return f"{self.run}.{self.decisions.position}"

    @cached_property
    def _renamed(self) -> dict[str, str | None]:
        """The known intents in the table whose names are no longer those of the files."""
        if self.catalogue.known_ids.isdisjoint(self.decisions.said(Topic.NAME)):
            return {}
        names = {label: self.catalogue.named(label) for label in self.snapshot.coverings}
        return {label: name for label, name in names.items() if name != label}


def _lookup(keys: pl.Expr, values: Mapping[Any, str | None]) -> pl.Expr:
    if not values:
        return pl.lit(None, pl.String)
    return keys.replace_strict(values, default=None, return_dtype=pl.String)
