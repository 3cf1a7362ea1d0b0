"""Which queries an LLM is shown. Each function gives rows of a labelling's pool."""

from collections.abc import Collection

import numpy as np
import polars as pl

from intentory.arrays import Bools, Ints, unit_rows
from intentory.llm.prompts import MESSAGE_BYTES
from intentory.review.conditions import IS_REQUEST
from intentory.review.questions.labelling import Labelling
from intentory.review.questions.selection import most_informative, weighted_sample
from intentory.text.query_keys import query_keys
from intentory.workspace.state import State

_DRAFT_MESSAGES, _DRAFT_BYTES = 400, 40_000
_FEWEST, _MOST = 2, 25  # messages of a cluster in the draft
_CANDIDATES = 300  # of a cluster
CONTROL_GROUPS, CONTROL_SIZE = 8, 5
_PAIRS = 25


def undecided(state: State) -> pl.Expr:
    """The requests of which neither a person, a file nor an earlier review has said anything."""
    decided = pl.any_horizontal(pl.col("origin").is_not_null(), "removed", "skipped")
    return (
        IS_REQUEST
        & pl.col("intent").is_null()
        & ~pl.col("id").is_in(state.decisions.queries.filter(decided)["id"].implode())
        & ~pl.col("key").is_in(query_keys(state.known["text"]).implode())
    )


def draft_groups(labelling: Labelling, among: Bools, order: pl.DataFrame) -> list[Ints]:
    """A few messages that span each of the heaviest clusters, in the `order` of those clusters."""
    sizes = labelling.queries["text"].str.len_bytes().clip(None, MESSAGE_BYTES).to_numpy()
    total = min(_DRAFT_MESSAGES, int(_DRAFT_BYTES / sizes[among].mean()))
    clusters = _heaviest(labelling, among)[: total // _FEWEST]
    each = min(total // len(clusters), _MOST)
    ordered = (cluster for cluster in order["cluster"] if cluster in clusters)
    return [_spanning(labelling, among & _members(labelling, c), each) for c in ordered]


def controls(labelling: Labelling) -> list[Ints]:
    """Tight groups of neighbours, from clusters that lie far apart."""
    requests, points = labelling.where(IS_REQUEST), labelling.regression.space.points
    groups = []
    for cluster in _heaviest(labelling, requests)[: 5 * CONTROL_GROUPS]:
        members = requests & _members(labelling, cluster)
        rows, (centre,) = np.flatnonzero(members), _spanning(labelling, members, 1)
        nearest = np.argsort(-points[rows] @ points[centre], kind="stable")
        groups.append(rows[nearest[:CONTROL_SIZE]])
    groups.sort(key=lambda rows: (-len(rows), -(points[rows] @ points[rows].T).mean()))
    groups = groups[: 2 * CONTROL_GROUPS]
    centres = points[[group[0] for group in groups]]
    weights = np.ones(len(groups))
    return [groups[n] for n in most_informative(centres, weights, centres[:0], CONTROL_GROUPS)]


def close_pairs(labelling: Labelling, proposed: Collection[str]) -> list[tuple[str, str]]:
    """The intents whose answers lie closest together, where one or both are `proposed`."""
    points = labelling.regression.space.smooth[labelling.regression.answered]
    numbers = np.unique(labelling.answers)
    names = [labelling.labels[number] for number in numbers]
    centres = unit_rows(np.array([points[labelling.answers == n].mean(axis=0) for n in numbers]))
    is_new = np.array([name in proposed for name in names])
    first, second = np.nonzero(np.triu(is_new | is_new[:, None], 1))
    closest = np.argsort(-(centres @ centres.T)[first, second], kind="stable")[:_PAIRS]
    return [(names[first[n]], names[second[n]]) for n in closest]


def _members(labelling: Labelling, cluster: int) -> Bools:
    return labelling.where(pl.col("cluster") == cluster)


def _heaviest(labelling: Labelling, among: Bools) -> list[int]:
    rows = labelling.queries.select("cluster", traffic=labelling.pool.traffic).filter(among)
    sums = rows.group_by("cluster").agg(pl.sum("traffic").round(3))
    return sums.sort("traffic", "cluster", descending=[True, False])["cluster"].to_list()


def _spanning(labelling: Labelling, among: Bools, count: int) -> Ints:
    """Rows that cover the traffic `among` them, the most typical first."""
    weights = np.where(among, np.maximum(labelling.pool.traffic, 1), 0)
    rows, weights = weighted_sample(weights, _CANDIDATES, np.random.default_rng(0))
    points = labelling.regression.space.smooth[rows]
    return rows[most_informative(points, weights, points[:0], count)]
