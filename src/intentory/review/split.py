"""Dividing one cluster: by sentence vectors where there are some, else by words."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from intentory.arrays import Ints
from intentory.discovery.describe.summary import describe
from intentory.discovery.fitting.features import count_content
from intentory.discovery.joint.split import split as divide
from intentory.discovery.large.assign import Assigner
from intentory.errors import IntentoryError
from intentory.progress import counted
from intentory.review.conditions import IS_CONFIRMED
from intentory.review.members import members
from intentory.review.operations import NewIds, created, redescribed
from intentory.review.search import vectors_of
from intentory.workspace.decisions import Action, Move
from intentory.workspace.state import State

_MOST_PARTS = 20
_FITTED = 2_000  # of a cluster's queries; the others follow by their words
_ENOUGH_VECTORS = 20
_OWN = ["suggested_name", "title", "mixed", "top_terms", "top_sites", "examples", "cohesion"]


def split(state: State, cluster: int, parts: int, new_ids: NewIds) -> Action:
    queries, parent = members(state, cluster), state.described(cluster)
    cluster, most = parent["cluster"], min(len(queries), _MOST_PARTS)
    if not 2 <= parts <= most:
        size = counted(len(queries), "query", "queries")
        raise IntentoryError(
            f"Cluster {cluster} has {size} and cannot be split into {parts}. A split makes from 2 "
            f"to {_MOST_PARTS} parts."
        )
    part, fitted, by = _parts(state, state.assignments.rows(cluster), queries["text"], parts)
    queries = queries.with_columns(part=part)
    # The part that keeps the id: what a person put there, then what a known intent matches best.
    merit = pl.col("score").mean() if parent["covered_by"] else pl.col("count").sum()
    ranked = queries.group_by("part").agg(IS_CONFIRMED.sum(), merit=merit)
    order = ranked.sort("origin", "merit", "part", descending=True)["part"]
    queries = queries.with_columns(part=pl.when(IS_CONFIRMED).then(order[0]).otherwise("part"))
    order = order.filter(order.is_in(queries["part"].unique().implode()))
    if len(order) < 2:
        raise IntentoryError(
            f"The queries of cluster {cluster} are too alike to split, or were confirmed there. "
            "Move those that do not belong."
        )
    ids = [cluster, *new_ids(len(order) - 1)]
    queries = queries.with_columns(cluster=pl.col("part").replace_strict(order, ids))
    sample = pl.concat([queries[fitted], queries.unique("cluster", keep="first")]).unique("key")
    others = state.clusters.filter(pl.col("cluster") != cluster)["suggested_name"]
    described = describe(
        sample.select("key", "text", "count", "cluster", "score", "kind").sort("key"),
        state.snapshot.clicks,
        [*state.intents, *others],
        state.snapshot.lexicon,
    )
    own = described.select("cluster", *_OWN).rows_by_key("cluster", named=True, unique=True)
    nearest = {each: [*(i for i in ids if i != each), *parent["nearest"]][:5] for each in ids}
    edits = [redescribed(state, cluster, **own[cluster], nearest=nearest[cluster])]
    edits += [created(state, each, cluster, **own[each], nearest=nearest[each]) for each in ids[1:]]
    moves = [Move(cluster, each, queries.filter(cluster=each)["key"]) for each in ids[1:]]
    names = ", ".join(f"“{own[each]['suggested_name']}”" for each in ids[1:])
    return Action("split", f"Split {names} off cluster {cluster}, by {by}", edits, moves)


def _parts(state: State, rows: Ints, texts: pl.Series, parts: int) -> tuple[Ints, Ints, str]:
    """Each query's part, the places of those that were fitted, and what they were divided by."""
    seed, lexicon = state.snapshot.settings.seed, state.snapshot.lexicon
    places, vectors = vectors_of(state.snapshot, rows)
    if len(places) < max(parts, min(len(rows), _ENOUGH_VECTORS)):
        places, vectors = np.arange(len(rows)), None
    taken = np.sort(np.random.default_rng(seed).permutation(len(places))[:_FITTED])
    fitted = places[taken]
    prepared = lexicon.prepare(texts.gather(fitted))
    part = divide(None if vectors is None else vectors[taken], count_content(prepared), parts, seed)
    if len(fitted) < len(rows):
        assigner = Assigner.fit(prepared, part, csr_array((len(fitted), 0)))
        everyone = lexicon.prepare(texts.to_list()), csr_array((len(rows), 0))
        followed = assigner.ids[assigner.assign(everyone)[0]]
        followed[fitted] = part
        part = followed
    return part, fitted, "words" if vectors is None else "meaning"
