"""The method `joint`: one model of sentence vectors, words and clicks, which sizes itself."""

from dataclasses import replace

import numpy as np

from intentory.arrays import Floats, Ints, unit_rows
from intentory.discovery.fitting.incremental import incremental_start, outside_earlier
from intentory.discovery.fitting.problem import Problem, Solution, stepped_count
from intentory.discovery.geometry import means, renumbered, with_words
from intentory.discovery.joint.config import CONFIG, Config
from intentory.discovery.joint.initial import InitialClustering, initial_clustering
from intentory.discovery.joint.mixture import Mixture, TokenView
from intentory.discovery.joint.neighbours import random_walk
from intentory.discovery.joint.points import points_of
from intentory.discovery.joint.projection import frame_projection, projected
from intentory.discovery.joint.rare_clusters import find_rare_clusters, with_rare_clusters
from intentory.discovery.joint.split import split_to
from intentory.discovery.joint.tree import Tree
from intentory.discovery.joint.wordings import merged_wordings
from intentory.discovery.known.cluster_match import cover_by_examples

_PULL_ROWS = 2_500, 8_000  # for which `pull_below` is given
_MOST_EXAMPLES = 15  # of a known intent that add to the doubt


def solve_joint(problem: Problem, config: Config = CONFIG) -> Solution:
    assert problem.vectors is not None
    vectors, projection = problem.vectors, None
    if problem.frames is not None:
        projection = frame_projection(vectors, problem.frames.terms, config)
        vectors = projected(vectors, projection)
    points = points_of(problem, vectors, config)
    scores: Floats
    if problem.idle or len(points) == 1:
        clusters, scores = np.maximum(problem.earlier, 0), np.ones(problem.queries)
    else:
        anchored = problem
        if problem.labelled is not None and problem.new is None:  # a given number may be too few
            anchored = replace(problem, intents=problem.labelled)
        clusters, scores = _clustered(anchored, vectors, points, config)
    covered_by = cover_by_examples(points, clusters, problem.intents)
    return Solution(clusters, scores, points, covered_by, projection)


def _clustered(
    problem: Problem, vectors: Floats, points: Floats, config: Config
) -> tuple[Ints, Floats]:
    """Each query's cluster and score."""
    initial, queries = _initial(problem, points, config), problem.queries
    views, walk = [problem.words, problem.tags], random_walk(initial.graph)
    size_prior = float(np.interp(initial.evenness, config.evenness, config.size_priors))
    mixture = Mixture(initial.points, views, walk, size_prior, problem.clicks, config)
    clusters = _merged(problem, initial, mixture)
    if problem.new is None and problem.granularity >= 0:
        largest = 0.6 * len(points) / initial.count
        rare = find_rare_clusters(vectors, points, largest, problem.seed, config)
        clusters = with_rare_clusters(clusters, np.where(problem.intents < 0, rare, -1))
    clusters, posteriors = mixture.fit(clusters, problem.intents, config.rounds[1])
    if problem.new is None and problem.granularity <= 0:
        clusters = merged_wordings(problem, clusters, points, config)
    if problem.kept:
        clusters, posteriors = _with_earlier(problem, mixture, clusters)

    own = initial.points[:queries]
    clusters = outside_earlier(problem, renumbered(clusters[:queries]), own)
    if problem.total is not None:  # a known intent may have drawn no query
        clusters = split_to(problem.total, clusters, problem.kept, own, problem.words[:queries])
    # A posterior only says that no other cluster is nearer. A stray query is far from them all.
    cosine = (own * unit_rows(means(own, clusters))[clusters]).sum(axis=1)
    cosine = np.where(np.bincount(clusters)[clusters] == 1, 1, cosine.clip(0, 1))
    return clusters, posteriors[:queries] * cosine * (2 - cosine)


def _initial(problem: Problem, points: Floats, config: Config) -> InitialClustering:
    """A clustering from the vectors; where they explain little, a second with the words' help."""
    initial = initial_clustering(problem, points, config)
    fewest = 1 if problem.total else initial.fewest(config.least_explained)
    count = max(initial.count, fewest)
    shortfall = np.interp(len(points), _PULL_ROWS, config.pull_below) - initial.explained(count)
    if shortfall > 0.02 and len(points) >= config.pull_rows * count:
        pull = config.word_pull * min(1, float(shortfall) / 0.15)
        pulled = with_words(points, problem.words, initial.tree.cut(count), pull)
        initial = initial_clustering(problem, pulled, config, config.pull_reach)
        # Words make wordings look like intents, so they may add only a few clusters.
        count = int(np.clip(initial.count, fewest, 1.25 * count + 1))
    if problem.frames is not None:
        count = round(config.cue_spare * count)
    count = problem.total or max(problem.known, stepped_count(count, problem.granularity))
    return replace(initial, count=count)


def _merged(problem: Problem, initial: InitialClustering, mixture: Mixture) -> Ints:
    """EM cannot move a whole group, so it fits more clusters than are wanted, and those merge."""
    config = mixture.config
    start = initial.tree.cut(round(config.spare * initial.count))
    clusters, _ = mixture.fit(start, problem.intents, config.rounds[0])
    centres = [means(initial.smooth, clusters), means(initial.points, clusters)]
    if problem.clicks.nnz:
        centres.append(config.click_weight * TokenView(problem.clicks, clusters).profiles(clusters))
    doubts = config.doubt * np.bincount(problem.intents + 1)[1:].clip(max=_MOST_EXAMPLES)
    tree = Tree(np.hstack(centres), clusters, initial.tree.size_power, problem.known, doubts)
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
    return mixture.fit(start, clamped, mixture.config.rounds[1])
