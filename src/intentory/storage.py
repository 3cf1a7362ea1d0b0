"""Writing that survives a crash: a file or a folder is either its old self or its new self."""

import json
import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from intentory.errors import IntentoryError

FORMAT = 1
POINTER = "intentory.json"
Kind = Literal["workspace", "model"]


@contextmanager
def atomic_file(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` when the block succeeds."""
    if path.is_dir():
        raise IntentoryError(f"{path} is a folder. Give the name of a file to write.")
    path = path.resolve()  # write through a link, not over it
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.stem}.{uuid.uuid4().hex[:8]}.partial{path.suffix}")
    try:
        yield scratch
        _flush(scratch)
        if path.exists():
            shutil.copymode(path, scratch)
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def refuse_overwrite(output: str | os.PathLike[str], inputs: Iterable[object]) -> None:
    """Refuse an output that is an input, or lies inside one. Inputs that are not paths pass."""
    if output == "-":
        return
    target = Path(os.path.realpath(output))
    for given in inputs:
        if not isinstance(given, str | os.PathLike) or given == "-":
            continue
        for place in (target, *target.parents):
            if _same(place, given):
                relation = "is" if place == target else "lies inside"
                raise IntentoryError(
                    f"The output {output} {relation} the input {given}, which writing could "
                    "destroy. Choose another place for -o."
                )


def kind_of(path: Path) -> str | None:
    """Whether `path` is a "workspace" or a "model"; None for anything else."""
    return str(_read_pointer(path)["kind"]) if (path / POINTER).is_file() else None


@dataclass(frozen=True)
class Store:
    """A folder of immutable versions, and one small pointer file that names the current one.

    Renaming over a folder or an open file fails on Windows, so only the pointer is replaced.
    """

    path: Path
    kind: Kind

    def version(self) -> str | None:
        """The name of the current version, or None before the first is finished."""
        return self._pointer()["current"] if (self.path / POINTER).is_file() else None

    def current(self) -> Path:
        """The folder of the current version, checked to be whole."""
        pointer = self._pointer() if (self.path / POINTER).is_file() else {}
        if not pointer.get("current"):
            maker = "discover" if self.kind == "workspace" else "train"
            raise IntentoryError(
                f"There is no {self.kind} at {self.path}. `intentory {maker}` makes one."
            )
        folder: Path = self.path / pointer["current"]
        for name, size in pointer["files"].items():
            file = folder / name
            if not file.is_file() or file.stat().st_size != size:
                raise IntentoryError(
                    f"The {self.kind} at {self.path} is damaged: {file} is missing or not its "
                    f"{size:,} bytes, as after an unfinished copy. Copy the whole folder again."
                )
        return folder

    def check_writable(self) -> None:
        """Refuse a path that holds something other than this kind of folder."""
        if (self.path / POINTER).is_file():
            self._pointer()
        elif self.path.is_file() or (
            self.path.is_dir()
            and any(not file.name.startswith(".") for file in self.path.iterdir())
        ):
            raise IntentoryError(
                f"{self.path} exists and is not an intentory {self.kind}, so it is left alone. "
                "Choose a new or empty folder."
            )

    @contextmanager
    def new_version(self) -> Iterator[Path]:
        """Yield an empty folder that becomes the current version when the block succeeds.

        One writer works at a time, so inside the block `current()` does not change.
        """
        from filelock import FileLock, Timeout

        self.check_writable()
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self.path / ".intentory.lock").acquire(blocking=False)
        except Timeout:
            raise IntentoryError(
                f"Another run is writing the {self.kind} at {self.path}. Try again when it ends."
            ) from None
        with lock:
            previous = self.version()
            if previous is None:
                self._point_to(None)  # marks the folder as ours, should this run be killed
            folder = self.path / f"version-{uuid.uuid4().hex[:12]}"
            folder.mkdir()
            try:
                yield folder
                self._point_to(folder)
            finally:
                # The version before stays, since a reader may be half way through it.
                for old in self.path.glob("version-" + "[0-9a-f]" * 12):
                    if old.name not in (previous, self.version()):
                        shutil.rmtree(old, ignore_errors=True)

    def _point_to(self, folder: Path | None) -> None:
        sizes = {}
        for file in sorted(folder.rglob("*")) if folder else []:
            if folder and file.is_file():
                _flush(file)
                sizes[file.relative_to(folder).as_posix()] = file.stat().st_size
        current = folder.name if folder else None
        pointer = {"kind": self.kind, "format": FORMAT, "current": current, "files": sizes}
        with atomic_file(self.path / POINTER) as scratch:
            scratch.write_text(json.dumps(pointer, indent=1), encoding="utf-8")

    def _pointer(self) -> dict[str, Any]:
        pointer = _read_pointer(self.path)
        if pointer["kind"] != self.kind:
            raise IntentoryError(f"{self.path} is a {pointer['kind']}, not a {self.kind}.")
        if pointer["format"] > FORMAT:
            raise IntentoryError(
                f"The {self.kind} at {self.path} has format version {pointer['format']}, and this "
                f"release reads up to {FORMAT}. Upgrade intentory."
            )
        return pointer


def _read_pointer(folder: Path) -> dict[str, Any]:
    try:
        pointer = json.loads((folder / POINTER).read_bytes())
        return {**pointer, "kind": pointer["kind"], "format": int(pointer["format"])}
    except (ValueError, KeyError, TypeError):
        raise IntentoryError(
            f"{folder / POINTER} is damaged, as after an unfinished copy. Copy the folder again."
        ) from None


def _flush(file: Path) -> None:
    with file.open("rb+") as handle:
        os.fsync(handle.fileno())


def _same(path: Path, other: str | os.PathLike[str]) -> bool:
    """Also through links, and in another letter case where the file system ignores it."""
    try:
        return path.samefile(other)
    except (OSError, ValueError):  # one of the two does not exist
        return False
