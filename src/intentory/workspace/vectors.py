"""The sentence vectors that a workspace has computed, so that nothing is encoded twice."""

import hashlib
import io
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

from intentory.arrays import Floats, Ints, unit_rows
from intentory.encoder import Encoder, OnnxEncoder, encode, open_encoder
from intentory.errors import IntentoryError
from intentory.progress import track
from intentory.storage import atomic_file
from intentory.workers import Workers
from intentory.workspace.snapshot import Snapshot

TRAINING_VECTORS = "training-vectors.parquet"
_STEP = 1024  # texts in one piece of work for a cluster


class VectorCache:
    """An encoder that remembers. It starts from what `earlier` holds for the same encoder."""

    def __init__(
        self, encoder: Encoder, earlier: Path | None, workers: Workers | None = None
    ) -> None:
        self.encoder, self._workers = encoder, workers or Workers()
        self._index = f"encoded-by-{_identity(encoder)}.parquet"
        self.rows: dict[str, int] = {}  # of each text, in the saved matrix
        self._vectors: Floats | None = None
        if earlier and (earlier / self._index).is_file():
            texts = pl.read_parquet(earlier / self._index, glob=False)["text"]
            self.rows = {text: row for row, text in enumerate(texts)}
            self._vectors = np.load(earlier / "vectors.npy")

    def encode(self, texts: list[str]) -> Floats:
        """Unit vectors of prepared texts, shape (len(texts), dimensions)."""
        if missing := [text for text in dict.fromkeys(texts) if text not in self.rows]:
            fresh = self._compute(missing).astype(np.float16)
            self.rows |= {text: row for row, text in enumerate(missing, len(self.rows))}
            self._vectors = fresh if self._vectors is None else np.vstack([self._vectors, fresh])
        if self._vectors is None:
            return np.zeros((0, 0), np.float32)
        return unit_rows(self._vectors[[self.rows[text] for text in texts]].astype(np.float32))

    def keep(self, texts: Iterable[str]) -> None:
        """Forget every other text."""
        kept = [text for text in dict.fromkeys(texts) if text in self.rows]
        if self._vectors is not None:
            self._vectors = self._vectors[[self.rows[text] for text in kept]]
        self.rows = {text: row for row, text in enumerate(kept)}

    def save(self, folder: Path) -> None:
        if self._vectors is not None:
            pl.DataFrame({"text": list(self.rows)}, {"text": pl.String}).write_parquet(
                folder / self._index
            )
            np.save(buffer := io.BytesIO(), self._vectors)  # to a path, it can miss a full disk
            (folder / "vectors.npy").write_bytes(buffer.getbuffer())

    def _compute(self, texts: list[str]) -> Floats:
        if not self._workers.remote or not isinstance(self.encoder, OnnxEncoder):
            return encode(self.encoder, texts)
        pieces = (texts[at : at + _STEP] for at in track(range(0, len(texts), _STEP), "Encoding"))
        wanted = self.encoder.name, self.encoder.identity
        return np.vstack(list(self._workers.map(_encode_on_worker, wanted, pieces)))


class TrainingCache(VectorCache):
    """For training on a workspace. Where its run had another encoder, as in Chinese, the vectors
    can stay in a file of their own, so that training again need not encode them."""

    def __init__(self, encoder: Encoder, run: Path) -> None:
        super().__init__(encoder, run)
        self._run, self._file = run, None if self.rows else run.parent / TRAINING_VECTORS
        if self._file:
            with suppress(OSError, pl.exceptions.PolarsError):  # absent, or another encoder's
                kept = pl.read_parquet(self._file, columns=["text", self._index], glob=False)
                self.rows = {text: row for row, text in enumerate(kept["text"])}
                self._vectors = kept[self._index].to_numpy()
        self._stored, self._used = len(self.rows), list[str]()

    def encode(self, texts: list[str]) -> Floats:
        self._used += texts
        return super().encode(texts)

    def store(self) -> None:
        """Keep the vectors that were used. A workspace that cannot be written is left alone."""
        # If the run is gone, a log may have been removed meanwhile, whose texts must not return.
        if self._file and len(self.rows) > self._stored and self._run.is_dir():
            self.keep(self._used)
            kept = pl.DataFrame({"text": list(self.rows), self._index: self._vectors})
            with suppress(OSError, IntentoryError), atomic_file(self._file) as scratch:
                kept.write_parquet(scratch, compression="uncompressed")


def stored_vectors(snapshot: Snapshot) -> tuple[Ints, Floats] | None:
    """The rows of `snapshot.sample` that have a vector, and those vectors. None if none has."""
    rows = snapshot.sample["vector"]
    if snapshot.folder is None or not rows.count():
        return None
    vectors = np.load(snapshot.folder / "vectors.npy")[rows.drop_nulls().to_numpy()]
    return rows.is_not_null().arg_true().to_numpy().astype(np.int64), vectors.astype(np.float32)


def _encode_on_worker(wanted: tuple[str, str], texts: list[str]) -> Floats:
    return encode(_opened(*wanted), texts)


@cache
def _opened(name: str, identity: str) -> Encoder:
    """A worker converts the encoder for itself, once."""
    encoder = open_encoder(name)
    if encoder.identity != identity:
        raise IntentoryError(
            f"A worker has another version of the encoder {name}, or of intentory."
        )
    return encoder


def _identity(encoder: Encoder) -> str:
    """A user's own object has no name, so its vector for one sentence identifies it."""
    if isinstance(encoder, OnnxEncoder):
        return encoder.identity
    answer = np.rint(encode(encoder, ["which encoder is this"]) * 100).astype(np.int8)
    return hashlib.sha256(answer.tobytes()).hexdigest()[:16]
