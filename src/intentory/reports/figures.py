"""The main figures of a workspace: coverage, clusters, needs and groups.

A need is one thing that users want: an intent, or the requests of a cluster that have no intent.
The key of the latter starts with SEPARATOR, so that it differs from every intent's name.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import polars as pl

from intentory.discovery.known.covered_share import Share, covered_share
from intentory.labels import SEPARATOR
from intentory.reports.demand import (
    COUNTED,
    HAS_INTENT,
    IS_COUNTED,
    IS_OPEN,
    STATUSES,
    by_intent,
    demand,
    status_of,
)
from intentory.reports.failures import LIKELY_FAILED, OUTCOMES
from intentory.review.caching import keep_latest
from intentory.review.conditions import IS_CONFIRMED
from intentory.review.suggestions import suggested_clusters
from intentory.workspace.state import State

Row = dict[str, Any]

# How clusters are listed, in this order.
SECTIONS = {
    "new": "New",
    "navigational": "Names and sites",
    "mixed": "Mixed",
    "decided": "Decided",
    "known": "Already covered",
    "other": "Not requests",
}
_SECTION = (
    pl.when((pl.col("intent").is_not_null() & (pl.col("status") != "known")) | pl.col("answered"))
    .then(pl.lit("decided"))
    .when(pl.col("kind") != "request")
    .then(pl.lit("other"))
    .when(~IS_OPEN)
    .then(pl.lit("known"))
    .when((pl.col("group") == "navigational") & (pl.col("suggested_name") != "entity_only"))
    .then(pl.lit("navigational"))
    .when("mixed")
    .then(pl.lit("mixed"))
    .otherwise(pl.lit("new"))
)
_TEXTS = 20  # of a need, from which a report shows those that are surely harmless


class Figures:
    """Every share is of `total`: the traffic of the requests that are not left out."""

    def __init__(self, state: State) -> None:
        self.state = state
        # Each cluster that the run found to be new, with the one that it left.
        self.novel = dict(state.snapshot.about.novel)
        self.cells = demand(state, state.sums).with_columns(traffic="count")
        self.total: int = self.cells.filter(IS_COUNTED).select(pl.sum("traffic")).item()

    @cached_property
    def sample(self) -> pl.DataFrame:
        """Single queries with their `status`, to show as examples."""
        return demand(self.state, self.state.sample)

    def with_need(self, queries: pl.DataFrame) -> pl.DataFrame:
        """The requests that want something, each with its `need`: its intent, or else its
        cluster's. One with several intents is there for each."""
        need = pl.col("cluster").replace_strict(self._open_needs, return_dtype=pl.String)
        wanting = by_intent(queries.filter(HAS_INTENT | IS_OPEN))
        return wanting.with_columns(need=pl.coalesce("label", need))

    def need_of(self, cluster: int) -> str:
        """The need of the cluster's requests that have no intent."""
        return self._open_needs[cluster]

    @cached_property
    def _open_needs(self) -> dict[int, str]:
        """A cluster whose answers suggest a new intent counts toward that intent's need."""
        new = set(self.state.intents) - self.state.known_intents
        names = self.clusters["cluster", "name"].rows()
        return {cluster: name if name in new else SEPARATOR + name for cluster, name in names}

    def share(self, traffic: str = "traffic") -> pl.Expr:
        return pl.col(traffic) / max(self.total, 1)

    @cached_property
    def coverage(self) -> pl.DataFrame:
        """status, clusters, traffic, queries, traffic_share and query_share, for each of
        STATUSES. Queries count one by one, whatever their cluster's status."""
        status = status_of(pl.col("left_out"), pl.col("status"))
        clusters = self.clusters.group_by(status).agg(clusters=pl.len().cast(pl.Int64))
        rows = pl.DataFrame({"status": list(STATUSES)})
        for sums in (clusters, self.cells.group_by("status").agg(pl.sum("traffic", "queries"))):
            rows = rows.join(sums, on="status", how="left", maintain_order="left")
        traffic, queries = (pl.when(IS_COUNTED).then(size) for size in ("traffic", "queries"))
        return rows.fill_null(0).with_columns(
            traffic_share=(traffic / traffic.sum()).fill_nan(0),
            query_share=(queries / queries.sum()).fill_nan(0),
        )

    @cached_property
    def by_status(self) -> dict[str, Row]:
        return {row["status"]: row for row in self.coverage.to_dicts()}

    @property
    def handled(self) -> Row:
        """traffic_share and query_share of the requests that have an intent."""
        shares = self.coverage.filter(HAS_INTENT).select("traffic_share", "query_share")
        return shares.sum().row(0, named=True)

    @cached_property
    def covered(self) -> Share | None:
        """The share that known intents cover, with its bounds. None if there are none."""
        if not self.state.known_intents:
            return None
        cells = self.cells.filter(IS_COUNTED)
        has_known = (
            pl.col("intent").str.split(SEPARATOR).list.first().is_in(self.state.known_intents)
        )
        checks = cells.filter(IS_CONFIRMED).select("guess_confidence", "queries", covered=has_known)
        covered = (pl.col("status") == "known") | (IS_CONFIRMED & has_known)
        # What a person has decided is in no doubt.
        doubt = pl.when(pl.col("intent").is_null()).then("guess_confidence")
        return covered_share(cells.select("count", doubt, covered=covered), checks)

    @cached_property
    def clusters(self) -> pl.DataFrame:
        """`State.clusters` as they are listed, with name, section, share, and the traffic of
        their requests that is `counted` and that is `uncovered`. Failed traffic comes first.

        An undecided cluster's share is what naming it would add. One in no share has none.
        """
        traffic = pl.col("traffic")
        sums = self.cells.group_by("cluster").agg(
            counted=traffic.filter(IS_COUNTED).sum(),
            uncovered=traffic.filter(IS_OPEN).sum(),
            usual=pl.col("status").sort_by(IS_COUNTED, "traffic", "status").last(),
        )
        # Answers to all its requests leave nothing to decide.
        answered = IS_OPEN & (pl.col("counted") > 0) & (pl.col("uncovered") == 0)
        share = pl.when(IS_OPEN).then(self.share("uncovered")).otherwise(self.share("counted"))
        label = pl.coalesce("intent", "covered_by")
        return (
            suggested_clusters(self.state)
            .join(sums, on="cluster")
            .with_columns(answered=answered & (pl.col("kind") == "request"))
            .with_columns(status=pl.when("answered").then("usual").otherwise("status"))
            .with_columns(
                *OUTCOMES[1:],
                name=pl.coalesce(pl.when(HAS_INTENT).then(label), "suggested_name"),
                section=_SECTION.cast(pl.Enum(list(SECTIONS))),
                share=pl.when(pl.col("counted") > 0).then(share),
            )
            .drop("answered", "usual")
            .sort(
                *("section", LIKELY_FAILED, "share", "traffic", "cluster"),
                descending=[False, True, True, True, False],
                nulls_last=True,
            )
        )

    @cached_property
    def needs(self) -> pl.DataFrame:
        """Each need, by failed traffic and then by all traffic.

        need, name, status, section, title, cluster, traffic, queries, share, `added`: the traffic
        that a review gave it, and `open`: the share that has no intent yet. The section is `known`
        for a known intent, `gap` for what is not covered beside one, `decided` for a named intent
        with nothing open, and else that of its cluster.
        """
        count, needs = pl.col("count"), self.with_need(self.cells)
        by_cluster = needs.group_by("need", "cluster").agg(
            pl.sum("count", "queries", "rated", "failed"),
            added=count.filter(status="named").sum(),
            open=count.filter(IS_OPEN).sum(),
            undecided=IS_OPEN.any(),
        )
        sums = by_cluster.group_by("need").agg(
            pl.col("queries", "rated", "failed", "added").sum().round().cast(pl.Int64),
            pl.col("cluster").sort_by("undecided", "open", "count", "cluster").last(),
            pl.any("undecided"),
            traffic=count.sum().round().cast(pl.Int64),
            share=self.share("count").sum(),
            open=self.share("open").sum(),
        )
        name = pl.col("need").str.strip_prefix(SEPARATOR)
        known = name.is_in(list(self.state.known_intents))
        section = (
            pl.when(~pl.col("undecided"))
            .then(pl.when(known).then(pl.lit("known")).otherwise(pl.lit("decided")))
            .when(known | pl.col("section").is_in(["known", "decided"]))
            .then(pl.lit("gap"))
            .otherwise(pl.col("section").cast(pl.String))
        )
        # A person may have discarded a title since, or said that it is an answer.
        withheld = self.sample.filter(pl.col("status").is_in(["answer", "discarded"]))["text"]
        title = pl.when(~pl.col("title").is_in(withheld.implode())).then("title")
        statuses = {"known": "known", "decided": "named"}
        return (
            sums.join(self.clusters["cluster", "section", "title"], on="cluster")
            .with_columns(section=section, name=name, title=title)
            .with_columns(status=pl.col("section").replace_strict(statuses, default="open"))
            .with_columns(OUTCOMES[1:])
            .drop("undecided")
            .sort(LIKELY_FAILED, "traffic", "need", descending=[True, True, False])
        )

    @property
    def named_needs(self) -> pl.DataFrame:
        """The new intents to which a review has given traffic."""
        is_new = ~pl.col("name").is_in(list(self.state.known_intents))
        return self.needs.filter(is_new, pl.col("added") > 0)

    def needs_in(self, *sections: str) -> list[Row]:
        return self.needs.filter(pl.col("section").is_in(sections)).to_dicts()

    def failing(self, handled: bool) -> list[Row]:
        """The needs with failures, that a known intent handles or that none does."""
        is_handled = pl.col("section") == "known"
        return self.needs.filter(pl.col("failed") > 0, is_handled == handled).to_dicts()

    def with_texts(self, needs: Sequence[Row]) -> list[Row]:
        """The needs, each with `texts`: its clusters' examples, then its surest and most asked
        requests. They are not redacted."""
        examples = self.clusters.filter(pl.col("section") != "other")["examples"].explode()
        is_example = pl.col("text").is_in(examples.implode())
        sure = pl.col("score") >= pl.col("score").median()
        order: list[pl.Expr | str] = [is_example, sure, "count", "score", "key"]
        texts = dict(
            self.with_need(self.sample)
            .filter(pl.col("need").is_in([need["need"] for need in needs]))
            .group_by("need")
            .agg(pl.col("text").sort_by(order, descending=True).head(_TEXTS))
            .rows()
        )
        return [need | {"texts": texts.get(need["need"], [])} for need in needs]

    @cached_property
    def conversation_shares(self) -> dict[str, float]:
        """For each need, the share of conversations that raise it. Empty if the logs have none."""
        if (turns := self.state.snapshot.turns).is_empty():
            return {}
        columns = "conversation", "cluster", "kind", "intent", "covered_by"
        said = (rows.join(turns.lazy(), on="id") for rows in self.state.partitions())
        raised = demand(self.state, pl.concat(rows.select(columns).collect() for rows in said))
        share = pl.col("conversation").n_unique() / turns["conversation"].n_unique()
        return dict(self.with_need(raised).group_by("need").agg(share).rows())

    @cached_property
    def outcomes(self) -> Row:
        """rated, failed and failure_rate of all the requests."""
        sums = self.cells.filter(IS_COUNTED).select(pl.sum("rated", "failed"))
        return sums.with_columns(OUTCOMES[1:]).row(0, named=True)

    @cached_property
    def groups(self) -> pl.DataFrame:
        """group, clusters, the names in it, its share, the share of all that is `uncovered` in it,
        and the part of it that has each status. The largest gap comes first. Empty unless the
        groups say more than the clusters do."""
        shown = self.clusters.filter(pl.col("counted") > 0, pl.col("status") != "discarded")
        shown = shown.drop_nulls("group").sort("counted", "cluster", descending=[True, False])
        traffic, cells = pl.col("traffic"), self.cells.filter(IS_COUNTED)
        of_each = {each: traffic.filter(status=each).sum() / traffic.sum() for each in COUNTED}
        parts = cells.join(shown["cluster", "group"], on="cluster").group_by("group").agg(**of_each)
        groups = (
            shown.group_by("group")
            .agg(
                pl.sum("counted", "uncovered"),
                clusters=pl.len(),
                names=pl.col("name").unique(maintain_order=True),
            )
            .join(parts, on="group")
            .with_columns(share=self.share("counted"), uncovered=self.share("uncovered"))
            .sort("uncovered", "share", "group", descending=[True, True, False])
        )
        return groups if 1 < len(groups) < len(shown) else groups.clear()

    @property
    def decided_share(self) -> float:
        """Of the requests, those that a decision has given a label."""
        decided = self.cells.filter(IS_COUNTED).drop_nulls("intent")
        return float(decided.select(self.share().sum()).item())

    @property
    def other_kinds(self) -> list[Row]:
        """Each kind of message that is no request, with its share of all the traffic."""
        rows = self.coverage.with_columns(share=pl.col("traffic") / pl.sum("traffic"))
        others = ~pl.col("status").is_in([*COUNTED, "left_out"])
        return rows.filter(others, pl.col("traffic") > 0).to_dicts()


@keep_latest
def figures_of(state: State) -> Figures:
    return Figures(state)
