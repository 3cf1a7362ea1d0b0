"""The method `cim`: the Click Intent Model as published."""

from intentory.discovery.gibbs import Chain, Priors
from intentory.discovery.problem import Problem, Solution

NEW_CLUSTERS = 20
SWEEPS = 200


def solve_cim(problem: Problem) -> Solution:
    total = problem.fixed + (NEW_CLUSTERS if problem.new is None else problem.new)
    chain = Chain(problem.words, problem.clicks, problem.clamped, total, Priors(), problem.seed)
    posteriors = chain.run(SWEEPS)
    return Solution(posteriors.argmax(axis=1), posteriors.max(axis=1))
