"""The report's first lines: what is covered, what to build, what fails and what has changed."""

import polars as pl

from intentory.progress import counted
from intentory.reports.alerts import alerts_of
from intentory.reports.figures import Figures, Row
from intentory.reports.wording import covered_range, no_alerts, percent, public_name, rate, whole

_NAMED = 3  # in a sentence
_LARGE = 0.05  # the share from which a mixed cluster is told


class Strong(str):
    """The part of a sentence that stands out."""


Line = list[str]


def headlines(figures: Figures) -> list[Line]:
    lines = _coverage(figures), _to_build(figures), _failing(figures), *_changes(figures)
    return [line for line in lines if line]


def _coverage(figures: Figures) -> Line:
    line = ["No known intents were given, so all that users ask for counts as new."]
    if figures.covered:
        doubt = covered_range(figures)
        line = ["Known intents cover ", Strong(percent(figures.covered.estimate))]
        line += [f" of the {whole(figures)}{doubt and f' (probably {doubt})'}."]
    # Of new intents only: what the review gave to a known one is not beside the above.
    given = figures.needs.filter(~pl.col("name").is_in(list(figures.state.known_intents)))
    if share := given.select(figures.share("added").sum()).item():
        line += [f" The review has given a new intent to {'another ' * bool(figures.covered)}"]
        line += [Strong(percent(share)), "."]
    return line


def _to_build(figures: Figures) -> Line:
    needs, named = figures.needs_in("new")[:_NAMED], figures.needs_in("decided")
    if needs:
        line = ["Next to decide: " if named else "Build ", *_listed(figures, needs)]
        line += [
            ", which" if named else " next, which",
            " would add " if figures.handled["traffic_share"] else " would cover ",
        ]
        line += [Strong(percent(sum(need["open"] for need in needs))), "."]
    elif named:
        line = ["Build ", *_listed(figures, named[:_NAMED]), " first, of those that it named."]
    else:
        line = ["No clear new intent is left."]
    for need in figures.needs_in("navigational"):
        line += [" ", Strong(percent(need["share"])), " is navigational: only a name or a site."]
    if mixed := [need for need in figures.needs_in("mixed") if need["share"] >= _LARGE]:
        line += [" ", Strong(percent(sum(need["share"] for need in mixed))), " is in "]
        line += [*_listed(figures, mixed), ": mixed, with no one intent, and worth splitting."]
    return line


def _failing(figures: Figures) -> Line:
    if not (total := figures.outcomes)["rated"]:
        return []
    some = "" if total["rated"] == figures.total else f"{total['rated']:,} "
    line = [Strong(f"{total['failure_rate']:.0%}"), f" of the {some}{whole(figures)} "]
    line += ["with an outcome failed." if some else "failed."]
    for need in figures.failing(handled=False)[:1]:
        lead = " Of what no known intent handles, " if figures.covered else " "
        line += [lead, *_listed(figures, [need]), f" fails most: {_failures(need)}."]
    for need in figures.failing(handled=True)[:1]:
        line += [" Of the known intents, ", *_listed(figures, [need])]
        line += [f" fails most: {_failures(need)}."]
    return line


def _changes(figures: Figures) -> list[Line]:
    if figures.state.snapshot.timeline is None:
        return []
    if not (alerts := alerts_of(figures.state)):
        return [[no_alerts(figures)]]
    # The first of each kind, then the others.
    firsts = [next(a for a in alerts if a.kind == alert.kind) for alert in alerts]
    told = sorted(alerts, key=lambda alert: alert not in firsts)[:_NAMED]
    lines = [[Strong(alert.name), f" {alert.summary}."] for alert in told]
    if more := len(alerts) - len(told):
        lines[-1].append(f" The alerts have {counted(more, 'more change')}.")
    return lines


def _failures(need: Row) -> str:
    return f"{counted(need['failed'], 'time')}, or {rate(need)}"


def _listed(figures: Figures, needs: list[Row]) -> Line:
    line = []
    for place, need in enumerate(needs):
        joint = "" if not place else " and " if place == len(needs) - 1 else ", "
        line += [joint, Strong(public_name(figures, need["name"]))]
    return line
