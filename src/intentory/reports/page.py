"""`report.html`: one self-contained page about a workspace, with private details masked."""

from datetime import date
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

import polars as pl
from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from intentory.progress import counted, log
from intentory.reports import charts
from intentory.reports.coverage import STATUSES, coverage
from intentory.reports.trends import trends
from intentory.storage import atomic_file
from intentory.text.junk import is_junk
from intentory.text.key import query_key
from intentory.text.privacy import mask
from intentory.workspace.assignments import Assignments
from intentory.workspace.state import State

_CHARTED, _FOLLOWED, _ILLUSTRATED = 12, 8, 24  # new intents in the chart, trends and examples
_MOST_WEEKS = 30  # beyond which trends go by month

# Trends read all the traffic, and naming a cluster does not change them.
_trends: WeakKeyDictionary[Assignments, tuple[str, pl.DataFrame]] = WeakKeyDictionary()


def write_report(state: State) -> None:
    page = render_report(state)
    with atomic_file(state.snapshot.workspace / "report.html") as scratch:
        scratch.write_text(page, encoding="utf-8")


def refresh_report(state: State) -> None:
    """After a decision, which is stored whether or not the report can be written."""
    try:
        write_report(state)
    except OSError as error:
        log.warning(f"The decisions are saved, but the report could not be rewritten: {error}")


def render_report(state: State) -> str:
    shares = {row["status"]: row for row in coverage(state.clusters).to_dicts()}
    topics = _topics(state)
    inside = [topic for topic in topics if not topic["left_out"]]
    new = [t for t in inside if t["status"] == "named" or (t["status"] == "open" and not t["junk"])]
    period, series = _traffic_over_time(state)
    return _template().render(
        name=mask(state.snapshot.workspace.resolve().name),
        today=date.today(),
        statuses=STATUSES,
        coverage=shares,
        traffic=state.clusters["traffic"].sum(),
        queries=state.clusters["queries"].sum(),
        new=new,
        charted=new[:_CHARTED],
        illustrated=new[:_ILLUSTRATED],
        known=[topic for topic in inside if topic["status"] == "known"],
        topics=inside,
        left_out=[t for t in topics if t["left_out"]],
        map=charts.cluster_map(_named(state).filter(~pl.col("left_out"))),
        period=period,
        trends=charts.trend_lines(series, new[:_FOLLOWED]),
    )


def _named(state: State) -> pl.DataFrame:
    """The clusters with the name to show. What was discarded is not for other eyes."""
    has_intent = pl.col("status").is_in(["known", "named"])
    name = pl.when(has_intent).then(pl.coalesce("intent", "covered_by")).otherwise("suggested_name")
    kept = state.clusters.filter(pl.col("status") != "discarded")
    return kept.with_columns(name=name.map_elements(mask, pl.String))


def _topics(state: State) -> list[dict[str, Any]]:
    """By traffic: each intent with its clusters together, and each other cluster."""
    total = state.clusters.filter(~pl.col("left_out"))["traffic"].sum() or 1
    together = pl.when(~pl.col("status").is_in(["known", "named"])).then("cluster").alias("apart")
    topics = (
        _named(state)
        .group_by("name", "status", "left_out", together)
        .agg(
            pl.col("traffic", "queries").sum(),
            "cluster",
            "examples",
        )
    )
    rows = topics.sort("traffic", "name", descending=[True, False]).to_dicts()
    for row in rows:
        turns = (each[turn] for turn in range(4) for each in row["examples"] if turn < len(each))
        examples = list(turns)[:8]
        row["junk"] = {is_junk(query_key(text)) for text in examples} == {True}
        row.update(share=row["traffic"] / total, examples=[*dict.fromkeys(map(mask, examples))][:4])
    return rows


def _traffic_over_time(state: State) -> tuple[str, pl.DataFrame]:
    if state.assignments not in _trends:
        period, series = "week", trends(state, "week")
        if series["period"].n_unique() > _MOST_WEEKS:
            period, series = "month", trends(state, "month")
        _trends[state.assignments] = period, series.filter(level="cluster")
    return _trends[state.assignments]


def _percent(share: float) -> str:
    return "<0.1%" if 0 < share < 0.0005 else f"{share:.1%}"


@cache
def _template() -> Template:
    templates = Environment(
        loader=PackageLoader("intentory.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(percent=_percent, counted=counted, number="{:,}".format)
    return templates.get_template("report.html")
