"""Exporting again is normal, but a file that may hold a person's work is not replaced unasked."""

import hashlib
from contextlib import suppress
from pathlib import Path

import polars as pl

from intentory.errors import IntentoryError
from intentory.formats.options import ReadOptions
from intentory.formats.tables import read_table
from intentory.text.key import query_key
from intentory.workspace.decisions import Topic
from intentory.workspace.exports.tables import COLUMNS
from intentory.workspace.workspace import Workspace

_RECORD = ".exported"  # in the workspace: the digest of each file written, one a line


def remember(work: Workspace, target: Path) -> None:
    with suppress(OSError), (work.path / _RECORD).open("ab") as record:  # it may be read-only
        record.write(_digest(target) + b"\n")


def check_replaceable(work: Workspace, format: str, target: Path) -> None:
    if not target.is_file() or not target.stat().st_size:
        return
    record = work.path / _RECORD
    if record.is_file() and _digest(target) in record.read_bytes():
        return
    remedy = "Choose another name, or replace it with --force."
    if (table := _earlier_table(format, target)) is None:
        raise IntentoryError(
            f"{target} is not an export as this workspace wrote it, so it may hold your own work. "
            f"{remedy}"
        )
    if format != "trends" and (pending := _unapplied(work, table)):
        raise IntentoryError(
            f"{target} has intents for {pending:,} of its clusters that the workspace has not been "
            f"given with `intentory review --apply`. {remedy}"
        )


def _earlier_table(format: str, target: Path) -> pl.LazyFrame | None:
    """The file, if it is this format's table with no column added."""
    if format in COLUMNS:
        with suppress(IntentoryError):
            table = read_table(target, ReadOptions(), ["cluster"])
            if tuple(table.collect_schema()) == COLUMNS[format]:
                return table
    return None


def _unapplied(work: Workspace, table: pl.LazyFrame) -> int:
    """How many clusters have an intent in the table that they never had in the workspace."""
    edits = (edit for action in work.state.actions for edit in action.edits)
    had = {(str(e.subject), query_key(e.new)) for e in edits if e.topic == Topic.INTENT and e.new}
    rows = table.select(pl.col("cluster", "intent").cast(pl.String)).drop_nulls("intent").unique()
    return len({c for c, intent in rows.collect().rows() if (c, query_key(intent)) not in had})


def _digest(file: Path) -> bytes:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest().encode()
