"""What is new, growing or failing more."""

from collections.abc import Iterator
from dataclasses import astuple, dataclass
from datetime import date

import numpy as np
import polars as pl

from intentory.arrays import Floats, Ints
from intentory.discovery.task import NEW
from intentory.labels import SEPARATOR
from intentory.reports.changes import Rise, rises
from intentory.reports.demand import IS_COUNTED, demand
from intentory.reports.figures import Figures, figures_of
from intentory.reports.wording import percent, public_name, whole
from intentory.text.redaction import shown
from intentory.workspace.schema import TRAFFIC
from intentory.workspace.state import State
from intentory.workspace.timeline import Timeline, date_of

KINDS = {"new": "New", "growing": "Growing", "failing": "Failing more"}
_LEAST_SHARE, _LEAST_FAILURE_RATE = 0.001, 0.05  # the least rise that is worth telling
_NEW_RATIO = 10  # a need whose share grows this many times is new, even if the run did not say so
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


def alerts_of(state: State) -> list[Alert]:
    """In the order of KINDS, and then by the traffic that the change has added or failed."""
    if (timeline := state.snapshot.timeline) is None:
        return []

    def rank(alert: Alert) -> tuple[int, float]:
        rise = (alert.after - alert.before) / (1 if alert.kind == "failing" else alert.after)
        return list(KINDS).index(alert.kind), -alert.traffic * rise

    found = sorted(_Search(figures_of(state), timeline).alerts(), key=rank, reverse=True)
    # An intent and the uncovered requests beside it have one name, and rise together.
    largest = {(alert.kind, alert.name): alert for alert in found}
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
    own = pl.col("cluster").replace_strict(
        _novel_needs(figures), default=None, return_dtype=pl.String
    )
    own = pl.when(pl.col("intent").is_null()).then(own)
    return figures.with_need(queries).with_columns(need=pl.coalesce(own, "need"))


def _novel_needs(figures: Figures) -> dict[int, str]:
    """The need of each cluster that the run found to be new: its intent, if it has been given
    one or the answers in it agree on one."""
    state = figures.state
    novel = figures.clusters.filter(pl.col("cluster").is_in(list(figures.novel)))
    names = novel.select("cluster", pl.coalesce("intent", "suggested_name")).rows()
    return {cluster: name if name in state.intents else SEPARATOR + name for cluster, name in names}


class _Search:
    """The first logs are searched from end to end, and later ones only for recent changes."""

    def __init__(self, figures: Figures, timeline: Timeline) -> None:
        self.figures, self.state, self.timeline = figures, figures.state, timeline
        first = timeline.steps[0] if timeline.added is None else timeline.earlier
        self.steps = timeline.steps[timeline.steps >= first]
        self.traffic = counted_steps(figures).filter(pl.col("step") >= first)
        self.cells = with_subject(figures, self.traffic)
        self.sample = with_subject(figures, figures.sample)

    def alerts(self) -> Iterator[Alert]:
        if self.cells.is_empty():
            return
        steps, added = self.steps, self.timeline.added
        starts = np.flatnonzero(steps >= (steps[1] if added is None else self.timeline.recent))
        expected = int(np.searchsorted(steps, added or steps[0]))
        needs = self.cells["need"].unique().sort()
        counts, rated, failed = (_matrix(self.cells, name, steps) for name in TRAFFIC)
        totals = _matrix(self.traffic.with_columns(need=pl.lit("")), "count", steps)

        grown = rises(counts, np.broadcast_to(totals, counts.shape), starts, expected, shares=True)
        for need, rise in zip(needs, grown, strict=True):
            if rise.after - rise.before >= _LEAST_SHARE and (kind := self._growth(need, rise)):
                yield self._alert(kind, need, rise)
        if len(judged := np.flatnonzero(rated.any(axis=1))):
            worse = rises(failed[judged], rated[judged], starts, expected, shares=False)
            for need, rise in zip(needs.gather(judged), worse, strict=True):
                if rise.is_clear and rise.after - rise.before >= _LEAST_FAILURE_RATE:
                    yield self._alert("failing", need, rise)

    def _growth(self, need: str, rise: Rise) -> str | None:
        """`new`, `growing`, or None if the rise may be chance."""
        is_known = need.removeprefix(SEPARATOR) in self.state.known_intents
        if is_known or rise.after < NEW * rise.before:
            return "growing" if rise.is_clear else None
        if need in _novel_needs(self.figures).values():
            return "new"
        # A run that keeps the old clusters forms others from new queries alone, so those all look
        # new. It would have noticed a new wording, so only repeated queries count here.
        doubtful = self.state.snapshot.about.kept_clusters and self.timeline.added is not None
        repeated = rise.hits >= NEW * self.figures.needs.filter(need=need)["queries"].sum()
        if not rise.is_clear or (doubtful and not repeated):
            return None
        return "new" if rise.after >= _NEW_RATIO * rise.before else "growing"

    def _alert(self, kind: str, need: str, rise: Rise) -> Alert:
        figures, state, start = self.figures, self.state, int(self.steps[rise.start])
        since = date_of(start) if self.timeline.dated else None
        cells = self.cells.filter(pl.col("step") >= start, need=need)
        sizes = cells.group_by("cluster").agg(pl.sum("count")).sort("count", "cluster")
        cluster, intent = sizes["cluster"][-1], need if need in state.intents else None
        when = f"since {since.day} {since:%B}" if since else "in the latest log"
        share = f"{percent(rise.after)} of {whole(figures)} {when}"
        summary = {
            "new": f"is new: {share}",
            "growing": f"has grown from {percent(rise.before)} to {share}",
            "failing": f"fails more often: from {rise.before:.0%} to {rise.after:.0%} {when}",
        }[kind]
        if kind == "new" and intent is None:
            parent = figures.novel.get(cluster, cluster)
            if (taker := state.label(cluster) or state.verdicts.get(parent)) in state.intents:
                intent, summary = taker, f"{summary}, taken by {public_name(figures, str(taker))}"
        name = public_name(figures, need.removeprefix(SEPARATOR))
        traffic, examples = round(sizes["count"].sum()), self._examples(need, kind)
        rates = rise.before, rise.after
        return Alert(kind, name, cluster, intent, traffic, since, *rates, examples, summary, need)

    def _examples(self, need: str, kind: str) -> list[str]:
        """From the latest logs first: those that failed most, or else the surest."""
        order = [pl.col("added") > 0, *(["failed"] if kind == "failing" else []), "score", "key"]
        queries = self.sample.filter(need=need).sort(order, descending=True, nulls_last=True)
        return shown(queries["text"][:_CANDIDATES].to_list(), _EXAMPLES, self.state.snapshot.corpus)


def _matrix(cells: pl.DataFrame, column: str, steps: Ints) -> Floats:
    """Shape (needs, steps), with the needs sorted."""
    rows = cells["need"].rank("dense").to_numpy() - 1
    matrix = np.zeros((cells["need"].n_unique(), len(steps)))
    np.add.at(matrix, (rows, np.searchsorted(steps, cells["step"])), cells[column].to_numpy())
    return matrix
