"""What a run, and people's decisions on it, tell the next run."""

from collections.abc import Collection, Iterator

import polars as pl

from intentory.labels import NONE, Origin
from intentory.workspace.decisions import DISCARD, Topic
from intentory.workspace.state import State

CARRIED = ("key", "count", "added", "cluster", "score", "fitted", "kind", "topic", "arrived")
_SUREST = 20  # queries of a named cluster


def carried(state: State) -> Iterator[pl.DataFrame]:
    """Every query, in tables. The tail of a cluster that was divided is assigned anew, and a
    query whose correction was undone has no kind."""
    merges = {action.id for action in state.actions if action.kind == "merge"}
    dividing = (a for a in state.moves_since_run if a.kind == "split" or a.undoes in merges)
    divided = {move.source for action in dividing for move in action.moves}
    kind = pl.when(~_among(undone_kinds(state))).then("kind")
    tables = (table.with_columns(kind) for table in state.with_tail())
    yield next(tables)
    for tail in tables:
        yield tail.with_columns(pl.when(~pl.col("cluster").is_in(divided)).then("cluster"))


def corrected_kinds(state: State) -> pl.DataFrame:
    """key and kind."""
    return state.queries.filter(_among(state.kinds)).select("key", "kind")


def undone_kinds(state: State) -> set[int | str]:
    """The clusters and keys whose corrected kind the run stored, and a person then took back."""
    decided = state.snapshot.about.decided
    undos = (a for a in state.actions if a.undoes and a.undoes <= decided < a.id)
    return {edit.subject for undo in undos for edit in undo.edits if edit.topic == Topic.KIND}


def _among(subjects: Collection[int | str]) -> pl.Expr:
    clusters = [subject for subject in subjects if isinstance(subject, int)]
    keys = pl.Series([key for key in subjects if isinstance(key, str)], dtype=pl.String)
    return pl.col("cluster").is_in(clusters) | pl.col("key").is_in(keys.implode())


def labelled_queries(state: State) -> pl.DataFrame:
    """text and label: what people answered, and the surest queries of the clusters they named."""
    named = state.queries.filter(state.reviewed | (pl.col("origin") == Origin.CONFIRMED))
    named = named.filter(~pl.col("intent").is_in([NONE, DISCARD]))
    surest = pl.int_range(pl.len()).over("cluster") < _SUREST
    ranked = named.sort("score", "key", descending=[True, False])
    return ranked.filter(surest | (pl.col("origin") == Origin.CONFIRMED)).select(
        "text", label="intent"
    )
