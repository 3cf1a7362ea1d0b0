"""What `discover` prints. Like the report, it shows nothing private."""

import json

from intentory.cli.terminal import plain, print_table
from intentory.commands.workspace import Workspace
from intentory.progress import counted
from intentory.reports import gaps
from intentory.reports.alerts import alerts_of
from intentory.reports.articles import articles_of
from intentory.reports.figures import Figures, Row, figures_of
from intentory.reports.topics import Topics
from intentory.reports.wording import no_alerts, percent, public_name, rate, summary, whole
from intentory.text.excerpt import excerpt
from intentory.text.redaction import shown
from intentory.workspace.state import State

_LISTED, _NAMED = 10, 3  # rows of a table, and names in a line


def print_findings(state: State) -> None:
    figures = figures_of(state)
    _print_largest(figures)
    _print_groups(figures)
    _print_alerts(figures)
    print("", *map(plain, _remarks(figures)), summary(figures), sep="\n")


def findings_json(work: Workspace) -> str:
    covered = work.covered
    found = {
        "covered": covered and covered.estimate,
        "covered_range": covered and [covered.low, covered.high],
        "alerts": work.alerts.to_dicts(),
    }
    return json.dumps(found, indent=2, default=str)


def _print_largest(figures: Figures) -> None:
    undecided, failing = figures.needs_in("new", "mixed"), figures.failing(handled=True)
    new = " new" if undecided and figures.state.intents else ""
    failed = figures.outcomes["failed"]
    title = f"The{new} clusters that fail most" if failed else f"The largest{new} clusters"
    _print_needs(figures, title, (undecided or figures.needs_in("known", "decided"))[:_LISTED])
    if undecided:
        _print_needs(figures, "Known intents that fail most", failing[:_NAMED], "Intent")


def _print_needs(
    figures: Figures, title: str, needs: list[Row], name: str = "Suggested name"
) -> None:
    conversations, rows = figures.conversation_shares, []
    for need in figures.with_texts(needs):
        mixed = " (mixed)" if need["section"] == "mixed" else ""
        row = {"Cluster": need["cluster"], name: public_name(figures, need["name"]) + mixed}
        row[whole(figures).capitalize()] = percent(need["share"])
        if figures.outcomes["failed"]:
            row["Failed"] = f"{need['failed']:,}" if need["rated"] else ""
            row["Failure rate"] = rate(need) if need["rated"] else ""
        if conversations:
            row["Conversations"] = percent(conversations.get(need["need"], 0))
        titled = sorted(need["texts"], key=lambda text: text != need["title"])
        rows.append(row | {"Examples": _short(shown(titled, 2, figures.state.snapshot.corpus))})
    if rows:
        print_table(list(rows[0]), [list(row.values()) for row in rows], title)


def _print_groups(figures: Figures) -> None:
    if figures.groups["clusters"].sum() > 3 * _LISTED:
        groups = figures.groups["group", "share", "open", "clusters"].rows()
        rows = [
            (public_name(figures, group), percent(share), percent(undecided), clusters)
            for group, share, undecided, clusters in groups
        ]
        print_table(["Group", "Share", "Of which undecided", "Clusters"], rows, "Groups")


def _print_alerts(figures: Figures) -> None:
    if alerts := alerts_of(figures.state):
        rows = [
            (a.cluster, f"{a.name} {a.summary}", f"{a.traffic:,}", _short(a.examples[:1]))
            for a in alerts[: 2 * _LISTED]
        ]
        print_table(["Cluster", "What has changed", "Traffic", "Example"], rows, "Alerts")
        if more := len(alerts[2 * _LISTED :]):
            print(f"The report has {more:,} more.")
    elif figures.state.snapshot.timeline:
        print(f"\n{no_alerts(figures)}")


def _remarks(figures: Figures) -> list[str]:
    lines = []
    if bare := figures.needs_in("navigational"):
        share = percent(sum(need["share"] for need in bare))
        lines.append(f"Navigational, only a name or a site: {share} of {whole(figures)}.")
    articles = vars(articles_of(figures)).items()
    if sizes := [f"{len(each):,} {name.replace('_', ' ')}" for name, each in articles if each]:
        lines.append(f"Articles, listed in the report: {', '.join(sizes)}.")
    if mixed := figures.needs_in("mixed"):
        share = percent(sum(need["share"] for need in mixed))
        lines.append(f"Mixed, with no one intent: {counted(len(mixed), 'cluster')}, {share}.")
    cells = Topics(figures).uncovered(_NAMED)
    for title, needs in {
        "Largest subjects of names and sites": bare if bare[1:] else [],
        "Largest gaps by subject": [c | {"name": f"{c['name']} ({c['topic']})"} for c in cells],
        "Hidden gaps in covered clusters": gaps.hidden(figures),
        "Near misses of known intents": gaps.missed(figures, examples=0),
    }.items():
        named = (f"{public_name(figures, n['name'])} {percent(n['share'])}" for n in needs[:_NAMED])
        if needs:
            lines.append(f"{title}: {'; '.join(named)}.")
    return lines


def _short(texts: list[str]) -> str:
    return " · ".join(excerpt(text, 60) for text in texts)
