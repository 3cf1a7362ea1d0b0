"""What an encoder is, and the one way to call it."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np

from intentory.arrays import Floats, unit_rows
from intentory.errors import IntentoryError
from intentory.progress import track

_STEP = 2048  # texts between two reports of progress


class Encoder(Protocol):
    def encode(self, texts: list[str], /) -> Any:
        """One row of numbers for each text."""


def encode(encoder: Encoder, texts: Sequence[str]) -> Floats:
    """Unit vectors, shape (len(texts), dimensions), for one or more texts."""
    parts = []
    for start in track(range(0, len(texts), _STEP), "Encoding"):
        batch = list(texts[start : start + _STEP])
        part = np.asarray(encoder.encode(batch), dtype=np.float32)
        if part.ndim != 2 or len(part) != len(batch) or not np.isfinite(part).all():
            raise IntentoryError(
                f"{type(encoder).__name__}.encode gave shape {part.shape} for {len(batch)} texts. "
                "It must give one row of finite numbers for each text."
            )
        parts.append(unit_rows(part))
    return np.concatenate(parts)
