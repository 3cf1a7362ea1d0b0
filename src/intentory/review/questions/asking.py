"""The next round of questions."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from intentory.arrays import Bools, Floats, Ints
from intentory.errors import IntentoryError
from intentory.labels import DISCARD, Origin
from intentory.review.conditions import IS_ANSWERED, IS_CLAIMED, IS_REQUEST
from intentory.review.questions.labelling import Labelling, labelling_of, margins
from intentory.review.questions.selection import most_informative, weighted_sample
from intentory.review.suggestions import suggested_clusters
from intentory.text.key import query_key
from intentory.text.query_keys import query_keys
from intentory.threads import one_blas_thread
from intentory.workspace.state import State

ROUND = 20
COLUMNS = pl.Schema(
    {
        "text": pl.String(),
        "suggestion": pl.String(),
        "alternatives": pl.List(pl.String),
        "intent": pl.String(),  # empty, for the answer
        "count": pl.Int64(),
        "new": pl.Boolean(),  # the suggestion is a name that no intent has yet
        "why": pl.String(),  # doubt, claimed, audit or model
    }
)

_SURVEY, _CANDIDATES = 4_000, 1_500  # queries that are scored, and those then compared
_DOUBT = 0.3  # the margin at which doubt has fallen to 1/e
_CLAIMED_EVERY, _AUDIT_EVERY = 4, 10  # one question in so many, where there are such queries
_ALTERNATIVES = 4
_FAILURE_RATE = pl.col("failed").fill_null(0) / pl.col("count").clip(1)
_LEAST_RATE = 0.05  # overall, so that a few rare failures do not get every question
_NEAR = 0.2  # the score below which no label is suggested over the cluster's name


@one_blas_thread
def questions(
    state: State, count: int = ROUND, pending: Iterable[str] = (), only: pl.Expr | None = None
) -> pl.DataFrame:
    """COLUMNS, for up to `count` queries. The same state gives the same questions.

    `pending` are texts that have been asked and not yet answered. They and their like are avoided.
    `only` limits the queries, for an LLM. Without it, up to half of the round are the LLM's doubts.
    """
    if count < 1:
        raise IntentoryError(f"--count takes a number from 1 up, not {count}.")
    labelling = labelling_of(state)
    waiting = labelling.where(pl.col("key").is_in([*map(query_key, pending)]) | pl.col("skipped"))
    free = _askable(state, labelling) & ~waiting
    doubts = _doubts_of_model(state, labelling)
    doubts = doubts[~waiting[doubts]][: (count + 1) // 2 if only is None else 0]
    free &= True if only is None else labelling.where(only)
    free[doubts], count = False, count - len(doubts)
    answered = labelling.regression.answered
    asked = np.concatenate([answered[~labelling.suspect], np.flatnonzero(waiting)])
    done = len(answered) + int(waiting.sum())
    random = np.random.default_rng(done)
    traffic, points = labelling.pool.traffic, labelling.regression.space.smooth
    # Where outcomes are known, the failures count for about as much as all the rest.
    failing = labelling.queries.select(_FAILURE_RATE).to_series().to_numpy()
    overall = max(traffic @ failing / max(traffic.sum(), 1), _LEAST_RATE)
    urgency = traffic * (1 + failing / overall)

    def choose(among: Bools, most: int, known: Ints) -> Ints:
        rows, weights = weighted_sample(urgency * among, max(_SURVEY, most), random)
        if not most or not len(rows):
            return rows[:0]
        weights = weights * np.exp(-margins(labelling.scores(rows)) / _DOUBT)
        places, weights = weighted_sample(weights, max(_CANDIDATES, most), random)
        rows = rows[places]
        return rows[most_informative(points[rows], weights, points[known], most)]

    claimed = choose(free & labelling.where(IS_CLAIMED), _share(count, _CLAIMED_EVERY, done), asked)
    free[claimed] = False
    covered = free & labelling.where(pl.coalesce("intent", "covered_by").is_not_null())
    audits = _share(count - len(claimed), _AUDIT_EVERY, done)
    audit, _ = weighted_sample(traffic * covered, audits, random)
    free[audit] = False
    rest = count - len(claimed) - len(audit)
    doubt = choose(free, rest, np.concatenate([asked, claimed, audit]))
    groups = {"doubt": doubt, "claimed": claimed, "audit": audit}
    # Spread evenly, for a person who stops in the middle of a round.
    order = np.argsort(np.concatenate([_places(len(rows)) for rows in groups.values()]))
    why = np.repeat(list(groups), [len(rows) for rows in groups.values()])
    rows = np.concatenate([doubts, np.concatenate(list(groups.values()))[order]])
    return _table(state, labelling, rows, [*["model"] * len(doubts), *why[order]])


def _doubts_of_model(state: State, labelling: Labelling) -> Ints:
    """Rows of the pool: those that an LLM was unsure of, then its answers that are disputed."""
    by_model = pl.col("origin") == Origin.MODEL.value
    if (own := state.decisions.queries.filter(by_model)).is_empty():
        return np.zeros(0, np.int64)
    unsure = labelling.where(pl.col("id").is_in(own["id"].implode()) & pl.col("intent").is_null())
    disputed = np.array(list(labelling.disputed()), np.int64)
    rows = np.concatenate([np.flatnonzero(unsure), disputed[labelling.where(by_model)[disputed]]])
    return np.asarray(rows[~labelling.where(pl.col("removed") | ~IS_REQUEST)[rows]])


def _share(count: int, one_in: int, done: int) -> int:
    """How many of the next questions are of a sort, so that small rounds get their turn too."""
    return (done + count) // one_in - done // one_in


def _places(count: int) -> Floats:
    return np.asarray((np.arange(count) + 0.5) / max(count, 1))


def _askable(state: State, labelling: Labelling) -> Bools:
    """Requests that nobody has labelled, and the heaviest of each undecided group of small talk."""
    given = pl.col("key").is_in(query_keys(state.known["text"]).implode())
    heaviest = pl.int_range(pl.len()) == pl.col("count").arg_max()
    small_talk = (pl.col("kind") == "small_talk") & pl.col("intent").is_null()
    small_talk &= (heaviest & ~IS_ANSWERED.any()).over("cluster", "kind")
    wanted = IS_REQUEST | small_talk
    ignored = pl.col("intent").eq_missing(DISCARD) | pl.col("removed")
    return labelling.where(wanted & ~IS_ANSWERED & ~given & ~ignored)


def _table(state: State, labelling: Labelling, rows: Ints, why: Iterable[str]) -> pl.DataFrame:
    table, names = [], dict(suggested_clusters(state)["cluster", "suggested_name"].rows())
    queries = labelling.queries[rows].iter_rows(named=True)
    for query, scores, reason in zip(queries, labelling.scores(rows), why, strict=True):
        ranked = [labelling.labels[n] for n in np.argsort(-scores, kind="stable") if scores[n] > 0]
        stated = [query["intent"], query["covered_by"]]
        name = state.label(query["cluster"])
        if name in (None, DISCARD):
            name = names[query["cluster"]]
        first = ranked[:1] if scores.max() >= _NEAR or any(stated) else [name]
        offered = dict.fromkeys([*first, *stated, *ranked, name])
        suggestion, *others = (each for each in offered if each not in (None, DISCARD))
        alternatives = [each for each in others if each in labelling.labels][:_ALTERNATIVES]
        new = suggestion not in labelling.labels
        table.append((query["text"], suggestion, alternatives, None, query["count"], new, reason))
    return pl.DataFrame(table, COLUMNS, orient="row")
