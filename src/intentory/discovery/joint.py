"""The method `joint`: one model of sentence vectors, words and clicks, which sizes itself."""

from dataclasses import replace

import numpy as np

from intentory.arrays import Floats, Ints, unit_rows
from intentory.discovery.geometry import means, principal, renumbered, whitened, with_words
from intentory.discovery.islands import carved, find_islands
from intentory.discovery.mixture import Mixture, TokenView
from intentory.discovery.neighbours import random_walk
from intentory.discovery.problem import Problem, Solution, regrained
from intentory.discovery.renewal import kept_out, newcomers
from intentory.discovery.sketch import EVENNESS, Sketch, sketch
from intentory.discovery.split import split_to
from intentory.discovery.tree import Tree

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
    points, queries = problem.vectors, problem.queries
    if problem.known:
        points = whitened(principal(points, _KNOWN_DIMENSIONS), problem.intents, _KNOWN_SHRINKAGE)
    points = principal(points, _DIMENSIONS)
    if problem.idle or len(points) == 1:
        return Solution(np.maximum(problem.earlier, 0), np.ones(queries), points)

    draft = _draft(problem, points)
    views = [problem.words, problem.clicks, problem.tags]
    size_prior = float(np.interp(draft.evenness, EVENNESS, _SIZE_PRIORS))
    mixture = Mixture(draft.points, views, random_walk(draft.graph), size_prior)
    clusters = _merged(problem, draft, mixture)
    if problem.new is None and problem.grain >= 0:
        largest = 0.6 * len(points) / draft.count
        islands = find_islands(problem.vectors, points, largest, problem.seed)
        clusters = carved(clusters, np.where(problem.intents < 0, islands, -1))
    clusters, posteriors = mixture.fit(clusters, problem.intents, _LAST_ROUNDS)
    if problem.kept:
        clusters, posteriors = _renewed(problem, mixture, clusters)

    own = draft.points[:queries]
    clusters = kept_out(problem, renumbered(clusters[:queries]), own)
    if problem.total is not None:  # a known intent may have drawn no query
        clusters = split_to(problem.total, clusters, problem.kept, own, problem.words[:queries])
    # A posterior only says that no other cluster is nearer. A stray query is far from them all.
    cosine = (own * unit_rows(means(own, clusters))[clusters]).sum(axis=1)
    cosine = np.where(np.bincount(clusters)[clusters] == 1, 1, cosine.clip(0, 1))
    return Solution(clusters, posteriors[:queries] * cosine * (2 - cosine), points)


def _draft(problem: Problem, points: Floats) -> Sketch:
    """A sketch from the vectors; where they explain little, a second with the words' help."""
    draft = sketch(problem, points)
    fewest = 1 if problem.total else draft.fewest()
    count = max(draft.count, fewest)
    lack = np.interp(len(points), _ROWS, _CLEAR) - draft.explained(count)
    if lack > 0.02:
        pull = _WORD_PULL * min(1, float(lack) / 0.15)
        pulled = with_words(points, problem.words, draft.tree.cut(count), pull)
        draft = sketch(problem, pulled, _WORD_REACH)
        # Words make wordings look like intents, so they may add only a few clusters.
        count = int(np.clip(draft.count, fewest, 1.25 * count + 1))
    count = problem.total or max(problem.known, regrained(count, problem.grain))
    return replace(draft, count=count)


def _merged(problem: Problem, draft: Sketch, mixture: Mixture) -> Ints:
    """EM cannot move a whole group, so it fits more clusters than are wanted, and those merge."""
    start = draft.tree.cut(round(_SPARE * draft.count))
    clusters, _ = mixture.fit(start, problem.intents, _FIRST_ROUNDS)
    centres = [means(draft.smooth, clusters), means(draft.points, clusters)]
    if problem.clicks.nnz:
        centres.append(_CLICK_WEIGHT * TokenView(problem.clicks, clusters).profiles(clusters))
    doubts = _DOUBT * np.bincount(problem.intents + 1)[1:].clip(max=_MOST_EXAMPLES)
    tree = Tree(np.hstack(centres), clusters, draft.tree.size_power, problem.known, doubts)
    return tree.cut(draft.count)


def _renewed(problem: Problem, mixture: Mixture, fresh: Ints) -> tuple[Ints, Floats]:
    """The earlier clusters, and those of the fresh ones that earlier runs had not seen."""
    queries, examples = problem.queries, len(fresh) - problem.queries
    around = np.zeros((len(fresh), 2))
    around[:queries, 0], around[:queries, 1] = problem.earlier >= 0, 1
    around = mixture.walk @ (mixture.walk @ around)
    familiar = around[:queries, 0] / np.maximum(around[:queries, 1], 1e-9)
    start, clamped = (
        np.pad(labels, (0, examples), constant_values=-1)
        for labels in (newcomers(problem, renumbered(fresh[:queries]), familiar), problem.earlier)
    )
    return mixture.fit(start, clamped, _LAST_ROUNDS)
