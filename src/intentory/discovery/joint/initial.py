"""A first clustering from the vectors and their graph, which settles the number of clusters."""

from dataclasses import dataclass

import numpy as np

from intentory.arrays import Floats, Ints, Sparse
from intentory.discovery.fitting.problem import Problem
from intentory.discovery.geometry import k_means, means, one_hot, renumbered
from intentory.discovery.joint.neighbours import neighbour_graph, random_walk, smoothed
from intentory.discovery.joint.tree import Tree

_SMOOTHING = 4  # steps
_LEAVES = 600  # small groups that the tree starts from
# For clusters whose sizes are from uneven to even: the exponent of Ward's size term, and the power
# of its size that is a cluster's prior.
_EVENNESS, _SIZE_POWERS, _SIZE_PRIORS = (0.74, 0.79, 0.86), (0.35, 0.7, 1.0), (1.0, 0.25, -0.7)
_LEAST_EXPLAINED = 0.19  # of the variance; with less, clusters mix intents
_READABLE = 45  # clusters that a broad log may always have, however few its queries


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


def initial_clustering(problem: Problem, points: Floats, reach: float = 1) -> InitialClustering:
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
