"""Running a discovery method on the queries of a job."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from intentory.arrays import Bools, Floats, Ints
from intentory.discovery.covering import cover_by_examples, cover_by_votes
from intentory.discovery.geometry import means, renumbered
from intentory.discovery.joint import solve_joint
from intentory.discovery.problem import Problem
from intentory.labels import split_labels
from intentory.text.lexicon import Lexicon
from intentory.workspace.grouping import problems
from intentory.workspace.snapshot import Settings
from intentory.workspace.vectors import VectorCache


@dataclass(frozen=True)
class Job:
    """The queries to fit on: all of a small log, a sample of a large one."""

    queries: pl.DataFrame  # key, text, count, cluster, score, previous; by key; see QUERIES
    clicks: pl.DataFrame  # key, site, clicks
    known: pl.DataFrame  # text, label
    earlier: pl.DataFrame  # the clusters that stay, as in Snapshot.clusters
    lexicon: Lexicon
    vectors: VectorCache | None  # None for a method that needs none
    settings: Settings
    new_ids: Callable[[int], list[int]]

    @property
    def total(self) -> int | None:
        """The clusters asked for, known intents and earlier clusters included."""
        return self.settings.clusters


@dataclass(frozen=True)
class Fit:
    """Earlier clusters go by their id, and new ones by a negative number until they get one."""

    clusters: Ints  # (queries,)
    scores: Floats  # (queries,)
    covered: dict[int, str]
    centres: dict[int, Floats]


def fit_queries(job: Job, queries: pl.DataFrame, new: int | None) -> Fit:
    """Cluster some of the job's queries, opening `new` clusters or as many as the method likes."""
    texts = job.lexicon.prepare(queries["text"])
    kept = queries["cluster"].drop_nulls().unique().sort().to_numpy()
    earlier = renumbered(queries["cluster"].fill_null(-1).to_numpy())
    row_of: Ints = np.arange(len(texts))
    guesses: list[str | None] = [None] * len(texts)
    if job.vectors is None:
        rows, count = texts, problems.count_words
        if any(split_labels(label) for label in job.known["label"].unique()):
            written, seed = queries["text"].to_list(), job.settings.seed
            guesses = problems.confident_guesses(job.known, job.lexicon, written, seed)
    else:
        row_of, count = (
            _shared_rows(list(map(problems.wording, texts)), earlier, new),
            problems.count_content,
        )
        shortest = dict(sorted(zip(row_of, texts, strict=True), key=lambda pair: -len(pair[1])))
        rows = [shortest[row] for row in range(len(shortest))]
        job.vectors.encode(texts)  # splitting a cluster by hand needs them all
        examples, logged = problems.anchors(job.known, job.lexicon, rows), set(rows)
        rows += [text for text in examples if text not in logged]
        guesses = [examples.get(text) for text in rows]
    names = sorted({guess for guess in guesses if guess is not None})
    number = {name: index for index, name in enumerate(names)}
    stays = np.full(row_of.max() + 1, -1)
    np.maximum.at(stays, row_of, earlier)
    problem = Problem(
        count(rows),
        problems.count_clicks(job.clicks, queries["key"], row_of, len(rows)),
        problems.count_tags(rows, job.lexicon),
        None if job.vectors is None else job.vectors.encode(rows),
        np.array([number.get(guess or "", -1) for guess in guesses]),
        stays,
        np.bincount(row_of, loose(queries)).astype(bool) & (stays < 0),
        new if new is None else max(new, int(not len(kept))),
        job.settings.grain,
        job.settings.seed,
    )
    with threadpool_limits(1):  # sums, and so ties, would depend on the number of threads
        if job.vectors is None:
            from intentory.discovery.cim import solve_cim  # Numba is slow to import

            solution = solve_cim(problem)
            covering = cover_by_votes(solution.clusters, problem.intents)
        else:
            solution = solve_joint(problem)
            covering = cover_by_examples(solution.points, solution.clusters, problem.intents)
    labels = np.concatenate([kept, -1 - np.arange(len(covering) - len(kept))])
    centres = means(solution.points[: problem.queries], solution.clusters)
    return Fit(
        labels[solution.clusters[row_of]],
        solution.scores[row_of],
        {int(label): names[i] for label, i in zip(labels, covering, strict=True) if i >= 0},
        dict(zip(labels.tolist(), centres, strict=True)),
    )


def _shared_rows(texts: list[str], earlier: Ints, new: int | None) -> Ints:
    """A row for each query. Those with the same wording share one, as
    they would be each other's only neighbours, unless more clusters are asked for than that."""
    home = {text: cluster for text, cluster in zip(texts, earlier, strict=True) if cluster >= 0}
    marks = [
        (text, cluster if cluster >= 0 else home.get(text, -1))
        for text, cluster in zip(texts, earlier, strict=True)
    ]
    rows = {mark: row for row, mark in enumerate(dict.fromkeys(marks))}
    if sum(cluster < 0 for _, cluster in rows) < (new or 0):
        return np.arange(len(texts))
    return np.array([rows[mark] for mark in marks])


def loose(queries: pl.DataFrame) -> Bools:
    """Which queries a regrouping has taken out of their cluster."""
    if "previous" not in queries.columns:
        return np.zeros(len(queries), bool)
    return (queries["previous"].is_not_null() & queries["cluster"].is_null()).to_numpy()
