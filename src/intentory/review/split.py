"""Dividing one cluster: by sentence vectors where there are some, else by words."""

from collections.abc import Callable

import numpy as np
import polars as pl

from intentory.arrays import Ints
from intentory.discovery.fitting.features import count_content
from intentory.discovery.joint.split import split as divide
from intentory.discovery.large.student import Student
from intentory.errors import IntentoryError
from intentory.progress import counted
from intentory.review.conditions import IS_CONFIRMED
from intentory.review.search import vectors_of
from intentory.workspace.journal import Action
from intentory.workspace.state import State

_MOST_PARTS = 20
_FITTED = 2_000  # of a cluster's queries; the others follow by their words
_ENOUGH_VECTORS = 20
_STEP = 20_000  # queries


def split(state: State, cluster: int, parts: int, new_ids: Callable[[int], list[int]]) -> Action:
    parent = state.described(cluster)
    cluster, columns = parent["cluster"], ("id", "text", "count", "score", "intent", "origin")
    queries = state.members([cluster], "cluster", *columns)
    if not 2 <= parts <= min(len(queries), _MOST_PARTS):
        size = counted(len(queries), "query", "queries")
        raise IntentoryError(
            f"Cluster {cluster} has {size} and cannot be split into {parts}. A split makes from 2 "
            f"to {_MOST_PARTS} parts."
        )
    part, by = _parts(state, queries, parts)
    queries = queries.with_columns(part=part)
    # The part that keeps the id: what a person put there, then what a known intent matches best.
    belongs = IS_CONFIRMED & pl.col("intent").eq_missing(state.label(cluster))
    merit = pl.col("score").mean() if parent["covered_by"] else pl.col("count").sum()
    ranked = queries.group_by("part").agg(confirmed=belongs.sum(), merit=merit)
    order = ranked.sort("confirmed", "merit", "part", descending=True)["part"]
    queries = queries.filter(~belongs, pl.col("part") != order[0])
    others = order.filter(order.is_in(queries["part"].unique().implode()))
    if others.is_empty():
        raise IntentoryError(
            f"The queries of cluster {cluster} are too alike to split, or were confirmed there. "
            "Move those that do not belong."
        )
    # The new parts are undecided, but what was said of single queries stays.
    named = ~IS_CONFIRMED & (pl.col("intent") == state.verdicts.get(cluster, "")).fill_null(False)
    changes, ids = state.decisions.changes, new_ids(len(others))
    moves = []
    for number, id in zip(others, ids, strict=True):
        moves += changes(queries.filter(named, part=number), cluster=id, label=None, origin=None)
        moves += changes(queries.filter(~named, part=number), cluster=id)
    summary = f"Split {', '.join(map(str, ids))} off cluster {cluster}, by {by}"
    return Action("split", summary, [], moves)


def _parts(state: State, queries: pl.DataFrame, parts: int) -> tuple[Ints, str]:
    """Each query's part, and what they were divided by. They come by id, so in random order."""
    seed, lexicon, texts = state.snapshot.settings.seed, state.snapshot.lexicon, queries["text"]
    fitted, vectors = vectors_of(state.snapshot, queries["id"])
    if vectors is None or len(fitted) < max(parts, min(len(texts), _ENOUGH_VECTORS)):
        fitted, vectors = np.arange(len(texts)), None
    fitted = fitted[:_FITTED]
    prepared = lexicon.prepare(texts.gather(fitted))
    vectors = vectors if vectors is None else vectors[:_FITTED]
    part = own = divide(vectors, count_content(prepared), parts, seed)
    if len(fitted) < len(texts):
        student = Student.fit(prepared, pl.Series(own))
        pieces = (lexicon.prepare(texts[at : at + _STEP]) for at in range(0, len(texts), _STEP))
        part = np.concatenate([student.probabilities(piece).argmax(axis=1) for piece in pieces])
        part[fitted] = own
    return part, "words" if vectors is None else "meaning"
