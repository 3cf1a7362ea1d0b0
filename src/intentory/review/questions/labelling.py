"""What the known examples, the decisions on clusters and the answers say of each query."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from intentory.arrays import Bools, Floats, Ints, Sparse
from intentory.discovery.geometry import one_hot
from intentory.labels import DISCARD, NONE, Origin
from intentory.review.caching import keep_latest
from intentory.review.conditions import IS_ANSWERED, IS_CLAIMED
from intentory.review.questions.pool import Pool, pool_of, sureness
from intentory.review.questions.regression import NOISE, Regression
from intentory.threads import one_blas_thread
from intentory.workspace.state import State

_MOST_ANSWERS = 2_000  # the latest; the regression's time grows with their cube
# The score of a sure member of a decided cluster, and of a sure guess of the known examples.
_BY_CLUSTER, _BY_GUESS = 0.45, 0.7
# An answer is suspect if the others predict a score below this for it, though some share its label.
_SUPPORT, _SUSPECT_NOISE = 0.02, 1.0


@dataclass(frozen=True)
class Labelling:
    """A label scores about 1 where it applies and 0 where it does not."""

    pool: Pool
    queries: pl.DataFrame  # the pool's rows of `State.sample`
    labels: list[str]  # with `none`, and DISCARD
    prior: Sparse  # (pool, labels): the scores before any answer
    answers: Ints  # (answers,): the label of each of `regression.answered`
    suspect: Bools  # (answers,): perhaps a slip, so it counts less and similar ones get asked
    regression: Regression  # of what the answers add to the prior

    def scores(self, rows: Ints) -> Floats:
        """Shape (rows, labels)."""
        return np.asarray(self.prior[rows].toarray() + self.regression.predict(rows))

    def held_out(self) -> Floats:
        """The scores of each answered query without its own answer, shape (answers, labels)."""
        return np.asarray(one_hot(self.answers, len(self.labels)) - self.regression.residuals)

    def disputed(self) -> dict[int, str]:
        """For answered rows of the pool, clearest first: another label that the other answers
        predict."""
        scores = self.held_out()
        lead = scores.max(axis=1) - scores[np.arange(len(scores)), self.answers]
        order = np.argsort(-lead, kind="stable")[: (lead > 0).sum()]
        return {int(self.regression.answered[n]): self.labels[scores[n].argmax()] for n in order}

    def where(self, condition: pl.Expr) -> Bools:
        return self.queries.select(condition.fill_null(False)).to_series().to_numpy()


@keep_latest
@one_blas_thread
def labelling_of(state: State) -> Labelling:
    pool = pool_of(state.snapshot)
    queries = state.sample[pool.rows]
    named = {*state.intents, *queries["intent"].drop_nulls(), *queries["guess"].drop_nulls()}
    labels = sorted(named | {NONE, DISCARD})
    prior = _prior(queries.with_columns(sureness=sureness(state)), labels)
    singly = (a for a in state.decisions.actions if a.kind in ("answer", "move"))
    latest = {id: a.id for a in singly for change in a.changes for id in change.ids.tolist()}
    order = pl.col("id").replace_strict(latest, default=0, return_dtype=pl.Int64)
    confirmed = (
        queries.with_row_index()
        .filter(pl.col("intent").is_not_null(), IS_ANSWERED)
        .sort(order, "index")
        .tail(_MOST_ANSWERS)
    )
    answered, answers = confirmed["index"].to_numpy(), _numbers(confirmed["intent"], labels)
    targets = (one_hot(answers, len(labels)) - prior[answered]).toarray()
    regression = Regression.fit(pool, answered, targets)
    support = 1 - regression.residuals[np.arange(len(answers)), answers]
    suspect = (support < _SUPPORT) & (np.bincount(answers)[answers] > 1)
    if suspect.any():
        regression = replace(regression, noise=np.where(suspect, _SUSPECT_NOISE, NOISE))
    return Labelling(pool, queries, labels, prior, answers, suspect, regression)


def margins(scores: Floats) -> Floats:
    """By how much the best label leads. There are always two labels."""
    best = np.partition(scores, -2, axis=1)
    return np.asarray(np.maximum(best[:, -1] - np.maximum(best[:, -2], 0), 0))


def _prior(queries: pl.DataFrame, labels: list[str]) -> Sparse:
    """A cluster's decision outranks a guess, unless the known intent claims the query."""
    decided = pl.when(origin=Origin.INFERRED).then("intent")
    by_cluster = _BY_CLUSTER * pl.col("sureness")
    by_guess = _BY_GUESS * pl.col("guess_confidence") ** 2
    by_guess = (
        pl.when(decided.is_null() | (decided == pl.col("guess")))
        .then(pl.when(pl.col("covered_by").is_null()).then(by_guess / 2).otherwise(by_guess))
        .when(IS_CLAIMED)
        .then(by_cluster)
    )

    def votes(label: pl.Expr, score: pl.Expr) -> Sparse:
        names, scores = queries.select(label=label, score=score.fill_null(0).cast(pl.Float32))
        return one_hot(_numbers(names, labels), len(labels)).multiply(scores.to_numpy()[:, None])

    return votes(decided, by_cluster).tocsr().maximum(votes(pl.col("guess"), by_guess))


def _numbers(names: pl.Series, labels: list[str]) -> Ints:
    return names.cast(pl.Enum(labels)).to_physical().cast(pl.Int64).fill_null(-1).to_numpy()
