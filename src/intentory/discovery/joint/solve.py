"""The method `joint`: one model of sentence vectors, words and clicks, which sizes itself."""

from dataclasses import replace

import numpy as np

from intentory.arrays import Floats, Ints
from intentory.discovery.fitting.incremental import incremental_start, outside_earlier
from intentory.discovery.fitting.problem import Problem, Solution
from intentory.discovery.geometry import cosine_to_centroid, means, renumbered
from intentory.discovery.joint.initial import InitialClustering, initial_clustering
from intentory.discovery.joint.mixture import Mixture, TokenView
from intentory.discovery.joint.neighbours import random_walk
from intentory.discovery.joint.points import points_of
from intentory.discovery.joint.projection import frame_projection, projected
from intentory.discovery.joint.rare_clusters import find_rare_clusters, with_rare_clusters
from intentory.discovery.joint.split import split_to
from intentory.discovery.joint.tree import Tree
from intentory.discovery.joint.wordings import merged_wordings

_SPARE = 1.7  # times the final number of clusters, in the first fit
_FIRST_ROUNDS, _LAST_ROUNDS = 5, 8  # of EM
_RARE = 0.6  # times the mean size of a cluster, at most
_CLICK_WEIGHT = 2.5  # of the distance between clusters' sites, when they merge
_RELUCTANCE, _MOST_EXAMPLES = 0.6, 15  # for each example of a known intent, up to so many


def solve_joint(problem: Problem) -> Solution:
    assert problem.vectors is not None
    vectors, projection = problem.vectors, None
    if problem.frames is not None:
        projection = frame_projection(vectors, problem.frames.terms)
        vectors = projected(vectors, projection)
    points = points_of(problem, vectors)
    if problem.idle or len(points) == 1:
        return Solution(problem.earlier.clip(0), np.ones(problem.queries), points, projection)
    if problem.new is None:  # people's labels anchor clusters too, unless there may be too few
        problem = replace(problem, intents=problem.labelled)
    return Solution(*_clustered(problem, vectors, points), points, projection)


def _clustered(problem: Problem, vectors: Floats, points: Floats) -> tuple[Ints, Floats]:
    """Each query's cluster and score."""
    initial, queries = initial_clustering(problem, points), problem.queries
    views, walk = [problem.words, problem.tags], random_walk(initial.graph)
    mixture = Mixture(initial.points, views, walk, initial.size_prior, problem.clicks)
    clusters = _merged(problem, initial, mixture)
    if problem.new is None and problem.granularity >= 0:
        largest = _RARE * len(points) / initial.count
        rare = find_rare_clusters(vectors, points, largest, problem.seed)
        clusters = with_rare_clusters(clusters, np.where(problem.intents < 0, rare, -1))
    clusters, posteriors = mixture.fit(clusters, problem.intents, _LAST_ROUNDS)
    if problem.new is None and problem.granularity <= 0:
        clusters = merged_wordings(problem, clusters, points)
    if problem.kept:
        clusters, posteriors = _with_earlier(problem, mixture, clusters)

    own = initial.points[:queries]
    clusters = outside_earlier(problem, renumbered(clusters[:queries]), own)
    if problem.total is not None:  # a known intent may have drawn no query
        clusters = split_to(problem.total, clusters, problem.kept, own, problem.words[:queries])
    # A posterior only says that no other cluster is nearer. A stray query is far from them all.
    cosine = cosine_to_centroid(own, clusters)
    cosine = np.where(np.bincount(clusters)[clusters] == 1, 1, cosine.clip(0, 1))
    return clusters, posteriors[:queries] * cosine * (2 - cosine)


def _merged(problem: Problem, initial: InitialClustering, mixture: Mixture) -> Ints:
    """EM cannot move a whole group, so it fits more clusters than are wanted, and those merge."""
    start = initial.tree.cut(round(_SPARE * initial.count))
    clusters, _ = mixture.fit(start, problem.intents, _FIRST_ROUNDS)
    centres = [means(initial.smooth, clusters), means(initial.points, clusters)]
    if problem.clicks.nnz:
        centres.append(_CLICK_WEIGHT * TokenView(problem.clicks, clusters).profiles(clusters))
    # An intent with many examples has shown its extent, so it should not swallow a new one.
    reluctance = _RELUCTANCE * np.bincount(problem.intents + 1)[1:].clip(max=_MOST_EXAMPLES)
    tree = Tree(np.hstack(centres), clusters, initial.tree.size_power, problem.known, reluctance)
    return tree.cut(initial.count)


def _with_earlier(problem: Problem, mixture: Mixture, fresh: Ints) -> tuple[Ints, Floats]:
    """The earlier clusters, and those of the fresh ones that earlier runs had not seen."""
    queries, examples = problem.queries, len(fresh) - problem.queries
    around = np.zeros((len(fresh), 2))
    around[:queries, 0], around[:queries, 1] = problem.earlier >= 0, 1
    around = mixture.walk @ (mixture.walk @ around)
    familiar = around[:queries, 0] / np.maximum(around[:queries, 1], 1e-9)
    start, clamped = (
        np.pad(labels, (0, examples), constant_values=-1)
        for labels in (
            incremental_start(problem, renumbered(fresh[:queries]), familiar),
            problem.earlier,
        )
    )
    return mixture.fit(start, clamped, _LAST_ROUNDS)
