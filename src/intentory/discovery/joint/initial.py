"""A first clustering from the vectors and their graph, which settles the number of clusters."""

from dataclasses import dataclass

import numpy as np

from intentory.arrays import Floats, Ints, Sparse
from intentory.discovery.fitting.problem import Problem
from intentory.discovery.geometry import k_means, means, one_hot, renumbered
from intentory.discovery.joint.config import Config
from intentory.discovery.joint.neighbours import neighbour_graph, random_walk, smoothed
from intentory.discovery.joint.tree import Tree

_READABLE = 45  # clusters that a broad log may always have, however few its queries


@dataclass(frozen=True)
class InitialClustering:
    points: Floats
    graph: Sparse
    smooth: Floats  # the points after smoothing over the graph
    tree: Tree
    evenness: float  # of the clusters' sizes: 1 if all are equal
    count: int  # of clusters: as asked for, or as the data suggests

    def explained(self, count: int) -> float:
        """The share of the points' variance that lies between this many clusters."""
        clusters = self.tree.cut(count)
        return float((means(self.points, clusters) ** 2).sum(axis=1)[clusters].mean())

    def fewest(self, explained: float) -> int:
        """The fewest clusters that explain this share of the variance. A broad log has no natural
        number of them, and would otherwise get a few mixed ones."""
        count, most = 1, max(_READABLE, len(self.points) ** 0.5 / 1.5)
        while count < min(most, self.tree.leaves) and self.explained(count) < explained:
            count += 1 + count // 10
        return count


def initial_clustering(
    problem: Problem, points: Floats, config: Config, reach: float = 1
) -> InitialClustering:
    graph = neighbour_graph(points, problem.words, problem.seed, reach, config)
    smooth = smoothed(points, random_walk(graph), config.smoothing_steps)
    groups: Ints = np.arange(len(points))
    if len(points) > config.leaves:
        wanted = max(min(config.leaves, len(points) // 4), 2 * (problem.total or 0))
        groups = k_means(smooth, wanted, problem.seed)
    groups = _with_known_groups(groups, problem.intents)
    centres = means(smooth, groups)
    trial = Tree(centres, groups, config.size_powers[0], problem.known)
    sizes = np.bincount(trial.cut(problem.total or trial.natural_count(graph, config)))
    shares = sizes / len(points)
    evenness = float(np.exp(-shares @ np.log(shares))) / len(shares)
    size_power = float(np.interp(evenness, config.evenness, config.size_powers))
    tree = Tree(centres, groups, size_power, problem.known)
    count = problem.total or tree.natural_count(graph, config)
    rest = np.flatnonzero(tree.cut(count) >= problem.known)
    if problem.known and problem.total is None and len(rest):
        # A few broad known intents must not set the granularity for what is new.
        groups = renumbered(groups[rest])
        others = Tree(means(smooth[rest], groups), groups, tree.size_power)
        finer = min(others.natural_count(graph[rest][:, rest], config), round(len(rest) ** 0.5))
        count = max(count, problem.known + finer)
    return InitialClustering(points, graph, smooth, tree, evenness, max(count, problem.known))


def _with_known_groups(groups: Ints, intents: Ints) -> Ints:
    """The groups, with one for each known intent first. It takes in each group in which it has
    most of the examples."""
    if (known := int(intents.max()) + 1) == 0:
        return groups
    votes = (one_hot(groups).T @ one_hot(intents)).toarray()
    sure = votes.max(axis=1) > votes.sum(axis=1) / 2
    groups = np.where(sure[groups], votes.argmax(axis=1)[groups], known + groups)
    return renumbered(np.where(intents >= 0, intents, groups))
