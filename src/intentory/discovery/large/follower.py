"""Assigning the queries of a log too large for memory, part by part, by words and clicks alone."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from intentory.arrays import Sparse, unit_rows
from intentory.discovery.fitting.features import clicked_sites
from intentory.discovery.geometry import means, renumbered
from intentory.discovery.known.coverage import COVERAGE, imitated
from intentory.discovery.large.assign import Assigner, most_likely
from intentory.discovery.large.student import Student
from intentory.discovery.pipeline import Result
from intentory.discovery.task import Task
from intentory.text.kinds import Kind
from intentory.text.lexicon import Lexicon

_STEP = 4_000  # queries at a time, whose scores then fit the processor's cache
_OUTLIERS = 0.02  # of the sample's requests: not learnt from, so that similar ones stay in doubt


@dataclass(frozen=True)
class Follower:
    lexicon: Lexicon
    assigner: Assigner
    clusters: pl.DataFrame  # for each of its ids: cluster, kind, mean score, and if it is `earlier`
    sites: pl.Series
    topics: Student | None
    coverage: Student | None

    @classmethod
    def fit(cls, task: Task, found: Result) -> Self:
        sample = found.queries.drop_nulls("prepared").sort("key")
        taught = sample.filter(~_outliers(task, sample))
        # A site that no taught query led to would rule out every cluster.
        sites = found.clicks.join(taught, on="key", how="semi")["site"].unique().sort()
        clicked = clicked_sites(taught["key"], found.clicks, sites)
        assigner = Assigner.fit(taught["prepared"].to_list(), taught["cluster"].to_numpy(), clicked)
        clusters = (
            taught.group_by("cluster")
            .agg(pl.mean("score"))
            .join(found.clusters.select("cluster", "kind"), on="cluster")
            .with_columns(earlier=pl.col("cluster").is_in(task.earlier["cluster"].implode()))
            .sort("cluster")
        )
        topics, coverage = (
            Student.fit(rows["prepared"].to_list(), rows[column]) if rows[column].count() else None
            for rows, column in ((sample.drop_nulls("topic"), "topic"), (sample, "covered_by"))
        )
        return cls(task.lexicon, assigner, clusters, sites, topics, coverage)

    def follow(self, queries: pl.DataFrame, clicks: pl.DataFrame) -> pl.DataFrame:
        """A Task's queries as a Result's. Requests that had no cluster get a `confidence`.

        A column `id` joins the queries to their clicks.
        """
        queries = queries.with_row_index("row").with_columns(
            pl.col("fitted").fill_null(False),
            confidence=pl.lit(None, pl.Float32),
            **{name: pl.lit(None, kind) for name, kind in COVERAGE.items()},
        )
        wanted = queries if self.coverage else queries.filter(pl.col("cluster").is_null())
        clicked, assigned, covered = clicked_sites(wanted["id"], clicks, self.sites), [], []
        for start in range(0, len(wanted), _STEP):
            rows = wanted[start : start + _STEP]
            rows = rows.with_columns(
                prepared=pl.Series(self.lexicon.prepare(rows["text"].to_list()))
            )
            free = rows["cluster"].is_null().to_numpy()
            assigned.append(self._assigned(rows.filter(free), clicked[start : start + _STEP][free]))
            if self.coverage:
                covered.append(
                    imitated(self.coverage, rows["prepared"].to_list()).with_columns(rows["row"])
                )
        for tables in filter(None, (assigned, covered)):
            queries = queries.update(pl.concat(tables), on="row", include_nulls=True)
        return queries.drop("row")

    def _assigned(self, rows: pl.DataFrame, clicked: Sparse) -> pl.DataFrame:
        texts = rows["prepared"].to_list()
        evidence = self.assigner.by_words(texts)
        by_words = np.exp(evidence.max(axis=1))
        evidence += clicked @ self.assigner.sites
        # Regrouping must not change the clusters that stay.
        if rows["previous"].count() and not (earlier := self.clusters["earlier"].to_numpy()).all():
            evidence[np.ix_(rows["previous"].is_not_null().to_numpy(), earlier)] = -np.inf
        best, chance = most_likely(evidence)
        topic = None
        if self.topics:
            topic = self.topics.classes.gather(self.topics.probabilities(texts).argmax(axis=1))
        if_request = pl.when(pl.col("kind") == Kind.REQUEST.value)
        return self.clusters[best].select(
            rows["row"],
            "cluster",
            "kind",
            score=(pl.col("score") * chance).cast(pl.Float32),  # at most its cluster's usual one
            topic=if_request.then(topic).cast(pl.String),
            confidence=if_request.then(pl.Series(by_words, dtype=pl.Float32)),
        )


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
