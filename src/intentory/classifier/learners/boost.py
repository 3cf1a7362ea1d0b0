"""Real-valued AdaBoost.MH over the presence of terms, as in icsiboost."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from intentory.arrays import Bools, Floats, Ints, Sparse, sigmoid
from intentory.classifier.learners import Inputs
from intentory.storage.parts import schema

ROUNDS = 1000


@dataclass(frozen=True)
class Boost:
    """The sum of all rounds' stumps, which is linear in the presence of the chosen terms."""

    SCHEMA = schema("terms", "votes", "bias")

    terms: Ints  # (chosen,) columns
    votes: Floats  # (chosen, intents) what a term's presence adds
    bias: Floats  # (intents,) the sum when no chosen term is present

    @classmethod
    def fit(cls, inputs: Inputs, targets: Bools) -> Self:
        return cls.of(inputs.terms, targets, ROUNDS)

    @classmethod
    def of(cls, terms: Sparse, targets: Bools, rounds: int) -> Self:
        from intentory.classifier.learners.stumps import boost_stumps  # Numba is slow to import

        chosen, present, absent = boost_stumps(terms, targets, rounds)
        columns, rows = np.unique(chosen, return_inverse=True)
        votes = np.zeros((len(columns), targets.shape[1]))
        np.add.at(votes, rows, present - absent)
        return cls(columns, votes, absent.sum(axis=0))

    def sums(self, terms: Sparse) -> Floats:
        """(texts, intents): positive where an intent applies."""
        return np.asarray((terms[:, self.terms] > 0) @ self.votes + self.bias)

    def scores(self, inputs: Inputs) -> Floats:
        """The posterior that an intent applies."""
        return sigmoid(2 * self.sums(inputs.terms))
