"""The features of ST-UIC (Xie, Gao, Ding and Hao, 2018)."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from intentory.arrays import Floats, Sparse
from intentory.classifier.learners import Inputs
from intentory.errors import IntentoryError
from intentory.storage.parts import schema
from intentory.text.lexicon import Lexicon
from intentory.text.lookup.tags import Tags
from intentory.text.parsing.parser import Parser
from intentory.text.parsing.target_words import KEY_NOUN_CLASSES, ParsedQuery, read_queries
from intentory.text.terms import Vocabulary, document_frequencies, idf, tf_idf

CKTS = ("C", "nK-POS", "TWs", "STs")  # row 11 of the paper's Table 1
_IDF_POWER, _BESIDE_CHARACTERS = 0.5, 0.7  # by cross-validation: the paper gives no weights


@dataclass(frozen=True)
class Weighting:
    SCHEMA = schema("vocabulary", "weights")

    vocabulary: Vocabulary
    weights: Floats  # (terms,)

    @classmethod
    def of(cls, documents: list[list[str]]) -> Self:
        vocabulary = Vocabulary.of(documents)
        weights = 1 + idf(document_frequencies(vocabulary.counts(documents)), len(documents))
        kinds = [1 if term.startswith("C ") else _BESIDE_CHARACTERS for term in vocabulary.terms]
        return cls(vocabulary, (weights**_IDF_POWER * kinds).astype(np.float32))

    def rows(self, documents: list[list[str]]) -> Sparse:
        """Shape (documents, terms): the weights of the terms present, in rows of length 1."""
        return tf_idf(self.vocabulary.counts(documents), self.weights)


@dataclass(frozen=True)
class Ckts:
    """Characters, non-key-noun parts of speech, target words and semantic tags."""

    SCHEMA = schema("weighting", "parser")

    weighting: Weighting
    parser: Parser

    @classmethod
    def fit(cls, texts: list[str], lexicon: Lexicon, intents: int) -> tuple[Self, Inputs]:
        from intentory.text.redaction import redact_all  # slow to load, and not for predicting

        tags, parser = _tags(lexicon), Parser.find(lexicon.parser)
        terms = [terms_of(reading, tags) for reading in read_queries(texts, parser)]
        public = [  # a target word may be a person's name
            [term for term in each if not term.startswith("TWs ") or term[4:] in text]
            for each, text in zip(terms, redact_all(texts), strict=True)
        ]
        weighting = Weighting.of(public)
        return cls(weighting, parser), Inputs(weighting.rows(terms))

    def terms(self, texts: list[str], lexicon: Lexicon) -> Sparse:
        readings = read_queries(texts, self.parser)
        return self.weighting.rows([terms_of(reading, _tags(lexicon)) for reading in readings])


def terms_of(reading: ParsedQuery, tags: Tags, kinds: Iterable[str] = CKTS) -> list[str]:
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


def _tags(lexicon: Lexicon) -> Tags:
    if lexicon.tags is None:
        raise IntentoryError(
            "The method stuic needs a tag repository. Run `intentory tags build -o TAGS`, "
            "then train with `--tags TAGS`."
        )
    return lexicon.tags
