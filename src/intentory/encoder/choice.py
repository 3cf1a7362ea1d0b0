"""From what a user asks for, or leaves out, to an encoder that can read their texts."""

import hashlib
import os
import re
from collections.abc import Sequence
from pathlib import Path

from intentory.encoder.named import NAMED, Source
from intentory.encoder.protocol import Encoder
from intentory.encoder.runtime import ABOUT, OnnxEncoder
from intentory.errors import IntentoryError
from intentory.machine import cache_folder
from intentory.progress import log
from intentory.text.characters import HAN
from intentory.text.language import foreign_share

EncoderChoice = str | os.PathLike[str] | Encoder | None

# Raise when the vectors of the named encoders or of others change, so that they are made anew.
_VECTORS, _OTHERS_VECTORS = 2, 3
_CONVERTER = 3  # raise when a converted folder changes in any way
_FOREIGN_SHARE = 0.03
_UNREADABLE_SHARE = 0.05
_SAMPLE = 2_000
_KANA_OR_HANGUL = re.compile("[\u3041-\u30fa\uac00-\ud7a3]")


def choose_encoder(
    choice: EncoderChoice, texts: Sequence[str], *, clustering: bool = False
) -> Encoder:
    """The encoder asked for, else the one that suits these normalised texts.

    `chinese` classifies Chinese better than `multilingual` does, but clusters it worse.
    """
    if choice is not None and not isinstance(choice, str | os.PathLike):
        encoder = choice
    else:
        encoder = open_encoder(choice or _default_for(_sample(texts), clustering))
    if isinstance(encoder, OnnxEncoder):
        _check_reads(encoder, _sample(texts))
    return encoder


def open_encoder(name: str | os.PathLike[str]) -> OnnxEncoder:
    """A short name, a folder or a Hugging Face name, with `#PROMPT` if any; converted once."""
    name = os.fspath(name)
    name, mark, prompt = (name, "", "") if Path(name).is_dir() else name.partition("#")
    folder = None if name in NAMED or not Path(name).is_dir() else Path(name).resolve()
    if folder and (folder / ABOUT).is_file() and not mark:
        return OnnxEncoder(folder)
    source, full_name = NAMED.get(name, Source(name)), f"{folder or name}{mark}{prompt}"
    state = _state(folder) if folder else source.revision
    described = (
        f"{_VECTORS if name in NAMED else _OTHERS_VECTORS} {full_name} {state}{source.ending}"
    )
    digest = hashlib.sha256(described.encode()).hexdigest()[:16]
    target = cache_folder() / "encoders" / f"{digest}-{_CONVERTER}"
    if not (target / ABOUT).is_file():
        from intentory.encoder.checkpoint import read_checkpoint
        from intentory.encoder.convert import convert, download

        try:
            checkpoint = read_checkpoint(folder or download(source), name, prompt if mark else None)
            convert(checkpoint, source, full_name, digest, target)
        except KeyError as error:
            raise IntentoryError(
                f"The encoder {name} lacks the weight or setting `{error.args[0]}`, so it is not "
                "the architecture that its config.json names. In Python, pass any object with an "
                "`encode` method instead."
            ) from None
    return OnnxEncoder(target)


def made_for_chinese(encoder: Encoder | None) -> bool:
    """Whether this is the encoder `chinese`, or stands in for it under its name."""
    return getattr(encoder, "name", None) == "chinese"


def _state(folder: Path) -> str:
    files = sorted([*folder.glob("*.*"), *folder.glob("*/config.json")])
    return " ".join(f"{file.stat().st_size}:{file.stat().st_mtime_ns}" for file in files)


def _sample(texts: Sequence[str]) -> list[str]:
    """Evenly spread texts that have letters, whatever the order of the rows."""
    spread = sorted(texts)[:: len(texts) // _SAMPLE + 1]
    return [text for text in spread if any(map(str.isalpha, text))]


def _default_for(texts: list[str], clustering: bool) -> str:
    share = foreign_share(texts)
    if share < _FOREIGN_SHARE:
        log.info("Encoder: small, since the texts are English.")
        return "small"
    if not clustering and all_chinese(texts):
        log.info("Encoder: chinese, since the texts are Chinese.")
        return "chinese"
    log.info(f"Encoder: multilingual, since about {share:.0%} of the texts are not English.")
    return "multilingual"


def all_chinese(texts: Sequence[str]) -> bool:
    """Latin letters within Chinese, or a lone name such as `qq`, are not another language."""
    texts = _sample(texts)
    chinese = [bool(HAN.search(text)) and not _KANA_OR_HANGUL.search(text) for text in texts]
    others = sum(
        not is_chinese and (" " in text or not text.isascii())
        for text, is_chinese in zip(texts, chinese, strict=True)
    )
    return 2 * sum(chinese) > len(texts) and others < _FOREIGN_SHARE * len(texts)


def _check_reads(encoder: OnnxEncoder, texts: list[str]) -> None:
    letters = ["".join(c if c.isalpha() else " " for c in text) for text in texts]
    unreadable = encoder.unknown_shares(letters) > 0.4
    if unreadable.sum() > _UNREADABLE_SHARE * len(texts):
        advice = "multilingual" if encoder.name != "multilingual" else "with one for this language"
        raise IntentoryError(
            f"The encoder {encoder.name} cannot read about {unreadable.mean():.0%} of the texts, "
            f"such as {texts[int(unreadable.argmax())][:40]!r}. Use --encoder {advice}."
        )
