"""A state of the workspace, as the JSON that the page draws."""

from typing import Any

import polars as pl

from intentory.reports.coverage import STATUSES, coverage
from intentory.review.members import by_traffic, typical_and_borderline
from intentory.workspace.decisions import standing
from intentory.workspace.state import State

Json = dict[str, Any]
_HISTORY = 200


def overview(state: State, name: str) -> Json:
    traffic = pl.when(~pl.col("left_out")).then("traffic")
    clusters = state.clusters.select(
        *("cluster", "intent", "covered_by", "suggested_name", "status", "left_out"),
        *("queries", "traffic", "added", "cohesion", "nearest"),
        share=(traffic / traffic.sum()).fill_nan(0),
        example=pl.col("examples").list.first().str.head(200),
    )
    history = reversed(standing(state.actions)[-_HISTORY:])
    return {
        "name": name,
        "version": state.version,
        "clusters": clusters.to_dicts(),
        "coverage": coverage(state.clusters).to_dicts(),
        "decided_share": clusters.drop_nulls("intent")["share"].sum(),
        "grew": bool((clusters["added"] != clusters["traffic"]).any()),
        "statuses": STATUSES,
        "intents": state.intents,
        "left_out": list(state.left_out),
        "history": [{"id": a.id, "summary": a.summary, "at": a.at} for a in history],
    }


def cluster(state: State, cluster: int, listed: int) -> Json:
    """With `listed`, that many of its queries, in place of the typical and borderline ones."""
    detail = {column: state.described(cluster)[column] for column in ("top_terms", "top_sites")}
    if listed:
        return detail | {"listed": queries(by_traffic(state, cluster, listed))}
    typical, borderline = typical_and_borderline(state, cluster)
    return detail | {"typical": queries(typical), "borderline": queries(borderline)}


def queries(table: pl.DataFrame) -> list[Json]:
    return table.select("key", "text", "count", "cluster", "score", "origin").to_dicts()
