"""The learner of `hybrid`: meaning from the sentence vector, wording from the terms."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from intentory.arrays import Bools, Floats, Ints, Sparse
from intentory.classifier.learners import Inputs
from intentory.classifier.learners.kernel_ridge import KernelRidge
from intentory.classifier.learners.svm import LinearSvm
from intentory.storage.parts import schema

# The share of the score that comes from wording. It is larger with few examples, where words tell
# similar intents apart better.
_SIZES, _USUAL = (500, 2_000), (0.35, 0.2)  # numbers of examples, and the share at each
_MULTI_LABEL = 0.5  # one vector blurs several requests, while their words stay apart
_CHINESE = 0.65  # a character says more than a letter, and the encoder knows less Chinese
_CHINESE_ENCODER, _CHINESE_ENCODER_WEIGHT = 0.3, 3  # one that knows it also needs less ridge
_FOREIGN = 0.5  # of wording's score is added in another language, for the names that it knows

# The encoder is skipped where the top wording score leads the second by a margin. These are numbers
# of intents and the margin at each: a model with few has seen few other requests, so needs more.
_INTENTS, _SURE = (20, 60), (1.0, 0.72)


@dataclass(frozen=True)
class Blend:
    SCHEMA = schema("meaning", "wording", "wording_share", "sure", "alone")

    meaning: KernelRidge
    wording: LinearSvm
    wording_share: float
    sure: float | None = None  # that margin; None if the encoder is never skipped
    alone: float = 0.8  # scales wording's scores when it is, or they would be overconfident

    @classmethod
    def fit(cls, inputs: Inputs, targets: Bools) -> Self:
        usual = float(np.interp(len(targets), _SIZES, _USUAL))
        multi_label = targets.sum(axis=1).max() > 1
        share, weights = _MULTI_LABEL if multi_label or inputs.tickets else usual, inputs.weights()
        if inputs.chinese_encoder:
            share, weights = max(share, _CHINESE_ENCODER), _CHINESE_ENCODER_WEIGHT * weights
        else:
            share += inputs.chinese * (_CHINESE - share)
        meaning = KernelRidge.fit(np.asarray(inputs.vectors), targets, weights)
        intents, sure = targets.shape[1], None
        if not multi_label and intents >= _INTENTS[0]:
            sure = np.interp(intents, _INTENTS, _SURE).item()
        return cls(meaning, LinearSvm.fit(inputs, targets), share, sure)

    def scores(self, inputs: Inputs) -> Floats:
        return self._blended(self.wording.scores(inputs), np.asarray(inputs.vectors))

    def scores_on_demand(
        self, terms: Sparse, vectors_of: Callable[[Ints], Floats], foreign: Bools
    ) -> Floats:
        """Like `scores`, but asks only for the vectors of rows whose wording leaves a doubt.

        Wording cannot know the words of a `foreign` row, so it does not count against it.
        """
        scores = self.wording.scores(Inputs(terms))
        unsure = np.arange(len(scores))
        if self.sure is not None:
            second, top = np.partition(scores, -2, axis=1)[:, -2:].T
            unsure = unsure[(top - second / 2 < self.sure) | foreign]
        answered = self.alone * scores
        if len(unsure):
            answered[unsure] = self._blended(scores[unsure], vectors_of(unsure), foreign[unsure])
        return answered

    def _blended(self, wording: Floats, vectors: Floats, foreign: Bools | None = None) -> Floats:
        meaning = self.meaning.scores(vectors)
        blended = meaning + self.wording_share * (wording - meaning)
        if foreign is not None:
            blended[foreign] = meaning[foreign] + _FOREIGN * wording[foreign]
        return blended
