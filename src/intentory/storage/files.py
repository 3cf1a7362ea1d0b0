"""One file, replaced in one step."""

import errno
import filecmp
import glob
import os
import shutil
import sys
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import IO

from intentory.errors import IntentoryError
from intentory.progress import log

_FAILED_WRITES = (
    errno.ENOSPC,
    errno.EFBIG,
    errno.EDQUOT,
    errno.EIO,
    errno.EROFS,
    errno.EACCES,
    errno.EMFILE,
)
# Seconds between tries. They are uneven, so that a reader that polls is not met every time.
_PAUSES = (0.01, 0.03, 0.07, 0.15, 0.3, 0.45, 0.7, 1.3, 2.0)


class InUseError(IntentoryError):
    """A finished file could not take its place, and lies beside it."""


@contextmanager
def atomic_file(path: Path) -> Iterator[Path]:
    """Yield an empty scratch file that takes the place of `path` when the block succeeds."""
    if path.exists() and not path.is_file():
        what = "a folder" if path.is_dir() else "a device or a pipe"
        raise IntentoryError(f"{path} is {what}. Give the name of a file to write.")
    path = path.resolve()  # write through a link, not over it
    path.parent.mkdir(parents=True, exist_ok=True)
    _remove_stale_scratch(path)
    scratch = path.with_name(f".{path.stem[:50]}.{uuid.uuid4().hex[:8]}.partial{path.suffix}")
    try:
        with explaining_failed_write(path):
            with scratch.open("xb") as handle:
                _try_lock(handle)
                if path.exists():  # a private file is private from its first byte
                    scratch.chmod(path.stat().st_mode | 0o200)
                yield scratch
                flush(scratch)
                if sys.platform == "win32":  # where an open file cannot be renamed
                    handle.close()
                _replace(scratch, path)
            flush(path.parent)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    """In UTF-8, whole or not at all."""
    with atomic_file(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def _replace(scratch: Path, path: Path) -> None:
    """Windows refuses while any program has the old file open, which is seldom for long."""
    for pause in _PAUSES:
        with suppress(PermissionError):
            scratch.replace(path)
            return
        time.sleep(pause)
    names = (path.with_name(f"{path.stem}.new{n if n > 1 else ''}{path.suffix}") for n in count(1))
    kept = scratch.rename(next(name for name in names if not name.exists()))
    raise InUseError(
        f"{path} is open in another program, or may not be replaced. The new one is kept as "
        f"{kept}: close that program, and rename it to {path.name}."
    )


@contextmanager
def keeping_copy(path: Path) -> Iterator[None]:
    """If the block changes a file that a person may have edited, the old one stays beside it."""
    if not path.is_file():
        yield
        return
    names = (path.with_name(f"{path.name}.~{number}~") for number in count(1))
    copy = shutil.copy2(path, next(name for name in names if not name.exists()))
    try:
        yield
    finally:
        if filecmp.cmp(path, copy, shallow=False):
            Path(copy).unlink()
        else:
            log.info(f"The earlier {path.name} is kept as {copy}.")


@contextmanager
def explaining_failed_write(path: Path) -> Iterator[None]:
    """Each library reports a failed write in its own way, but quotes the system or SQLite."""
    try:
        yield
    except BaseException as error:  # a panic in Polars is no Exception
        signs = [*map(os.strerror, _FAILED_WRITES), "disk is full", "disk I/O error"]
        cause = next((sign for sign in signs if sign in str(error)), None)
        if not cause and "thrift: transport error" in str(error):  # Parquet's, with no reason given
            cause = "the disk took no more data"
        # Python's own error names the file, which may be one that was being read.
        unreadable = isinstance(error, PermissionError) and error.filename
        if isinstance(error, IntentoryError) or unreadable or not cause:
            raise
        raise IntentoryError(
            f"Could not write {path}: {cause}. What was there before is unchanged. Free some "
            "space, or write to another disk."
        ) from None


def _remove_stale_scratch(path: Path) -> None:
    """Remove the scratch files that killed runs left for this path."""
    stem, suffix = glob.escape(path.stem[:50]), glob.escape(path.suffix)
    for stale in path.parent.glob(f".{stem}.{'[0-9a-f]' * 8}.partial{suffix}"):
        with suppress(OSError):
            with stale.open("rb") as handle:
                abandoned = _try_lock(handle)
            if abandoned:
                stale.unlink()


def _try_lock(handle: IO[bytes]) -> bool:
    """Lock a file until it is closed. Windows needs no lock, as it never deletes an open file."""
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            return False
    return True


def flush(path: Path) -> None:
    if path.is_file():
        with path.open("rb+") as handle:
            os.fsync(handle.fileno())
        return
    with suppress(OSError):  # not every system can flush a folder
        folder = os.open(path, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
