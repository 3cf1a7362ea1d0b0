"""Prepared texts to the sparse arrays that a learner sees."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, Protocol, Self

import numpy as np

from intentory.arrays import Floats, Sparse
from intentory.classifier.learners import Inputs
from intentory.text.lexicon import Lexicon
from intentory.text.terms import Vocabulary, ngrams
from intentory.text.tokens import words

Analyzer = Callable[[list[str], Lexicon], list[list[str]]]  # the terms of each text


class Features(Protocol):
    """A dataclass, saved as a learner is."""

    @classmethod
    def fit(cls, texts: list[str], lexicon: Lexicon, intents: int) -> tuple[Self, Inputs]:
        """The features that suit these texts, and the texts in those features."""

    def terms(self, texts: list[str], lexicon: Lexicon) -> Sparse:
        """Shape (texts, terms)."""


@dataclass(frozen=True)
class Analyzed:
    """The terms that an analyzer names: present or not, weighted by rarity, in rows of length 1."""

    analyzer: ClassVar[Analyzer]
    vocabulary: Vocabulary
    rarity: Floats  # (terms,)

    @classmethod
    def by(cls, analyzer: Analyzer) -> type[Self]:
        return type(cls.__name__, (cls,), {"analyzer": staticmethod(analyzer)})

    @classmethod
    def fit(cls, texts: list[str], lexicon: Lexicon, intents: int) -> tuple[Self, Inputs]:
        terms = cls.analyzer(texts, lexicon)
        vocabulary = Vocabulary.of(terms)
        counts = vocabulary.counts(terms)
        having = np.bincount(counts.indices, minlength=counts.shape[1])
        features = cls(vocabulary, 1 + np.log((1 + len(texts)) / (1 + having), dtype=np.float32))
        return features, Inputs(features._weigh(counts))

    def terms(self, texts: list[str], lexicon: Lexicon) -> Sparse:
        return self._weigh(self.vocabulary.counts(type(self).analyzer(texts, lexicon)))

    def _weigh(self, counts: Sparse) -> Sparse:
        weighted = (counts > 0).multiply(self.rarity).tocsr()
        lengths = np.sqrt(weighted.power(2).sum(axis=1))
        return weighted.multiply(1 / np.maximum(lengths, 1e-6)[:, None]).tocsr()


def word_ngrams(texts: list[str], lexicon: Lexicon) -> list[list[str]]:
    return [ngrams(words(text), (1, 2, 3)) for text in texts]
