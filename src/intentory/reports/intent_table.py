"""Every intent of a workspace, with its examples, its traffic and its nearest rivals."""

from collections import Counter, defaultdict

import polars as pl

from intentory.labels import split_labels
from intentory.reports.demand import by_intent
from intentory.reports.failures import OUTCOMES
from intentory.reports.figures import figures_of
from intentory.review.examples import examples_of
from intentory.workspace.state import State

_RIVALS = 3
_COLUMNS = pl.Schema(
    {"intent": str, "description": str, "known": bool, "left_out": bool}
    | {"clusters": list[int], "rivals": list[str]}
)


def intent_table(state: State) -> pl.DataFrame:
    """`intent_figures`, and after `queries` the number of `examples` that training would use."""
    table, labels = intent_figures(state), examples_of(state)["label"]
    counts = Counter(intent for label in labels for intent in split_labels(label))
    examples = pl.Series("examples", [counts[intent] for intent in table["intent"]], pl.Int64)
    return table.insert_column(table.columns.index("queries") + 1, examples)


def intent_figures(state: State) -> pl.DataFrame:
    """intent, description, known, traffic, share, queries, failed, failure_rate, failure_low,
    failure_high, left_out, clusters and rivals, by traffic. Rivals have the nearest clusters."""
    clusters: dict[str | None, list[int]] = defaultdict(list)
    rivals: dict[str | None, Counter[str]] = defaultdict(Counter)
    for cluster, row in state.descriptions.items():
        clusters[own := state.label(cluster)].append(cluster)
        for rank, near in enumerate(row["nearest"]):
            if (other := state.label(near)) and other != own and other in state.intents:
                rivals[own][other] += len(row["nearest"]) - rank
    rows = []
    for name in state.intents:
        nearest = [rival for rival, _ in rivals[name].most_common(_RIVALS)]
        facts = state.catalogue.descriptions.get(name), name in state.known_intents
        rows.append((name, *facts, name in state.left_out, sorted(clusters[name]), nearest))
    table = pl.DataFrame(rows, _COLUMNS, orient="row")
    figures, sizes = figures_of(state), ["traffic", "queries", "rated", "failed"]
    requests = by_intent(figures.cells.filter(kind="request").drop_nulls("label"))
    counted = pl.col("count").filter(pl.col("status") != "left_out").sum()
    traffic = requests.group_by(intent="label").agg(
        pl.sum("queries", "rated", "failed"), traffic=pl.sum("count"), counted=counted
    )
    return (
        table.join(traffic, on="intent", how="left")
        .with_columns(
            pl.col("counted", *sizes).fill_null(0).round().cast(pl.Int64),
            share=pl.when(~pl.col("left_out")).then(figures.share("counted").fill_null(0)),
        )
        .select(
            *("intent", "description", "known", "traffic", "share", "queries"),
            *(*OUTCOMES, "left_out", "clusters", "rivals"),
        )
        .sort("traffic", "intent", descending=[True, False])
    )
