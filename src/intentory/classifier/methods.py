"""A method is a choice of features and a learner."""

from dataclasses import dataclass

from intentory.classifier.features import Features
from intentory.classifier.features.grams import Grams
from intentory.classifier.features.stuic import Ckts
from intentory.classifier.features.ticket import TicketTerms
from intentory.classifier.features.word_ngrams import WordNgrams
from intentory.classifier.learners import Learner
from intentory.classifier.learners.blend import Blend
from intentory.classifier.learners.boost import Boost
from intentory.classifier.learners.logistic import Logistic
from intentory.classifier.learners.svm import LinearSvm
from intentory.errors import IntentoryError
from intentory.text.lexicon import Lexicon


@dataclass(frozen=True)
class Method:
    features: type[Features]
    learner: type[Learner]
    uses_vectors: bool = False
    # A paper's method learns from the examples alone, and its scores are probabilities: in a
    # multi-label model those above one half apply.
    as_published: bool = False

    def features_for(self, lexicon: Lexicon) -> type[Features]:
        return self.features if lexicon.tickets is None else TicketTerms


METHODS = {
    "hybrid": Method(Grams, Blend, uses_vectors=True),
    "fast": Method(Grams, LinearSvm),
    "stuic": Method(Ckts, Logistic, as_published=True),
    "boost": Method(WordNgrams, Boost, as_published=True),
}


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise IntentoryError(f"There is no method `{name}`. Choose from {', '.join(METHODS)}.")
    return METHODS[name]
