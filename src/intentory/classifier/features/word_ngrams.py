"""The features of `boost`."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from intentory.arrays import Floats, Sparse
from intentory.classifier.learners import Inputs
from intentory.storage.parts import schema
from intentory.text.lexicon import Lexicon
from intentory.text.terms import Vocabulary, document_frequencies, idf, ngrams, tf_idf
from intentory.text.tokens import marks_to_spaces, words


@dataclass(frozen=True)
class WordNgrams:
    """Runs of one to three words, weighted by TF-IDF."""

    SCHEMA = schema("vocabulary", "whole_words", idf="rarity")

    vocabulary: Vocabulary
    idf: Floats  # (terms,)
    whole_words: bool = False  # models of format 1 cut words at their combining marks

    @classmethod
    def fit(cls, texts: list[str], lexicon: Lexicon, intents: int) -> tuple[Self, Inputs]:
        from intentory.text.redaction import redact_all  # slow to load, and not for predicting

        terms = _word_ngrams(texts)
        vocabulary = Vocabulary.of(_word_ngrams(redact_all(texts)))
        counts = vocabulary.counts(terms)
        weights = 1 + idf(1 + document_frequencies(counts), 1 + len(texts)).astype(np.float32)
        return cls(vocabulary, weights, True), Inputs(tf_idf(counts, weights))

    def terms(self, texts: list[str], lexicon: Lexicon) -> Sparse:
        terms = _word_ngrams(texts if self.whole_words else map(marks_to_spaces, texts))
        return tf_idf(self.vocabulary.counts(terms), self.idf)


def _word_ngrams(texts: Iterable[str]) -> list[list[str]]:
    return [ngrams(words(text), (1, 2, 3)) for text in texts]
