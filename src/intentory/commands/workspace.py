"""A workspace as a person sees it: the latest run, with their decisions laid over it."""

import os
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from pathlib import Path

import polars as pl

from intentory.discovery.known.covered_share import Share
from intentory.encoder import Encoder
from intentory.formats.options import ReadOptions
from intentory.formats.sources import Source
from intentory.labels import DISCARD
from intentory.progress import log
from intentory.reports import page
from intentory.reports.alerts import alerts_table
from intentory.reports.failures import OUTCOMES
from intentory.reports.figures import figures_of
from intentory.reports.intent_table import intent_table
from intentory.review import clusters, history, intents, labelling, proposals
from intentory.review.examples import examples_of
from intentory.review.questions import Estimate, estimate, questions
from intentory.review.search import conversations_with, search
from intentory.review.split import split
from intentory.review.suggestions import suggested_clusters
from intentory.review.table import read_decisions
from intentory.storage import Store
from intentory.traffic.totals import logs_table
from intentory.workspace.erasure import finish_erasure
from intentory.workspace.journal import Action, Journal, Topic, standing
from intentory.workspace.snapshot import Snapshot
from intentory.workspace.state import State

_QUERIES = (
    *("key", "text", "count", "added", "cluster", "score", "kind", "topic", "covered_by"),
    *("guess", "guess_confidence", "intent", "origin", OUTCOMES[0]),
)


