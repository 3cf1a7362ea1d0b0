"""What people decided: one SQLite file, which no run ever replaces."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

DISCARD = "-"

_SCHEMA = """
CREATE TABLE IF NOT EXISTS actions (
    id INTEGER PRIMARY KEY AUTOINCREMENT, at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP);
CREATE TABLE IF NOT EXISTS verdicts (
    action INTEGER NOT NULL REFERENCES actions, cluster INTEGER NOT NULL, intent TEXT);
CREATE TABLE IF NOT EXISTS cluster_ids (id INTEGER PRIMARY KEY AUTOINCREMENT);
"""


class Decisions:
    """A journal of actions. For each cluster, the latest verdict stands."""

    def __init__(self, workspace: Path) -> None:
        self._path = workspace / "decisions.sqlite"

    def verdicts(self) -> dict[int, str]:
        """For each decided cluster: an intent, `none`, or DISCARD."""
        with self._open() as database:
            rows = database.execute("SELECT cluster, intent FROM verdicts ORDER BY action")
            return {cluster: intent for cluster, intent in dict(rows).items() if intent}

    def settled(self) -> set[int]:
        """The clusters that a person has worked on, which no run may regroup."""
        return set(self.verdicts())

    def decide(self, verdicts: Mapping[int, str]) -> None:
        with self._open() as database:
            action = database.execute("INSERT INTO actions DEFAULT VALUES").lastrowid
            rows = [(action, cluster, intent) for cluster, intent in verdicts.items()]
            database.executemany("INSERT INTO verdicts VALUES (?, ?, ?)", rows)

    def new_cluster_ids(self, count: int) -> list[int]:
        """Ids that this workspace has never used."""
        with self._open() as database:
            insert = "INSERT INTO cluster_ids DEFAULT VALUES RETURNING id"
            return [database.execute(insert).fetchone()[0] for _ in range(count)]

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        """One transaction."""
        with closing(sqlite3.connect(self._path, timeout=30)) as database:
            database.executescript(_SCHEMA)
            with database:
                yield database
