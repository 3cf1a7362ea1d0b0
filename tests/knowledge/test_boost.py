import numpy as np
import pytest
from scipy.sparse import csr_array

from intentory.classifier.learners import Inputs
from intentory.classifier.learners.boost import Boost


def slow_sums(present, targets, rounds):
    """AdaBoost.MH as its description reads."""
    signs = np.where(targets, 1, -1)
    weights, sums = np.full(targets.shape, 1 / targets.size), np.zeros(targets.shape)

    def masses(rows):
        return (weights * targets)[rows].sum(axis=0), (weights * ~targets)[rows].sum(axis=0)

    def cost(term):
        return sum(np.sqrt(np.prod(masses(rows), axis=0)).sum() for rows in (term, ~term))

    for _ in range(rounds):
        term, outputs = min(present.T, key=cost), np.zeros(targets.shape)
        for rows in (term, ~term):
            plus, minus = (mass + 0.5 / targets.size for mass in masses(rows))
            outputs[rows] = 0.5 * np.log(plus / minus)
        sums += outputs
        weights = weights * np.exp(-signs * outputs)
        weights /= weights.sum()
    return sums


@pytest.mark.parametrize("seed", range(3))
def test_it_agrees_with_the_slow_version(seed):
    random = np.random.default_rng(seed)
    present = random.random((120, 30)) < 0.2
    present[:, 7] = present[:, 3]
    targets = present[:, :4] ^ (random.random((120, 4)) < 0.15)
    terms = csr_array(present * random.random(present.shape))  # only presence may count
    model, expected = Boost.of(terms, targets, 25), slow_sums(present, targets, 25)
    assert np.allclose(model.sums(terms), expected)
    assert np.allclose(model.scores(Inputs(terms)), 1 / (1 + np.exp(-2 * expected)))


def test_separable_examples_stay_finite_through_many_rounds():
    terms, targets = csr_array(np.eye(3)), np.eye(3, dtype=bool)
    model = Boost.of(terms, targets, 3000)
    assert np.allclose(model.scores(Inputs(terms)), targets)


def test_examples_without_terms_give_even_odds():
    terms = csr_array((2, 0))
    assert np.allclose(Boost.of(terms, np.eye(2, dtype=bool), 5).scores(Inputs(terms)), 0.5)
