"""Labelling the queries outside the sample as the sample's are, by their words and clicks."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from intentory.arrays import Floats, Ints, Sparse
from intentory.discovery.fitting.features import clicked_sites
from intentory.discovery.geometry import cosine_to_centroid, means, one_hot, renumbered
from intentory.discovery.known.coverage import imitated
from intentory.discovery.large.student import Student
from intentory.discovery.task import RELEASED, Task
from intentory.encoder import Encoder
from intentory.labels import split_labels
from intentory.text.kinds import Kind
from intentory.text.lexicon import Lexicon

_STEP = 4_000  # queries at a time, whose scores then fit the processor's cache
_OUTLIERS = 0.02  # of the sample's requests: not learnt from, so that similar ones stay in doubt
_SMOOTHING = 50.0  # clicks' worth of the overall distribution of sites, added to each cluster's
_VECTOR_WEIGHT = 0.5  # a vector's dimensions are not independent evidence
_EXAMPLES = 50  # of each known intent, which teach the intents that the sample has few of
_REQUEST = pl.col("kind") == Kind.REQUEST.value


@dataclass(frozen=True)
class Labeller:
    lexicon: Lexicon
    words: Student  # of the clusters
    clusters: pl.DataFrame  # for each of its classes: cluster, kind, mean score, and if it `stays`
    sites: pl.Series
    by_site: Floats  # (sites, clusters): the log-likelihood of a click
    topics: Student | None
    coverage: Student | None

    @classmethod
    def fit(cls, task: Task, sample: pl.DataFrame) -> Self:
        taught = sample.filter(~_outliers(task.encoder, sample))
        words = Student.fit(taught["prepared"].to_list(), taught["cluster"])
        clusters = taught.group_by("cluster").agg(pl.mean("score"), pl.col("kind").mode().min())
        stays = pl.col("cluster").is_in(task.earlier["cluster"].implode())
        clusters = clusters.sort("cluster").with_columns(stays=stays)
        # A site that no taught query led to would rule out every cluster.
        sites = task.clicks.join(taught, on="id", how="semi")["site"].unique().sort()
        clicked = clicked_sites(taught["id"], task.clicks, sites)
        counts = (clicked.T @ one_hot(renumbered(taught["cluster"].to_numpy()))).toarray()
        counts += _SMOOTHING * counts.sum(axis=1, keepdims=True) / max(counts.sum(), 1)
        by_site = np.log(counts / counts.sum(axis=0), dtype=np.float32)
        topical, topics = sample.drop_nulls("topic"), None
        if len(topical):
            topics = Student.fit(topical["prepared"].to_list(), topical["topic"])
        return cls(task.lexicon, words, clusters, sites, by_site, topics, _coverage(task, sample))

    def label(self, queries: pl.DataFrame, clicks: pl.DataFrame) -> pl.DataFrame:
        """A Task's queries with their topic and coverage. Those without a cluster get one, with
        its kind, and if they are requests the `confidence` that their words give."""
        queries = queries.with_columns(confidence=pl.lit(None, pl.Float32))
        queries = queries.with_columns(pl.when(False).then(pl.col("topic", "^(covered|guess).*$")))
        wanted = pl.col("cluster").is_null() | bool(self.coverage or self.topics)
        labelled, queries = [queries.filter(~wanted)], queries.filter(wanted)
        clicked = clicked_sites(queries["id"], clicks, self.sites)
        for start in range(0, len(queries), _STEP):
            rows = queries[start : start + _STEP]
            texts = pl.Series(self.lexicon.prepare(rows["text"].to_list()), dtype=pl.String)
            if len(free := rows["cluster"].is_null().arg_true()):
                evidence = self._by_words(texts.gather(free).to_list())
                sureness = pl.Series(np.exp(evidence.max(axis=1)), dtype=pl.Float32)
                placed = self._placed(rows[free], evidence, clicked[start + free.to_numpy()])
                placed = placed.with_columns(confidence=pl.when(_REQUEST).then(sureness))
                rows = rows.update(placed, on="id")
            if self.topics:
                best = self.topics.probabilities(texts.to_list()).argmax(axis=1)
                rows = rows.with_columns(topic=pl.when(_REQUEST).then(self.topics.classes[best]))
            if self.coverage:
                rows = rows.with_columns(imitated(self.coverage, texts.to_list()))
            labelled.append(rows)
        return pl.concat(labelled)

    def with_vectors(
        self, encoder: Encoder, sample: pl.DataFrame, doubtful: pl.DataFrame, clicks: pl.DataFrame
    ) -> pl.DataFrame:
        """The prepared `doubtful` queries, placed again with their vectors as further evidence."""
        taught = sample.join(self.clusters, on="cluster", how="semi")
        members = renumbered(taught["cluster"].to_numpy())
        weights, offsets = _discriminant(encoder.encode(taught["prepared"].to_list()), members)
        texts = doubtful["prepared"].to_list()
        by_vector = _VECTOR_WEIGHT * (encoder.encode(texts) @ weights + offsets)
        clicked = clicked_sites(doubtful["id"], clicks, self.sites)
        free = doubtful.with_columns(cluster=None)
        return doubtful.update(self._placed(free, self._by_words(texts) + by_vector, clicked), "id")

    def _by_words(self, texts: list[str]) -> Floats:
        """Log-probabilities. What words leave open is shared evenly."""
        likely = self.words.probabilities(texts)
        likely += np.maximum(1 - likely.sum(axis=1, keepdims=True), 0.01) / likely.shape[1]
        return np.log(likely, out=likely)

    def _placed(self, rows: pl.DataFrame, evidence: Floats, clicked: Sparse) -> pl.DataFrame:
        evidence += clicked @ self.by_site
        released, stays = rows.select(RELEASED).to_series(), self.clusters["stays"]
        if not stays.all():  # forming clusters again must not change those that stay
            evidence[np.ix_(released.to_numpy(), stays.to_numpy())] = -np.inf
        chance = 1 / np.exp(evidence - evidence.max(axis=1, keepdims=True)).sum(axis=1)
        score = (pl.col("score") * chance).round(4).cast(pl.Float32)  # at most its cluster's mean
        best: pl.DataFrame = self.clusters[evidence.argmax(axis=1)]
        return best.select(rows["id"], "cluster", "kind", score)


def _coverage(task: Task, sample: pl.DataFrame) -> Student | None:
    known = task.known.sort("label", "text").group_by("label", maintain_order=True).head(_EXAMPLES)
    first = [next(iter(split_labels(label)), None) for label in known["label"]]
    if not any(first):
        return None
    texts = [*sample["prepared"], *task.lexicon.prepare(known["text"].to_list())]
    return Student.fit(texts, pl.concat([sample["covered_by"], pl.Series(first, dtype=pl.String)]))


def _outliers(encoder: Encoder | None, sample: pl.DataFrame) -> pl.Series:
    """The requests that are farthest from their cluster's centre."""
    if encoder is None or (requests := sample.filter(_REQUEST)).is_empty():
        return pl.repeat(False, len(sample), eager=True)
    vectors = encoder.encode(requests["prepared"].to_list())
    cosines = cosine_to_centroid(vectors, renumbered(requests["cluster"].to_numpy()))
    far = requests["id"].filter(cosines < np.quantile(cosines, _OUTLIERS))
    return sample["id"].is_in(far.implode())


def _discriminant(vectors: Floats, clusters: Ints) -> tuple[Floats, Floats]:
    """Linear discriminant analysis: weights (dimensions, clusters) and offsets (clusters,)."""
    centres = means(vectors, clusters)
    residuals = vectors - centres[clusters]
    within = residuals.T @ residuals / len(vectors)
    within += np.eye(len(within)) * (np.trace(within) / len(within) + 1e-6)
    weights = np.linalg.solve(within, centres.T)
    return weights, -0.5 * (centres * weights.T).sum(axis=1)
