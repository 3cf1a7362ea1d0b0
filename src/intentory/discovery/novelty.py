"""Intents that users have only begun to ask for. Each gets a cluster of its own, even where its
queries are so like a known intent's that they fell into its cluster.

This is a spatial scan (Kulldorff 1997): among the balls around recent queries, those that hold
too few earlier ones for chance.
"""

from dataclasses import replace

import numpy as np
import polars as pl
from scipy.special import xlogy
from threadpoolctl import threadpool_limits

from intentory.arrays import Bools, Floats, Ints, Sparse, unit_rows
from intentory.discovery.clustering import Clustering, lasting_ids
from intentory.discovery.fitting.features import count_content
from intentory.discovery.geometry import principal
from intentory.discovery.joint.config import CONFIG
from intentory.discovery.joint.neighbours import neighbour_graph, random_walk, smoothed
from intentory.discovery.joint.projection import projected
from intentory.discovery.task import NEW, Task
from intentory.text.kinds import Kind

# The log likelihood ratio that a ball needs, by the number of centres. Chance reaches it in about
# one run of ten.
_EVIDENCE = (1_000, 2_000), (9.2, 10.0)
_CENTRES, _LARGEST = 2_000, 0.05  # the most centres, and the most of all queries in a ball
_SMOOTHING = 2  # steps
_OVERLAP = 0.15  # of a ball may lie in better ones
_ALIKE = 0.8  # the cosine from which two balls are parts of one intent
_LEAST = 5  # recent queries of a new intent


def with_new_intents(task: Task, clustering: Clustering) -> tuple[Clustering, dict[int, int]]:
    """Also gives the new intents' clusters, each with the one that its queries fell into."""
    sample = clustering.sample
    if task.encoder is None or task.periods is None:
        return clustering, {}
    queries = task.periods.update(sample["id", "prepared", "cluster", "kind"], on="id")
    queries = queries.filter(
        pl.col("cluster").is_in(list(clustering.centres)), kind=Kind.REQUEST.value
    ).drop_nulls("prepared")
    seen, texts = queries["earlier", "recent"].to_numpy(), queries["prepared"].to_list()
    if seen.sum(axis=0).min() < _LEAST:
        return clustering, {}
    vectors = task.encoder.encode(texts)
    if clustering.projection is not None:
        vectors = projected(vectors, clustering.projection)
    with threadpool_limits(1):  # sums, and so ties, would depend on the number of threads
        groups = new_groups(vectors, count_content(texts), seen, task.seed)

    clusters, novel = queries["cluster"].to_numpy(), dict[int, int]()
    free = queries["id"].is_in(task.queries.filter(pl.col("cluster").is_null())["id"].implode())
    centres, covered_by = dict(clustering.centres), dict(clustering.covered_by)
    for group in groups:
        homes, sizes = np.unique(clusters[group[seen[group, 1]]], return_counts=True)
        whole = [int(c) for c in homes[sizes >= _LEAST] if _is_new(seen[clusters == c], seen)]
        novel |= {cluster: cluster for cluster in whole}
        moving = queries["id"].gather(group[free.to_numpy()[group]])
        # A number of clusters that the user asked for stands.
        if whole or task.total is not None or 2 * len(moving) < len(group):
            continue
        moves, home = sample["id"].is_in(moving.implode()), int(homes[sizes.argmax()])
        (cluster,) = lasting_ids(task, sample, [np.flatnonzero(moves)], {*sample["cluster"]})
        sample = sample.with_columns(cluster=pl.when(moves).then(cluster).otherwise("cluster"))
        novel[cluster] = home
        centres[cluster] = np.average([centres[c] for c in homes], axis=0, weights=sizes)
        covered_by |= {cluster: covered_by[home]} if home in covered_by else {}
    centres = {cluster: centres[cluster] for cluster in {*sample["cluster"]} & centres.keys()}
    return replace(clustering, sample=sample, centres=centres, covered_by=covered_by), novel


def new_groups(vectors: Floats, words: Sparse, seen: Bools, seed: int) -> list[Ints]:
    """The rows of each new intent, the clearest first. `seen` has shape (rows, 2): whether a query
    was asked earlier, and recently."""
    points = principal(vectors, CONFIG.dimensions)
    points = smoothed(points, random_walk(neighbour_graph(points, words, seed)), _SMOOTHING)
    centres = np.random.default_rng(seed).permutation(np.flatnonzero(seen[:, 1]))[:_CENTRES]
    most = min(max(int(_LARGEST * len(points)), 50), len(points) - 1)
    shares, balls = seen.sum(axis=0) / seen.sum(), []
    for block in np.array_split(centres, len(centres) // 100 + 1):
        distances = -points[block] @ points.T
        near = np.argpartition(distances, most, axis=1)[:, :most]
        near = np.take_along_axis(near, np.take_along_axis(distances, near, 1).argsort(), 1)
        inside = seen[near].cumsum(axis=1)
        expected = inside.sum(axis=2, keepdims=True) * shares
        scores = xlogy(inside, inside / expected).sum(axis=2) * (inside > expected)[..., 1]
        for row in np.flatnonzero(scores.max(axis=1) > np.interp(len(centres), *_EVIDENCE)):
            balls.append((scores[row].max(), near[row, : scores[row].argmax() + 1]))

    taken, groups, means = np.zeros(len(points), bool), list[Ints](), list[Floats]()
    for _, ball in sorted(balls, key=lambda each: -each[0]):
        if taken[ball].mean() > _OVERLAP:
            continue
        # An intent that has only grown takes its ball too, or a part of it might pass for new.
        ball, mean = ball[~taken[ball]], unit_rows(points[ball].mean(axis=0))
        if _is_new(seen[ball], seen) and all(mean @ other < _ALIKE for other in means):
            groups.append(ball)
        taken[ball] = True
        means.append(mean)
    return groups


def _is_new(some: Bools, seen: Bools) -> bool:
    earlier, recent = some.sum(axis=0) / seen.sum(axis=0)
    return bool(recent >= NEW * earlier and some[:, 1].sum() >= _LEAST)
