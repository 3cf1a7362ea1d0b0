"""Figures in words, where the terminal, the page and the report say the same."""

import math
from datetime import date
from itertools import zip_longest

from intentory.progress import counted
from intentory.reports.demand import COUNTED, STATUSES
from intentory.reports.figures import Figures, Row
from intentory.text.privacy import mask
from intentory.text.redaction import redact
from intentory.workspace.timeline import date_of


def percent(share: float) -> str:
    return "<0.1%" if 0 < share < 0.0005 else f"{share:.1%}"


def rate(row: Row) -> str:
    """Its failure rate, with the 95% interval."""
    return f"{row['failure_rate']:.0%} ({100 * row['failure_low']:.0f}-{row['failure_high']:.0%})"


def day(when: date) -> str:
    return f"{when.day} {when:%B %Y}"


def period(figures: Figures) -> str:
    """The days that the logs cover, without stray dates."""
    snapshot = figures.state.snapshot
    logs = [entry.content.period for entry in snapshot.ledger.entries if entry.counted]
    days = [date.fromisoformat(each) for span in logs for each in span or ()]
    if (timeline := snapshot.timeline) and timeline.dated:
        days = [date_of(step) for step in timeline.steps]
    ends = dict.fromkeys(day(end(days)) for end in (min, max) if days)
    undated = f"{counted(logs.count(None), 'log')} without dates" if None in logs else ""
    return ", and ".join(filter(None, [" to ".join(ends), undated]))


def public_name(figures: Figures, name: str) -> str:
    """A name that came from the log is redacted. One that a person gave, such as
    `100_night_trial`, loses only long numbers and e-mail addresses."""
    state = figures.state
    return mask(name) if name in state.intents else redact(name, corpus=state.snapshot.corpus)


def whole(figures: Figures) -> str:
    """What the shares are of."""
    return "requests" if figures.other_kinds else "traffic"


def covered_range(figures: Figures) -> str:
    share = figures.covered
    if share is None or share.high - share.low < 0.01:
        return ""
    return f"between {math.floor(100 * share.low)}% and {math.ceil(100 * share.high)}%"


def covered_doubt(figures: Figures) -> str:
    """Answers correct the estimate, which then differs from the count."""
    estimate = percent(figures.covered.estimate if figures.covered else 0)
    differs = estimate != percent(figures.by_status["known"]["traffic_share"])
    parts = [f"with your answers {estimate}" * differs, covered_range(figures)]
    return ", ".join(filter(None, parts))


def no_alerts(figures: Figures) -> str:
    if figures.outcomes["rated"]:
        return "Nothing is clearly new, growing or failing more."
    return "Nothing is clearly new or growing."


def not_requests(figures: Figures) -> str:
    if not (kinds := figures.other_kinds):
        return ""
    parts = (f"{STATUSES[kind['status']].lower()} {percent(kind['share'])}" for kind in kinds)
    share = percent(sum(kind["share"] for kind in kinds))
    listed = ", ".join(parts)
    return f"Not counted above, since they are not requests: {share} of all traffic ({listed})."


def answers_note(figures: Figures) -> str:
    """Why coverage can be far below the share that the answers are estimated to label."""
    if not (len(figures.state.answers) and figures.by_status["open"]["traffic"]):
        return ""
    return (
        "An answer counts here for its own query only, though a trained model also learns the "
        "queries around it. Name a cluster to count all of it."
    )


def summary(figures: Figures) -> str:
    """A line for each status that has queries."""
    lines = []
    for status, name in COUNTED.items():
        if (row := figures.by_status[status])["queries"]:
            doubt = covered_doubt(figures) if status == "known" else ""
            clusters = f", in {counted(row['clusters'], 'cluster')}" if row["clusters"] else ""
            lines.append(
                f"{name}: {percent(row['traffic_share'])} of {whole(figures)}"
                f"{doubt and f' ({doubt})'}, {percent(row['query_share'])} of distinct queries"
                f"{clusters}."
            )
    if (row := figures.by_status["left_out"])["queries"]:
        clusters = counted(row["clusters"], "cluster")
        lines.append(f"Left out: traffic of {row['traffic']:,}, in {clusters}.")
    return "\n".join(filter(None, [*lines, not_requests(figures), answers_note(figures)]))


def top_sites(cluster: Row) -> dict[str, str]:
    """Each of a cluster's sites, with its clicks. Older runs did not count them."""
    pairs = zip_longest(cluster["top_sites"] or [], cluster["site_clicks"] or [])
    return {site: f"{site} ({counted(n, 'click')})" if n else site for site, n in pairs}
