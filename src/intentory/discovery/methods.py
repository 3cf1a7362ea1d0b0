"""The discovery methods: the rows that each fits, its words and its solver."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import polars as pl

from intentory.arrays import Sparse
from intentory.discovery.fitting.features import count_content, count_words
from intentory.discovery.fitting.problem import Problem, Solution
from intentory.discovery.fitting.rows import Rows, rows_with_examples, rows_with_guesses
from intentory.discovery.joint.solve import solve_joint
from intentory.discovery.task import Task
from intentory.errors import IntentoryError


@dataclass(frozen=True)
class Method:
    rows: Callable[[Task, pl.DataFrame, int | None], Rows]
    words: Callable[[Sequence[str]], Sparse]
    solve: Callable[[Problem], Solution]
    uses_vectors: bool = False
    as_published: bool = False  # its clusters are not refined, and show their most probable terms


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
