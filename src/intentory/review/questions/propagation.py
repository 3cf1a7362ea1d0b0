"""The queries around the answers that are sure enough to train on."""

import numpy as np
import polars as pl

from intentory.arrays import Floats, Ints
from intentory.labels import NONE
from intentory.review.conditions import IS_ANSWERED
from intentory.review.questions.labelling import Labelling, labelling_of, margins
from intentory.workspace.journal import standing
from intentory.workspace.state import State

# The margin that a label needs grows with the log of its answers, since their scores add up.
_PER_LOG_ANSWER = 0.14
_LEAST, _MOST = 0.15, 0.8  # bounds of that margin; only a rewording of an answer reaches the upper
_PRIOR = 0.3  # the share of the prior's score that does not count toward it


def propagated(state: State) -> pl.DataFrame:
    """For each query of the sample that nobody labelled: its key, its cluster's intent, its
    likeliest label, the margin of that, and whether it is `sure` enough to train on.

    A query can be sure only of an intent that was given as an answer after it arrived. Nor can it
    be sure of `none`, since the neighbours of an out-of-scope message are often in scope.
    """
    labelling = labelling_of(state)
    scores = labelling.scores(np.arange(len(labelling.pool)))
    table = labelling.queries.with_columns(
        likeliest=pl.Series(labelling.labels).gather(scores.argmax(axis=1)),
        margin=margins(scores),
        bar=_bars(labelling, scores.argmax(axis=1)),
    )
    runs = _last_runs(state)
    last_run = pl.col("likeliest").replace_strict(runs, default=-1, return_dtype=pl.Int32)
    sure = (pl.col("margin") >= pl.col("bar")) & (pl.col("arrived") <= last_run)
    sure &= pl.col("likeliest") != NONE
    unlabelled = table.filter(~IS_ANSWERED)
    return unlabelled.select("key", "intent", "likeliest", "margin", sure=sure)


def _bars(labelling: Labelling, best: Ints) -> Floats:
    """For each query, the margin from which its `best` label is right over nine times in ten."""
    answers = np.bincount(labelling.answers, minlength=len(labelling.labels)).clip(1)
    # While answers are few, most intents have none, so a label leads for want of rivals.
    total = max(len(labelling.answers), 1)
    bars = min(0.4 + total**-0.5, 50 / total) + _PER_LOG_ANSWER * np.log(answers)
    prior = labelling.prior[np.arange(len(best)), best]
    return np.asarray(bars.clip(_LEAST, _MOST)[best] + _PRIOR * prior)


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
