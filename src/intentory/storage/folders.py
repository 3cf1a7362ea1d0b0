"""A workspace or a model: many files, replaced in one step."""

import json
import os
import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeGuard

from intentory.errors import IntentoryError
from intentory.storage.files import InUseError, explaining_failed_write, flush, write_text

FORMAT = 3
POINTER = "intentory.json"
Kind = Literal["workspace", "model"]

_LOCK = ".intentory.lock"
_VERSION = re.compile("version-[0-9a-f]{12}")


def kind_of(path: Path) -> str | None:
    """Whether `path` is a "workspace" or a "model"; None for anything else."""
    return str(_read_pointer(path)["kind"]) if (path / POINTER).is_file() else None


def is_store(given: object) -> TypeGuard[str | os.PathLike[str]]:
    """Whether an argument of any type is the path of a workspace or a model."""
    return isinstance(given, str | os.PathLike) and bool(kind_of(Path(given)))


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

    def is_outdated(self) -> bool:
        """Whether an earlier release wrote the current version."""
        return bool(self.version()) and self._pointer()["format"] < FORMAT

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
        self.check_writable()
        is_new = not self.path.exists()
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            with explaining_failed_write(self.path), self.alone() as is_alone:
                if not is_alone:
                    is_new = False  # the other run's
                    raise IntentoryError(
                        f"Another run is writing the {self.kind} at {self.path}. Try again when "
                        "it ends."
                    )
                yield from self._write_version()
        finally:
            if is_new and self._holds_only(_LOCK):
                shutil.rmtree(self.path, ignore_errors=True)

    @contextmanager
    def alone(self) -> Iterator[bool]:
        """Keep writers out. Yields False if one is at work."""
        from filelock import FileLock, Timeout

        with ExitStack() as stack:
            try:
                stack.enter_context(FileLock(self.path / _LOCK, blocking=False))
            except Timeout:
                yield False
            else:
                yield True

    def forget_earlier(self) -> None:
        """While `alone`: delete the version before the current one, which holds what must go."""
        self._keep_only(self.version())

    def _write_version(self) -> Iterator[Path]:
        previous = self.version()
        if previous is None:
            self._point_to(None)  # marks the folder as ours, should this run be killed
        folder = self.path / f"version-{uuid.uuid4().hex[:12]}"
        finished = None
        try:
            folder.mkdir()
            yield folder
            self._point_to(folder)
            for stale in self.path.glob("intentory.new*.json"):  # their versions are about to go
                stale.unlink()
        except InUseError:
            finished = folder.name  # the pointer that names it lies beside the old one
            raise
        finally:
            # The version before stays, since a reader may be half way through it.
            self._keep_only(previous, self.version(), finished)
            if not self.version() and self._holds_only(_LOCK, POINTER):
                (self.path / POINTER).unlink()

    def _keep_only(self, *versions: str | None) -> None:
        for old in self.path.iterdir():
            if _VERSION.fullmatch(old.name) and old.name not in versions:
                shutil.rmtree(old, ignore_errors=True)

    def _holds_only(self, *names: str) -> bool:
        return all(file.name in names for file in self.path.iterdir())

    def _point_to(self, folder: Path | None) -> None:
        sizes = {}
        for file in sorted(folder.rglob("*")) if folder else []:
            flush(file)
            if folder and file.is_file():
                sizes[file.relative_to(folder).as_posix()] = file.stat().st_size
        flush(folder or self.path)
        current = folder.name if folder else None
        pointer = {"kind": self.kind, "format": FORMAT, "current": current, "files": sizes}
        write_text(self.path / POINTER, json.dumps(pointer, indent=1))

    def _pointer(self) -> dict[str, Any]:
        pointer = _read_pointer(self.path)
        if pointer["kind"] != self.kind:
            raise IntentoryError(f"{self.path} is a {pointer['kind']}, not a {self.kind}.")
        if pointer["format"] > FORMAT:
            raise IntentoryError(
                f"The {self.kind} at {self.path} has format version {pointer['format']}, and this "
                f"release reads up to {FORMAT}. Upgrade intentory."
            )
        current, files = pointer.get("current", ""), pointer.get("files")
        named = current is None or _VERSION.fullmatch(str(current))
        if not (named and isinstance(files, dict) and {*map(type, files.values())} <= {int}):
            raise _damaged(self.path)
        return pointer


def _read_pointer(folder: Path) -> dict[str, Any]:
    try:
        pointer = json.loads((folder / POINTER).read_bytes())
        return {**pointer, "kind": pointer["kind"], "format": int(pointer["format"])}
    except (ValueError, KeyError, TypeError):
        raise _damaged(folder) from None


def _damaged(folder: Path) -> IntentoryError:
    return IntentoryError(
        f"{folder / POINTER} is damaged, as after an unfinished copy. Copy the folder again."
    )
