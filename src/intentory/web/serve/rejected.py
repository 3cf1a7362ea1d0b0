"""Appending the texts that no intent fits to a file that `discover` reads as a log."""

import os
import sys
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from pathlib import Path

import polars as pl

from intentory.errors import IntentoryError
from intentory.formats.tables.formulas import escape_formula
from intentory.text.redaction import redact


def _delimited(rows: pl.DataFrame, mark: str) -> str:
    safe = rows.with_columns(escape_formula(pl.col("text")))
    return safe.write_csv(include_header=False, separator=mark)


# For each extension: how a file starts, and how its rows are written.
_SHAPES: dict[str, tuple[str, Callable[[pl.DataFrame], str]]] = {
    ".jsonl": ("", lambda rows: rows.write_ndjson()),
    ".csv": ("\ufeffdate,text\n", lambda rows: _delimited(rows, ",")),
    ".tsv": ("date\ttext\n", lambda rows: _delimited(rows, "\t")),
    ".txt": ("", lambda rows: "\n".join(rows["text"]) + "\n"),
}


class RejectedLog:
    """Texts are redacted. The file is opened for each write, so it may be moved at any time."""

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() not in _SHAPES:
            raise IntentoryError(f"End {path} in one of {', '.join(_SHAPES)}.")
        self.path = path
        header, self._lines = _SHAPES[path.suffix.lower()]
        self._header = header.encode()
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.is_file():
            with path.open("rb") as file:
                if file.read(len(self._header)) not in (self._header, b""):
                    raise IntentoryError(
                        f"{path} has other columns than date and text. Give --rejected a new file."
                    )
        self._write(b"")  # a place that cannot be written shows now, not in a week

    def append(self, texts: Iterable[str]) -> None:
        # The exact time lets `discover` tell the files apart when one is rotated within a day.
        now = datetime.now(UTC).isoformat(timespec="microseconds")
        lines = (redact(" ".join(text.replace("\0", " ").split())) for text in texts)
        if kept := [line for line in lines if line]:
            self._write(self._lines(pl.DataFrame({"date": now, "text": kept})).encode())

    def _write(self, rows: bytes) -> None:
        def private(path: str, flags: int) -> int:
            return os.open(path, flags, 0o600)

        with open(self.path, "a+b", buffering=0, opener=private) as file:
            if sys.platform != "win32" and (mode := os.fstat(file.fileno()).st_mode) & 0o077:
                os.fchmod(file.fileno(), mode & 0o700)  # it was there before, or was rotated
            if size := file.seek(0, os.SEEK_END):
                file.seek(size - 1)
                rows = rows if file.read(1) == b"\n" or not rows else b"\n" + rows
            else:
                rows = self._header + rows
            if file.write(rows) != len(rows):
                file.truncate(size)  # half a row would spoil the next
                raise OSError(f"There is no room for {self.path}.")
