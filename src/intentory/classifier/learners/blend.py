"""The learner of `hybrid`: meaning from the sentence vector, wording from the terms."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from intentory.arrays import Bools, Floats
from intentory.classifier.learners import Inputs
from intentory.classifier.learners.kernel_ridge import KernelRidge
from intentory.classifier.learners.svm import LinearSvm
from intentory.storage.parts import schema

# The share of the score that comes from wording.
_SIZES, _USUAL = (500, 2_000), (0.35, 0.2)  # with few examples, it tells near misses apart
_MULTI_LABEL = 0.5  # one vector blurs several requests, while their words stay apart
_CHINESE = 0.65  # a character says more than a letter, and the encoder knows less Chinese


@dataclass(frozen=True)
class Blend:
    SCHEMA = schema("meaning", "wording", "wording_share")

    meaning: KernelRidge
    wording: LinearSvm
    wording_share: float

    @classmethod
    def fit(cls, inputs: Inputs, targets: Bools) -> Self:
        usual = float(np.interp(len(targets), _SIZES, _USUAL))
        share = _MULTI_LABEL if targets.sum(axis=1).max() > 1 else usual
        share += inputs.chinese * (_CHINESE - share)
        meaning = KernelRidge.fit(np.asarray(inputs.vectors), targets, inputs.weights())
        return cls(meaning, LinearSvm.fit(inputs, targets), share)

    def scores(self, inputs: Inputs) -> Floats:
        meaning = self.meaning.scores(np.asarray(inputs.vectors))
        return meaning + self.wording_share * (self.wording.scores(inputs) - meaning)
