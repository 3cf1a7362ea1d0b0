"""What people decided: a journal in one SQLite file, which no run ever replaces.

Rows are only ever added. An undo is an action like any other, with the opposite edits and moves.
The one exception is in `erasure.py`.
"""

import json
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

import polars as pl

from intentory.errors import IntentoryError

DISCARD = "-"
SKIP = "?"

_VERSION = 1
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS actions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,     -- name, merge, split, move, answer, kind, intent, coverage or undo
    summary TEXT NOT NULL,
    undoes INTEGER UNIQUE REFERENCES actions,
    run TEXT NOT NULL,      -- the run of `discover` that the person was looking at
    at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP);
CREATE TABLE IF NOT EXISTS edits (
    action INTEGER NOT NULL REFERENCES actions,
    topic TEXT NOT NULL,    -- a Topic
    subject NOT NULL,       -- a cluster's id, an intent's name or a query's key
    old TEXT NOT NULL,      -- JSON
    new TEXT NOT NULL);     -- JSON
CREATE TABLE IF NOT EXISTS moves (
    action INTEGER NOT NULL REFERENCES actions,
    source INTEGER NOT NULL,
    target INTEGER NOT NULL,
    keys TEXT NOT NULL);    -- the queries' keys, one a line
CREATE TABLE IF NOT EXISTS cluster_ids (id INTEGER PRIMARY KEY AUTOINCREMENT);
CREATE INDEX IF NOT EXISTS edits_by_action ON edits (action);
CREATE INDEX IF NOT EXISTS moves_by_action ON moves (action);
PRAGMA user_version = {_VERSION};
COMMIT;
"""


class Topic(StrEnum):
    INTENT = "intent"  # a name, `none`, DISCARD, or null for undecided
    LEFT_OUT = "left_out"  # of coverage
    DESCRIPTION = "description"  # columns that hold until the next run describes the cluster
    SEEN = "seen"  # the whole description, should a run drop the cluster; old is null if it is new
    REVIEWED = "reviewed"  # the number of the run whose queries the decision on a cluster was about
    ANSWER = "answer"  # of a query: a name, `none`, DISCARD or SKIP
    TEXT = "text"  # the spelling of an answered query that no log has
    KIND = "kind"  # of a query, or of all in a cluster
    REMOVED = "removed"  # of a query or a known example: it is not to be trained on
    RENAMED = "renamed"  # of a known intent, by its name in the files: its name now, or DISCARD


@dataclass(frozen=True)
class Edit:
    topic: str
    subject: int | str
    old: Any
    new: Any


@dataclass(frozen=True)
class Move:
    source: int
    target: int
    keys: pl.Series


@dataclass(frozen=True)
class Action:
    kind: str
    summary: str
    edits: list[Edit] = field(default_factory=list)
    moves: list[Move] = field(default_factory=list)
    undoes: int | None = None
    run: str = ""
    at: str = ""  # UTC
    id: int = 0

    @property
    def clusters(self) -> set[int]:
        """Every cluster that it touches."""
        edited = {edit.subject for edit in self.edits if isinstance(edit.subject, int)}
        return edited | {end for move in self.moves for end in (move.source, move.target)}


def standing(actions: Sequence[Action]) -> list[Action]:
    """Those that are neither undone nor undos."""
    undone = {action.undoes for action in actions}
    return [action for action in actions if action.undoes is None and action.id not in undone]


def latest(actions: Sequence[Action], topic: Topic) -> dict[Any, Any]:
    """The value that each subject has in the end, if it has one."""
    values = {e.subject: e.new for action in actions for e in action.edits if e.topic == topic}
    return {subject: value for subject, value in values.items() if value}


def settled(actions: Sequence[Action]) -> set[int]:
    """The clusters that a person has worked on, which no run may regroup."""
    reshaped = (action.clusters for action in standing(actions) if action.moves)
    marked = [
        *latest(actions, Topic.INTENT),
        *latest(actions, Topic.LEFT_OUT),
        *latest(actions, Topic.KIND),
    ]
    return {subject for subject in marked if isinstance(subject, int)}.union(*reshaped)


class Decisions:
    def __init__(self, workspace: Path) -> None:
        self._path = workspace / "decisions.sqlite"

    def actions(self, after: int = 0) -> list[Action]:
        """The journal, oldest first, from the action that follows the id `after`."""
        with self._open("BEGIN") as database:
            return _select(database, after)

    def append(self, action: Action, after: int) -> bool:
        """Store an action on disk, unless someone else has added one since the id `after`."""
        with self._open("BEGIN IMMEDIATE") as database:
            if database.execute("SELECT 1 FROM actions WHERE id > ?", [after]).fetchone():
                return False
            number = database.execute(
                "INSERT INTO actions (kind, summary, undoes, run) VALUES (?, ?, ?, ?)",
                [action.kind, action.summary, action.undoes, action.run],
            ).lastrowid
            _insert_parts(database, number, action)
        return True

    def rewrite(self, change: Callable[[Action], Action]) -> None:
        """Change each action's summary, edits and moves, leaving no trace of the old ones."""
        with self._open("BEGIN IMMEDIATE") as database:
            actions = list(map(change, _select(database, 0)))
            database.execute("DELETE FROM edits")
            database.execute("DELETE FROM moves")
            for action in actions:
                update = "UPDATE actions SET summary = ? WHERE id = ?"
                database.execute(update, [action.summary, action.id])
                _insert_parts(database, action.id, action)
        with self._open("VACUUM"):
            pass

    def mentions(self, text: str) -> bool:
        """Whether the key of any query in the journal has this text."""
        select = (
            "SELECT 1 FROM edits WHERE instr(subject, ?1) "
            "UNION ALL SELECT 1 FROM moves WHERE instr(keys, ?1)"
        )
        with self._open("BEGIN") as database:
            return database.execute(select, [text]).fetchone() is not None

    def new_cluster_ids(self, count: int) -> list[int]:
        """Ids that this workspace has never used."""
        with self._open("BEGIN IMMEDIATE") as database:
            insert = "INSERT INTO cluster_ids DEFAULT VALUES RETURNING id"
            return [database.execute(insert).fetchone()[0] for _ in range(count)]

    @contextmanager
    def _open(self, begin: str) -> Iterator[sqlite3.Connection]:
        """One transaction."""
        try:
            with closing(sqlite3.connect(self._path, timeout=30)) as database:
                (version,) = database.execute("PRAGMA user_version").fetchone()
                if version > _VERSION:
                    raise IntentoryError(
                        f"{self._path} has format version {version}, and this release reads up to "
                        f"{_VERSION}. Upgrade intentory."
                    )
                if version == 0:
                    database.executescript(_SCHEMA)
                with database:
                    database.execute(begin)
                    yield database
        except sqlite3.DatabaseError as error:
            raise IntentoryError(
                f"Cannot use {self._path}: {error}. Nothing was changed."
            ) from None

    def check_present(self) -> None:
        """Starting a blank journal would lose decisions in silence, and reuse cluster ids."""
        if not self._path.is_file() or not self._path.stat().st_size:
            raise IntentoryError(
                f"{self._path} is missing or empty, as after an unfinished copy. It holds the "
                "workspace's decisions. Copy the whole folder again."
            )


