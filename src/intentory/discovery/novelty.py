"""Intents that users have only begun to ask for. Each gets a cluster of its own, even where its
queries are so like a known intent's that they fell into its cluster.

This is a scan statistic (Kulldorff 1997). Among the clusters, and the balls around recent queries,
it looks for those that hold too few earlier queries for chance. Throughout, `seen` has shape
(queries, 2): whether each was asked earlier, and recently.
"""

from dataclasses import replace

import numpy as np
import polars as pl
from scipy.special import xlogy

from intentory.arrays import Bools, Floats, Ints, unit_rows
from intentory.discovery.clustering import Clustering, lasting_ids
from intentory.discovery.fitting.features import count_content
from intentory.discovery.geometry import in_blocks, principal
from intentory.discovery.joint.neighbours import neighbour_graph, random_walk, smoothed
from intentory.discovery.joint.projection import projected
from intentory.discovery.task import NEW, Task
from intentory.text.kinds import Kind
from intentory.threads import one_blas_thread

# The log likelihood ratio that a ball needs. Chance seldom reaches the first; once something has
# changed, one false group among true ones costs less than missing some.
_FIRST, _FURTHER = 10.5, 8.2
_CLUSTER = 6.5  # and that a cluster needs, since they are far fewer
_GROWN = 2.0  # and from which one is taken to have grown
_CENTRES, _LARGEST = 2_000, 0.05  # the most balls, and the most of all queries in one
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
    modelled = pl.col("cluster").is_in(list(clustering.centres))
    queries = queries.filter(modelled, kind=Kind.REQUEST.value).drop_nulls("prepared")
    seen, texts = queries["earlier", "recent"].to_numpy(), queries["prepared"].to_list()
    if seen.sum(axis=0).min() < _LEAST:
        return clustering, {}
    vectors = task.encoder.encode(texts)
    if clustering.projection is not None:
        vectors = projected(vectors, clustering.projection)
    with one_blas_thread:
        points = principal(vectors)
        walk = random_walk(neighbour_graph(points, count_content(texts), task.seed))
        balls = _new_balls(smoothed(points, walk, _SMOOTHING), seen, task.seed)

    clusters = queries["cluster"].to_numpy()
    recent = {int(c): seen[clusters == c].sum(axis=0) for c in np.unique(clusters)}
    recent = {cluster: inside for cluster, inside in recent.items() if _is_new(inside, seen)}
    # Beside clusters that stay, others are opened from new queries alone, and only a ball tells.
    novel = {
        cluster: cluster
        for cluster, inside in recent.items()
        if (task.earlier.is_empty() and _evidence(inside, seen) > _CLUSTER)
        or any((clusters[ball] == cluster).sum() >= max(_LEAST, inside[1] / 4) for ball in balls)
    }
    free = queries["id"].is_in(task.queries.filter(pl.col("cluster").is_null())["id"].implode())
    centres = dict(clustering.centres)
    outside = ~np.isin(np.arange(len(seen)), np.concatenate([[], *balls]))
    for ball in balls if task.total is None else ():  # a number that the user asked for stands
        rest = ball[~np.isin(clusters[ball], list(novel))]
        moving = queries["id"].gather(rest[free.to_numpy()[rest]])
        if 2 * len(moving) <= len(rest):
            continue
        homes, sizes = np.unique(clusters[rest], return_counts=True)
        # Where the clusters around it have grown, a ball must stand out from them.
        around = seen[np.isin(clusters, homes[sizes >= sizes.max() / 2]) & outside]
        usual = around if _evidence(around.sum(axis=0), seen) > _GROWN else seen
        if _evidence(seen[rest].sum(axis=0), usual) < _FURTHER:
            continue
        moves, home = sample["id"].is_in(moving.implode()), int(homes[sizes.argmax()])
        (cluster,) = lasting_ids(task, sample, [np.flatnonzero(moves)], {*sample["cluster"]})
        sample = sample.with_columns(cluster=pl.when(moves).then(cluster).otherwise("cluster"))
        novel[cluster] = home
        centres[cluster] = np.average([centres[c] for c in homes], axis=0, weights=sizes)
    centres = {cluster: centres[cluster] for cluster in {*sample["cluster"]} & centres.keys()}
    return replace(clustering, sample=sample, centres=centres), novel


def _new_balls(points: Floats, seen: Bools, seed: int) -> list[Ints]:
    """The rows of each new intent, the clearest first."""
    taken, new, means = np.zeros(len(points), bool), list[Ints](), list[Floats]()
    for evidence, ball in sorted(_balls(points, seen, seed), key=lambda each: -each[0]):
        if (evidence < _FIRST and not new) or taken[ball].mean() > _OVERLAP:
            continue
        # An intent that has only grown takes its ball too, or a part of it might pass for new.
        ball, mean = ball[~taken[ball]], unit_rows(points[ball].mean(axis=0))
        if _is_new(seen[ball].sum(axis=0), seen) and all(mean @ each < _ALIKE for each in means):
            new.append(ball)
        taken[ball] = True
        means.append(mean)
    return new


def _balls(points: Floats, seen: Bools, seed: int) -> list[tuple[float, Ints]]:
    """The evidence and rows of the best ball around recent queries, where there is a good one."""
    centres = np.random.default_rng(seed).permutation(np.flatnonzero(seen[:, 1]))[:_CENTRES]
    most = min(max(int(_LARGEST * len(points)), 50), len(points) - 1)

    def around(at: slice) -> list[tuple[float, Ints]]:
        distances = -points[centres[at]] @ points.T
        near = np.argpartition(distances, most, axis=1)[:, :most]
        near = np.take_along_axis(near, np.take_along_axis(distances, near, 1).argsort(), 1)
        evidence = _evidence(seen[near].cumsum(axis=1), seen)
        good = np.flatnonzero(evidence.max(axis=1) > _FURTHER)
        return [(evidence[row].max(), near[row, : evidence[row].argmax() + 1]) for row in good]

    return [ball for balls in in_blocks(around, len(centres), 100) for ball in balls]


def _evidence(inside: Ints, seen: Bools) -> Floats:
    """The log likelihood ratio for so many earlier and recent queries, given on the last axis."""
    expected = (
        inside.sum(axis=-1, keepdims=True).clip(1) * (seen.sum(axis=0) + 1) / (seen.sum() + 2)
    )
    return np.asarray(xlogy(inside, inside / expected).sum(axis=-1) * (inside > expected)[..., 1])


def _is_new(inside: Ints, seen: Bools) -> bool:
    earlier, recent = inside / seen.sum(axis=0)
    return bool(recent >= NEW * earlier and inside[1] >= _LEAST)
