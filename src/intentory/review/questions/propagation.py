"""The queries around the answers that are sure enough to train on."""

import numpy as np
import polars as pl

from intentory.labels import Origin
from intentory.review.questions.labelling import labelling_of, margins
from intentory.workspace.decisions import Topic, standing
from intentory.workspace.state import State

_SURE = 0.25  # margin


def propagated(state: State) -> pl.DataFrame:
    """key, label and margin of the sample's queries whose likeliest label was given as an answer.

    The label is null where it is unsure, and for a query that arrived after the last such answer.
    """
    labelling = labelling_of(state)
    scores = labelling.scores(np.arange(len(labelling.pool)))
    label = pl.Series(labelling.labels).gather(scores.argmax(axis=1))
    arrived = state.snapshot.queries["arrived"].gather(labelling.pool.rows)
    table = labelling.queries.with_columns(label=label, margin=margins(scores), arrived=arrived)
    last_run = pl.col("label").replace_strict(
        _last_runs(state), default=None, return_dtype=pl.Int32
    )
    sure = (pl.col("margin") >= _SURE) & (pl.col("arrived") <= last_run)
    return table.filter(
        pl.col("origin").ne_missing(Origin.CONFIRMED), last_run.is_not_null()
    ).select("key", pl.when(sure).then("label"), "margin")


def _last_runs(state: State) -> dict[str, int]:
    """For each label, the number of the run in which a person last gave it as an answer."""
    numbers = {name: number for number, name in enumerate(state.snapshot.about.runs)}
    run_of = {
        edit.subject: numbers.get(action.run, 0)
        for action in standing(state.actions)
        if action.kind == "answer"
        for edit in action.edits
        if edit.topic == Topic.ANSWER
    }
    answers = state.answers.select("intent", "key").iter_rows()
    return dict(sorted((intent, run_of.get(key, 0)) for intent, key in answers))
