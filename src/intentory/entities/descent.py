"""Fitting the network by stochastic gradient descent on the CRF's likelihood."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from intentory.arrays import Bools, Floats, Ints, softmax
from intentory.entities.crf import Posterior
from intentory.entities.features import ABSENT, CASE, LISTED
from intentory.entities.network import Inputs, Network, sparse_rows
from intentory.entities.settings import Settings
from intentory.progress import track

_BATCH, _EPOCHS = 48, 6
_LEAST_STEPS, _MOST_STEPS = 300, 700  # many examples need fewer epochs
_RATES = {  # Adam's
    "projection": 0.006,
    "by_intent": 0.006,
    "filters": 0.006,
    "biases": 0.006,
    "output": 0.006,
    "transitions": 0.03,
}
_TOKEN_LOSS = 0.1  # the weight of the cross-entropy of single tokens
_UNSEEN_WITH_INTENT = -4.0  # added to the score of a label that an intent's examples never have


@dataclass(frozen=True)
class TrainingSet:
    """Each array has a row for each token."""

    features: Ints  # the number of each feature, or ABSENT
    vectors: Floats
    intents: Bools
    first: Bools
    tags: Ints


def descend(
    data: TrainingSet, features: int, tags: int, settings: Settings, rng: np.random.Generator
) -> Network:
    network = Network.random(features, data.vectors.shape[1], _prior(data, tags), rng)
    dense = {name: _Adam(getattr(network, name)) for name in _RATES}
    squared_gradients = np.full(features, 1e-8, np.float32)
    # A rare word is often hidden, so that the network learns what to make of an unknown one.
    counts = np.bincount(data.features.ravel() - ABSENT, minlength=features + 1)[1:]
    keep_rates = np.append((1 - settings.dropout) * counts / (counts + 1), 0)  # the 0 is ABSENT's

    def dropout(values: Floats) -> Floats:
        draws = np.frombuffer(rng.bytes(values.size), np.uint8).reshape(values.shape)
        kept: Bools = (draws >= round(256 * settings.dropout)) & (values != 0)
        return kept * np.float32(1 / (1 - settings.dropout))

    steps = int(np.clip(_EPOCHS * data.first.sum() // _BATCH, _LEAST_STEPS, _MOST_STEPS))
    batches = _batches(data.first, rng)
    for step in track(range(steps), "Learning entities"):
        at = next(batches)
        rows, inputs = _noisy_inputs(data, at, keep_rates, settings, rng)
        part = replace(network, embeddings=network.embeddings[rows])
        scores, backpropagate = part.run(inputs, dropout)
        posterior = Posterior.of(scores, network.transitions, inputs.first)
        by_scores, by_transitions = posterior.gradients(data.tags[at])
        # The CRF never lowers the score of a tag that cannot follow the one before. Unchecked,
        # such scores grow until the others underflow, so each token is also judged alone.
        by_token = softmax(scores)
        by_token[np.arange(len(at)), data.tags[at]] -= 1
        gradient = backpropagate(by_scores + _TOKEN_LOSS * by_token, by_transitions)

        schedule = min(20 * (step + 1) / steps, 1 - step / steps)  # warm-up, then linear decay
        squared_gradients[rows] += np.square(gradient.embeddings).mean(axis=1)
        rates = settings.embedding_rate * schedule / np.sqrt(squared_gradients[rows, None])
        network.embeddings[rows] = part.embeddings - rates * gradient.embeddings
        for name, optimiser in dense.items():
            optimiser.step(getattr(gradient, name), _RATES[name] * schedule)
    return network


def _noisy_inputs(
    data: TrainingSet, at: Ints, keep_rates: Floats, settings: Settings, rng: np.random.Generator
) -> tuple[Ints, Inputs]:
    """The features that these tokens have, and their inputs in those alone, with some hidden."""
    first, numbers = data.first[at], data.features[at]
    text = first.cumsum() - 1
    # Whole texts go without: people type in lower case, lists lack names, intents are missed.
    cased, listed, with_intent, misled = rng.random((4, _BATCH))[:, text]
    present = rng.random(numbers.shape) < keep_rates[numbers]
    present[:, CASE] &= cased < 0.5
    present[:, LISTED] &= listed < 0.5
    others = rng.integers(len(data.first), size=_BATCH)[text]
    intents = (
        data.intents[np.where(misled < settings.misled, others, at)]
        & (with_intent > settings.dropout)[:, None]
    )
    rows, columns = np.unique(numbers.clip(0), return_inverse=True)
    features = sparse_rows(columns, present / (1 - settings.dropout), len(rows))
    vectors = data.vectors[at].astype(np.float32)
    return rows, Inputs(features, vectors, intents.astype(np.float32), first)


def _prior(data: TrainingSet, tags: int) -> Floats:
    """Shape (intents, tags)."""
    seen = np.zeros((data.intents.shape[1], tags // 2 + 1), bool)
    tokens, intents = data.intents.nonzero()
    seen[:, 0] = seen[intents, (data.tags[tokens] + 1) // 2] = True
    return np.float32(_UNSEEN_WITH_INTENT) * ~seen[:, (np.arange(tags) + 1) // 2]


def _batches(first: Bools, rng: np.random.Generator) -> Iterator[Ints]:
    """The tokens of a few random texts at a time, without end."""
    texts = np.split(np.arange(len(first)), np.flatnonzero(first)[1:])
    while True:
        for rows in np.array_split(rng.permutation(len(texts)), -(-len(texts) // _BATCH)):
            yield np.concatenate([texts[row] for row in rows])


class _Adam:
    """Changes `weights` in place (Kingma and Ba 2015)."""

    def __init__(self, weights: Floats) -> None:
        self._weights, self._steps = weights, 0
        self._mean, self._square = np.zeros_like(weights), np.zeros_like(weights)

    def step(self, gradient: Floats, rate: float) -> None:
        self._steps += 1
        self._mean += 0.1 * (gradient - self._mean)
        self._square += 0.01 * (gradient * gradient - self._square)
        rate *= (1 - 0.99**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        self._weights -= rate * self._mean / (np.sqrt(self._square) + 1e-6)