class Workspace:
    """Every decision is on disk when its method returns, and can be undone.

    Other processes' runs and decisions show at once. `report.html` is rewritten after each
    decision, unless `report` is false.
    """

    def __init__(self, path: str | os.PathLike[str], *, report: bool = True) -> None:
        self.path = Path(path)
        self.journal = Journal(self.path)
        self._store = Store(self.path, "workspace")
        self._store.current()
        self.journal.check_present()
        if self._store.is_outdated():
            from intentory.migration import migrate

            migrate(self._store)
        self._snapshot = Snapshot(self._store.current())
        self._state: State | None = None
        self._report = report
        self._lock = threading.RLock()
        finish_erasure(self._store, self.write_report)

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
            if self._state is None or self._state.snapshot.folder != self.snapshot.folder:
                self._state = State.of(self.snapshot, self.journal.actions())
            else:
                fresh = self.journal.actions(self._state.decisions.position)
                self._state = self._state.after(fresh)
            return self._state

    @property
    def queries(self) -> pl.DataFrame:
        """One row for each query: its count, cluster, score, kind, topic, covered_by and intent."""
        return pl.concat(self.state.partitions()).sort("order").select(_QUERIES).collect()

    @property
    def clusters(self) -> pl.DataFrame:
        """One row for each cluster, by traffic: its decision, status, size and description."""
        return suggested_clusters(self.state).with_columns(OUTCOMES).drop("rated")

    @property
    def intents(self) -> list[str]:
        """The known intents and those that people named."""
        return self.state.intents

    @property
    def examples(self) -> pl.DataFrame:
        """text, label and origin: what `train` would learn from."""
        return examples_of(self.state).clone()

    @property
    def intent_table(self) -> pl.DataFrame:
        """One row for each intent, by traffic: its description, size, examples and rivals."""
        return intent_table(self.state)

    @property
    def proposals(self) -> pl.DataFrame:
        """An LLM's intents that wait to be accepted: intent, description, share, answers, the
        clusters that accepting names, and examples."""
        return proposals.proposals(self.state)

    @property
    def logs(self) -> pl.DataFrame:
        """id, file, source, first_day, last_day, rows, traffic, and how much of that is counted."""
        return logs_table(self.snapshot.ledger)

    @property
    def estimate(self) -> Estimate | None:
        """The share of traffic that is now labelled correctly, once there are answers to go by."""
        return estimate(self.state)

    def questions(self, count: int = 20) -> pl.DataFrame:
        """text, suggestion, alternatives and a blank intent: what answers would teach most."""
        return questions(self.state, count).select("text", "suggestion", "alternatives", "intent")

    @property
    def coverage(self) -> pl.DataFrame:
        """clusters, traffic, queries, traffic_share and query_share for each status: known, named,
        out_of_scope, discarded, open and left_out, of requests; then the other kinds."""
        return figures_of(self.state).coverage

    @property
    def covered(self) -> Share | None:
        """The share of requests that known intents cover: its estimate, low and high."""
        return figures_of(self.state).covered

    @property
    def alerts(self) -> pl.DataFrame:
        """What is new, growing or failing more: kind, name, cluster, intent, traffic, since,
        before, after, examples and summary."""
        return alerts_table(self.state)

    @property
    def history(self) -> pl.DataFrame:
        """The decisions that stand, oldest first: at (UTC), kind and summary."""
        actions = standing(self.state.decisions.actions)
        rows = [(action.at, action.kind, action.summary) for action in actions]
        return pl.DataFrame(rows, dict.fromkeys(["at", "kind", "summary"], pl.String), orient="row")

    def search(
        self, text: str, by: str = "words", limit: int = 50, encoder: Encoder | None = None
    ) -> pl.DataFrame:
        """Rows of `queries` that have the words, by traffic; or `by="meaning"`, the closest ones.
        A workspace made with an encoder object needs that `encoder` to search by meaning."""
        found, _ = search(self.state, text, by, limit, encoder)
        return found.select(*_QUERIES, pl.col("^similarity$"))

    def conversations(self, text: str) -> pl.DataFrame:
        """The user's turns of a few conversations that have this query."""
        return conversations_with(self.state, text)

    def name(self, cluster: int, intent: str | None) -> None:
        """Accept a cluster as an intent. `none` makes it out of scope, `-` discards it, and None
        takes the decision back. Clusters with the same name are one intent."""
        self.decide({cluster: intent})

    def discard(self, cluster: int) -> None:
        """Keep a cluster out of training."""
        self.name(cluster, DISCARD)

    def decide(self, verdicts: Mapping[int, str | None]) -> None:
        """Name several clusters in one step: all of them, or none if one is wrong."""
        self.do(lambda state: labelling.name(state, verdicts))

    def apply(self, decisions: Source, options: ReadOptions | None = None) -> int:
        """Decide from a table of cluster and intent, or answer from one of text and intent.
        Returns how many clusters or texts changed."""
        before = self.state
        if not (action := self.do(read_decisions(decisions, options or ReadOptions()).action)):
            return 0
        decided = [edit.subject for edit in action.edits if edit.topic == Topic.LABEL]
        for cluster, old in before.verdicts.items():
            if cluster in decided and old != (new := self.state.verdicts.get(cluster)):
                log.warning(f"Cluster {cluster} was “{old}” and is now “{new}”.")
        ids = pl.Series(list(action.texts), dtype=pl.Int64)
        if outside := len(ids) - len(before.rows(ids)):
            log.warning(f"No log has {outside:,} of the texts. They are kept as examples.")
        return len(decided) + len(ids)

    def answer(self, answers: Mapping[str, str | None]) -> None:
        """Give texts their intent, in one step: a name, new or not, `none`, or None to skip."""
        self.do(lambda state: labelling.answer(state, answers))

    def set_kind(self, queries: str | Sequence[str] | int, kind: str) -> None:
        """Correct the kind of queries, or of a cluster: request, small_talk, answer or junk."""
        given = queries if isinstance(queries, Integral | int) else _listed(queries)
        self.do(lambda state: labelling.set_kind(state, given, kind))

    def accept(self, *intents: str) -> None:
        """Accept these `proposals`, or all of them. `delete_intent` rejects one."""
        self.do(lambda state: proposals.accept(state, intents))

    def rename_intent(self, old: str, new: str) -> None:
        """Rename an intent everywhere: in clusters, answers and known examples."""
        self.do(lambda state: intents.rename_intent(state, old, new))

    def describe_intent(self, intent: str, description: str) -> None:
        """Say in a sentence what an intent means."""
        self.do(lambda state: intents.describe_intent(state, intent, description))

    def merge_intents(self, *merged: str, into: str) -> None:
        """Make intents part of `into`."""
        self.do(lambda state: intents.merge_intents(state, merged, into))

    def delete_intent(self, intent: str) -> None:
        """Its clusters and answers become undecided, and its known examples are not used."""
        self.do(lambda state: intents.delete_intent(state, intent))

    def remove_example(self, texts: str | Sequence[str]) -> None:
        """Keep known examples or queries out of training."""
        self.do(lambda state: intents.remove_examples(state, _listed(texts)))

    def merge(self, *merged: int, into: int) -> None:
        """Make clusters part of `into`, which keeps its intent or else takes theirs."""
        self.do(lambda state: clusters.merge(state, merged, into))

    def split(self, cluster: int, parts: int = 2) -> list[int]:
        """Divide a cluster, and return the ids. The first part keeps its id and its decision."""
        action = self.do(lambda state: split(state, cluster, parts, self.journal.new_cluster_ids))
        assert action is not None
        return [cluster, *(part for part in action.clusters if part != cluster)]

    def move(self, queries: str | Sequence[str], to: int | str) -> None:
        """Give queries an intent, or put them into a cluster, as confirmed examples of it."""
        self.do(lambda state: clusters.move(state, _listed(queries), to))

    def leave_out(self, *subjects: int | str) -> None:
        """Leave clusters or intents, such as greetings, out of coverage."""
        self.do(lambda state: intents.leave_out(state, subjects, True))

    def count_in(self, *subjects: int | str) -> None:
        """Count clusters or intents in coverage again."""
        self.do(lambda state: intents.leave_out(state, subjects, False))

    def undo(self) -> str:
        """Reverse the latest decision that stands, and say which it was."""
        action = self.do(history.undo)
        assert action is not None
        return action.summary

    def do(self, operation: Callable[[State], Action | None]) -> Action | None:
        """Store what an operation makes of the present state, trying again if that has moved on."""
        with self._lock:
            while action := operation(state := self.state):
                if self.journal.append(replace(action, run=state.run), state.decisions.position):
                    break
        if action and self._report:
            page.refresh_report(self.state)
        return action

    def write_report(self) -> None:
        page.write_report(self.state)


def _listed(texts: str | Sequence[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)
