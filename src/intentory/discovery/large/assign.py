"""Assigning the queries outside the sample to its clusters, by their words and clicks.

The least certain ones are encoded too.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from intentory.arrays import Floats, Ints, Sparse
from intentory.discovery.fitting.features import clicked_sites
from intentory.discovery.geometry import one_hot
from intentory.discovery.large.student import Student
from intentory.discovery.task import Task
from intentory.progress import track

_STEP = 20_000  # queries in one piece of work
_SMOOTHING = 50.0  # clicks' worth of the overall distribution of sites, added to each cluster's
_DOUBT = 0.9  # a query is encoded if its best cluster has a lower probability
_MOST_IN_DOUBT = 0.25  # times the size of the sample
_VECTOR_WEIGHT = 0.5  # a vector's dimensions are not independent evidence

Piece = tuple[list[str], Sparse]  # prepared texts, and their clicks


@dataclass(frozen=True)
class Assigner:
    """A classifier whose classes are clusters."""

    ids: Ints  # (clusters,)
    words: Student
    sites: Floats  # (sites, clusters): the log-likelihood of a click

    @classmethod
    def fit(cls, texts: list[str], clusters: Ints, clicked: Sparse) -> Self:
        """From prepared texts and their clicks, shape (texts, sites)."""
        words = Student.fit(texts, pl.Series(clusters, dtype=pl.Int64))
        ids = words.classes.to_numpy()
        counts = (clicked.T @ _members(clusters, ids)).toarray()
        counts += _SMOOTHING * counts.sum(axis=1, keepdims=True) / max(counts.sum(), 1)
        return cls(ids, words, np.log(counts / counts.sum(axis=0), dtype=np.float32))

    def evidence(self, piece: Piece) -> Floats:
        """Log-weights, shape (queries, clusters)."""
        texts, clicked = piece
        return np.asarray(self.by_words(texts) + clicked @ self.sites)

    def by_words(self, texts: list[str]) -> Floats:
        """Log-probabilities. What words leave open is shared evenly."""
        likely = self.words.probabilities(texts)
        likely += np.maximum(1 - likely.sum(axis=1, keepdims=True), 0.01) / likely.shape[1]
        return np.log(likely, out=likely)

    def assign(self, piece: Piece) -> tuple[Ints, Floats]:
        """Each query's place in `ids`, and its probability."""
        return most_likely(self.evidence(piece))


def assign_unsampled(task: Task, sample: pl.DataFrame, rest: pl.DataFrame) -> pl.DataFrame:
    """row, cluster and score for the `rest` of the queries, from those of the `sample`."""
    usual = pl.col("cluster").mode().min(), pl.col("score").median()
    by_group = sample.drop_nulls("by_rule").group_by("by_rule").agg(usual)
    placed = [rest.select("row", "by_rule").join(by_group, on="by_rule").drop("by_rule")]
    requests = pl.col("by_rule").is_null()
    if len(rest := rest.filter(requests)):
        placed.append(_assign_requests(task, sample.filter(requests), rest.sort("key")))
    return pl.concat(placed, how="vertical_relaxed")


def _assign_requests(task: Task, sample: pl.DataFrame, rest: pl.DataFrame) -> pl.DataFrame:
    texts, clusters = sample["prepared"].to_list(), sample["cluster"].to_numpy()
    sites = task.clicks.join(sample, on="row", how="semi")["site"].unique().sort()
    assigner = Assigner.fit(texts, clusters, clicked_sites(sample["row"], task.clicks, sites))
    members = _members(clusters, assigner.ids)
    clicked = clicked_sites(rest["row"], task.clicks, sites)

    def piece(rows: Ints) -> Piece:
        return rest["prepared"][rows].to_list(), clicked[rows]

    pieces = map(piece, track(_steps(np.arange(len(rest))), "Assigning"))
    answers = task.workers.map(Assigner.assign, assigner, pieces)
    best, confidence = map(np.concatenate, zip(*answers, strict=True))
    if task.encoder is not None:
        weights, offsets = _discriminant(task.encoder.encode(texts), members)
        most = min(round(_MOST_IN_DOUBT * len(sample)), (confidence < _DOUBT).sum())
        for rows in _steps(np.argsort(confidence, kind="stable")[:most]):
            by_vector = task.encoder.encode((uncertain := piece(rows))[0]) @ weights + offsets
            evidence = assigner.evidence(uncertain) + _VECTOR_WEIGHT * by_vector
            best[rows], confidence[rows] = most_likely(evidence)
    # A query that was not fitted is at most as sure as its cluster's typical member.
    typical = sample["score"].to_numpy() @ members / members.sum(axis=0)
    score = pl.Series(confidence * typical[best], dtype=pl.Float32)
    return rest.select("row", cluster=assigner.ids[best], score=score)


def _members(clusters: Ints, ids: Ints) -> Sparse:
    return one_hot(ids.searchsorted(clusters), len(ids))


def _discriminant(vectors: Floats, members: Sparse) -> tuple[Floats, Floats]:
    """Linear discriminant analysis: weights (dimensions, clusters) and offsets (clusters,)."""
    means = (members.T @ vectors) / members.sum(axis=0)[:, None]
    within = np.cov(vectors - members @ means, rowvar=False)
    within += np.eye(len(within)) * (np.trace(within) / len(within) + 1e-6)
    weights = np.linalg.solve(within, means.T)
    return weights, -0.5 * (means * weights.T).sum(axis=1)


def most_likely(evidence: Floats) -> tuple[Ints, Floats]:
    """Each row's best column, and its probability."""
    odds = np.exp(evidence - evidence.max(axis=1, keepdims=True))
    return evidence.argmax(axis=1), 1 / odds.sum(axis=1)


def _steps(rows: Ints) -> list[Ints]:
    return [rows[start : start + _STEP] for start in range(0, len(rows), _STEP)]
