"""The answers that deserve a second look."""

import numpy as np
import polars as pl

from intentory.arrays import Ints
from intentory.labels import Origin
from intentory.review.conditions import IS_REQUEST
from intentory.review.questions.labelling import Labelling
from intentory.workspace.state import State

_BY_MODEL = pl.col("origin") == Origin.MODEL.value


def disputed(labelling: Labelling) -> dict[int, str]:
    """For rows of the pool, clearest first: another label that the other answers give them."""
    scores = labelling.held_out()
    lead = scores.max(axis=1) - scores[np.arange(len(scores)), labelling.answers]
    return {
        int(labelling.regression.answered[n]): labelling.labels[scores[n].argmax()]
        for n in np.argsort(-lead, kind="stable")
        if lead[n] > 0
    }


def doubts_of_model(state: State, labelling: Labelling) -> Ints:
    """Rows of the pool: those that an LLM was unsure of, then its answers that are disputed."""
    if (own := state.decisions.queries.filter(_BY_MODEL)).is_empty():
        return np.zeros(0, np.int64)
    open_ = pl.col("id").is_in(own["id"].implode()) & pl.col("intent").is_null()
    rows = np.array(list(disputed(labelling)), np.int64)
    rows = np.concatenate(
        [np.flatnonzero(labelling.where(open_)), rows[labelling.where(_BY_MODEL)[rows]]]
    )
    return np.asarray(rows[~labelling.where(pl.col("removed") | ~IS_REQUEST)[rows]])
