"""The method `joint`: one model of sentence vectors, words and clicks, which sizes itself."""

from dataclasses import replace

import numpy as np

from intentory.arrays import Floats, Ints
from intentory.discovery.fitting.incremental import incremental_start, outside_earlier
from intentory.discovery.fitting.problem import Problem, Solution, stepped_count
from intentory.discovery.geometry import cosine_to_centroid, means, renumbered
from intentory.discovery.joint.initial import InitialClustering, initial_clustering
from intentory.discovery.joint.mixture import Mixture, TokenView
from intentory.discovery.joint.neighbours import random_walk
from intentory.discovery.joint.points import points_of, pulled_by_words
from intentory.discovery.joint.projection import frame_projection, projected
from intentory.discovery.joint.rare_clusters import find_rare_clusters, with_rare_clusters
from intentory.discovery.joint.split import split_to
from intentory.discovery.joint.tree import Tree
from intentory.discovery.joint.wordings import merged_wordings
from intentory.discovery.known.cluster_match import cover_by_examples

_PULL = 4.0  # toward the queries that share a distinctive word
_PULL_SIZES, _PULL_BELOW = (2_500, 8_000), (0.7, 0.5)  # rows, and the variance explained for them
_PULL_ROWS = 40  # for each cluster; with fewer, a word's uses say too little
_PULL_REACH = 0.6  # words have drawn like queries together, so fewer neighbours do
_CUE_SPARE = 1.3  # times the natural number of clusters, since some will merge by their cues
_SPARE = 1.7  # times the final number of clusters, in the first fit
_FIRST_ROUNDS, _LAST_ROUNDS = 5, 8  # of EM
_CLICK_WEIGHT = 2.5  # of the distance between clusters' sites, when they merge


def solve_joint(problem: Problem) -> Solution:
    assert problem.vectors is not None
    vectors, projection = problem.vectors, None
    if problem.frames is not None:
        projection = frame_projection(vectors, problem.frames.terms)
        vectors = projected(vectors, projection)
    points = points_of(problem, vectors)
    scores: Floats
    if problem.idle or len(points) == 1:
        clusters, scores = np.maximum(problem.earlier, 0), np.ones(problem.queries)
    else:
        anchored = problem
        if problem.new is None:  # a given number may be too few
            anchored = replace(problem, intents=problem.labelled)
        clusters, scores = _clustered(anchored, vectors, points)
    covered_by = cover_by_examples(points, clusters, problem.intents)
    return Solution(clusters, scores, points, covered_by, projection)


def _clustered(problem: Problem, vectors: Floats, points: Floats) -> tuple[Ints, Floats]:
    """Each query's cluster and score."""
    initial, queries = _initial(problem, points), problem.queries
    views, walk = [problem.words, problem.tags], random_walk(initial.graph)
    mixture = Mixture(initial.points, views, walk, initial.size_prior, problem.clicks)
    clusters = _merged(problem, initial, mixture)
    if problem.new is None and problem.granularity >= 0:
        largest = 0.6 * len(points) / initial.count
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


def _initial(problem: Problem, points: Floats) -> InitialClustering:
    """A clustering from the vectors; where they explain little, a second with the words' help."""
    initial = initial_clustering(problem, points)
    fewest = 1 if problem.total else initial.fewest()
    count = max(initial.count, fewest)
    shortfall = np.interp(len(points), _PULL_SIZES, _PULL_BELOW) - initial.explained(count)
    if shortfall > 0.02 and len(points) >= _PULL_ROWS * count:
        pull = _PULL * min(1, float(shortfall) / 0.15)
        pulled = pulled_by_words(points, problem.words, initial.tree.cut(count), pull)
        initial = initial_clustering(problem, pulled, _PULL_REACH)
        # Words make wordings look like intents, so they may add only a few clusters.
        count = int(np.clip(initial.count, fewest, 1.25 * count + 1))
    if problem.frames is not None:
        count = round(_CUE_SPARE * count)
    count = problem.total or max(problem.known, stepped_count(count, problem.granularity))
    return replace(initial, count=count)


def _merged(problem: Problem, initial: InitialClustering, mixture: Mixture) -> Ints:
    """EM cannot move a whole group, so it fits more clusters than are wanted, and those merge."""
    start = initial.tree.cut(round(_SPARE * initial.count))
    clusters, _ = mixture.fit(start, problem.intents, _FIRST_ROUNDS)
    centres = [means(initial.smooth, clusters), means(initial.points, clusters)]
    if problem.clicks.nnz:
        centres.append(_CLICK_WEIGHT * TokenView(problem.clicks, clusters).profiles(clusters))
    tree = Tree(np.hstack(centres), clusters, initial.tree.size_power, problem.known)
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
