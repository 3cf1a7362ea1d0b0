"""Saving a dataclass as plain data: arrays in safetensors, the rest in JSON."""

import json
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from safetensors.numpy import load_file, save

T = TypeVar("T")


def save_part(part: Any, stem: Path) -> None:
    values = dict(_flatten(part))
    arrays = {k: np.ascontiguousarray(v) for k, v in values.items() if isinstance(v, np.ndarray)}
    rest = {name: value for name, value in values.items() if name not in arrays}
    stem.with_suffix(".json").write_text(json.dumps(rest), encoding="utf-8")
    if arrays:
        stem.with_suffix(".safetensors").write_bytes(save(arrays))


def load_part(kind: type[T], stem: Path) -> T:
    values = json.loads(stem.with_suffix(".json").read_bytes())
    if (arrays := stem.with_suffix(".safetensors")).exists():
        values |= load_file(arrays)
    part: T = _assemble(kind, values)
    return part


def _flatten(part: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for field in fields(part):
        if is_dataclass(value := getattr(part, field.name)):
            yield from _flatten(value, f"{prefix}{field.name}.")
        else:
            yield prefix + field.name, value


def _assemble(kind: Any, values: dict[str, Any], prefix: str = "") -> Any:
    return kind(
        **{
            field.name: _assemble(field.type, values, f"{prefix}{field.name}.")
            if is_dataclass(field.type)
            else values[prefix + field.name]
            for field in fields(kind)
        }
    )
