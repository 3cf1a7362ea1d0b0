"""From a table of queries to clusters: the arrays that a method needs, and what it found."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl

from intentory.classifier.training import Recipe, fit_model
from intentory.discovery.describe import describe
from intentory.discovery.problem import Problem, Solution
from intentory.errors import IntentoryError
from intentory.labels import split_labels
from intentory.text.lexicon import Lexicon
from intentory.text.terms import Vocabulary
from intentory.text.tokens import words
from intentory.workspace.snapshot import Settings
from intentory.workspace.vectors import VectorCache

METHODS = ("joint", "cim")
_SURE = 0.6  # the posterior from which a known intent is clamped


@dataclass(frozen=True)
class Job:
    """The queries to fit on: all of a small log, a sample of a large one."""

    queries: pl.DataFrame  # key, text, count, cluster, score; by key; cluster is null where free
    clicks: pl.DataFrame  # key, site, clicks
    known: pl.DataFrame  # text, label
    earlier: pl.DataFrame  # the clusters that stay, as in Snapshot.clusters
    lexicon: Lexicon
    vectors: VectorCache | None  # None for a method that needs none
    settings: Settings
    total: int | None  # clusters asked for, known intents and earlier clusters included
    new_ids: Callable[[int], list[int]]


def cluster_queries(job: Job) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The queries with every cluster and score filled in, and the table of all clusters."""
    intents = sorted({intent for label in job.known["label"] for intent in split_labels(label)})
    covering = dict(job.earlier.select("covered_by", "cluster").iter_rows())
    ids: list[int | None] = [*job.earlier["cluster"], *(None for i in intents if i not in covering)]
    covered = [*job.earlier["covered_by"], *(i for i in intents if i not in covering)]
    slots = {cluster: slot for slot, cluster in enumerate(ids) if cluster is not None}
    clamped = np.array([slots.get(cluster, -1) for cluster in job.queries["cluster"]])
    if intents:
        method = "hybrid" if job.vectors else "fast"
        model = fit_model(
            list(job.known["text"]),
            list(job.known["label"]),
            Recipe(method, job.vectors, job.lexicon),
        )
        for row, guess in enumerate(model.predict(job.queries["text"].to_list())):
            if clamped[row] < 0 and guess.confidence >= _SURE:
                clamped[row] = covered.index(guess.best_guess)
    if job.total is not None and job.total <= len(intents):
        raise IntentoryError(
            f"--clusters {job.total} is the total, so it must exceed the "
            f"{len(intents)} known intents."
        )
    prepared = job.lexicon.prepare(job.queries["text"])
    terms = [words(text) for text in prepared]
    clicked = dict(
        job.clicks.group_by("key")
        .agg(pl.col("site").repeat_by(pl.col("clicks").clip(0, 10)).explode())
        .iter_rows()
    )
    sites = [clicked.get(key, []) for key in job.queries["key"]]
    problem = Problem(
        Vocabulary.of(terms).counts(terms),
        Vocabulary.of(sites).counts(sites),
        job.vectors.encode(prepared) if job.vectors else None,
        clamped,
        len(ids),
        None if job.total is None else max(0, job.total - len(ids)),
        job.settings.seed,
    )
    solution = _solve(job.settings.method, problem)
    traffic = np.bincount(solution.clusters, job.queries["count"].to_numpy(), len(ids))
    fresh = [s for s in np.argsort(-traffic) if s in solution.clusters and s >= len(job.earlier)]
    id_of = dict(enumerate(job.earlier["cluster"]))
    id_of |= dict(zip(fresh, job.new_ids(len(fresh)), strict=True))
    queries = job.queries.with_columns(
        cluster=pl.Series([id_of[slot] for slot in solution.clusters]),
        score=pl.col("score").fill_null(pl.Series(solution.scores, dtype=pl.Float32)),
    )
    names = {
        id_of[slot]: name for slot, name in enumerate(covered) if slot in id_of and name in intents
    }
    clusters = describe(queries, job.clicks, intents).with_columns(
        covered_by=pl.col("cluster").replace_strict(names, default=None, return_dtype=pl.String)
    )
    return queries, clusters.update(job.earlier.select("cluster", "suggested_name"), on="cluster")


def _solve(method: str, problem: Problem) -> Solution:
    if method == "cim":
        from intentory.discovery.cim import solve_cim

        return solve_cim(problem)
    from intentory.discovery.joint import solve_joint

    return solve_joint(problem)
