"""An encoder that encodes no text twice."""

from collections.abc import Sequence

import numpy as np

from intentory.arrays import Floats
from intentory.encoder.protocol import Encoder
from intentory.encoder.runtime import OnnxEncoder, TokenVectors


class Remembering:
    """Stands in for an encoder, under its name, while one set of texts is worked on."""

    def __init__(self, encoder: Encoder) -> None:
        self.encoder, self.name = encoder, getattr(encoder, "name", None)
        self._vectors: dict[str, Floats] = {}

    @staticmethod
    def of(encoder: Encoder) -> "Remembering":
        return encoder if isinstance(encoder, Remembering) else Remembering(encoder)

    def encode(self, texts: list[str]) -> Floats:
        if fresh := [text for text in dict.fromkeys(texts) if text not in self._vectors]:
            self._vectors.update(zip(fresh, np.asarray(self.encoder.encode(fresh)), strict=True))
        return np.array([self._vectors[text] for text in texts])

    @property
    def depth(self) -> int | None:
        """None for a user's own object, which has no token vectors."""
        return self.encoder.depth if isinstance(self.encoder, OnnxEncoder) else None

    def encode_tokens(self, texts: list[str], layers: Sequence[int]) -> TokenVectors:
        """The tokens' vectors. The same pass gives the sentence vectors, which are remembered."""
        assert isinstance(self.encoder, OnnxEncoder)
        sentences, tokens = self.encoder.encode_tokens(texts, layers)
        self._vectors.update(zip(texts, sentences, strict=True))
        return tokens


def behind(encoder: Encoder) -> Encoder:
    """The encoder itself, if this is only its stand-in."""
    return encoder.encoder if isinstance(encoder, Remembering) else encoder
