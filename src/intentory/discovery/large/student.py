"""A classifier of words that imitates what the sample's queries were given, for all the others."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from intentory.arrays import Floats
from intentory.classifier.decision import Decision
from intentory.classifier.features.grams import Grams
from intentory.classifier.learners.svm import LinearSvm
from intentory.text.lexicon import Lexicon

# What `fast` calibrates to without held-out labels.
_DECISION = Decision(multi_label=False, inverse_temperature=18.4, none_score=0.25, threshold=0.5)
_NO_TAGS = Lexicon()
_PASSES = 4  # with a sample's many rows, more gain nothing


@dataclass(frozen=True)
class Student:
    """The features and learner of `fast` alone. Its texts are prepared, and it is never saved."""

    classes: pl.Series  # sorted; null may be one
    features: Grams
    learner: LinearSvm

    @classmethod
    def fit(cls, texts: list[str], labels: pl.Series) -> Self:
        classes = labels.unique().sort()
        targets = classes.search_sorted(labels).to_numpy()[:, None] == np.arange(len(classes))
        features, inputs = Grams.fit(texts, _NO_TAGS, len(classes), saved=False)
        return cls(classes, features, LinearSvm.fit(inputs, targets, _PASSES))

    def probabilities(self, texts: list[str]) -> Floats:
        """Shape (texts, classes). A row adds up to less than 1 for a text that is like none."""
        if not texts:
            return np.zeros((0, len(self.classes)), np.float32)
        return _DECISION.probabilities(self.features.terms(texts, _NO_TAGS) @ self.learner.weights)
