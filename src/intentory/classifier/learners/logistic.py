"""Logistic regression, the learner of ST-UIC."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from intentory.arrays import Bools, Floats, Ints, Sparse, sigmoid, softmax
from intentory.classifier.learners import Inputs
from intentory.storage.parts import schema

_STRENGTH = 15.0  # scikit-learn's C, for rows of length 1


@dataclass(frozen=True)
class Logistic:
    """One softmax over the intents and `none`, or with several labels, a sigmoid for each."""

    SCHEMA = schema("weights", "bias", "intents", "exclusive")

    weights: Floats  # (terms, classes); `none`, if there were examples of it, is the last
    bias: Floats  # (classes,)
    intents: int
    exclusive: bool

    @classmethod
    def fit(cls, inputs: Inputs, targets: Bools) -> Self:
        intents, labels = targets.shape[1], targets.sum(axis=1)
        if labels.max() <= 1:
            classes = np.where(labels, targets.argmax(axis=1), intents)
            weights, bias = _regress(inputs.terms, classes, max(intents, classes.max() + 1))
            return cls(weights, bias, intents, exclusive=True)
        fits = [_regress(inputs.terms, column.astype(int), 2) for column in targets.T]
        weights = np.column_stack([both[:, 1] - both[:, 0] for both, _ in fits])
        return cls(weights, np.array([b[1] - b[0] for _, b in fits]), intents, exclusive=False)

    def scores(self, inputs: Inputs) -> Floats:
        sums = inputs.terms @ self.weights + self.bias
        if self.exclusive:
            return softmax(sums)[:, : self.intents]
        return sigmoid(sums)


def _regress(terms: Sparse, classes: Ints, count: int) -> tuple[Floats, Floats]:
    """The weights and bias of a softmax in which every class counts alike, however rare."""
    from sklearn.linear_model import LogisticRegression

    seen = np.unique(classes)
    weights = np.zeros((terms.shape[1], count), np.float32)
    bias = np.full(count, -30, np.float32)  # a class with no example here never wins
    bias[seen] = 0
    if len(seen) > 1 and terms.shape[1]:
        fitted = LogisticRegression(C=_STRENGTH, class_weight="balanced", max_iter=1000)
        fitted.fit(terms.astype(np.float64), classes)
        learnt = seen[-len(fitted.coef_) :]  # of two classes, only the second gets weights
        weights[:, learnt], bias[learnt] = fitted.coef_.T, fitted.intercept_
    return weights, bias
