"""Rare intents that the sample held too few of, among the queries that fit no cluster."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from intentory.arrays import Floats, Ints, unit_rows
from intentory.discovery.clustering import lasting_ids
from intentory.discovery.describe.summary import describe
from intentory.discovery.fitting.fit import fit
from intentory.discovery.geometry import means, renumbered
from intentory.discovery.large.word_search import word_weights
from intentory.discovery.pipeline import Result
from intentory.discovery.task import Task
from intentory.encoder import Encoder
from intentory.labels import intents_in
from intentory.progress import counted, log
from intentory.text.kinds import Kind
from intentory.text.tokens import words

_NOVEL = 0.25  # a query is novel if its cosine to every centre is below this quantile of members'
_LEAST, _LEAST_SHARE = 20, 5e-5  # a rare intent's fewest queries, and its least share of all
_TIGHT = 0.75  # a group is of near copies if its mean cosine to its centre is above this quantile
_APART = 0.6  # the highest cosine of its centre with another cluster's
_IN_DOUBT = 0.05  # of its queries at least, as the sample estimates their number
_VARIED = 25  # wordings, which put a group before those that repeat a few stray sentences
_COMMON = 0.1  # of a group have a word, for it to count in their wordings
_MOST = 20  # clusters that one run opens
_SOUGHT = 4  # queries that the search by words brings for each one in doubt, which it finds too

Search = Callable[[pl.DataFrame], pl.DataFrame]  # as `word_search.matching`, in the whole log


@dataclass(frozen=True)
class _Reference:
    """Vectors around the sample's mean, and the centres of its clusters."""

    encoder: Encoder
    mean: Floats
    centres: Floats
    near: float  # the cosine to its centre that most members reach
    tight: float  # the one that few do

    def points(self, queries: pl.DataFrame) -> Floats:
        return unit_rows(self.encoder.encode(queries["prepared"].to_list()) - self.mean)

    def nearest(self, points: Floats) -> Floats:
        return np.asarray((points @ self.centres.T).max(axis=1))

    def joining(self, points: Floats, rare: Floats) -> Ints:
        """The `rare` centre that each point is near, and nearer than any other; else -1."""
        cosines = points @ rare.T
        joins = cosines.max(axis=1) > np.maximum(self.nearest(points), self.near)
        return np.where(joins, cosines.argmax(axis=1), -1)


def with_rare_intents(
    task: Task, found: Result, doubtful: pl.DataFrame, total: int, search: Search
) -> Result:
    """The result with clusters for rare intents, which show in the prepared `doubtful` ones of
    `total` queries. Their members are added to its queries."""
    sample = found.queries.filter(kind=Kind.REQUEST.value)
    # What is far from every cluster by its whole meaning would be a rare subject, not an intent.
    if task.total is not None or found.by != "topic" or task.encoder is None or not len(sample):
        return found
    rare = _rare(task, task.encoder, sample, doubtful, total, search)
    if rare.is_empty():
        return found
    others = found.queries.join(rare, on="id", how="anti")
    groups = rare.with_row_index().group_by("group").agg("index").sort("group")
    ids = lasting_ids(
        task, rare, [each.to_numpy() for each in groups["index"]], set(others["cluster"])
    )
    rare = rare.with_columns(cluster=pl.col("group").replace_strict(groups["group"], ids))
    taken = {*found.clusters["suggested_name"], *intents_in(task.known["label"])}
    described = describe(rare, task.clicks.clear(), taken, task.lexicon, encoder=task.encoder)
    log.info(f"A second look found {counted(len(described), 'rare cluster')}.")
    clusters = found.clusters.join(others, on="cluster", how="semi")
    return replace(
        found,
        queries=pl.concat([others, rare], how="diagonal_relaxed"),
        clusters=pl.concat(
            [clusters, described.with_columns(group=pl.lit("other"))], how="diagonal"
        ),
    )