def _select(database: sqlite3.Connection, after: int) -> list[Action]:
    select = "SELECT kind, summary, undoes, run, at, id FROM actions WHERE id > ? ORDER BY id"
    found = {
        row[-1]: Action(row[0], row[1], [], [], *row[2:])
        for row in database.execute(select, [after])
    }
    rest = "WHERE action > ? ORDER BY action, rowid"
    select = f"SELECT action, topic, subject, old, new FROM edits {rest}"
    for action, topic, subject, old, new in database.execute(select, [after]):
        found[action].edits.append(Edit(topic, subject, json.loads(old), json.loads(new)))
    select = f"SELECT action, source, target, keys FROM moves {rest}"
    for action, source, target, keys in database.execute(select, [after]):
        lines = pl.Series([keys]).str.split("\n").item()
        found[action].moves.append(Move(source, target, lines))
    return list(found.values())


def _insert_parts(database: sqlite3.Connection, number: int | None, action: Action) -> None:
    database.executemany(
        "INSERT INTO edits VALUES (?, ?, ?, ?, ?)",
        [(number, e.topic, e.subject, _json(e.old), _json(e.new)) for e in action.edits],
    )
    database.executemany(
        "INSERT INTO moves VALUES (?, ?, ?, ?)",
        [(number, m.source, m.target, m.keys.str.join("\n").item()) for m in action.moves],
    )


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
