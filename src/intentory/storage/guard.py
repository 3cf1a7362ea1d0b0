"""Refusing to write over what a command reads."""

import os
from collections.abc import Iterable
from fnmatch import fnmatch
from pathlib import Path

from intentory.errors import IntentoryError
from intentory.storage.folders import POINTER

_OWN_FILES = (POINTER, "decisions.sqlite*", "report.html", "version-*", ".*")


def refuse_existing(output: str | os.PathLike[str], force: bool) -> None:
    """For an output that a person may have edited since it was written."""
    if Path(output).is_file() and not force:
        raise IntentoryError(f"{output} exists. Choose another name, or replace it with --force.")


def refuse_overwrite(output: str | os.PathLike[str], inputs: Iterable[object]) -> None:
    """Refuse an output that is an input, or lies inside one. Inputs that are not paths pass, and a
    workspace or a model has room beside its own files."""
    if output == "-":
        return
    target = Path(os.path.realpath(output))
    for given in inputs:
        if not isinstance(given, str | os.PathLike) or given == "-":
            continue
        place = next((p for p in (target, *target.parents) if _same(p, given)), None)
        if place is None:
            continue
        relation = "is" if place == target else "lies inside"
        if place != target and (place / POINTER).is_file():
            entry = target.relative_to(place).parts[0].lower()
            if not any(fnmatch(entry, pattern) for pattern in _OWN_FILES):
                continue
            relation = "is among the own files of"
        raise IntentoryError(
            f"The output {output} {relation} the input {given}, which writing could destroy. "
            "Choose another place for -o."
        )


def _same(path: Path, other: str | os.PathLike[str]) -> bool:
    """Also through links, and in another letter case where the file system ignores it."""
    try:
        return path.samefile(other)
    except (OSError, ValueError):  # one of the two does not exist
        return False
