"""What people decided: a journal in one SQLite file, which no run ever replaces.

Actions are only ever added. An undo is one like any other, with the opposite edits and changes.
They name queries by id, so they hold no query's text; the table `texts` does, and can be erased.
"""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

import numpy as np

from intentory.arrays import Ints
from intentory.errors import IntentoryError

FILE = "decisions.sqlite"
_VERSION = 2
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS decisions (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,     -- name, merge, split, move, answer, kind, intent, coverage or undo
    summary TEXT NOT NULL,
    undoes INTEGER UNIQUE REFERENCES decisions,
    run TEXT NOT NULL,      -- the run of `discover` that the person was looking at
    at TEXT NOT NULL,
    edits TEXT NOT NULL);   -- JSON: topic, subject, old and new of each
CREATE TABLE IF NOT EXISTS changes (
    decision INTEGER NOT NULL REFERENCES decisions,
    queries BLOB NOT NULL,  -- their ids, little-endian
    old TEXT NOT NULL,      -- JSON
    new TEXT NOT NULL);     -- JSON
CREATE TABLE IF NOT EXISTS texts (query INTEGER PRIMARY KEY, text TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS cluster_ids (id INTEGER PRIMARY KEY AUTOINCREMENT);
CREATE INDEX IF NOT EXISTS changes_by_decision ON changes (decision);
PRAGMA user_version = {_VERSION};
COMMIT;
"""


class Topic(StrEnum):
    """What can be said of an intent or a cluster."""

    NAME = "name"  # of an intent, by its id. DISCARD deletes it; those of one name are one
    DESCRIPTION = "description"  # of an intent
    PROPOSED = "proposed"  # of an intent: the LLM that made it, until a person accepts it
    LABEL = "label"  # of a cluster, for the queries that join it later
    ACCEPTED = "accepted"  # of a cluster: its label, if that came from accepting a proposal
    LEFT_OUT = "left_out"  # of coverage: either, or NONE or DISCARD


@dataclass(frozen=True)
class Edit:
    topic: str
    subject: int | str
    old: Any
    new: Any


@dataclass(frozen=True, eq=False)
class Change:
    """Of some queries that had the same values: see `decisions.FIELDS`."""

    ids: Ints
    old: dict[str, Any]
    new: dict[str, Any]


@dataclass(frozen=True, eq=False)
class Action:
    kind: str
    summary: str
    edits: list[Edit] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    texts: dict[int, str] = field(default_factory=dict)  # to keep, of queries labelled one by one
    undoes: int | None = None
    run: str = ""
    at: str = ""  # UTC
    id: int = 0

    @property
    def clusters(self) -> list[int]:
        """Every cluster that it touches, first those that gain queries."""
        moved = (getattr(c, end).get("cluster") for end in ("new", "old") for c in self.changes)
        subjects = (*moved, *(edit.subject for edit in self.edits))
        return [each for each in dict.fromkeys(subjects) if isinstance(each, int)]

    @property
    def ids(self) -> Ints:
        """Every query that it changes."""
        return np.unique(np.concatenate([np.zeros(0, np.int64), *(c.ids for c in self.changes)]))


def standing(actions: Sequence[Action]) -> list[Action]:
    """Those that are neither undone nor undos."""
    undone = {action.undoes for action in actions}
    return [action for action in actions if action.undoes is None and action.id not in undone]


class Journal:
    def __init__(self, workspace: Path) -> None:
        self._path = workspace / FILE

    def actions(self, after: int = 0) -> list[Action]:
        """Oldest first, from the action that follows the id `after`."""
        with self.open("BEGIN") as database:
            select = "SELECT kind, summary, edits, undoes, run, at, id FROM decisions WHERE id > ?"
            found = {
                rest[-1]: Action(kind, said, [Edit(*e) for e in json.loads(edits)], [], {}, *rest)
                for kind, said, edits, *rest in database.execute(f"{select} ORDER BY id", [after])
            }
            select = "SELECT * FROM changes WHERE decision > ? ORDER BY decision, rowid"
            for action, ids, old, new in database.execute(select, [after]):
                change = Change(np.frombuffer(ids, "<i8"), json.loads(old), json.loads(new))
                found[action].changes.append(change)
        return list(found.values())

    def texts(self) -> dict[int, str]:
        """So that an answer stays an example when its log is replaced."""
        with self.open("BEGIN") as database:
            return dict(database.execute("SELECT query, text FROM texts"))

    def append(self, action: Action, after: int) -> bool:
        """Store an action on disk, unless someone else has added one since the id `after`."""
        with self.open("BEGIN IMMEDIATE") as database:
            if database.execute("SELECT 1 FROM decisions WHERE id > ?", [after]).fetchone():
                return False
            insert(database, action, after + 1)
        return True

    def erase(self, ids: Iterable[int]) -> None:
        """Leave no trace of these queries' texts. What was decided about them stays."""
        with self.open("BEGIN IMMEDIATE") as database:
            database.executemany("DELETE FROM texts WHERE query = ?", [(id,) for id in ids])
            for table in ("edits", "moves", "actions"):  # which a migration has finished with
                database.execute(f"DROP TABLE IF EXISTS {table}")
        with self.open("VACUUM"):
            pass

    def new_cluster_ids(self, count: int) -> list[int]:
        """Ids that this workspace has never used."""
        with self.open("BEGIN IMMEDIATE") as database:
            add = "INSERT INTO cluster_ids DEFAULT VALUES"
            return [database.execute(add).lastrowid or 0 for _ in range(count)]

    def check_present(self) -> None:
        """Starting a blank journal would lose decisions in silence, and reuse cluster ids."""
        if not self._path.is_file() or not self._path.stat().st_size:
            raise IntentoryError(
                f"{self._path} is missing or empty, as after an unfinished copy. It holds the "
                "workspace's decisions. Copy the whole folder again."
            )

    @contextmanager
    def open(self, begin: str) -> Iterator[sqlite3.Connection]:
        """One transaction."""
        try:
            with closing(sqlite3.connect(self._path, timeout=30)) as database:
                (version,) = database.execute("PRAGMA user_version").fetchone()
                if version > _VERSION:
                    raise IntentoryError(
                        f"{self._path} has format version {version}, and this release reads up to "
                        f"{_VERSION}. Upgrade intentory."
                    )
                if version < _VERSION:
                    database.executescript(_SCHEMA)
                with database:
                    database.execute(begin)
                    yield database
        except sqlite3.DatabaseError as error:
            raise IntentoryError(
                f"Cannot use {self._path}: {error}. Nothing was changed."
            ) from None


def insert(database: sqlite3.Connection, action: Action, id: int) -> None:
    edits = _json([(edit.topic, edit.subject, edit.old, edit.new) for edit in action.edits])
    database.execute(
        "INSERT INTO decisions VALUES (?, ?, ?, ?, ?, coalesce(?, CURRENT_TIMESTAMP), ?)",
        [id, action.kind, action.summary, action.undoes, action.run, action.at or None, edits],
    )
    database.executemany(
        "INSERT INTO changes VALUES (?, ?, ?, ?)",
        [(id, c.ids.astype("<i8").tobytes(), _json(c.old), _json(c.new)) for c in action.changes],
    )
    database.executemany("INSERT OR REPLACE INTO texts VALUES (?, ?)", action.texts.items())


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
