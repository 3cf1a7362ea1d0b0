"""The cheap route: queries outside the sample follow the words and clicks that it teaches.

Those that words leave most in doubt are encoded after all, as many as the sample holds.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from intentory.arrays import Floats, Ints, Sparse, softmax
from intentory.classifier.model import Model
from intentory.classifier.training import Recipe, fit_model
from intentory.labels import Origin
from intentory.progress import track
from intentory.text.junk import is_junk
from intentory.workers import Workers
from intentory.workspace.grouping.clustering import JUNK_SCORE, Job

_STEP = 20_000  # queries in one piece of work
_SMOOTHING = 50.0  # clicks' worth of the overall distribution of sites, added to each cluster's
_DOUBT = 0.9  # the probability below which a vector is worth its cost
_VECTOR_WEIGHT = 0.5  # a vector's dimensions are not independent evidence

Piece = tuple[list[str], Sparse]  # prepared texts, and their clicks


@dataclass(frozen=True)
class _Lesson:
    words: Model  # its intents are the clusters
    sites: Floats  # (sites, clusters): the log-likelihood of a click

    def evidence(self, piece: Piece) -> Floats:
        """Log-weights, shape (queries, clusters). What words leave open is shared evenly."""
        texts, clicked = piece
        likely = self.words.probabilities(texts)
        likely += np.maximum(1 - likely.sum(axis=1, keepdims=True), 0.01) / likely.shape[1]
        return np.asarray(np.log(likely) + clicked @ self.sites)

    def assign(self, piece: Piece) -> tuple[Ints, Floats]:
        return _best(self.evidence(piece))


def spread(
    job: Job, sample: pl.DataFrame, rest: pl.DataFrame, clicks: pl.DataFrame, workers: Workers
) -> pl.DataFrame:
    """row, cluster and score for the `rest` of the queries, from those of the `sample`."""
    junk, sampled_junk = (pl.Series([is_junk(key) for key in t["key"]]) for t in (rest, sample))
    junk |= sampled_junk.all()  # then there is nothing to learn from
    home = (sample.filter(sampled_junk) if sampled_junk.any() else sample)["cluster"].mode().min()
    placed = [rest.filter(junk).select("row", cluster=pl.lit(home), score=pl.lit(JUNK_SCORE))]
    if not junk.all():
        taught, others = sample.filter(~sampled_junk), rest.filter(~junk).sort("key")
        placed.append(_follow(job, taught, others, clicks, workers))
    return pl.concat(placed, how="vertical_relaxed")


def _follow(
    job: Job, sample: pl.DataFrame, rest: pl.DataFrame, clicks: pl.DataFrame, workers: Workers
) -> pl.DataFrame:
    taught = job.lexicon.prepare(sample["text"])
    ids = sample["cluster"].unique().to_numpy()
    if len(ids) == 1:
        return rest.select("row", cluster=pl.lit(ids[0]), score=pl.lit(sample["score"].mean()))
    labels = sample["cluster"].cast(pl.String).to_list()
    words = fit_model(taught, labels, Recipe("fast"), [Origin.INFERRED] * len(labels), quiet=True)
    ids = np.array(words.intents, dtype=np.int64)
    members = csr_array(sample["cluster"].to_numpy()[:, None] == ids).astype(np.float32)
    sites = clicks.join(sample, on="row", how="semi").select(pl.col("site").unique().sort())
    clicks = clicks.join(sites.with_row_index("column"), on="site")
    counts = (_clicked(sample, clicks, len(sites)).T @ members).toarray()
    counts += _SMOOTHING * counts.sum(axis=1, keepdims=True) / max(counts.sum(), 1)
    lesson = _Lesson(words, np.log(counts / counts.sum(axis=0)))
    clicked = _clicked(rest, clicks, len(sites))

    def piece(rows: Ints) -> Piece:
        return job.lexicon.prepare(rest["text"][rows].to_list()), clicked[rows]

    pieces = map(piece, track(_steps(np.arange(len(rest))), "Assigning"))
    answers = workers.map(_Lesson.assign, lesson, pieces)
    best, sureness = map(np.concatenate, zip(*answers, strict=True))
    if job.vectors:
        weights, offsets = _discriminant(job.vectors.encode(taught), members)
        doubtful = np.argsort(sureness, kind="stable")[
            : min(len(sample), (sureness < _DOUBT).sum())
        ]
        for rows in _steps(doubtful):
            by_vector = job.vectors.encode((hard := piece(rows))[0]) @ weights + offsets
            best[rows], sureness[rows] = _best(lesson.evidence(hard) + _VECTOR_WEIGHT * by_vector)
    # A query that was not fitted is at most as sure as its cluster's typical member.
    typical = sample["score"].to_numpy() @ members / members.sum(axis=0)
    score = pl.Series(sureness * typical[best], dtype=pl.Float32)
    return rest.select("row", cluster=ids[best], score=score)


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
