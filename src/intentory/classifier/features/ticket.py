"""The features of tickets: which words and pairs each has, and a vector for each of its fields.

Counts are left out, so that a log or a stack trace that repeats itself outweighs nothing.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array, eye_array

from intentory.arrays import Floats, Ints, Sparse, factorize
from intentory.classifier.learners import Inputs
from intentory.encoder import Encoder, encode
from intentory.storage.parts import schema
from intentory.text.hashing import Hashes, Index, Tokens, follow
from intentory.text.lexicon import Lexicon
from intentory.text.parts.tickets import FIELDS, SEPARATOR

_MOST_WEIGHTS = 2**26  # terms times intents; beyond it the rarest terms are left out


@dataclass(frozen=True)
class TicketTerms:
    SCHEMA = schema("keys")

    keys: Hashes  # of the terms that two or more examples have, sorted

    @classmethod
    def fit(cls, texts: list[str], lexicon: Lexicon, intents: int) -> tuple[Self, Inputs]:
        from intentory.text.redaction import redact_all  # slow to load, and not for predicting

        wholes = [text.split(SEPARATOR, FIELDS)[-1] for text in texts]
        keys, counts = np.unique(_terms(redact_all(wholes))[1], return_counts=True)
        size = min((counts > 1).sum(), _MOST_WEIGHTS // intents)
        features = cls(keys[np.sort(np.argsort(-counts, kind="stable")[: max(size, 1)])])
        parts = eye_array(len(features.keys), dtype=np.float32, format="csr")
        return features, Inputs(features.terms(texts, lexicon), parts=parts, tickets=True)

    def terms(self, texts: list[str], lexicon: Lexicon) -> Sparse:
        rows, hashes = _terms([text.split(SEPARATOR, FIELDS)[-1] for text in texts])
        columns = Index(self.keys).find(hashes)
        # Unknown terms count in a text's length, so that gibberish scores low.
        values, known = np.bincount(rows)[rows].astype(np.float32) ** -0.5, columns >= 0
        at = rows[known].astype(np.int32), columns[known]
        return csr_array((values[known], at), (len(texts), len(self.keys)))


def vectors_of(prepared: list[str], encoder: Encoder, lexicon: Lexicon) -> Floats:
    """Unit vectors. A ticket's has those of its fields side by side."""
    if lexicon.tickets is None:
        return encode(encoder, prepared)
    fields = [field for text in prepared for field in (text.split(SEPARATOR) * FIELDS)[:FIELDS]]
    distinct, order = factorize(fields)
    vectors = encode(encoder, distinct)[order].reshape(len(prepared), -1)
    return np.asarray(vectors / FIELDS**0.5)


def _terms(texts: list[str]) -> tuple[Ints, Hashes]:
    """The row and hash of each distinct token and pair of each text."""
    tokens = Tokens.of([text.replace(SEPARATOR, " ") for text in texts])
    rows, words = tokens.rows[:-1], tokens.hashes[:-1]
    rows, hashes = np.tile(rows, 2), np.append(words, follow(words, tokens.hashes[1:]))
    first = np.unique(follow(hashes, rows.astype(np.uint64)), return_index=True)[1]
    return rows[first], hashes[first]
