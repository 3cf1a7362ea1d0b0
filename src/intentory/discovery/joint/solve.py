"""The method `joint`: one model of sentence vectors, words and clicks, which sizes itself."""

from dataclasses import replace

import numpy as np

from intentory.arrays import Floats, Ints, Sparse, unit_rows
from intentory.discovery.coverage import cover_by_examples
from intentory.discovery.geometry import means, principal, renumbered, whitened, with_words
from intentory.discovery.incremental import incremental_start, outside_earlier
from intentory.discovery.joint.config import CONFIG
from intentory.discovery.joint.initial import EVENNESS, InitialClustering, initial_clustering
from intentory.discovery.joint.mixture import Mixture, TokenView
from intentory.discovery.joint.neighbours import random_walk
from intentory.discovery.joint.projection import frame_projection, projected
from intentory.discovery.joint.rare_clusters import find_rare_clusters, with_rare_clusters
from intentory.discovery.joint.split import split_to
from intentory.discovery.joint.tree import Tree
from intentory.discovery.problem import Problem, Solution, stepped_count

_DIMENSIONS = 128
_KNOWN_DIMENSIONS, _KNOWN_SHRINKAGE = 256, 0.1  # of the metric that known examples teach
_WORD_PULL = 2.5
_WORD_REACH = 0.6  # words have already drawn like queries together, so fewer neighbours do
# Rows, and the explained variance from which vectors need no help from words. Few rows make a
# thin graph, so they need more.
_ROWS, _CLEAR = (2_500, 8_000), (0.7, 0.5)
_SPARE = 1.7  # times the final number of clusters, in the first fit
_CLICK_WEIGHT = 2.5  # of the distance between clusters' sites, when they merge
_DOUBT, _MOST_EXAMPLES = 0.6, 15  # for each example of a known intent, about growing past them
_SIZE_PRIORS = 1.0, 0.25, -0.7  # from an uneven log to an even one
_FIRST_ROUNDS, _LAST_ROUNDS = 3, 5


def solve_joint(problem: Problem) -> Solution:
    assert problem.vectors is not None
    if problem.frames is None:
        return _solve(problem)
    projection = frame_projection(problem.vectors, problem.frames)
    solution = _solve(replace(problem, vectors=projected(problem.vectors, projection)))
    return replace(solution, projection=projection)


def _solve(problem: Problem) -> Solution:
    assert problem.vectors is not None
    points, queries = problem.vectors, problem.queries
    taught = problem.intents if problem.labelled is None else problem.labelled
    if (taught >= 0).any():
        points = whitened(principal(points, _KNOWN_DIMENSIONS), taught, _KNOWN_SHRINKAGE)
    points = principal(points, _DIMENSIONS)
    if problem.idle or len(points) == 1:
        return _solution(problem, np.maximum(problem.earlier, 0), np.ones(queries), points)

    initial = _initial(problem, points)
    views = [problem.words, problem.clicks, problem.tags]
    size_prior = float(np.interp(initial.evenness, EVENNESS, _SIZE_PRIORS))
    mixture = Mixture(initial.points, views, random_walk(initial.graph), size_prior)
    clusters = _merged(problem, initial, mixture)
    if problem.new is None and problem.granularity >= 0:
        largest = 0.6 * len(points) / initial.count
        rare = find_rare_clusters(problem.vectors, points, largest, problem.seed)
        clusters = with_rare_clusters(clusters, np.where(problem.intents < 0, rare, -1))
    clusters, posteriors = mixture.fit(clusters, problem.intents, _LAST_ROUNDS)
    if problem.cues is not None and problem.new is None and problem.granularity <= 0:
        clusters = _merged_by_cue(clusters, problem.cues, problem.known)
    if problem.kept:
        clusters, posteriors = _with_earlier(problem, mixture, clusters)

    own = initial.points[:queries]
    clusters = outside_earlier(problem, renumbered(clusters[:queries]), own)
    if problem.total is not None:  # a known intent may have drawn no query
        clusters = split_to(problem.total, clusters, problem.kept, own, problem.words[:queries])
    # A posterior only says that no other cluster is nearer. A stray query is far from them all.
    cosine = (own * unit_rows(means(own, clusters))[clusters]).sum(axis=1)
    cosine = np.where(np.bincount(clusters)[clusters] == 1, 1, cosine.clip(0, 1))
    return _solution(problem, clusters, posteriors[:queries] * cosine * (2 - cosine), points)


def _solution(problem: Problem, clusters: Ints, scores: Floats, points: Floats) -> Solution:
    return Solution(clusters, scores, points, cover_by_examples(points, clusters, problem.intents))


def _initial(problem: Problem, points: Floats) -> InitialClustering:
    """A clustering from the vectors; where they explain little, a second with the words' help."""
    initial = initial_clustering(problem, points)
    fewest = 1 if problem.total else initial.fewest()
    count = max(initial.count, fewest)
    lack = np.interp(len(points), _ROWS, _CLEAR) - initial.explained(count)
    if lack > 0.02:
        pull = _WORD_PULL * min(1, float(lack) / 0.15)
        pulled = with_words(points, problem.words, initial.tree.cut(count), pull)
        initial = initial_clustering(problem, pulled, _WORD_REACH)
        # Words make wordings look like intents, so they may add only a few clusters.
        count = int(np.clip(initial.count, fewest, 1.25 * count + 1))
    count = problem.total or max(problem.known, stepped_count(count, problem.granularity))
    return replace(initial, count=count)


def _merged(problem: Problem, initial: InitialClustering, mixture: Mixture) -> Ints:
    """EM cannot move a whole group, so it fits more clusters than are wanted, and those merge."""
    start = initial.tree.cut(round(_SPARE * initial.count))
    clusters, _ = mixture.fit(start, problem.intents, _FIRST_ROUNDS)
    centres = [means(initial.smooth, clusters), means(initial.points, clusters)]
    if problem.clicks.nnz:
        centres.append(_CLICK_WEIGHT * TokenView(problem.clicks, clusters).profiles(clusters))
    doubts = _DOUBT * np.bincount(problem.intents + 1)[1:].clip(max=_MOST_EXAMPLES)
    tree = Tree(np.hstack(centres), clusters, initial.tree.size_power, problem.known, doubts)
    return tree.cut(initial.count)


def _merged_by_cue(clusters: Ints, cues: Sparse, known: int) -> Ints:
    """Clusters that mostly have the same cue are wordings of one intent. Known intents stay."""
    if not cues.shape[1]:
        return clusters
    shares, own = means((cues > 0).toarray(), clusters), np.arange(clusters.max() + 1)
    cued = (shares.max(axis=1) > CONFIG.cue_share) & (own >= known)
    return renumbered(np.where(cued, len(own) + shares.argmax(axis=1), own)[clusters])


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
