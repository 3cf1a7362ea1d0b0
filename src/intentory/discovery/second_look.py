"""Rare intents that the sample held too few of, among the queries that fit no cluster."""

from dataclasses import replace

import numpy as np
import polars as pl

from intentory.arrays import unit_rows
from intentory.discovery.describe.summary import describe
from intentory.discovery.geometry import means, renumbered
from intentory.discovery.methods import fit
from intentory.discovery.pipeline import Result
from intentory.discovery.task import Task
from intentory.labels import intents_in
from intentory.progress import counted, log
from intentory.text.kinds import Kind

_NOVEL = 0.15  # a query is novel if its cosine to every centre is below this quantile of members'
_LEAST, _LEAST_SHARE = (
    20,
    5e-5,
)  # a rare intent's fewest queries, and its least share of all
_APART = 0.6  # the highest cosine of its centre with another cluster's
_MOST = 20  # clusters that one run opens


def with_second_look(task: Task, found: Result, doubtful: pl.DataFrame, total: int) -> Result:
    """The result with the `doubtful` of `total` queries, some of them in clusters of their own."""
    clusters = found.clusters
    # What is far from every cluster by its whole meaning would be a rare subject, not an intent.
    if task.total is None and found.by == "topic" and len(doubtful):
        prepared = pl.Series(task.lexicon.prepare(doubtful["text"].to_list()))
        least = max(_LEAST, _LEAST_SHARE * total)
        rare = _rare(task, found, doubtful.with_columns(prepared=prepared).sort("key"), least)
        if len(rare):
            described = _described(task, found, rare)
            log.info(f"A second look found {counted(len(described), 'rare cluster')}.")
            clusters = pl.concat([clusters, described], how="diagonal_relaxed")
            doubtful = pl.concat(
                [doubtful.join(rare, on="key", how="anti"), rare], how="diagonal_relaxed"
            )
    queries = pl.concat([found.queries, doubtful], how="diagonal_relaxed")
    return replace(found, queries=queries, clusters=clusters)


def _rare(task: Task, found: Result, doubtful: pl.DataFrame, least: float) -> pl.DataFrame:
    """Cluster the novel queries alone, and give those whose cluster is large and like no other."""
    sample = found.queries.drop_nulls("prepared").filter(kind=Kind.REQUEST.value)
    if task.encoder is None or sample.is_empty():
        return doubtful.clear()
    vectors = task.encoder.encode(sample["prepared"].to_list())
    mean, labels = vectors.mean(axis=0), renumbered(sample["cluster"].to_numpy())
    centres = unit_rows(means(vectors, labels) - mean)
    usual = np.einsum("ij,ij->i", unit_rows(vectors - mean), centres[labels])
    points = unit_rows(task.encoder.encode(doubtful["prepared"].to_list()) - mean)
    is_novel = (points @ centres.T).max(axis=1) < np.quantile(usual, _NOVEL)
    novel = doubtful.filter(is_novel).with_columns(cluster=pl.lit(None, pl.Int64))
    if len(novel) < least:
        return doubtful.clear()

    alone = replace(task, known=task.known.clear(), labelled=task.labelled.clear(), granularity=0)
    own = fit(alone, novel, found.clicks.clear(), None)
    sizes = np.bincount(own.clusters)
    apart = (unit_rows(means(points[is_novel], own.clusters)) @ centres.T).max(axis=1) < _APART
    kept = [n for n in np.argsort(-sizes, kind="stable") if apart[n] and sizes[n] >= least][:_MOST]
    ids = dict(zip(map(int, kept), task.new_ids(len(kept)), strict=True))
    return novel.with_columns(
        cluster=pl.Series(own.clusters).replace_strict(ids, default=None, return_dtype=pl.Int64),
        score=own.scores,
        fitted=True,
        covered_by=None,
    ).drop_nulls("cluster")


def _described(task: Task, found: Result, members: pl.DataFrame) -> pl.DataFrame:
    taken = {*found.clusters["suggested_name"], *intents_in(task.known["label"])}
    table = describe(members, found.clicks.clear(), taken, task.lexicon, encoder=task.encoder)
    return table.with_columns(group=pl.lit("other"), kind=pl.lit(Kind.REQUEST.value))
