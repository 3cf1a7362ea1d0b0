"""From what a user asks for, or leaves out, to an encoder that can read their texts."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path

from intentory.encoder.protocol import Encoder
from intentory.encoder.runtime import ABOUT, OnnxEncoder
from intentory.errors import IntentoryError
from intentory.machine import cache_folder
from intentory.progress import log
from intentory.text.language import is_foreign

EncoderChoice = str | os.PathLike[str] | Encoder | None

NAMED = {
    "small": ("all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"),
    "best": ("all-mpnet-base-v2", "e8c3b32edf5434bc2275fc9bab85f82640a19130"),
    "multilingual": (
        "paraphrase-multilingual-MiniLM-L12-v2",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    ),
}
_CONVERTER = 2  # raise when the graph changes, so that cached ones are made anew
_FOREIGN_SHARE = 0.03
_UNREADABLE_SHARE = 0.05
_SAMPLE = 2_000


def choose_encoder(choice: EncoderChoice, texts: Sequence[str]) -> Encoder:
    """The encoder asked for, else the one that suits these normalised texts."""
    if choice is not None and not isinstance(choice, str | os.PathLike):
        encoder = choice
    else:
        encoder = open_encoder(choice or _default_for(_sample(texts)))
    if isinstance(encoder, OnnxEncoder):
        _check_reads(encoder, _sample(texts))
    return encoder


def open_encoder(name: str | os.PathLike[str]) -> OnnxEncoder:
    """`small`, `best`, `multilingual`, a folder or a Hugging Face name; converted on first use."""
    name = os.fspath(name)
    folder = None if name in NAMED or not Path(name).is_dir() else Path(name).resolve()
    if folder and (folder / ABOUT).is_file():
        return OnnxEncoder(folder)
    model, revision = NAMED.get(name, (None, None))
    state = _state(folder) if folder else revision
    digest = hashlib.sha256(f"{_CONVERTER} {folder or name} {state}".encode()).hexdigest()[:16]
    target = cache_folder() / "encoders" / digest
    if not (target / ABOUT).is_file():
        from intentory.encoder.convert import convert, download

        source = folder or download(f"sentence-transformers/{model}" if model else name, revision)
        convert(source, str(folder or name), target)
    return OnnxEncoder(target)


def _state(folder: Path) -> str:
    files = sorted([*folder.glob("*.*"), *folder.glob("1_Pooling/*")])
    return " ".join(f"{file.stat().st_size}:{file.stat().st_mtime_ns}" for file in files)


def _sample(texts: Sequence[str]) -> list[str]:
    """Evenly spread texts that have letters, whatever the order of the rows."""
    spread = sorted(texts)[:: len(texts) // _SAMPLE + 1]
    return [text for text in spread if any(map(str.isalpha, text))]


def _default_for(texts: list[str]) -> str:
    share = sum(map(is_foreign, texts)) / max(len(texts), 1)
    if share < _FOREIGN_SHARE:
        log.info("Encoder: small, since the texts are English.")
        return "small"
    log.info(f"Encoder: multilingual, since about {share:.0%} of the texts are not English.")
    return "multilingual"


def _check_reads(encoder: OnnxEncoder, texts: list[str]) -> None:
    letters = ["".join(c if c.isalpha() else " " for c in text) for text in texts]
    unreadable = encoder.unknown_shares(letters) > 0.4
    if unreadable.sum() > _UNREADABLE_SHARE * len(texts):
        advice = "multilingual" if encoder.name != "multilingual" else "with one for this language"
        raise IntentoryError(
            f"The encoder {encoder.name} cannot read about {unreadable.mean():.0%} of the texts, "
            f"such as {texts[int(unreadable.argmax())][:40]!r}. Use --encoder {advice}."
        )
