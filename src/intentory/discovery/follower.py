"""Queries that never were in memory together follow the sample, by words and clicks alone."""

from dataclasses import dataclass
from itertools import compress
from typing import Self

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from intentory.arrays import Floats, Ints, Sparse, softmax, unit_rows
from intentory.classifier.model import Model
from intentory.classifier.training import Recipe, fit_model
from intentory.discovery.assign import Assigner
from intentory.discovery.geometry import means, renumbered
from intentory.discovery.pipeline import Result
from intentory.discovery.task import Task
from intentory.labels import NONE, Origin
from intentory.text.kinds import Kind
from intentory.text.lexicon import Lexicon

_STEP = 10_000  # queries at a time
_OUTLIERS = 0.02  # of the sample's requests: they are not learnt from, so their like stays in doubt


@dataclass(frozen=True)
class Follower:
    lexicon: Lexicon
    clusters: pl.DataFrame  # cluster, kind, its members' mean score, and whether it is `earlier`
    sites: pl.DataFrame  # site and column
    assigner: Assigner | None  # None if there is one cluster
    topics: Model | str | None  # a classifier, or the one answer
    coverage: Model | str | None

    @classmethod
    def fit(cls, task: Task, found: Result) -> Self:
        sample = found.queries.drop_nulls("prepared").sort("key")
        clusters = (
            sample.group_by("cluster")
            .agg(pl.mean("score"))
            .join(found.clusters.select("cluster", "kind"), on="cluster")
            .with_columns(earlier=pl.col("cluster").is_in(task.earlier["cluster"].implode()))
        )
        sites = found.clicks.select(pl.col("site").unique().sort()).with_row_index("column")
        taught, assigner = sample.filter(~_outliers(task, sample)), None
        if taught["cluster"].n_unique() > 1:
            clicked = _clicked(taught, found.clicks, sites)
            assigner = Assigner.fit(
                taught["prepared"].to_list(), taught["cluster"].to_numpy(), clicked
            )
            order = pl.DataFrame({"cluster": assigner.ids})
            clusters = order.join(clusters, on="cluster", maintain_order="left")
        topics = _imitating(sample.drop_nulls("topic"), "topic")
        return cls(
            task.lexicon, clusters, sites, assigner, topics, _imitating(sample, "covered_by")
        )

    def follow(self, queries: pl.DataFrame, clicks: pl.DataFrame) -> pl.DataFrame:
        """A Task's queries as a Result's, with the `confidence` of those that had no cluster."""
        clicked, found = _clicked(queries, clicks, self.sites), []
        for start in range(0, max(len(queries), 1), _STEP):
            found.append(self._step(queries[start : start + _STEP], clicked[start : start + _STEP]))
        return pl.concat(found)

    def _step(self, queries: pl.DataFrame, clicked: Sparse) -> pl.DataFrame:
        free = queries["cluster"].is_null().to_numpy()
        wanted = np.ones_like(free) if isinstance(self.coverage, Model) else free
        prepared = self.lexicon.prepare(queries["text"].filter(wanted).to_list())
        texts = prepared if len(prepared) == free.sum() else [*compress(prepared, free)]
        best, chance, confidence = self._assign(
            texts, clicked[free], queries["previous"].filter(free)
        )
        rows, own = np.flatnonzero(free), self.clusters[best]
        request = own["kind"] == Kind.REQUEST.value
        topic = _answers(self.topics, texts)["guess"].set(~request, None)
        filled = {
            "cluster": own["cluster"],
            "score": own["score"] * chance,  # at most as sure as the cluster's typical member
            "kind": own["kind"],
            "topic": topic,
            "confidence": pl.Series(confidence).set(~request, None),
        }
        queries = queries.with_columns(
            pl.col("fitted").fill_null(False), confidence=pl.lit(None, pl.Float32)
        )
        return queries.with_columns(
            *(
                queries[name].clone().scatter(rows, new.cast(queries[name].dtype))
                for name, new in filled.items()
            ),
            *_answers(
                self.coverage, prepared if isinstance(self.coverage, Model) else [""] * len(queries)
            ),
        )

    def _assign(
        self, texts: list[str], clicked: Sparse, previous: pl.Series
    ) -> tuple[Ints, Floats, Floats]:
        """Each query's row of `clusters`, its probability, and how sure its words alone are."""
        if self.assigner is None or not texts:
            return np.zeros(len(texts), int), np.ones(len(texts)), np.ones(len(texts))
        evidence = self.assigner.evidence((texts, clicked))
        by_words = np.exp((evidence - clicked @ self.assigner.sites).max(axis=1))
        # Regrouping must not change the clusters that stay.
        if not (earlier := self.clusters["earlier"].to_numpy()).all():
            evidence[np.ix_(previous.is_not_null().to_numpy(), earlier)] = -np.inf
        return evidence.argmax(axis=1), softmax(evidence).max(axis=1), by_words


def _outliers(task: Task, sample: pl.DataFrame) -> pl.Series:
    """The requests that are farthest from their cluster's centre."""
    requests = sample.with_row_index("at").filter(kind=Kind.REQUEST.value)
    if task.encoder is None or requests.is_empty():
        return pl.repeat(False, len(sample), eager=True)
    vectors = task.encoder.encode(requests["prepared"].to_list())
    clusters = renumbered(requests["cluster"].to_numpy())
    cosines = np.einsum("ij,ij->i", vectors, unit_rows(means(vectors, clusters))[clusters])
    far = requests["at"].filter(cosines < np.quantile(cosines, _OUTLIERS))
    return pl.int_range(len(sample), dtype=pl.UInt32, eager=True).is_in(far.implode())


def _imitating(sample: pl.DataFrame, column: str) -> Model | str | None:
    """A classifier that gives what the sample has in this column."""
    if sample[column].n_unique() < 2:
        return sample[column].first()  # type: ignore[return-value]
    labels, origins = sample[column].fill_null(NONE).to_list(), [Origin.INFERRED] * len(sample)
    texts = sample["prepared"].to_list()
    return fit_model(texts, labels, Recipe("fast"), origins, quiet=True, closed=True)


def _answers(model: Model | str | None, texts: list[str]) -> pl.DataFrame:
    """covered_by, guess and guess_confidence."""
    schema = {"covered_by": pl.String, "guess": pl.String, "guess_confidence": pl.Float32}
    if not isinstance(model, Model):
        return pl.DataFrame(
            [[model] * len(texts)] * 2 + [[None] * len(texts)], schema, orient="col"
        )
    found = model.answers(texts)
    table = pl.DataFrame([found.intent, found.best_guess, found.confidence], schema, orient="col")
    return table.with_columns(pl.col("covered_by").replace(NONE, None))


def _clicked(queries: pl.DataFrame, clicks: pl.DataFrame, sites: pl.DataFrame) -> Sparse:
    """Shape (queries, sites): 1 where the query led to the site."""
    pairs = queries.select("key").with_row_index().join(clicks, on="key").join(sites, on="site")
    places = pairs["index"].to_numpy(), pairs["column"].to_numpy()
    return csr_array((np.ones(len(pairs), np.float32), places), shape=(len(queries), len(sites)))
