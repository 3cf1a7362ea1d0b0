"""The method `joint`: one model of sentence vectors, words and clicks, which sizes itself."""

import numpy as np

from intentory.arrays import Floats, Ints, Sparse, unit_rows
from intentory.discovery.geometry import k_means, means, one_hot, principal, renumbered, whitened
from intentory.discovery.mixture import Mixture
from intentory.discovery.neighbours import neighbour_graph, random_walk, smoothed
from intentory.discovery.problem import Problem, Solution
from intentory.discovery.renewal import kept_out, newcomers
from intentory.discovery.split import split_to
from intentory.discovery.tree import Tree

_DIMENSIONS = 128
_KNOWN_DIMENSIONS = 256  # in which the examples show what matters
_KNOWN_SHRINKAGE = 0.3
_SMOOTHING = 4  # steps over the graph
_GROUPS = 600  # small groups that the tree starts from
_SPARE = 1.7  # times the final number of clusters, in the first fit
_RAW = 1.0
_R1, _R2 = 3, 5
_VOTES = 0


def solve_joint(problem: Problem) -> Solution:
    points, queries = _points(problem), problem.queries
    if problem.idle or len(points) == 1:
        return Solution(np.maximum(problem.earlier, 0), np.ones(queries), points)
    graph = neighbour_graph(points, problem.words, problem.seed)
    mixture = Mixture(points, [problem.words, problem.clicks, problem.tags], random_walk(graph))
    clusters, posteriors = _afresh(problem, mixture, graph)
    if problem.kept:
        clusters, posteriors = _renewed(problem, mixture, clusters)
    own = points[:queries]
    clusters = kept_out(problem, renumbered(clusters[:queries]), own)
    if problem.new is not None:  # a known intent may have drawn no query
        total = problem.kept + problem.new
        clusters = split_to(total, clusters, problem.kept, own, problem.words[:queries])
    # A posterior only says that no other cluster is nearer. Junk is far from all of them.
    cosine = (own * unit_rows(means(own, clusters))[clusters]).sum(axis=1).clip(0, 1)
    return Solution(clusters, posteriors[:queries] * cosine * (2 - cosine), points)


def _points(problem: Problem) -> Floats:
    """The vectors, in a metric that discounts what varies among one known intent's examples."""
    points = problem.vectors
    assert points is not None
    if problem.known:
        points = whitened(principal(points, _KNOWN_DIMENSIONS), problem.intents, _KNOWN_SHRINKAGE)
    return principal(points, _DIMENSIONS)


def _afresh(problem: Problem, mixture: Mixture, graph: Sparse) -> tuple[Ints, Floats]:
    """Clusters of all rows and their posteriors, as if there had been no earlier run.

    EM cannot move a whole group, so it first fits more clusters than are wanted, and those merge.
    """
    points, known = mixture.points, problem.known
    smooth = smoothed(points, mixture.walk, _SMOOTHING)
    asked = None if problem.new is None else problem.kept + problem.new
    small = len(points) <= _GROUPS
    groups = (
        np.arange(len(points))
        if small
        else k_means(smooth, max(min(_GROUPS, len(points) // 4), 2 * (asked or 0)), problem.seed)
    )
    tree = Tree(smooth, _anchored(groups, problem.intents), known)
    count = asked or max(known, problem.regrained(tree.natural_count(graph)))
    clusters, _ = mixture.fit(tree.cut(round(_SPARE * count)), problem.intents, _R1)
    clusters = Tree(np.hstack([smooth, _RAW * points]), clusters, known).cut(count)
    return mixture.fit(clusters, problem.intents, _R2)


def _anchored(groups: Ints, intents: Ints) -> Ints:
    """The groups after one for each known intent, which takes those that its examples lead."""
    if (known := int(intents.max()) + 1) == 0:
        return groups
    votes = (one_hot(groups).T @ one_hot(intents)).toarray()
    sure = votes.max(axis=1) > np.maximum(votes.sum(axis=1) / 2, _VOTES)
    groups = np.where(sure[groups], votes.argmax(axis=1)[groups], known + groups)
    return renumbered(np.where(intents >= 0, intents, groups))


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
    return mixture.fit(start, clamped, _R2)
