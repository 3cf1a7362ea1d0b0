"""`report.html`: one self-contained page about a workspace, which holds nothing private."""

from datetime import date
from functools import partial

import polars as pl

from intentory.errors import IntentoryError
from intentory.progress import log
from intentory.reports import charts, gaps, wording
from intentory.reports.conversations import conversation_shares
from intentory.reports.demand import COUNTED, STATUSES
from intentory.reports.figures import Row, figures_of
from intentory.reports.growth import Growth, growth
from intentory.reports.samples import with_texts
from intentory.reports.templating import template
from intentory.reports.topics import Topics
from intentory.storage import write_text
from intentory.text.redaction import redact
from intentory.workspace.state import State

_WITH_EXAMPLES = 24  # needs
_GAPS = 6  # of each sort
_TREND_LINES = 8
_MAPS = {"wide": (760, 440), "narrow": (330, 420)}  # each is drawn where its labels can be read


def write_report(state: State) -> None:
    write_text(state.snapshot.workspace / "report.html", render_report(state))


def refresh_report(state: State) -> None:
    """After a decision, which is stored whether or not the report can be written."""
    try:
        write_report(state)
    except (IntentoryError, OSError) as error:
        log.warning(f"The decisions are saved, but the report could not be rewritten: {error}")


def render_report(state: State) -> str:
    figures = figures_of(state)
    new, change, topics = figures.needs_in("new", "decided"), growth(figures), Topics(figures)
    public, corpus = partial(wording.public_name, figures), state.snapshot.corpus
    # A discarded cluster may be private, so it is not shown.
    clusters = figures.clusters.filter(pl.col("status") != "discarded")
    mapped = clusters.filter(pl.col("counted") > 0).with_columns(
        pl.col("name").map_elements(public, pl.String), traffic="counted"
    )
    left_out = clusters.filter("left_out", kind="request")["name"]
    return template("report.html").render(
        statuses=STATUSES,
        counted_statuses=COUNTED,
        name=state.snapshot.workspace.resolve().name,
        today=date.today(),
        public=public,
        corpus=corpus,
        figures=figures,
        conversations=conversation_shares(figures),
        coverage=figures.by_status,
        whole=wording.whole(figures),
        covered_range=wording.covered_range(figures),
        not_requests=wording.not_requests(figures),
        answers_note=wording.answers_note(figures),
        new=new,
        undecided=sorted(figures.needs_in("new"), key=lambda need: -need["open"]),
        with_examples=with_texts(figures, new[:_WITH_EXAMPLES]),
        sites={
            cluster: [site for site in sites or [] if redact(site, corpus=corpus) == site]
            for cluster, sites in clusters["cluster", "top_sites"].iter_rows()
        },
        hidden=with_texts(figures, gaps.hidden(figures)[:_GAPS]),
        missed=gaps.missed(figures, examples=20)[:_GAPS],
        subjects=topics.by_need(needs=12, topics=6),
        subject_gaps=topics.uncovered(10),
        left_out=left_out.unique(maintain_order=True).to_list(),
        maps={name: charts.cluster_map(mapped, *size) for name, size in _MAPS.items()},
        growth=change,
        trends=_trend_lines(change),
    )


def _trend_lines(change: Growth | None) -> Row | None:
    """What grows, then what shrinks, then the largest new needs."""
    if change is None:
        return None
    steady = change.needs.filter(change=0)
    steady = steady.sort(pl.col("section") == "known", maintain_order=True)
    changed = [*change.rising()[:_TREND_LINES], *change.falling()[: _TREND_LINES // 2]]
    needs = [*changed, *steady.to_dicts()][: max(len(changed), _TREND_LINES)]
    return charts.trend_lines(change.series, needs) if needs else None
