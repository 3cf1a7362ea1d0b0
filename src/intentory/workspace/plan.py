"""What a run does with the table: which clusters stay, and which rows it fits."""

from dataclasses import dataclass, field
from functools import reduce

import polars as pl

from intentory import limits
from intentory.discovery.fitting.problem import stepped_count
from intentory.discovery.large.sampling import choose_sample
from intentory.discovery.rules import ERRORS, NAVIGATIONAL
from intentory.labels import Origin
from intentory.progress import log
from intentory.text.kinds import Kind
from intentory.workspace.counting import Counted
from intentory.workspace.journal import standing
from intentory.workspace.snapshot import Settings
from intentory.workspace.state import State
from intentory.workspace.table import Table

_CHEAP = 10_000  # distinct queries, up to which every run forms the undecided clusters again
_GROWTH = 1.25  # beyond that, times the distinct queries that they were last formed from
_CONTEXT = 2_000  # earlier queries at least, that new ones are fitted beside
_EACH_CLUSTER = 10  # queries of a cluster that stays are always fitted


@dataclass(frozen=True)
class Plan:
    staying: list[int]  # the clusters that keep their queries
    forms: bool  # whether the other clusters are formed again
    whole: bool  # whether every query is labelled, or only the new ones
    total: int | None  # the clusters to reach
    granularity: int = 0  # steps finer (+) or coarser (-) than the method's choice
    # For the decided clusters: the latest run in which a person worked on each.
    seen_in: dict[int, int] = field(default_factory=dict)

    def released(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Without the clusters that are to be found again, and with the `previous` one of each.

        A query of an undecided cluster is `barred` from those that stay. One that joined a decided
        cluster after the decision is clustered again, and may return to it.
        """
        staying = pl.col("cluster").is_in(self.staying)
        seen = pl.col("cluster").replace_strict(self.seen_in, default=None, return_dtype=pl.Int32)
        stays = staying & (pl.col("joined") <= seen).fill_null(True)
        return rows.with_columns(
            pl.when(stays).then(pl.col("cluster", "score")),
            previous="cluster",
            barred=staying.not_().fill_null(False),
        )


def make_plan(
    state: State, settings: Settings, counted: Counted, asked: bool, only_logs: bool
) -> Plan:
    """`asked`: the user wants the clusters formed again. `only_logs`: nothing else has changed."""
    about, total = state.snapshot.about, settings.clusters
    if state.snapshot.folder is None:
        return Plan([], True, True, total, settings.granularity)
    clusters = state.clusters
    decided = clusters.filter(pl.col("cluster").is_in(list(state.settled)))["cluster"].to_list()
    if settings.granularity and not asked:
        return _step(state, settings, counted, decided)
    due = counted.queries <= _CHEAP or counted.queries >= _GROWTH * about.formed_from
    if asked or total is not None or ((due or not only_logs) and not about.formed_as_asked):
        # Repeating last run's --clusters must not undo the merges that a person has made since.
        if total == about.settings.clusters and len(decided) >= len(clusters) and not asked:
            total = None
        runs = {name: number for number, name in enumerate(about.runs)}
        actions = standing(state.decisions.actions)
        seen_in = {cluster: runs.get(a.run, 0) for a in actions for cluster in a.clusters}
        granularity = settings.granularity if asked or total is not None else about.granularity
        return Plan(decided, True, True, total, granularity, seen_in)
    if about.formed_as_asked and counted.new:
        log.info("The clusters stay, since you chose their number. --regroup forms them again.")
    # Topics are named anew in each run, so all queries need theirs.
    whole = due or not only_logs or about.by == "intent"
    return Plan(clusters["cluster"].to_list(), False, whole, None, about.granularity)


def _step(state: State, settings: Settings, counted: Counted, decided: list[int]) -> Plan:
    """A step finer or coarser leaves coverage alone, or known intents would swallow others."""
    log.info("Regrouping the clusters that are neither decided nor covered.")
    by_rule = (pl.col("kind") != Kind.REQUEST) | pl.col("group").is_in([NAVIGATIONAL, ERRORS])
    stays = pl.col("cluster").is_in(decided) | by_rule | pl.col("covered_by").is_not_null()
    staying, total = state.clusters.filter(stays)["cluster"].to_list(), settings.clusters
    if total is None and not counted.new and (free := len(state.clusters) - len(staying)):
        # It starts from the clusters that the user sees, wherever that number can be given.
        fitted = len(state.sample.filter(~pl.col("cluster").is_in(staying)))
        total = len(staying) + min(stepped_count(free, settings.granularity), fitted)
        total = total if len(state.known_intents) < total <= limits.CLUSTERS else None
    return Plan(staying, True, True, total, settings.granularity)


def sample_ids(
    table: Table, plan: Plan, state: State, turns: pl.DataFrame, size: int, seed: int
) -> pl.Series:
    """The queries to fit: about `size` of all, or else the new ones beside some earlier ones."""
    columns = "id", "count", "cluster"

    def chosen(condition: pl.Expr, most: int) -> pl.DataFrame:
        each = (table.scan(n).filter(condition).select(columns) for n in range(table.partitions))
        pieces = (choose_sample(rows.collect(), most, seed) for rows in each)
        return reduce(lambda a, b: choose_sample(pl.concat([a, b]), most, seed), pieces)

    earlier = state.sample.select(*columns, "origin", "score", "joined")
    staying = plan.released(earlier).drop_nulls("cluster").sort("id")
    ids = [
        staying.group_by("cluster").head(_EACH_CLUSTER),
        earlier.filter(pl.col("origin") != Origin.INFERRED.value),
    ]
    if plan.whole:
        ids.append(chosen(pl.lit(True), size))
    else:
        new = chosen(pl.col("cluster").is_null(), size // 2)
        # A turn's kind depends on the other turns of its conversation.
        beside = turns.filter(pl.col("id").is_in(new["id"].implode()).any().over("conversation"))
        beside = earlier.filter(pl.col("id").is_in(beside["id"].implode()))
        most = min(max(_CONTEXT, len(new)), size // 2)
        ids += [new, choose_sample(earlier, most, seed), choose_sample(beside, most, seed)]
    return pl.concat(each["id"] for each in ids).unique()
