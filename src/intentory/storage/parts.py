"""Saving a dataclass as plain data: arrays in safetensors, the rest in JSON.

Each saved class has a SCHEMA: the stored name of each field. Those names never change, so the
code's own may. A field that an older file lacks gets its default, which must behave as that
release did. A field may be another such class, or one of them or None.
"""

import json
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar, get_args

import numpy as np
from safetensors.numpy import load_file, save

T = TypeVar("T")


def schema(*same: str, **renamed: str) -> dict[str, str]:
    """Fields that are stored under their own names, and field="stored name" for the others."""
    return {name: name for name in same} | renamed


def save_part(part: Any, stem: Path) -> None:
    values = to_stored(part)
    arrays = {k: np.ascontiguousarray(v) for k, v in values.items() if isinstance(v, np.ndarray)}
    rest = {name: value for name, value in values.items() if name not in arrays}
    stem.with_suffix(".json").write_text(json.dumps(rest), encoding="utf-8")
    if arrays:
        stem.with_suffix(".safetensors").write_bytes(save(arrays))


def load_part(kind: type[T], stem: Path) -> T:
    values = json.loads(stem.with_suffix(".json").read_bytes())
    if (arrays := stem.with_suffix(".safetensors")).exists():
        values |= load_file(arrays)
    return from_stored(kind, values)


def to_stored(part: Any, prefix: str = "") -> dict[str, Any]:
    """By stored name, with a dot between a part's name and its fields'."""
    values: dict[str, Any] = {}
    for field in fields(part):
        name, value = prefix + part.SCHEMA[field.name], getattr(part, field.name)
        values |= to_stored(value, f"{name}.") if is_dataclass(value) else {name: value}
    return values


def from_stored(kind: type[T], values: dict[str, Any], prefix: str = "") -> T:
    saved_class: Any = kind
    given = {}
    for field in fields(saved_class):
        name = prefix + saved_class.SCHEMA[field.name]
        if name in values:
            given[field.name] = values[name]
        elif any(stored.startswith(f"{name}.") for stored in values):
            inner: Any = next(filter(is_dataclass, (field.type, *get_args(field.type))))
            given[field.name] = from_stored(inner, values, f"{name}.")
    return kind(**given)
