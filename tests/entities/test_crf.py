"""The CRF against a sum over every path, and the network against finite differences."""

from dataclasses import fields, replace
from itertools import pairwise, product

import numpy as np
import pytest

from intentory.entities.crf import Posterior
from intentory.entities.network import Inputs, Network, sparse_rows

TAGS = 5
FIRST = np.array([1, 0, 0, 0, 1, 1, 0, 0], bool)
TEXTS = [range(4), range(4, 5), range(5, 8)]
TRUE = np.array([1, 2, 2, 0, 3, 0, 3, 4])


def paths(scores, transitions, text):
    """The probability of each legal sequence of tags."""
    weights = {}
    for path in product(range(TAGS), repeat=len(text)):
        moves = list(pairwise((0, *path)))
        if all(b in (0, 1, 3) or a in (b - 1, b) for a, b in moves):
            weights[path] = np.exp(scores[text, path].sum() + sum(transitions[m] for m in moves))
    total = sum(weights.values())
    return {path: weight / total for path, weight in weights.items()}


@pytest.mark.parametrize("seed", range(4))
def test_a_spans_confidence_is_the_probability_of_exactly_that_span(seed):
    rng = np.random.default_rng(seed)
    scores, transitions = rng.normal(size=(8, TAGS)), rng.normal(size=(TAGS, TAGS))
    scores[np.arange(8), TRUE] += 2
    spans = list(zip(*Posterior.of(scores, transitions, FIRST).spans(0), strict=True))
    assert spans
    for first, last, label, confidence in spans:
        text = next(text for text in TEXTS if first in text)
        a, b, inside = first - text.start, last - text.start + 1, 2 * label + 2
        wanted = (inside - 1, *[inside] * (b - a - 1))
        chances = paths(scores, transitions, text).items()
        exact = sum(
            p for path, p in chances if path[a:b] == wanted and path[b : b + 1] != (inside,)
        )
        assert confidence == pytest.approx(exact)


def test_the_gradient_is_that_of_the_likelihood():
    rng = np.random.default_rng(0)
    start = Network.random(6, 3, rng.normal(size=(2, TAGS)), rng)
    names = [field.name for field in fields(start) if field.name != "prior"]
    network = replace(start, **{n: rng.normal(0, 0.08, getattr(start, n).shape) for n in names})
    features = sparse_rows(rng.integers(6, size=(8, 2)), np.ones((8, 2)), 6)
    inputs = Inputs(features, rng.normal(size=(8, 3)), rng.random((8, 2)), FIRST)

    def loss(name, change):
        moved = replace(network, **{name: getattr(network, name) + change})
        scores = moved.run(inputs)[0]
        return -sum(np.log(paths(scores, moved.transitions, t)[tuple(TRUE[t])]) for t in TEXTS)

    scores, backpropagate = network.run(inputs)
    gradient = backpropagate(*Posterior.of(scores, network.transitions, FIRST).gradients(TRUE))
    for name in names:
        step = 1e-5 * rng.normal(size=getattr(network, name).shape)
        slope = (loss(name, step) - loss(name, -step)) / 2
        assert (getattr(gradient, name) * step).sum() == pytest.approx(slope, rel=0.03), name