def _rare(
    task: Task,
    encoder: Encoder,
    sample: pl.DataFrame,
    doubtful: pl.DataFrame,
    total: int,
    search: Search,
) -> pl.DataFrame:
    """The new clusters' members, each with its `group`: queries in doubt, and their like."""
    reference, least = _reference(encoder, sample), max(_LEAST, _LEAST_SHARE * total)
    if not len(centres := _candidates(task, reference, doubtful, least)):
        return doubtful.clear()
    groups, sampled = (
        reference.joining(reference.points(each), centres) for each in (doubtful, sample)
    )
    sizes, estimated = _sizes(groups, centres), _sizes(sampled, centres) * total / len(sample)
    # If words are sure of most of a group's queries, it is the fringe of a cluster.
    large = np.flatnonzero(sizes >= np.maximum(least / 2, _IN_DOUBT * estimated))
    uniform = [_wordings(doubtful["prepared"].filter(groups == n)) < _VARIED for n in large]
    kept = large[np.argsort(uniform, kind="stable")][:_MOST]
    if not len(kept):
        return doubtful.clear()

    seeds = doubtful.with_columns(group=groups).filter(pl.col("group").is_in(kept))
    wanted = seeds.group_by("group").agg(most=pl.len() * _SOUGHT)
    alike = search(word_weights(seeds, sample["key"]).join(wanted, on="group"))
    alike = task.prepared(alike.join(doubtful, on="key", how="anti").sort("key"))
    free = sample.join(task.queries.filter(pl.col("cluster").is_null()), on="key", how="semi")
    queries = pl.concat([doubtful, alike, free], how="diagonal_relaxed")
    groups = reference.joining(points := reference.points(queries), centres := centres[kept])
    cosine = np.vecdot(points, centres[groups])
    return queries.with_columns(
        group=groups,
        score=pl.Series((cosine * (2 - cosine)).round(4), dtype=pl.Float32),
        covered_by=None,
    ).filter(pl.col("group").is_in(np.flatnonzero(_sizes(groups, centres) >= least)))


def _reference(encoder: Encoder, sample: pl.DataFrame) -> _Reference:
    vectors = encoder.encode(sample["prepared"].to_list())
    mean, labels = vectors.mean(axis=0), renumbered(sample["cluster"].to_numpy())
    centres = unit_rows(means(vectors, labels) - mean)
    usual = np.vecdot(unit_rows(vectors - mean), centres[labels])
    return _Reference(encoder, mean, centres, *map(float, np.quantile(usual, [_NOVEL, _TIGHT])))


def _candidates(task: Task, reference: _Reference, doubtful: pl.DataFrame, least: float) -> Floats:
    """Cluster the novel queries alone. Gives the centres that are like no other, largest first."""
    points = reference.points(doubtful)
    is_novel = reference.nearest(points) < reference.near
    if is_novel.sum() < least / 2:
        return points[:0]
    novel = doubtful.filter(is_novel).with_columns(cluster=pl.lit(None, pl.Int64))
    alone = replace(task, known=task.known.clear(), labelled=task.labelled.clear(), granularity=0)
    groups = fit(replace(alone, clicks=task.clicks.clear()), novel, None).clusters
    sizes, centres = np.bincount(groups), means(points[is_novel], groups)
    # The search may complete a varied group. Near copies of one stray query are in doubt together.
    large = sizes >= np.where(np.linalg.norm(centres, axis=1) > reference.tight, least, least / 2)
    centres = unit_rows(centres)
    kept: list[int] = []
    for group in np.argsort(-sizes, kind="stable"):
        others = np.vstack([reference.centres, centres[kept]])
        if large[group] and (others @ centres[group]).max() < _APART:
            kept.append(group)
    return centres[kept]


def _wordings(texts: pl.Series) -> int:
    """How many ways of asking there are, apart from names and other rare words."""
    used = [set(words(text)) for text in texts]
    uses = Counter(word for each in used for word in each)
    common = {word for word, times in uses.items() if times >= _COMMON * len(used)}
    return len({frozenset(each & common) for each in used})


def _sizes(groups: Ints, centres: Floats) -> Ints:
    return np.bincount(groups[groups >= 0], minlength=len(centres))
