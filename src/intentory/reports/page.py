"""`report.html`: one self-contained page about a workspace, which holds nothing private."""

from datetime import date
from functools import partial

import polars as pl

from intentory.errors import IntentoryError
from intentory.progress import log
from intentory.reports import charts, gaps, wording
from intentory.reports.alerts import KINDS, Alert, alerts_of
from intentory.reports.articles import articles_of
from intentory.reports.demand import COUNTED, STATUSES
from intentory.reports.figures import Figures, Row, figures_of
from intentory.reports.headlines import headlines
from intentory.reports.templating import template
from intentory.reports.topics import Topics
from intentory.reports.trends import series
from intentory.storage import write_text
from intentory.text.redaction import redact
from intentory.workspace.state import State

_WITH_EXAMPLES = 24  # needs
_TO_WRITE = 12  # articles
_GAPS = 6  # of each sort
_ALERTS, _TREND_LINES = 12, 8  # that get a chart
_MAPS = {"wide": (760, 440), "narrow": (330, 420)}  # width and height, for desktops and phones


def write_report(state: State) -> None:
    write_text(state.snapshot.workspace / "report.html", render_report(state))


def refresh_report(state: State) -> None:
    """After a decision, which is stored whether or not the report can be written."""
    try:
        write_report(state)
    except (IntentoryError, OSError) as error:
        log.warning(f"The decisions are saved, but the report could not be rewritten: {error}")


def render_report(state: State) -> str:
    figures, alerts = figures_of(state), alerts_of(state)
    new, topics = figures.needs_in("new", "decided"), Topics(figures)
    public, corpus = partial(wording.public_name, figures), state.snapshot.corpus
    # A discarded cluster may be private, so it is not shown.
    clusters = figures.clusters.filter(pl.col("status") != "discarded")
    mapped = clusters.filter(pl.col("counted") > 0).with_columns(
        pl.col("name").map_elements(public, pl.String), traffic="counted"
    )
    left_out = clusters.filter("left_out", kind="request")["name"]

    def public_sites(cluster: Row) -> list[str]:
        sites = wording.top_sites(cluster).items()
        return [line for site, line in sites if redact(site, corpus=corpus) == site]

    return template("report.html").render(
        statuses=STATUSES,
        counted_statuses=COUNTED,
        name=state.snapshot.workspace.resolve().name,
        today=date.today(),
        public=public,
        corpus=corpus,
        figures=figures,
        conversations=figures.conversation_shares,
        coverage=figures.by_status,
        whole=wording.whole(figures),
        period=wording.period(figures),
        headlines=headlines(figures, alerts),
        not_requests=wording.not_requests(figures),
        answers_note=wording.answers_note(figures),
        new=new,
        with_examples=figures.with_texts(new[:_WITH_EXAMPLES]),
        sites={row["cluster"]: public_sites(row) for row in clusters.to_dicts()},
        articles=(articles := articles_of(figures)),
        to_write=figures.with_texts(articles.to_write[:_TO_WRITE]),
        hidden=figures.with_texts(gaps.hidden(figures)[:_GAPS]),
        missed=gaps.missed(figures, examples=20)[:_GAPS],
        subjects=topics.by_need(needs=12, topics=6),
        subject_gaps=topics.uncovered(10),
        left_out=left_out.unique(maintain_order=True).to_list(),
        maps={name: charts.cluster_map(mapped, *size) for name, size in _MAPS.items()},
        kinds=KINDS,
        **_over_time(figures, alerts),
    )


def _over_time(figures: Figures, alerts: list[Alert]) -> Row:
    """The alerts, and then the largest other needs, each with its chart."""
    if figures.state.snapshot.timeline is None or figures.needs.is_empty():
        return {"alerts": [], "trends": []}
    period, table = series(figures)

    def line(need: str, column: str = "share") -> Row:
        return charts.trend_line(table.filter(need=need), column)

    alerted = {alert.need for alert in alerts if alert.kind != "failing"}
    needs = figures.needs_in("new", "decided") + figures.needs_in("known")
    needs = [need for need in needs if need["need"] not in alerted][:_TREND_LINES]
    return {
        "by": period,
        "alerts": [
            (alert, line(alert.need, "failure_rate" if alert.kind == "failing" else "share"))
            for alert in alerts[:_ALERTS]
        ],
        "more_alerts": alerts[_ALERTS:],
        "trends": [(need, line(need["need"])) for need in needs],
    }
