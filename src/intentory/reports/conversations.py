"""Needs and queries in their conversations. A workspace keeps only the users' turns."""

import polars as pl

from intentory.reports.demand import demand
from intentory.reports.figures import Figures
from intentory.review.caching import keep_latest
from intentory.review.labelling import ids_of
from intentory.workspace.state import State

_TURNS_AROUND = 10


@keep_latest
def conversation_shares(figures: Figures) -> dict[str, float]:
    """For each need, the share of conversations that raise it. Empty without conversation ids."""
    state, turns = figures.state, figures.state.snapshot.turns
    if turns.is_empty():
        return {}
    columns = "conversation", "cluster", "kind", "intent", "covered_by"
    said = (rows.join(turns.lazy(), on="id").select(columns) for rows in state.partitions())
    raised = figures.with_need(demand(state, pl.concat(each.collect() for each in said)))
    share = pl.col("conversation").n_unique() / turns["conversation"].n_unique()
    return dict(raised.group_by("need").agg(share).iter_rows())


def conversations_with(state: State, text: str, count: int = 3) -> pl.DataFrame:
    """conversation, position, text and kind of the turns around a query, in its first `count`
    conversations. `asked` marks the query itself."""
    turns, asked = state.snapshot.turns, pl.col("id") == ids_of([text])[0]
    found = turns.filter(asked).unique("conversation", keep="first", maintain_order=True)
    found = found.head(count).select("conversation", at="position")
    around = turns.join(found, on="conversation", maintain_order="left").filter(
        (pl.col("position").cast(pl.Int64) - pl.col("at")).abs() <= _TURNS_AROUND
    )
    texts = state.rows(around["id"].unique()).select("id", "text", "kind")
    return around.join(texts, on="id", maintain_order="left").select(
        "conversation", "position", "text", "kind", asked=asked
    )
