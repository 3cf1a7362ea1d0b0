"""Every intent of a workspace, with its examples, its traffic and its nearest rivals."""

from collections import Counter, defaultdict

import polars as pl

from intentory.labels import SEPARATOR
from intentory.workspace.state import State

_RIVALS = 3


def intent_table(state: State, examples: pl.DataFrame) -> pl.DataFrame:
    """intent, known, left_out, clusters, examples, traffic, queries and rivals, by traffic.

    `examples` are those that training would use. Rivals have the clusters nearest to its own.
    """
    clusters: dict[str | None, list[int]] = defaultdict(list)
    rivals: dict[str | None, Counter[str]] = defaultdict(Counter)
    for cluster, row in state.descriptions.items():
        clusters[own := state.label(cluster)].append(cluster)
        for rank, near in enumerate(row["nearest"]):
            if (other := state.label(near)) and other != own and other in state.intents:
                rivals[own][other] += len(row["nearest"]) - rank
    rows = [
        (
            intent,
            intent in state.known_intents,
            intent in state.left_out,
            sorted(clusters[intent]),
            [rival for rival, _ in rivals[intent].most_common(_RIVALS)],
        )
        for intent in state.intents
    ]
    schema = {
        "intent": pl.String(),
        "known": pl.Boolean(),
        "left_out": pl.Boolean(),
        "clusters": pl.List(pl.Int64),
        "rivals": pl.List(pl.String),
    }
    by_label = state.sums.group_by(label=pl.coalesce("intent", "covered_by"))
    traffic = by_label.agg(traffic=pl.sum("count"), queries=pl.sum("queries")).collect()
    taught = examples.group_by("label").agg(examples=pl.len())
    return (
        pl.DataFrame(rows, schema, orient="row")
        .join(_by_intent(taught), on="intent", how="left")
        .join(_by_intent(traffic), on="intent", how="left")
        .with_columns(pl.col("examples", "traffic", "queries").fill_null(0).cast(pl.Int64))
        .sort("traffic", "intent", descending=[True, False])
    )


def _by_intent(by_label: pl.DataFrame) -> pl.DataFrame:
    intents = by_label.with_columns(intent=pl.col("label").str.split(SEPARATOR)).drop("label")
    return intents.explode("intent").group_by("intent").sum()
