"""Needs and queries in their conversations. A workspace keeps only the users' turns."""

import polars as pl

from intentory.reports.demand import with_need
from intentory.reports.figures import Figures
from intentory.text.key import query_key
from intentory.workspace.state import State

_TURNS_AROUND = 10


def conversation_shares(figures: Figures) -> dict[str, float]:
    """For each need, the share of conversations that raise it. Empty without conversation ids."""
    turns = figures.state.snapshot.turns
    if turns.is_empty():
        return {}
    raised = with_need(figures.demand).select("key", "need").join(turns.lazy(), on="key")
    share = pl.col("conversation").n_unique() / turns["conversation"].n_unique()
    return dict(raised.group_by("need").agg(share).collect().iter_rows())


def conversations_with(state: State, text: str, count: int = 3) -> pl.DataFrame:
    """conversation, position, text and kind of the turns around a query, in its first `count`
    conversations. `asked` marks the query itself."""
    turns, asked = state.snapshot.turns, pl.col("key") == query_key(text)
    found = turns.filter(asked).unique("conversation", keep="first", maintain_order=True)
    found = found.head(count).select("conversation", at="position")
    around = turns.join(found, on="conversation", maintain_order="left").filter(
        (pl.col("position").cast(pl.Int64) - pl.col("at")).abs() <= _TURNS_AROUND
    )
    texts = state.queries.select("key", "text", "kind")
    return around.join(texts, on="key", maintain_order="left").select(
        "conversation", "position", "text", "kind", asked=asked
    )
