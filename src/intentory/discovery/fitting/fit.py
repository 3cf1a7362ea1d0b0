"""Running a method on a table of queries."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from intentory.arrays import Bools, Floats, Ints
from intentory.discovery.fitting.contact_details import parted_by_detail
from intentory.discovery.fitting.features import count_clicks, count_frames, count_tags
from intentory.discovery.fitting.problem import Problem
from intentory.discovery.fitting.rows import Rows
from intentory.discovery.fitting.unread_language import without_language
from intentory.discovery.geometry import means, renumbered
from intentory.discovery.known.cluster_match import matches_clamped, matches_examples
from intentory.discovery.methods import METHODS
from intentory.discovery.task import RELEASED, Task
from intentory.labels import intents_in
from intentory.text.frames import Frames
from intentory.text.frames.crossing import FEWEST
from intentory.text.key import query_key
from intentory.text.polarity.opposites import polarities
from intentory.threads import one_blas_thread


@dataclass(frozen=True)
class Fit:
    """Clusters are numbered from 0: the earlier ones in the order of their ids, then the new."""

    clusters: Ints  # (queries,)
    scores: Floats  # (queries,)
    centres: Floats  # (clusters, dimensions)
    matched: Bools  # (queries,) whether its cluster looks like a known intent
    projection: Floats | None  # of vectors onto frames, as in `joint.projection`


def fit(task: Task, queries: pl.DataFrame, new: int | None, frames: Frames | None = None) -> Fit:
    """Cluster prepared queries, opening `new` clusters or as many as the method likes."""
    method = METHODS[task.method]
    rows = method.rows(task, queries, new)
    problem = _problem(task, queries, rows, new, frames)
    with one_blas_thread:
        solution = method.solve(problem)
        clusters, points = solution.clusters, solution.points
        matched = np.zeros(len(clusters), bool)
        if problem.known:
            matched |= matches_clamped(clusters, problem.intents)[clusters]
        if problem.known and not method.as_published:
            matched |= matches_examples(points, clusters, problem.intents)[clusters]
        if new is None and task.granularity >= 0 and not method.as_published:
            divisible = ~matched & (clusters >= problem.kept)
            clusters = parted_by_detail(clusters, points, rows.texts, divisible)
    centres, at = means(points[: len(clusters)], clusters), rows.of_query
    return Fit(clusters[at], solution.scores[at], centres, matched[at], solution.projection)


def _problem(
    task: Task, queries: pl.DataFrame, rows: Rows, new: int | None, frames: Frames | None
) -> Problem:
    vectors = None
    if task.encoder is not None:
        task.encoder.encode(queries["prepared"].to_list())  # splitting a cluster needs them all
        vectors = without_language(rows.texts, task.encoder.encode(rows.texts))
    earlier = np.full(rows.of_query.max() + 1, -1)
    np.maximum.at(earlier, rows.of_query, renumbered(queries["cluster"].fill_null(-1).to_numpy()))
    released = np.bincount(rows.of_query, queries.select(RELEASED).to_series()).astype(bool)
    # A list of entities may leave too few wordings for a regression, and has done its work.
    framed = count_frames(rows.texts, frames) if frames and len(rows.texts) >= FEWEST else None
    return Problem(
        words=framed.content if framed else METHODS[task.method].words(rows.texts),
        clicks=count_clicks(task.clicks, queries["key"], rows.of_query, len(rows.texts)),
        tags=count_tags(rows.texts, task.lexicon),
        vectors=vectors,
        intents=_numbered(rows.intents),
        earlier=earlier,
        released=released & (earlier < 0),
        labelled=_numbered(_with_answers(task, queries, rows)),
        polarities=polarities(rows.texts),
        new=new if new is None else max(new, int(earlier.max() < 0)),
        granularity=task.granularity,
        seed=task.seed,
        frames=framed,
    )


def _with_answers(task: Task, queries: pl.DataFrame, rows: Rows) -> list[str | None]:
    """The intent of each row that is a known example or that a person labelled."""
    given = {query_key(text): label for text, label in task.labelled.select("text", "label").rows()}
    labels = list(rows.intents)
    for key, row in zip(queries["key"], rows.of_query, strict=True) if given else ():
        if key in given and len(intents := intents_in([given[key]])) == 1:
            (labels[row],) = intents
    return labels


def _numbered(labels: list[str | None]) -> Ints:
    """From 0 in the order of their names, and -1 for None."""
    return (pl.Series(labels, dtype=pl.String).rank("dense").fill_null(0).cast(int) - 1).to_numpy()
