"""A first clustering from the vectors and their graph, which settles the number of clusters."""

from dataclasses import dataclass, replace

import numpy as np

from intentory.arrays import Floats, Ints, Sparse
from intentory.discovery.fitting.problem import Problem, stepped_count
from intentory.discovery.geometry import k_means, means, one_hot, renumbered
from intentory.discovery.joint.neighbours import neighbour_graph, random_walk, smoothed
from intentory.discovery.joint.points import pulled_by_words
from intentory.discovery.joint.tree import Tree

_SMOOTHING = 4  # steps
_LEAVES = 600  # small groups that the tree starts from
# For clusters whose sizes are from uneven to even: the exponent of Ward's size term, and the power
# of its size that is a cluster's prior.
_EVENNESS, _SIZE_POWERS, _SIZE_PRIORS = (0.74, 0.79, 0.86), (0.35, 0.7, 1.0), (1.0, 0.25, -0.7)
_LEAST_EXPLAINED = 0.19  # of the variance; with less, clusters mix intents
_READABLE = 45  # clusters that a broad log may always have, however few its queries
_PULL = 4.0  # toward the queries that share a distinctive word
_PULL_SIZES, _PULL_BELOW = (2_500, 8_000), (0.7, 0.5)  # rows, and the variance explained for them
_PULL_ROWS = 40  # for each cluster; with fewer, a word's uses say too little
_PULL_REACH = 0.6  # words have drawn like queries together, so fewer neighbours do
_CUE_SPARE = 1.3  # times the natural number of clusters, since some will merge by their cues


@dataclass(frozen=True)
class InitialClustering:
    points: Floats
    graph: Sparse
    smooth: Floats  # the points after smoothing over the graph
    tree: Tree
    size_prior: float  # a cluster's prior is its size to this power
    count: int  # of clusters: as asked for, or as the data suggests

    def explained(self, count: int) -> float:
        """The share of the points' variance that lies between this many clusters."""
        clusters = self.tree.cut(count)
        return float((means(self.points, clusters) ** 2).sum(axis=1)[clusters].mean())

    def fewest(self) -> int:
        """The fewest clusters that explain enough of the variance. A broad log has no natural
        number of them, and would otherwise get a few mixed ones."""
        count, most = 1, max(_READABLE, len(self.points) ** 0.5 / 1.5)
        while count < min(most, self.tree.leaves) and self.explained(count) < _LEAST_EXPLAINED:
            count += 1 + count // 10
        return count


def initial_clustering(problem: Problem, points: Floats) -> InitialClustering:
    """A clustering from the vectors; where they explain little, a second with the words' help."""
    initial = _from_points(problem, points)
    fewest = 1 if problem.total else initial.fewest()
    count = max(initial.count, fewest)
    shortfall = np.interp(len(points), _PULL_SIZES, _PULL_BELOW) - initial.explained(count)
    if shortfall > 0.02 and len(points) >= _PULL_ROWS * count:
        pull = _PULL * min(1, float(shortfall) / 0.15)
        pulled = pulled_by_words(points, problem.words, initial.tree.cut(count), pull)
        initial = _from_points(problem, pulled, _PULL_REACH)
        # Words make wordings look like intents, so they may add only a few clusters.
        count = int(np.clip(initial.count, fewest, 1.25 * count + 1))
    if problem.frames is not None:
        count = round(_CUE_SPARE * count)
    count = problem.total or max(problem.known, stepped_count(count, problem.granularity))
    return replace(initial, count=count)


def _from_points(problem: Problem, points: Floats, reach: float = 1) -> InitialClustering:
    graph = neighbour_graph(points, problem.words, problem.seed, reach)
    smooth = smoothed(points, random_walk(graph), _SMOOTHING)
    groups: Ints = np.arange(len(points))
    if len(points) > _LEAVES:
        wanted = max(min(_LEAVES, len(points) // 4), 2 * (problem.total or 0))
        groups = k_means(smooth, wanted, problem.seed)
    groups = _with_known_groups(groups, problem.intents)
    centres = means(smooth, groups)
    trial = Tree(centres, groups, _SIZE_POWERS[0], problem.known)
    sizes = np.bincount(trial.cut(problem.total or trial.natural_count(graph)))
    shares = sizes / len(points)
    evenness = float(np.exp(-shares @ np.log(shares))) / len(shares)  # 1 if all are equal
    size_power = float(np.interp(evenness, _EVENNESS, _SIZE_POWERS))
    size_prior = float(np.interp(evenness, _EVENNESS, _SIZE_PRIORS))
    tree = Tree(centres, groups, size_power, problem.known)
    count = problem.total or tree.natural_count(graph)
    rest = np.flatnonzero(tree.cut(count) >= problem.known)
    if problem.known and problem.total is None and len(rest):
        # A few broad known intents must not set the granularity for what is new.
        groups = renumbered(groups[rest])
        others = Tree(means(smooth[rest], groups), groups, tree.size_power)
        finer = min(others.natural_count(graph[rest][:, rest]), round(len(rest) ** 0.5))
        count = max(count, problem.known + finer)
    return InitialClustering(points, graph, smooth, tree, size_prior, max(count, problem.known))


def _with_known_groups(groups: Ints, intents: Ints) -> Ints:
    """The groups, with one for each known intent first. It takes in each group in which it has
    most of the examples."""
    if (known := int(intents.max()) + 1) == 0:
        return groups
    votes = (one_hot(groups).T @ one_hot(intents)).toarray()
    sure = votes.max(axis=1) > votes.sum(axis=1) / 2
    groups = np.where(sure[groups], votes.argmax(axis=1)[groups], known + groups)
    return renumbered(np.where(intents >= 0, intents, groups))
