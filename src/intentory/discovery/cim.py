"""The method `cim`: the Click Intent Model as published."""

import numpy as np

from intentory.arrays import Floats, Ints, unit_rows
from intentory.discovery.geometry import renumbered
from intentory.discovery.gibbs import Chain, Priors
from intentory.discovery.problem import Problem, Solution, regrained
from intentory.discovery.renewal import kept_out, newcomers
from intentory.discovery.split import split_to, word_vectors

NEW_CLUSTERS = 20  # beyond the known intents
SWEEPS = 200


def solve_cim(problem: Problem) -> Solution:
    points = unit_rows(word_vectors(problem.words))
    if problem.idle:
        return Solution(problem.earlier, np.zeros(problem.queries), points)
    total = problem.total or problem.known + regrained(NEW_CLUSTERS, problem.grain)
    posteriors = _sample(problem, problem.intents, max(total, problem.known + 1))
    if problem.kept:
        fresh = renumbered(posteriors.argmax(axis=1))
        familiar = np.bincount(fresh, problem.earlier >= 0) / np.bincount(fresh)
        start = newcomers(problem, fresh, familiar[fresh])
        posteriors = _sample(problem, start, int(start.max()) + 1)
    clusters = kept_out(problem, renumbered(posteriors.argmax(axis=1)), points)
    if problem.new is not None:  # the sampler may leave clusters empty
        clusters = split_to(total, clusters, problem.kept, points, problem.words)
    return Solution(clusters, posteriors.max(axis=1), points)


def _sample(problem: Problem, clamped: Ints, total: int) -> Floats:
    return Chain(problem.words, problem.clicks, clamped, total, Priors(), problem.seed).run(SWEEPS)
