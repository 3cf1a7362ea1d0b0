"""The encoders that have a short name, each pinned to a revision."""

import random
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Source:
    repository: str
    revision: str | None = None
    layers: int | None = None  # keep only the first so many
    ending: str = ""  # after each text, for a checkpoint that knows only punctuated sentences
    # A checkpoint that was never trained on sentences gives all texts much the same vector. Each
    # dimension is then standardised by its mean and deviation on these texts.
    reference_texts: Callable[[], list[str]] | None = None


def _random_chinese() -> list[str]:
    """Strings of common characters (level 1 of GB 2312), which favour no subject."""
    codes = [bytes([row, cell]) for row in range(0xB0, 0xD7) for cell in range(0xA1, 0xFF)]
    characters, draw = b"".join(codes).decode("gb2312"), random.Random(0)
    return ["".join(draw.choices(characters, k=size)) for size in [*range(3, 15)] * 25]


NAMED = {
    "small": Source(
        "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
    ),
    "best": Source(
        "sentence-transformers/all-mpnet-base-v2", "e8c3b32edf5434bc2275fc9bab85f82640a19130"
    ),
    "multilingual": Source(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    ),
    "chinese": Source(
        "google-bert/bert-base-chinese",
        "8f23c25b06e129b6c986331a13d8d025a92cf0ea",
        layers=6,
        ending="?",
        reference_texts=_random_chinese,
    ),
}
