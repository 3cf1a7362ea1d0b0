from collections import Counter
from itertools import product

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import gammaln

from intentory.discovery.cim.gibbs import MAX_CLICKS, Chain, Priors, capped

# Repeated words, several clicks for a query, and a query with no click.
WORDS = np.array([[2, 1, 0], [0, 1, 1], [1, 0, 3], [1, 0, 0]])
CLICKS = np.array([[1, 0], [2, 1], [0, 0], [0, 1]])
PRIORS = Priors(alpha=0.7, beta_words=0.4, beta_clicks=0.6)


def log_joint(intents, count):
    """The collapsed joint probability, written the slow and obvious way."""
    total = 0.0
    for intent in range(count):
        members = np.array(intents) == intent
        total += gammaln(members.sum() + PRIORS.alpha)
        for view, beta in ((WORDS, PRIORS.beta_words), (CLICKS, PRIORS.beta_clicks)):
            counts = view[members].sum(axis=0) + beta
            total += gammaln(counts).sum() - gammaln(counts.sum())
    return total


@pytest.mark.parametrize("clamped", [(-1, -1, -1, -1), (2, -1, 0, -1)])
def test_long_run_frequencies_match_the_enumerated_posterior(clamped):
    states = list(product(*([fixed] if fixed >= 0 else range(3) for fixed in clamped)))
    exact = np.exp([log_joint(state, 3) for state in states])
    chain = Chain(csr_array(WORDS), csr_array(CLICKS), np.array(clamped), 3, PRIORS, seed=0)
    seen = Counter()
    for _ in range(60_000):
        chain.sweep()
        seen[tuple(chain.intents)] += 1
    assert set(seen) <= set(states)
    frequencies = np.array([seen[state] for state in states]) / 60_000
    assert np.abs(frequencies - exact / exact.sum()).sum() / 2 < 0.02


@pytest.mark.parametrize("beta", [0.1, 1e-10])
def test_a_very_long_text_keeps_a_proper_posterior(beta):
    words = np.random.default_rng(0).poisson(0.05, (20, 5_000))
    words[0] += 10
    priors = Priors(beta_words=beta)
    chain = Chain(csr_array(words), csr_array((20, 0)), np.full(20, -1), 4, priors, seed=0)
    np.testing.assert_allclose(chain.run(10).sum(axis=1), 1, rtol=1e-5)


def test_a_million_clicks_count_as_a_few_in_the_same_proportion():
    clicks = capped(csr_array(np.array([[800_000, 200_000], [3, 1]]))).toarray()
    assert clicks.tolist() == [[0.8 * MAX_CLICKS, 0.2 * MAX_CLICKS], [3, 1]]
