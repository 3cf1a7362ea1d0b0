"""The report's first lines: what is covered, what to build, what fails and what has changed."""

from intentory.reports.alerts import Alert
from intentory.reports.figures import Figures, Row
from intentory.reports.wording import covered_range, no_alerts, percent, public_name, whole

_NAMED = 3  # in a sentence
_LARGE = 0.05  # the share from which a mixed cluster is mentioned


class Strong(str):
    """The part of a sentence that stands out."""

    strong = True


Line = list[str]


def headlines(figures: Figures, alerts: list[Alert]) -> list[Line]:
    lines = _coverage(figures), _to_build(figures), _failing(figures), *_changes(figures, alerts)
    return [line for line in lines if line]


def _coverage(figures: Figures) -> Line:
    line = ["No known intents were given, so all that users ask for counts as new."]
    if figures.covered:
        doubt, estimate = covered_range(figures), percent(figures.covered.estimate)
        line = ["Known intents cover ", Strong(estimate), f" of the {whole(figures)}"]
        line += [doubt and f" (probably {doubt})"]
        if (count := percent(figures.by_status["known"]["traffic_share"])) != estimate:
            line += [f", once the review's answers correct the count of {count}"]
        line += ["."]
    # Only new intents count here, since the estimate above has what the review gave to known ones.
    if share := figures.named_needs.select(figures.share("added").sum()).item():
        line += [f" The review has given a new intent to {'another ' * bool(figures.covered)}"]
        line += [Strong(percent(share)), "."]
    return line


def _to_build(figures: Figures) -> Line:
    needs, named = figures.needs_in("new")[:_NAMED], figures.needs_in("decided")[:_NAMED]
    line = ["No clear new intent is left."]
    if needs:
        gain = "add" if figures.handled["traffic_share"] else "cover"
        line = ["Decide on " if named else "Build ", *_listed(figures, needs)]
        line += [f" next, which would {gain} ", Strong(percent(sum(n["open"] for n in needs))), "."]
    elif named:
        line = ["Of those, build ", *_listed(figures, named), " first."]
    if bare := figures.needs_in("navigational"):
        line += [" ", Strong(percent(sum(need["share"] for need in bare)))]
        line += [" is navigational: only a name or a site"]
        line += [", such as ", *_listed(figures, bare[:_NAMED]), "."] if bare[1:] else ["."]
    if mixed := [need for need in figures.needs_in("mixed") if need["share"] >= _LARGE]:
        line += [" ", Strong(percent(sum(need["share"] for need in mixed))), " is in "]
        line += [*_listed(figures, mixed), ": mixed, with no one intent, and worth splitting."]
    return line


def _failing(figures: Figures) -> Line:
    if not (total := figures.outcomes)["rated"]:
        return []
    some = f"{total['rated']:,} requests with an outcome"
    rated = whole(figures) if total["rated"] == figures.total else some
    line = [Strong(f"{total['failure_rate']:.0%}"), f" of the {rated} failed."]
    for handled, among in (False, "the new intents"), (True, "the known ones"):
        for need in figures.failing(handled)[:1]:
            line += [f" Of {among}, " if figures.covered else " ", *_listed(figures, [need])]
            line += [f" fails most: {need['failed']:,} of {need['rated']:,}."]
    return line


def _changes(figures: Figures, alerts: list[Alert]) -> list[Line]:
    if figures.state.snapshot.timeline is None:
        return []
    if not alerts:
        return [[no_alerts(figures)]]
    # The first of each kind, then the others.
    firsts = [next(a for a in alerts if a.kind == alert.kind) for alert in alerts]
    told = sorted(alerts, key=lambda alert: alert not in firsts)[:_NAMED]
    lines = [[Strong(alert.name), f" {alert.summary}."] for alert in told]
    if len(alerts) > len(told):
        lines[-1].append(f" All {len(alerts):,} alerts are below.")
    return lines


def _listed(figures: Figures, needs: list[Row]) -> Line:
    line = []
    for place, need in enumerate(needs):
        joint = "" if not place else " and " if place == len(needs) - 1 else ", "
        line += [joint, Strong(public_name(figures, need["name"]))]
    return line
