"""What is new, growing or failing more."""

from dataclasses import astuple, dataclass
from datetime import date
from functools import lru_cache

import numpy as np
import polars as pl

from intentory.arrays import Floats, Ints
from intentory.discovery.task import NEW
from intentory.labels import SEPARATOR
from intentory.reports.changes import Rises, rises
from intentory.reports.demand import IS_COUNTED, demand
from intentory.reports.figures import Figures, figures_of
from intentory.reports.wording import percent, public_name, whole
from intentory.text.redaction import shown
from intentory.workspace.state import State
from intentory.workspace.timeline import date_of

KINDS = {"new": "New", "growing": "Growing", "failing": "Failing more"}
_LEAST_SHARE, _LEAST_FAILURE_RATE = 0.001, 0.05  # the least rise that is worth telling
_UNHEARD = 10  # times its earlier share makes a cluster new, if the run did not find it so
_CANDIDATES, _EXAMPLES = 20, 5
_COLUMNS = pl.Schema(
    {"kind": str, "name": str, "cluster": int, "intent": str, "traffic": int, "since": date}
    | {"before": float, "after": float, "examples": list[str], "summary": str}
)


@dataclass(frozen=True)
class Alert:
    """`name` and `examples` are redacted."""

    kind: str
    name: str
    cluster: int  # the one with most of its recent traffic
    intent: str | None  # the one that takes that traffic
    traffic: int  # since the change
    since: date | None  # None for logs without dates: the latest is compared with the one before
    before: float  # its share of the traffic, or for `failing` its failure rate
    after: float
    examples: list[str]
    summary: str  # the above in words that follow the name
    need: str  # in `with_subject`


@lru_cache(maxsize=1)
def alerts_of(state: State) -> list[Alert]:
    """In the order of KINDS, and then by the traffic that the change has added or failed."""
    figures, timeline = figures_of(state), state.snapshot.timeline
    if timeline is None:
        return []
    # The first logs are searched from end to end; later, only what has not been told.
    first = timeline.steps[0] if timeline.added is None else timeline.earlier
    steps = timeline.steps[timeline.steps >= first]
    starts = np.flatnonzero(steps >= (steps[1] if timeline.added is None else timeline.recent))
    expected = int(np.searchsorted(steps, timeline.added or steps[0]))
    cells = counted_steps(figures).filter(pl.col("step") >= first)
    totals = _matrix(cells.with_columns(need=pl.lit("")), "count", steps)
    cells = with_subject(figures, cells)
    if cells.is_empty():
        return []
    counts, rated, failed = (_matrix(cells, name, steps) for name in ("count", "rated", "failed"))
    needs = cells["need"].unique().sort().to_numpy()
    grown = rises(counts, np.broadcast_to(totals, counts.shape), starts, expected, shares=True)
    found = [
        _alert(figures, cells, kind, needs[row], grown, row, steps)
        for row in np.flatnonzero(grown.after - grown.before >= _LEAST_SHARE).tolist()
        if (kind := _kind_of_growth(figures, needs[row], grown, row))
    ]
    if (judged := rated.any(axis=1)).any():
        worse = rises(failed[judged], rated[judged], starts, expected, shares=False)
        clear = worse.is_clear & (worse.after - worse.before >= _LEAST_FAILURE_RATE)
        found += [
            _alert(figures, cells, "failing", needs[judged][row], worse, row, steps)
            for row in np.flatnonzero(clear).tolist()
        ]

    def rank(alert: Alert) -> tuple[int, float]:
        rise = (alert.after - alert.before) / (1 if alert.kind == "failing" else alert.after)
        return list(KINDS).index(alert.kind), -alert.traffic * rise

    # An intent and the uncovered requests beside it have one name, and rise together.
    largest = {(a.kind, a.name): a for a in sorted(found, key=rank, reverse=True)}
    return sorted(largest.values(), key=rank)


def alerts_table(state: State) -> pl.DataFrame:
    return pl.DataFrame([astuple(a)[:-1] for a in alerts_of(state)], _COLUMNS, orient="row")


def counted_steps(figures: Figures) -> pl.DataFrame:
    """The traffic that shares are of, with its `step` in time."""
    state, timeline = figures.state, figures.state.snapshot.timeline
    assert timeline is not None
    cells = demand(state, state.daily).filter(IS_COUNTED)
    return cells.with_columns(step=timeline.step).drop_nulls("step")


