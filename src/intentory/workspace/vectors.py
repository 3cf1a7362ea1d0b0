"""The sentence vectors that a workspace has computed, so that nothing is encoded twice."""

import hashlib
from pathlib import Path

import numpy as np
import polars as pl

from intentory.arrays import Floats, unit_rows
from intentory.encoder import Encoder, OnnxEncoder, encode


class VectorCache:
    """An encoder that remembers. It starts from what `earlier` holds for the same encoder."""

    def __init__(self, encoder: Encoder, earlier: Path | None) -> None:
        self.encoder, self._stem = encoder, f"vectors-{_identity(encoder)}"
        self._rows: dict[str, int] = {}
        self._vectors: Floats | None = None
        if earlier and (earlier / f"{self._stem}.npy").is_file():
            texts = pl.read_parquet(earlier / f"{self._stem}.parquet", glob=False)["text"]
            self._rows = {text: row for row, text in enumerate(texts)}
            self._vectors = np.load(earlier / f"{self._stem}.npy")

    def __contains__(self, text: str) -> bool:
        return text in self._rows

    def encode(self, texts: list[str]) -> Floats:
        """Unit vectors of prepared texts, shape (len(texts), dimensions)."""
        if missing := [text for text in dict.fromkeys(texts) if text not in self._rows]:
            fresh = encode(self.encoder, missing).astype(np.float16)
            self._rows |= {text: row for row, text in enumerate(missing, len(self._rows))}
            self._vectors = fresh if self._vectors is None else np.vstack([self._vectors, fresh])
        if self._vectors is None:
            return np.zeros((0, 0), np.float32)
        return unit_rows(self._vectors[[self._rows[text] for text in texts]].astype(np.float32))

    def save(self, folder: Path) -> None:
        if self._vectors is not None:
            pl.DataFrame({"text": list(self._rows)}).write_parquet(folder / f"{self._stem}.parquet")
            np.save(folder / f"{self._stem}.npy", self._vectors)


def _identity(encoder: Encoder) -> str:
    """An object has no name to go by, so it is known by its answer to one sentence."""
    if isinstance(encoder, OnnxEncoder):
        return encoder.identity
    answer = np.rint(encode(encoder, ["which encoder is this"]) * 100).astype(np.int8)
    return hashlib.sha256(answer.tobytes()).hexdigest()[:16]
