"""What `discover` prints. Like the report, it shows nothing private."""

import polars as pl

from intentory.cli.terminal import plain, print_table
from intentory.progress import counted
from intentory.reports import gaps
from intentory.reports.conversations import conversation_shares
from intentory.reports.figures import Figures, Row, figures_of
from intentory.reports.samples import with_texts
from intentory.reports.topics import Topics
from intentory.reports.wording import percent, public_name, summary, whole
from intentory.text.redaction import shown
from intentory.workspace.state import State

_LISTED, _NAMED = 10, 3  # rows of a table, and names in a line


def print_findings(state: State, growth: bool) -> None:
    """With `growth`, also what the latest logs added."""
    figures = figures_of(state)
    _print_largest(figures)
    _print_groups(figures)
    if growth:
        _print_added(figures)
    print("", *map(plain, _remarks(figures)), summary(figures), sep="\n")


def _print_largest(figures: Figures) -> None:
    undecided = figures.needs_in("new") + figures.needs_in("mixed")
    if not (needs := undecided or figures.needs_in("known", "decided")):
        return
    are_new = undecided and figures.state.intents
    print("\nThe largest new clusters:\n" if are_new else "\nThe largest clusters:\n")
    conversations = conversation_shares(figures)
    header = ["Cluster", "Suggested name", whole(figures).capitalize()]
    if conversations:
        header.append("Conversations")
    rows = []
    for need in with_texts(figures, needs[:_LISTED]):
        row = [need["cluster"], _name(figures, need), percent(need["share"])]
        if conversations:
            row.append(percent(conversations.get(need["need"], 0)))
        rows.append([*row, _examples(figures, need)])
    print_table([*header, "Examples"], rows)


def _print_groups(figures: Figures) -> None:
    if figures.groups["clusters"].sum() > 3 * _LISTED:
        print("\nGroups:\n")
        print_table(
            ["Group", "Share", "Undecided", "Clusters"],
            [
                (
                    public_name(figures, g["group"]),
                    percent(g["share"]),
                    percent(g["uncovered"]),
                    g["clusters"],
                )
                for g in figures.groups.to_dicts()
            ],
        )


def _print_added(figures: Figures) -> None:
    clusters = figures.clusters.filter(pl.col("counted") > 0)
    if not 0 < clusters["added"].sum() < clusters["traffic"].sum():
        return
    print("\nWhat grew most:\n")
    rows = []
    grown = clusters.filter(pl.col("added") > 0)
    for cluster in grown.sort("added", descending=True, maintain_order=True).head(5).to_dicts():
        earlier = cluster["traffic"] - cluster["added"]
        before = f"{earlier:,}" if earlier else "new"
        rows.append([cluster["cluster"], _name(figures, cluster), before, f"{cluster['added']:+,}"])
    print_table(["Cluster", "Name", "Traffic before", "Added"], rows)


def _remarks(figures: Figures) -> list[str]:
    lines = [
        f"Navigational, only a name or a site: {percent(need['share'])} of {whole(figures)}."
        for need in figures.needs_in("navigational")
    ]
    if mixed := figures.needs_in("mixed"):
        share = percent(sum(need["share"] for need in mixed))
        lines.append(f"Mixed, with no one intent: {counted(len(mixed), 'cluster')}, {share}.")
    cells = Topics(figures).uncovered(_NAMED)
    for title, needs in {
        "Largest gaps by subject": [c | {"name": f"{c['name']} ({c['topic']})"} for c in cells],
        "Hidden gaps in covered clusters": gaps.hidden(figures),
        "Near misses of known intents": gaps.missed(figures, examples=0),
    }.items():
        if named := [
            f"{public_name(figures, n['name'])} {percent(n['share'])}" for n in needs[:_NAMED]
        ]:
            lines.append(f"{title}: {'; '.join(named)}.")
    return lines


def _name(figures: Figures, need: Row) -> str:
    name = public_name(figures, need["name"])
    return f"{name} (mixed)" if need["section"] == "mixed" else name


def _examples(figures: Figures, need: Row) -> str:
    titled = sorted(need["texts"], key=lambda text: text != need["title"])
    short = (" ".join(text.split()) for text in shown(titled, 2, figures.state.snapshot.corpus))
    return " · ".join(text if len(text) <= 60 else f"{text[:59]}…" for text in short)
