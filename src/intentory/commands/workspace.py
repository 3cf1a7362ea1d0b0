"""A workspace as a person sees it: the latest run, with their decisions laid over it."""

import os
import threading
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from intentory.formats.options import ReadOptions
from intentory.formats.sources import Source
from intentory.progress import log
from intentory.reports.coverage import coverage
from intentory.review import operations, table
from intentory.storage import Store
from intentory.workspace.decisions import DISCARD, Action, Decisions, Topic, standing
from intentory.workspace.snapshot import Snapshot
from intentory.workspace.state import State

if TYPE_CHECKING:
    from intentory.encoder import Encoder


class Workspace:
    """Every decision is on disk when its method returns, and can be undone.

    Other processes' runs and decisions show at once. `report.html` is rewritten after each
    decision, unless `report` is false.
    """

    def __init__(self, path: str | os.PathLike[str], *, report: bool = True) -> None:
        self.path = Path(path)
        self.decisions = Decisions(self.path)
        self._store = Store(self.path, "workspace")
        self._snapshot = Snapshot(self._store.current())
        self.decisions.check_present()
        self._state: State | None = None
        self._report = report
        self._lock = threading.RLock()

    def __repr__(self) -> str:
        return f"Workspace({str(self.path)!r})"

    @property
    def snapshot(self) -> Snapshot:
        """The latest run, without decisions."""
        with self._lock:
            if (folder := self._store.current()) != self._snapshot.folder:
                self._snapshot = Snapshot(folder)
            return self._snapshot

    @property
    def state(self) -> State:
        """The latest run and the decisions so far, fixed at this moment."""
        with self._lock:
            if self._state is None or self._state.snapshot is not self.snapshot:
                self._state = State.of(self.snapshot, self.decisions.actions())
            else:
                self._state = self._state.after(self.decisions.actions(self._state.position))
            return self._state

    @property
    def queries(self) -> pl.DataFrame:
        """key, text, count, added, cluster, score, fitted, covered_by, intent and origin."""
        return self.state.queries

    @property
    def clusters(self) -> pl.DataFrame:
        """One row for each cluster, by traffic: its decision, status, size and description."""
        return self.state.clusters

    @property
    def intents(self) -> list[str]:
        """The known intents and those that people named."""
        return self.state.intents

    @property
    def coverage(self) -> pl.DataFrame:
        """clusters, traffic, queries, traffic_share and query_share for each status: known, named,
        out_of_scope, discarded, open and left_out."""
        return coverage(self.clusters)

    @property
    def history(self) -> pl.DataFrame:
        """The decisions that stand, oldest first: at (UTC), kind and summary."""
        rows = [(action.at, action.kind, action.summary) for action in standing(self.state.actions)]
        return pl.DataFrame(rows, dict.fromkeys(["at", "kind", "summary"], pl.String), orient="row")

    def search(
        self, text: str, by: str = "words", limit: int = 50, encoder: "Encoder | None" = None
    ) -> pl.DataFrame:
        """Rows of `queries` that have the words, by traffic; or `by="meaning"`, the closest ones.
        A workspace made with an encoder object needs that `encoder` to search by meaning."""
        from intentory.review.search import search

        return search(self.state, text, by, limit, encoder)[0]

    def name(self, cluster: int, intent: str | None) -> None:
        """Accept a cluster as an intent. `none` makes it out of scope, `-` discards it, and None
        takes the decision back. Clusters with the same name are one intent."""
        self.decide({cluster: intent})

    def discard(self, cluster: int) -> None:
        """Keep a cluster out of training."""
        self.name(cluster, DISCARD)

    def decide(self, verdicts: Mapping[int, str | None]) -> None:
        """Name several clusters in one step: all of them, or none if one is wrong."""
        self.do(lambda state: operations.name(state, verdicts))

    def apply(self, decisions: Source, options: ReadOptions | None = None) -> int:
        """Decide from a table of cluster and intent. Returns how many clusters changed."""
        rows = table.read_rows(decisions, options or ReadOptions())
        action = self.do(lambda s: operations.name(s, table.verdicts_in(rows, s, decisions)))
        changes = [edit for edit in action.edits if edit.topic == Topic.INTENT] if action else []
        for edit in (edit for edit in changes if edit.old is not None):  # the table may be stale
            log.warning(f"Cluster {edit.subject} was “{edit.old}” and is now “{edit.new}”.")
        return len(changes)

    def merge(self, *clusters: int, into: int) -> None:
        """Make clusters part of `into`, which keeps its intent or else takes theirs."""
        self.do(lambda state: operations.merge(state, clusters, into))

    def split(self, cluster: int, parts: int = 2) -> list[int]:
        """Divide a cluster, and return the ids. The first part keeps its id and its decision."""
        from intentory.review.split import split

        action = self.do(lambda state: split(state, cluster, parts, self.decisions.new_cluster_ids))
        assert action is not None
        return [cluster, *(move.target for move in action.moves)]

    def move(self, queries: str | Sequence[str], to: int | str) -> None:
        """Put queries into a cluster or an intent, as confirmed examples of it."""
        texts = [queries] if isinstance(queries, str) else list(queries)
        self.do(lambda state: operations.move(state, texts, to, self.decisions.new_cluster_ids))

    def leave_out(self, *subjects: int | str) -> None:
        """Leave clusters or intents, such as greetings, out of coverage."""
        self.do(lambda state: operations.leave_out(state, subjects, True))

    def count_in(self, *subjects: int | str) -> None:
        """Count clusters or intents in coverage again."""
        self.do(lambda state: operations.leave_out(state, subjects, False))

    def undo(self) -> str:
        """Reverse the latest decision that stands, and say which it was."""
        action = self.do(operations.undo)
        assert action is not None
        return action.summary

    def do(self, operation: Callable[[State], Action | None]) -> Action | None:
        """Store what an operation makes of the present state, trying again if that has moved on."""
        with self._lock:
            while action := operation(state := self.state):
                if self.decisions.append(operations.stamped(state, action), state.position):
                    break
        if action and self._report:
            from intentory.reports.page import refresh_report  # Jinja is slow to import

            refresh_report(self.state)
        return action
