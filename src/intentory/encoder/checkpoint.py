"""Reading a publisher's checkpoint: weights, tokenizer and pooling."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from safetensors.numpy import load_file

from intentory.arrays import Floats
from intentory.errors import IntentoryError

ARCHITECTURES = ("bert", "roberta", "xlm-roberta", "mpnet")
# Its authors ask for this prompt before any text but a passage. Only its model card says so.
_E5, _E5_PROMPT = r"(multilingual-)?e5-(small|base|large)(-v2)?", "query: "
_POOLINGS = {"mean_tokens": "mean", "cls_token": "cls", "max_tokens": "max"}


@dataclass(frozen=True)
class Checkpoint:
    config: dict[str, Any]
    weights: dict[str, Floats]
    tokenizer: Path
    pooling: str  # mean, cls or max
    max_tokens: int
    first_position: int
    prompt: str  # goes before each text
    pools_prompt: bool
    dimensions: int  # the first so many are kept
    lowercases: bool


def check_supported(folder: Path, name: str) -> None:
    """Refuse what cannot be converted. Needs only the JSON files."""
    config = _json(folder / "config.json")
    if not config:
        raise IntentoryError(f"The encoder {name} has no config.json, so it is not a checkpoint.")
    unsupported = [
        f"the {what} `{value}`"
        for what, value, allowed in [
            ("architecture", config.get("model_type"), ARCHITECTURES),
            ("activation", config.get("hidden_act", "gelu"), ["gelu"]),
            ("positions", config.get("position_embedding_type", "absolute"), ["absolute"]),
            ("pooling", _pooling(folder, name), _POOLINGS.values()),
            ("setting is_decoder", config.get("is_decoder", False), [False]),
            *(
                (
                    "module",
                    module["type"].rpartition(".")[2],
                    ["Transformer", "Pooling", "Normalize"],
                )
                for module in _json(folder / "modules.json")
            ),
        ]
        if value not in allowed
    ]
    if unsupported:
        raise IntentoryError(
            f"The encoder {name} has {unsupported[0]}, which is not supported. Supported are "
            f"{', '.join(ARCHITECTURES)} with mean, cls or max pooling. In Python, pass any object "
            "with an `encode` method instead."
        )


def read_checkpoint(folder: Path, name: str, prompt: str | None = None) -> Checkpoint:
    """`prompt` is a text, or the name of one of the checkpoint's prompts. None is its default."""
    check_supported(folder, name)
    for needed in ("model.safetensors", "tokenizer.json"):
        if not (folder / needed).is_file():
            raise IntentoryError(f"The encoder {name} has no {needed}, which is needed.")
    config = _json(folder / "config.json")
    try:
        stored = load_file(folder / "model.safetensors")
    except Exception as error:  # the library's own error type is not exported for every case
        raise IntentoryError(f"The weights of the encoder {name} do not load: {error}.") from None
    weights = {
        _plain_name(key): value.astype("float32", copy=False) for key, value in stored.items()
    }
    first = 0 if config["model_type"] == "bert" else config.get("pad_token_id", 1) + 1
    longest = config["max_position_embeddings"] - first
    settings, tokenizer = (
        _json(folder / f"{f}_config.json") for f in ("sentence_bert", "tokenizer")
    )
    stated = settings.get("max_seq_length") or tokenizer.get("model_max_length") or longest
    kept = _json(folder / "config_sentence_transformers.json").get("truncate_dim")
    return Checkpoint(
        config=config,
        weights=weights,
        tokenizer=folder / "tokenizer.json",
        pooling=_pooling(folder, name),
        max_tokens=int(min(stated, longest)),
        first_position=first,
        prompt=_prompt(folder, name, prompt),
        pools_prompt=_pooling_settings(folder, name).get("include_prompt", True),
        dimensions=min(kept or config["hidden_size"], config["hidden_size"]),
        lowercases=bool(settings.get("do_lower_case")),
    )


def _prompt(folder: Path, name: str, given: str | None) -> str:
    settings = _json(folder / "config_sentence_transformers.json")
    prompts: dict[str | None, str] = settings.get("prompts") or {}
    if given and given not in prompts and re.fullmatch(r"(?a)[\w.-]+", given):
        raise IntentoryError(
            f"The encoder {name} has no prompt named `{given}` (it has "
            f"{', '.join(map(str, prompts)) or 'none'}). A prompt's own text ends in a space or a "
            f"mark, as in `#{given}: `."
        )
    if given is not None:
        return prompts.get(given, given)
    if (default := settings.get("default_prompt_name")) in prompts:
        return prompts[default]
    card = file.read_bytes() if (file := folder / "README.md").is_file() else b""
    origin = _json(folder / "config.json").get("_name_or_path", "") if Path(name).is_dir() else name
    if re.fullmatch(_E5, Path(origin).name) or re.search(rf"(?m)^- name: {_E5}\s*$".encode(), card):
        return _E5_PROMPT
    if re.search(r"(?i)(^|[\W_])e5([\W_]|$)", Path(name).name):
        raise IntentoryError(
            f"The encoder {name} is named like e5, but its files name no prompt. "
            f"Add `#{_E5_PROMPT}` to its name, or a bare `#` for none."
        )
    return ""


def _plain_name(key: str) -> str:
    """Checkpoints saved with a task head prefix their names; old ones say gamma and beta."""
    for prefix in ("bert.", "roberta.", "mpnet."):
        key = key.removeprefix(prefix)
    return key.replace("LayerNorm.gamma", "LayerNorm.weight").replace("Norm.beta", "Norm.bias")


def _pooling_settings(folder: Path, name: str) -> Any:
    listed = (
        m.get("path", "1_Pooling")
        for m in _json(folder / "modules.json")
        if m["type"].endswith("Pooling")
    )
    for place in [*listed, *(each.name for each in sorted(folder.glob("*Pooling*/")))]:
        if not (folder / place / "config.json").is_file():
            raise IntentoryError(f"The encoder {name} has no {place}/config.json, for its pooling.")
        return _json(folder / place / "config.json")
    return {}


def _pooling(folder: Path, name: str) -> str:
    config = _pooling_settings(folder, name)
    flags = [key.removeprefix("pooling_mode_") for key, on in config.items() if on is True]
    modes = [_POOLINGS.get(flag, flag) for flag in flags if flag != "include_prompt"]
    stated = config.get("pooling_mode") or modes or "mean"
    return "+".join(stated) if isinstance(stated, list) else str(stated)


def _json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes()) if path.is_file() else {}
    except ValueError as error:
        raise IntentoryError(f"The encoder's file {path} is not valid JSON: {error}.") from None
