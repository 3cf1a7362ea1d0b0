"""Prepared texts to the arrays that a learner sees."""

from collections.abc import Callable

import numpy as np

from intentory.arrays import Floats, Sparse
from intentory.text.lexicon import Lexicon
from intentory.text.terms import ngrams
from intentory.text.tokens import words

Analyzer = Callable[[list[str], Lexicon], list[list[str]]]  # the terms of each text


def lexical_terms(texts: list[str], lexicon: Lexicon) -> list[list[str]]:
    """Word 1-2-grams, character 2-4-grams and tags."""
    return [
        [f"w {gram}" for gram in ngrams(words(text), (1, 2))]
        + [f"c {gram}" for gram in ngrams(f" {text} ", (2, 3, 4), "")]
        + [f"t {tag}" for tag in (lexicon.tags.within(text) if lexicon.tags else ())]
        for text in texts
    ]


def rarity(counts: Sparse) -> Floats:
    """Inverse document frequency, shape (terms,)."""
    texts = np.bincount(counts.indices, minlength=counts.shape[1])
    return np.asarray(1 + np.log((1 + counts.shape[0]) / (1 + texts)), dtype=np.float32)


def weigh(counts: Sparse, weights: Floats) -> Sparse:
    """Rows of weighted presence, of length 1."""
    weighted = (counts > 0).multiply(weights).tocsr()
    lengths = np.sqrt(weighted.power(2).sum(axis=1))
    return weighted.multiply(1 / np.maximum(lengths, 1e-6)[:, None]).tocsr()
