"""Saving a dataclass as plain data: arrays in safetensors, the rest in JSON."""

import json
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from safetensors.numpy import load_file, save

T = TypeVar("T")


def save_part(part: Any, stem: Path) -> None:
    values = {field.name: getattr(part, field.name) for field in fields(part)}
    arrays = {k: np.ascontiguousarray(v) for k, v in values.items() if isinstance(v, np.ndarray)}
    rest = {name: value for name, value in values.items() if name not in arrays}
    stem.with_suffix(".safetensors").write_bytes(save(arrays))
    stem.with_suffix(".json").write_text(json.dumps(rest, ensure_ascii=False), encoding="utf-8")


def load_part(kind: type[T], stem: Path) -> T:
    rest = json.loads(stem.with_suffix(".json").read_bytes())
    return kind(**load_file(stem.with_suffix(".safetensors")), **rest)
