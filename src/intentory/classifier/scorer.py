"""Texts to scores: the steps that training and prediction must take alike."""

from dataclasses import dataclass

import numpy as np

from intentory.arrays import Floats
from intentory.classifier.features import Features
from intentory.classifier.features.ticket import vectors_of
from intentory.classifier.learners import Inputs, Learner
from intentory.classifier.learners.blend import Blend
from intentory.encoder import Encoder
from intentory.text.lexicon import Lexicon


@dataclass(frozen=True)
class Scorer:
    lexicon: Lexicon
    features: Features
    encoder: Encoder | None
    learner: Learner

    def inputs(self, prepared: list[str]) -> Inputs:
        vectors = None if self.encoder is None else vectors_of(prepared, self.encoder, self.lexicon)
        return Inputs(self.features.terms(prepared, self.lexicon), vectors)

    def scores(self, prepared: list[str]) -> Floats:
        """Shape (texts, intents), for one or more prepared texts."""
        if self.encoder is None or not isinstance(self.learner, Blend):
            return self.learner.scores(self.inputs(prepared))
        encoder, terms = self.encoder, self.features.terms(prepared, self.lexicon)
        foreign = np.zeros(len(prepared), bool)
        if "multilingual" in str(getattr(encoder, "name", "")):  # no other can read those
            foreign[:] = list(map(self.lexicon.familiar.is_foreign, prepared))
        return self.learner.scores_on_demand(
            terms,
            lambda rows: vectors_of([prepared[row] for row in rows], encoder, self.lexicon),
            foreign,
        )
