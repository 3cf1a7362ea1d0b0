"""Imports run downward only, as docs/architecture.md says."""

import re
from pathlib import Path

import intentory

FLOORS = {
    "formats": 1,
    "storage": 1,
    "text": 2,
    "encoder": 2,
    "classifier": 3,
    "discovery": 3,
    "knowledge": 3,
    "evaluation": 3,
    "workspace": 4,
    "web": 5,
    "cli": 5,
}


def test_no_package_imports_from_a_higher_floor():
    source = Path(intentory.__file__).parent
    packages = {folder.parent.name for folder in source.glob("*/__init__.py")}
    assert packages == set(FLOORS)
    upward = [
        (file.relative_to(source).as_posix(), imported)
        for package in packages
        for file in (source / package).rglob("*.py")
        for imported in re.findall(r"(?:from|import) intentory\.(\w+)", file.read_text("utf-8"))
        if FLOORS.get(imported, 0) > FLOORS[package]
    ]
    assert upward == []
