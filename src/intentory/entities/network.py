"""What is known of each token to a score for each tag: a small convolutional network."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from intentory.arrays import Bools, Floats, Ints, Sparse
from intentory.storage.parts import schema

_WIDTH = 96
_REACH = (1, 2, 4)  # of each convolution: how far away the two neighbours are that it sees
_INTENT_SCALE = 5  # the intent is one input among hundreds, and would otherwise be learned slowly


@dataclass(frozen=True)
class Inputs:
    features: Sparse  # (tokens, features)
    vectors: Floats  # (tokens, dimensions)
    intents: Floats  # (tokens, intents): how likely each is for the token's text
    first: Bools  # (tokens,): whether a token begins its text


def sparse_rows(columns: Ints, values: Floats | Bools, width: int) -> Sparse:
    """From arrays of one shape, with the same number of entries in each row."""
    starts = np.arange(len(columns) + 1) * columns.shape[1]
    entries = values.astype(np.float32).ravel(), columns.ravel(), starts
    return csr_array(entries, shape=(len(columns), width))


@dataclass(frozen=True)
class Network:
    """Also the shape of its own gradient."""

    SCHEMA = schema(
        "embeddings",
        "projection",
        "by_intent",
        "filters",
        "biases",
        "output",
        "transitions",
        "prior",
    )

    embeddings: Floats  # (features, width)
    projection: Floats  # (dimensions, width)
    by_intent: Floats  # (intents, width)
    filters: Floats  # (convolutions, 3 * width, width)
    biases: Floats  # (convolutions + 1, width); the last is the first layer's
    output: Floats  # (width, tags)
    transitions: Floats  # (tags, tags), for the CRF
    prior: Floats  # (intents, tags): added to the scores, and not learned

    @classmethod
    def random(
        cls, features: int, dimensions: int, prior: Floats, rng: np.random.Generator
    ) -> Self:
        def normal(deviation: float, *shape: int) -> Floats:
            return deviation * rng.standard_normal(shape, np.float32)

        intents, tags = prior.shape
        return cls(
            embeddings=normal(0.05, features, _WIDTH),
            projection=normal(0.02, dimensions, _WIDTH),
            by_intent=normal(0.02, intents, _WIDTH),
            filters=normal(0.05, len(_REACH), 3 * _WIDTH, _WIDTH),
            biases=normal(0, len(_REACH) + 1, _WIDTH),
            output=normal(0, _WIDTH, tags),
            transitions=normal(0, tags, tags),
            prior=prior,
        )

    def for_raw_vectors(self, mean: Floats, scale: Floats) -> Self:
        """The same network, if this one expects `(vectors - mean) * scale`."""
        projection, biases = self.projection * scale[:, None], self.biases.copy()
        biases[-1] -= mean @ projection
        return replace(self, projection=projection, biases=biases)

    def softened(self, temperature: float) -> Self:
        names = "output", "transitions", "prior"
        return replace(self, **{name: getattr(self, name) / temperature for name in names})

    def run(
        self, inputs: Inputs, dropout: Callable[[Floats], Floats] = np.sign
    ) -> tuple[Floats, Callable[[Floats, Floats], "Network"]]:
        """Scores (tokens, tags), and what turns the CRF's gradients into the network's.

        `dropout` gives the factor for each of a layer's activations: 0 where that is 0.
        """
        rows, intents = inputs.first.cumsum(), _INTENT_SCALE * inputs.intents
        hidden = inputs.features @ self.embeddings + inputs.vectors @ self.projection
        hidden = np.maximum(hidden + intents @ self.by_intent + self.biases[-1], 0)
        hidden *= (first_gate := dropout(hidden))
        layers = []
        for reach, weights, bias in zip(_REACH, self.filters, self.biases, strict=False):
            near = (rows[reach:] == rows[:-reach])[:, None]
            window = np.zeros((len(rows), 3, hidden.shape[1]), np.float32)
            window[:, 1] = hidden
            window[reach:, 0], window[:-reach, 2] = hidden[:-reach] * near, hidden[reach:] * near
            window = window.reshape(len(rows), -1)
            added = np.maximum(window @ weights + bias, 0)
            gate = dropout(added)
            hidden = hidden + added * gate
            layers.append((reach, near, window, gate))

        def backpropagate(by_scores: Floats, by_transitions: Floats) -> Network:
            by_hidden = by_scores @ self.output.T
            by_filters, by_biases = np.empty_like(self.filters), np.empty_like(self.biases)
            for layer, (reach, near, window, gate) in reversed(list(enumerate(layers))):
                by_added = by_hidden * gate
                by_filters[layer], by_biases[layer] = window.T @ by_added, by_added.sum(axis=0)
                by_window = (by_added @ self.filters[layer].T).reshape(len(rows), 3, -1)
                by_hidden += by_window[:, 1]
                by_hidden[:-reach] += by_window[reach:, 0] * near
                by_hidden[reach:] += by_window[:-reach, 2] * near
            by_hidden *= first_gate
            by_biases[-1] = by_hidden.sum(axis=0)
            return Network(
                embeddings=inputs.features.T @ by_hidden,
                projection=inputs.vectors.T @ by_hidden,
                by_intent=intents.T @ by_hidden,
                filters=by_filters,
                biases=by_biases,
                output=hidden.T @ by_scores,
                transitions=by_transitions,
                prior=np.zeros_like(self.prior),
            )

        return hidden @ self.output + inputs.intents @ self.prior, backpropagate
