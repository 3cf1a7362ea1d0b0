"""The method `cim`: the Click Intent Model as published."""

import numpy as np

from intentory.arrays import Floats, Ints, unit_rows
from intentory.discovery.cim.gibbs import Chain, Priors
from intentory.discovery.fitting.incremental import incremental_start, outside_earlier
from intentory.discovery.fitting.problem import Problem, Solution, stepped_count
from intentory.discovery.geometry import renumbered
from intentory.discovery.joint.split import split_to, word_vectors

NEW_CLUSTERS = 20  # beyond the known intents
SWEEPS = 200


def solve_cim(problem: Problem) -> Solution:
    points = unit_rows(word_vectors(problem.words))
    if problem.idle:
        return Solution(problem.earlier, np.zeros(problem.queries), points)
    total = problem.total or problem.known + stepped_count(NEW_CLUSTERS, problem.granularity)
    posteriors = _sample(problem, problem.intents, max(total, problem.known + 1))
    if problem.kept:
        fresh = renumbered(posteriors.argmax(axis=1))
        familiar = np.bincount(fresh, problem.earlier >= 0) / np.bincount(fresh)
        start = incremental_start(problem, fresh, familiar[fresh])
        posteriors = _sample(problem, start, int(start.max()) + 1)
    clusters = outside_earlier(problem, renumbered(posteriors.argmax(axis=1)), points)
    if problem.new is not None:  # the sampler may leave clusters empty
        clusters = split_to(total, clusters, problem.kept, points, problem.words)
    return Solution(clusters, posteriors.max(axis=1), points)


def _sample(problem: Problem, clamped: Ints, total: int) -> Floats:
    return Chain(problem.words, problem.clicks, clamped, total, Priors(), problem.seed).run(SWEEPS)
