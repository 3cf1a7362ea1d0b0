"""Queries outside the sample follow the words and clicks of those inside it.

Those that words leave most in doubt are encoded after all, as many as the sample holds.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from intentory.arrays import Floats, Ints, Sparse, softmax
from intentory.classifier.model import Model
from intentory.classifier.training import Recipe, fit_model
from intentory.discovery.task import Task
from intentory.labels import Origin
from intentory.progress import track

_STEP = 20_000  # queries in one piece of work
_SMOOTHING = 50.0  # clicks' worth of the overall distribution of sites, added to each cluster's
_DOUBT = 0.9  # the probability below which a vector is worth its cost
_VECTOR_WEIGHT = 0.5  # a vector's dimensions are not independent evidence

Piece = tuple[list[str], Sparse]  # prepared texts, and their clicks


@dataclass(frozen=True)
class Assigner:
    """A classifier whose classes are clusters."""

    ids: Ints  # (clusters,)
    words: Model
    sites: Floats  # (sites, clusters): the log-likelihood of a click

    @classmethod
    def fit(cls, texts: list[str], clusters: Ints, clicked: Sparse) -> Self:
        """From prepared texts in two or more clusters, and their clicks, shape (texts, sites)."""
        labels, origins = list(map(str, clusters)), [Origin.INFERRED] * len(texts)
        words = fit_model(texts, labels, Recipe("fast"), origins, quiet=True, closed=True)
        ids = np.array(words.intents, dtype=np.int64)
        counts = (clicked.T @ _members(clusters, ids)).toarray()
        counts += _SMOOTHING * counts.sum(axis=1, keepdims=True) / max(counts.sum(), 1)
        return cls(ids, words, np.log(counts / counts.sum(axis=0)))

    def evidence(self, piece: Piece) -> Floats:
        """Log-weights, shape (queries, clusters). What words leave open is shared evenly."""
        texts, clicked = piece
        likely = self.words.probabilities(texts)
        likely += np.maximum(1 - likely.sum(axis=1, keepdims=True), 0.01) / likely.shape[1]
        return np.asarray(np.log(likely) + clicked @ self.sites)

    def assign(self, piece: Piece) -> tuple[Ints, Floats]:
        """Each query's place in `ids`, and its probability."""
        return _best(self.evidence(piece))


def assign_unsampled(task: Task, sample: pl.DataFrame, rest: pl.DataFrame) -> pl.DataFrame:
    """row, cluster and score for the `rest` of the queries, from those of the `sample`."""
    usual = pl.col("cluster").mode().min(), pl.col("score").median()
    homes = sample.drop_nulls("by_rule").group_by("by_rule").agg(usual)
    placed = [rest.select("row", "by_rule").join(homes, on="by_rule").drop("by_rule")]
    requests = pl.col("by_rule").is_null()
    if len(rest := rest.filter(requests)):
        placed.append(_follow(task, sample.filter(requests), rest.sort("key")))
    return pl.concat(placed, how="vertical_relaxed")


def _follow(task: Task, sample: pl.DataFrame, rest: pl.DataFrame) -> pl.DataFrame:
    texts, clusters = sample["prepared"].to_list(), sample["cluster"].to_numpy()
    if sample["cluster"].n_unique() == 1:
        return rest.select("row", cluster=pl.lit(clusters[0]), score=pl.lit(sample["score"].mean()))
    sites = task.clicks.join(sample, on="row", how="semi").select(pl.col("site").unique().sort())
    clicks = task.clicks.join(sites.with_row_index("column"), on="site")
    assigner = Assigner.fit(texts, clusters, _clicked(sample, clicks, len(sites)))
    members, clicked = _members(clusters, assigner.ids), _clicked(rest, clicks, len(sites))

    def piece(rows: Ints) -> Piece:
        return rest["prepared"][rows].to_list(), clicked[rows]

    pieces = map(piece, track(_steps(np.arange(len(rest))), "Assigning"))
    answers = task.workers.map(Assigner.assign, assigner, pieces)
    best, confidence = map(np.concatenate, zip(*answers, strict=True))
    if task.encoder is not None:
        weights, offsets = _discriminant(task.encoder.encode(texts), members)
        most = min(len(sample), (confidence < _DOUBT).sum())
        for rows in _steps(np.argsort(confidence, kind="stable")[:most]):
            by_vector = task.encoder.encode((hard := piece(rows))[0]) @ weights + offsets
            evidence = assigner.evidence(hard) + _VECTOR_WEIGHT * by_vector
            best[rows], confidence[rows] = _best(evidence)
    # A query that was not fitted is at most as sure as its cluster's typical member.
    typical = sample["score"].to_numpy() @ members / members.sum(axis=0)
    score = pl.Series(confidence * typical[best], dtype=pl.Float32)
    return rest.select("row", cluster=assigner.ids[best], score=score)


def _members(clusters: Ints, ids: Ints) -> Sparse:
    return csr_array(clusters[:, None] == ids).astype(np.float32)


def _discriminant(vectors: Floats, members: Sparse) -> tuple[Floats, Floats]:
    """Linear discriminant analysis: weights (dimensions, clusters) and offsets (clusters,)."""
    means = (members.T @ vectors) / members.sum(axis=0)[:, None]
    within = np.cov(vectors - members @ means, rowvar=False)
    within += np.eye(len(within)) * (np.trace(within) / len(within) + 1e-6)
    weights = np.linalg.solve(within, means.T)
    return weights, -0.5 * (means * weights.T).sum(axis=1)


def _best(evidence: Floats) -> tuple[Ints, Floats]:
    return evidence.argmax(axis=1), softmax(evidence).max(axis=1)


def _steps(rows: Ints) -> list[Ints]:
    return [rows[start : start + _STEP] for start in range(0, len(rows), _STEP)]


def _clicked(queries: pl.DataFrame, clicks: pl.DataFrame, sites: int) -> Sparse:
    """Shape (queries, sites): 1 where the query led to the site."""
    pairs = queries.select("row").with_row_index().join(clicks, on="row")
    places = pairs["index"].to_numpy(), pairs["column"].to_numpy()
    return csr_array((np.ones(len(pairs), np.float32), places), shape=(len(queries), sites))