def with_subject(figures: Figures, queries: pl.DataFrame) -> pl.DataFrame:
    """`Figures.with_need`, where a new intent is a need even if a known one covers it."""
    own = {cluster: _own_need(figures, cluster) for cluster in _novel(figures)}
    need = pl.col("cluster").replace_strict(own, default=None, return_dtype=pl.String)
    need = pl.when(pl.col("intent").is_null()).then(need)
    return figures.with_need(queries).with_columns(need=pl.coalesce(need, "need"))


def _novel(figures: Figures) -> dict[int, int]:
    """`RunInfo.novel`, without the clusters that have been merged away since."""
    state = figures.state
    return {new: left for new, left in state.snapshot.about.novel if new in state.descriptions}


def _own_need(figures: Figures, cluster: int) -> str:
    """Its intent, if a person has named it or their answers agree on one."""
    row = figures.clusters.row(by_predicate=pl.col("cluster") == cluster, named=True)
    name: str = row["intent"] or row["suggested_name"]
    return name if name in figures.state.intents else SEPARATOR + name


def _kind_of_growth(figures: Figures, need: str, grown: Rises, row: int) -> str | None:
    state, timeline = figures.state, figures.state.snapshot.timeline
    is_known = need.removeprefix(SEPARATOR) in state.known_intents
    if is_known or grown.after[row] < NEW * grown.before[row]:
        return "growing" if grown.is_clear[row] else None
    if need in (_own_need(figures, cluster) for cluster in _novel(figures)):
        return "new"
    # Beside clusters that stay, a run opens others from new queries alone, which so look new.
    # Had their wording been new, the run would have found it. That leaves repeated queries.
    doubtful = state.snapshot.about.kept_clusters and timeline and timeline.added is not None
    repeated = grown.hits[row] >= NEW * figures.needs.filter(need=need)["queries"].sum()
    if not grown.is_clear[row] or (doubtful and not repeated):
        return None
    return "new" if grown.after[row] >= _UNHEARD * grown.before[row] else "growing"


def _alert(
    figures: Figures, cells: pl.DataFrame, kind: str, need: str, rise: Rises, row: int, steps: Ints
) -> Alert:
    state, start = figures.state, int(steps[rise.start[row]])
    timeline, before, after = state.snapshot.timeline, rise.before[row], rise.after[row]
    since = date_of(start) if timeline and timeline.dated else None
    cells = cells.filter(pl.col("step") >= start, need=need)
    sizes = cells.group_by("cluster").agg(pl.sum("count")).sort("count", "cluster")
    cluster, intent = sizes["cluster"][-1], need if need in state.intents else None
    when = f"since {since.day} {since:%B}" if since else "in the latest log"
    share = f"{percent(after)} of {whole(figures)} {when}"
    summary = {
        "new": f"is new: {share}",
        "growing": f"has grown from {percent(before)} to {share}",
        "failing": f"fails more often: from {before:.0%} to {after:.0%} {when}",
    }[kind]
    if kind == "new" and intent is None:
        left = state.verdicts.get(_novel(figures).get(cluster, cluster))
        if (taker := state.label(cluster) or left) in state.intents:
            intent, summary = taker, f"{summary}, taken by {public_name(figures, str(taker))}"
    return Alert(
        kind,
        public_name(figures, need.removeprefix(SEPARATOR)),
        cluster,
        intent,
        round(sizes["count"].sum()),
        since,
        float(before),
        float(after),
        shown(_texts(figures, need, kind), _EXAMPLES, state.snapshot.corpus),
        summary,
        need,
    )


def _texts(figures: Figures, need: str, kind: str) -> list[str]:
    """Of the latest logs first: those that failed most, or else the surest."""
    queries = _sample(figures).filter(need=need)
    order = [pl.col("added") > 0, *(["failed"] if kind == "failing" else []), "score", "key"]
    return queries.sort(order, descending=True, nulls_last=True)["text"][:_CANDIDATES].to_list()


@lru_cache(maxsize=1)
def _sample(figures: Figures) -> pl.DataFrame:
    return with_subject(figures, figures.sample)


def _matrix(cells: pl.DataFrame, column: str, steps: Ints) -> Floats:
    """Shape (needs, steps), with the needs sorted."""
    rows = cells["need"].rank("dense").to_numpy() - 1
    matrix = np.zeros((cells["need"].n_unique(), len(steps)))
    np.add.at(matrix, (rows, np.searchsorted(steps, cells["step"])), cells[column].to_numpy())
    return matrix
