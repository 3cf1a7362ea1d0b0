"""Rare intents that the sample held too few of, among the queries that fit no cluster."""

from dataclasses import replace

import numpy as np
import polars as pl

from intentory.arrays import Floats, Ints, unit_rows
from intentory.discovery.describe.summary import describe
from intentory.discovery.geometry import k_means, means, renumbered
from intentory.discovery.pipeline import Result
from intentory.discovery.task import Task
from intentory.labels import intents_in
from intentory.progress import counted, log
from intentory.text.kinds import Kind

_LEAST, _LEAST_SHARE = 20, 5e-5  # of all the distinct queries, in a rare intent
_MOST = 20  # clusters that one run opens
_APART = 0.6  # the highest cosine of its centre with another cluster's
_MARGIN = 0.15  # by which a member's cosine with its centre exceeds that with any other


def with_rare_intents(task: Task, found: Result, doubtful: pl.DataFrame, total: int) -> Result:
    """The result with the `doubtful` of `total` queries, some of them in clusters of their own."""
    sample = found.queries.drop_nulls("prepared").filter(kind=Kind.REQUEST.value)
    clusters = found.clusters
    if task.encoder is not None and task.total is None and len(doubtful) and len(sample):
        doubtful = doubtful.sort("key")
        prepared = task.lexicon.prepare(doubtful["text"].to_list())
        known = task.encoder.encode(sample["prepared"].to_list())
        mean, labels = known.mean(axis=0), renumbered(sample["cluster"].to_numpy())
        centres = unit_rows(means(known, labels) - mean)
        points = unit_rows(task.encoder.encode(prepared) - mean)
        groups = _groups(points, centres, max(_LEAST, _LEAST_SHARE * total), task.seed)
        cluster, score = doubtful["cluster"].clone(), doubtful["score"].clone()
        for new, rows in zip(ids := task.new_ids(len(groups)), groups, strict=True):
            cluster.scatter(rows, new)
            score.scatter(rows, (points[rows] @ unit_rows(points[rows].mean(axis=0))).clip(0, 1))
        rare = pl.col("cluster").is_in(ids)
        doubtful = doubtful.with_columns(cluster, score).with_columns(
            pl.when(~rare).then("covered_by"),
            fitted=rare,
            prepared=pl.when(rare).then(pl.Series(prepared)),
        )
        if ids:
            log.info(
                f"A second look at what fits no cluster found {counted(len(ids), 'rare intent')}."
            )
            clusters = pl.concat(
                [clusters, _described(task, found, doubtful.filter(rare))], how="diagonal_relaxed"
            )
    return replace(
        found,
        queries=pl.concat([found.queries, doubtful], how="diagonal_relaxed"),
        clusters=clusters,
    )


def _groups(points: Floats, centres: Floats, least: float, seed: int) -> list[Ints]:
    """Sets of points that are clearly nearer to each other than to any cluster, by size."""
    nearest, groups = (points @ centres.T).max(axis=1), list[Ints]()
    seeds = unit_rows(means(points, k_means(points, int(2 * len(points) / least) + 1, seed)))
    for _ in range(3):  # each seed moves to the mean of the points that it would win
        seeds = unit_rows(
            (points @ seeds.T > nearest[:, None] + _MARGIN).T.astype(np.float32) @ points
        )
    seeds = seeds[(seeds @ centres.T).max(axis=1) < _APART]
    cosines = points @ seeds.T
    while len(groups) < _MOST and len(seeds):
        wins = (cosines > nearest[:, None] + _MARGIN) & (cosines > _APART)
        if wins[:, best := wins.sum(axis=0).argmax()].sum() < least:
            break
        groups.append(np.flatnonzero(wins[:, best]))
        cosines[groups[-1]] = -1
        cosines[:, seeds @ seeds[best] >= _APART] = -1
    return groups


def _described(task: Task, found: Result, members: pl.DataFrame) -> pl.DataFrame:
    taken = {*found.clusters["suggested_name"], *intents_in(task.known["label"])}
    table = describe(members, found.clicks.clear(), taken, task.lexicon, encoder=task.encoder)
    return table.with_columns(group=pl.lit("other"), kind=pl.lit(Kind.REQUEST.value))
