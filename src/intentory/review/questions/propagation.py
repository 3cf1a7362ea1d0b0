"""The queries around the answers that are sure enough to train on."""

from functools import lru_cache

import numpy as np
import polars as pl

from intentory.review.conditions import IS_ANSWERED
from intentory.review.questions.labelling import labelling_of, margins
from intentory.workspace.journal import standing
from intentory.workspace.state import State

_LEAST, _OF_BEST = 0.15, 0.3  # a sure margin: at least so much, and so much of its label's widest


def contradicted(state: State) -> pl.Series:
    """The keys of decided clusters' members to which the answers give another label."""
    if state.answers.is_empty() or not state.verdicts:
        return pl.Series(dtype=pl.String)
    return propagated(state).filter(pl.col("likeliest") != pl.col("intent"))["key"]


@lru_cache(maxsize=1)
def propagated(state: State) -> pl.DataFrame:
    """For each query of the sample that nobody labelled: its key, its cluster's intent, its
    likeliest label, the margin of that, and whether it is `sure` enough to train on.

    Only a label that was given as an answer can be sure, for queries that were there by then.
    """
    labelling = labelling_of(state)
    scores = labelling.scores(np.arange(len(labelling.pool)))
    table = labelling.queries.with_columns(
        likeliest=pl.Series(labelling.labels).gather(scores.argmax(axis=1)),
        margin=margins(scores),
    )
    last_run = pl.col("likeliest").replace_strict(
        _last_runs(state), default=-1, return_dtype=pl.Int32
    )
    bar = (_OF_BEST * pl.max("margin").over("likeliest")).clip(_LEAST)
    sure = (pl.col("margin") >= bar) & (pl.col("arrived") <= last_run)
    unlabelled = table.filter(~IS_ANSWERED)
    return unlabelled.select("key", "intent", "likeliest", "margin", sure=sure)


def _last_runs(state: State) -> dict[str, int]:
    """For each label, the number of the run in which a person last gave it as an answer."""
    numbers = {name: number for number, name in enumerate(state.snapshot.about.runs)}
    return {
        label: numbers.get(action.run, 0)
        for action in standing(state.decisions.actions)
        if action.kind == "answer"
        for change in action.changes
        if (label := state.catalogue.named(change.new.get("label")))
    }
