"""The discovery methods, and running one on a table of queries."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from intentory.arrays import Floats, Ints, Sparse
from intentory.discovery.features import count_clicks, count_content, count_tags, count_words
from intentory.discovery.geometry import means, renumbered
from intentory.discovery.joint.solve import solve_joint
from intentory.discovery.problem import Problem, Solution
from intentory.discovery.rows import Rows, rows_with_examples, rows_with_guesses
from intentory.discovery.task import RELEASED, Task
from intentory.errors import IntentoryError


@dataclass(frozen=True)
class Method:
    rows: Callable[[Task, pl.DataFrame, int | None], Rows]
    words: Callable[[Sequence[str]], Sparse]
    solve: Callable[[Problem], Solution]
    uses_vectors: bool = False
    as_published: bool = False  # a paper's method shows a cluster's most probable terms


def _solve_cim(problem: Problem) -> Solution:
    from intentory.discovery.cim.solve import solve_cim  # Numba is slow to import

    return solve_cim(problem)


METHODS = {
    "joint": Method(rows_with_examples, count_content, solve_joint, uses_vectors=True),
    "cim": Method(rows_with_guesses, count_words, _solve_cim, as_published=True),
}


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise IntentoryError(f"There is no method `{name}`. Choose from {', '.join(METHODS)}.")
    return METHODS[name]


@dataclass(frozen=True)
class Fit:
    """Clusters are numbered from 0: the earlier ones in the order of their ids, then the new."""

    clusters: Ints  # (queries,)
    scores: Floats  # (queries,)
    centres: Floats  # (clusters, dimensions)
    covered_by: dict[int, str]


def fit(task: Task, queries: pl.DataFrame, clicks: pl.DataFrame, new: int | None) -> Fit:
    """Cluster prepared queries, opening `new` clusters or as many as the method likes."""
    method = METHODS[task.method]
    rows = method.rows(task, queries, new)
    vectors = None
    if task.encoder is not None:
        task.encoder.encode(queries["prepared"].to_list())  # splitting a cluster needs them all
        vectors = task.encoder.encode(rows.texts)
    names = sorted({intent for intent in rows.intents if intent is not None})
    number = {name: index for index, name in enumerate(names)}
    earlier = np.full(rows.of_query.max() + 1, -1)
    np.maximum.at(earlier, rows.of_query, renumbered(queries["cluster"].fill_null(-1).to_numpy()))
    released = np.bincount(rows.of_query, queries.select(RELEASED).to_series()).astype(bool)
    problem = Problem(
        words=method.words(rows.texts),
        clicks=count_clicks(clicks, queries["key"], rows.of_query, len(rows.texts)),
        tags=count_tags(rows.texts, task.lexicon),
        vectors=vectors,
        intents=np.array([number.get(intent or "", -1) for intent in rows.intents]),
        earlier=earlier,
        released=released & (earlier < 0),
        new=new if new is None else max(new, int(earlier.max() < 0)),
        granularity=task.granularity,
        seed=task.seed,
    )
    with threadpool_limits(1):  # sums, and so ties, would depend on the number of threads
        solution = method.solve(problem)
    return Fit(
        solution.clusters[rows.of_query],
        solution.scores[rows.of_query],
        means(solution.points[: problem.queries], solution.clusters),
        {cluster: names[i] for cluster, i in enumerate(solution.covered_by) if i >= 0},
    )
