"""What must follow the run that removes a log: deleting its texts outside that run's folder.

A mark in the workspace says that this is still to do, so the next command finishes it after a
crash.
"""

import shutil
from collections.abc import Callable
from pathlib import Path

import polars as pl

from intentory.storage import Store, write_text
from intentory.text.key import query_key
from intentory.traffic.ledger import Ledger
from intentory.workspace.journal import Journal
from intentory.workspace.snapshot import Snapshot
from intentory.workspace.vectors import TRAINING_VECTORS

LLM_REPLIES = "llm-replies"  # a folder, while an LLM's review is unfinished
_MARK = ".erasing"


def only_in(before: Ledger, after: Ledger, texts: dict[int, str]) -> list[int]:
    """The ids of the `texts` that some log had, and that none has now."""
    ids = {query_key(text): id for id, text in texts.items()}

    def held(ledger: Ledger) -> set[str]:
        rows = pl.concat(ledger.whole(entry).select("key") for entry in ledger.entries)
        found = rows.filter(pl.col("key").is_in(pl.Series(list(ids), dtype=pl.String).implode()))
        return set(found.unique().collect(engine="streaming")["key"])

    return sorted(ids[key] for key in held(before) - held(after))


def begin_erasure(workspace: Path) -> None:
    write_text(workspace / _MARK, "")


def finish_erasure(store: Store, write_report: Callable[[], None]) -> None:
    """Does nothing unless one has begun, and no run is under way."""
    if not (store.path / _MARK).exists():
        return
    with store.alone() as idle:
        if idle:
            Journal(store.path).erase(Snapshot(store.current()).about.erased)
            store.forget_earlier()
            (store.path / TRAINING_VECTORS).unlink(missing_ok=True)
            shutil.rmtree(store.path / LLM_REPLIES, ignore_errors=True)
            (store.path / "report.html").unlink(missing_ok=True)
            write_report()
            (store.path / _MARK).unlink(missing_ok=True)
