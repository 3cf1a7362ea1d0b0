"""The features of ST-UIC (Xie, Gao, Ding and Hao, 2018)."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from intentory.arrays import Sparse
from intentory.classifier.learners import Inputs
from intentory.errors import IntentoryError
from intentory.text.lexicon import Lexicon
from intentory.text.parser import Parser
from intentory.text.tags import Tags
from intentory.text.target_words import KEY_NOUN_CLASSES, Reading, read_queries
from intentory.text.terms import Vocabulary

CKTS = ("C", "nK-POS", "TWs", "STs")  # row 11 of the paper's Table 1


@dataclass(frozen=True)
class Ckts:
    """Characters, non-key-noun parts of speech, target words and semantic tags."""

    vocabulary: Vocabulary
    parser: Parser

    @classmethod
    def fit(cls, texts: list[str], lexicon: Lexicon, intents: int) -> tuple[Self, Inputs]:
        tags, parser = _tags(lexicon), Parser.find(lexicon.parser)
        terms = [terms_of(reading, tags) for reading in read_queries(texts, parser)]
        vocabulary = Vocabulary.of(terms)
        return cls(vocabulary, parser), Inputs(presence(terms, vocabulary))

    def terms(self, texts: list[str], lexicon: Lexicon) -> Sparse:
        readings = read_queries(texts, self.parser)
        return presence([terms_of(each, _tags(lexicon)) for each in readings], self.vocabulary)


def terms_of(reading: Reading, tags: Tags, kinds: Iterable[str] = CKTS) -> list[str]:
    """A query's terms of some kinds, which are named as in Table 1."""
    expanded = reading.key_nouns + reading.target_words
    terms = {
        "C": list(reading.text.replace(" ", "")),
        "SWs": [word for word, _ in reading.words],
        "POS": [part for _, part in reading.words],
        "nK-POS": [part for _, part in reading.words if part not in KEY_NOUN_CLASSES],
        "TWs": reading.target_words,
        "STs": [tag for word in expanded for tag in tags.of(word)],
    }
    return [f"{kind} {term}" for kind in kinds for term in terms[kind]]


def presence(terms: list[list[str]], vocabulary: Vocabulary) -> Sparse:
    """Shape (texts, terms): which terms each text has, in rows of length 1."""
    rows = vocabulary.counts(terms)
    sizes = np.diff(rows.indptr)
    rows.data[:] = np.repeat(sizes, sizes) ** -0.5
    return rows


def _tags(lexicon: Lexicon) -> Tags:
    if lexicon.tags is None:
        raise IntentoryError(
            "The method stuic needs a tag repository. Run `intentory tags build -o TAGS`, "
            "then train with `--tags TAGS`."
        )
    return lexicon.tags
