"""The journal of formats 1 and 2, in which an intent was a name on clusters, as the present one.

Its actions are replayed under their own rules. Each becomes an action with the same number, which
changes the labels that it changed then, so every one can still be undone.
"""

import json
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import polars as pl

from intentory.arrays import Ints
from intentory.labels import DISCARD, NONE, SEPARATOR, SKIP, Origin, split_labels
from intentory.text.query_keys import query_ids
from intentory.traffic.ledger import Ledger
from intentory.workspace.decisions import Decisions
from intentory.workspace.journal import Action, Change, Edit, Journal, Topic, insert, standing
from intentory.workspace.snapshot import RunInfo

_ERASED = "\terased "  # and then the id of a query whose log was removed


@dataclass
class _Earlier:
    head: Action
    edits: list[Edit] = field(default_factory=list)
    moves: list[tuple[int, int, Ints]] = field(default_factory=list)  # source, target and ids


class EarlierJournal:
    def __init__(
        self, journal: Journal, about: RunInfo, queries: pl.DataFrame, clusters: pl.DataFrame
    ) -> None:
        self._journal, self._about, self._queries = journal, about, queries
        self._keys: dict[int, str] = {}  # of the queries that were decided one by one
        self._actions = self._read()
        kept = {action.id for action in standing([each.head for each in self._actions])}
        self._standing = [each for each in self._actions if each.head.id in kept]
        self.position = max((each.head.id for each in self._actions), default=0)
        self._ids = queries["id"].to_numpy()
        self._described = self._descriptions(clusters)
        self.clusters = pl.DataFrame(list(self._described.values()), infer_schema_length=None)
        self.assigned = self._assigned()
        self._values: dict[str, dict[Any, Any]] = {}  # by topic and subject, during the replay
        self._intents: dict[str, str] = {}  # the id of each name

    def rewrite(self, ledger: Ledger) -> None:
        cluster = self.assigned.copy()
        for each in reversed(self._standing):
            for source, target, ids in reversed(each.moves):
                cluster[np.isin(self._ids, ids) & (cluster == target)] = source
        decisions, rewritten = Decisions(), {}
        for each in self._standing:
            action = rewritten[each.head.id] = self._replayed(each, cluster, decisions)
            decisions = decisions.after([action])
        with self._journal.open("BEGIN IMMEDIATE") as database:
            for table in ("changes", "decisions", "texts"):  # of an attempt that was cut short
                database.execute(f"DELETE FROM {table}")
            for each in self._actions:
                insert(database, rewritten.get(each.head.id, each.head), each.head.id)
            database.executemany("INSERT INTO texts VALUES (?, ?)", self._texts(ledger).items())

    def _read(self) -> list[_Earlier]:
        with self._journal.open("BEGIN") as database:
            select = "SELECT kind, summary, undoes, run, at, id FROM actions ORDER BY id"
            found = {
                row[-1]: _Earlier(Action(row[0], _without_names(*row[:2]), [], [], {}, *row[2:]))
                for row in database.execute(select)
            }
            select = "SELECT action, topic, subject, old, new FROM edits ORDER BY rowid"
            for action, topic, subject, old, new in database.execute(select):
                if topic in ("answer", "text", "kind", "removed") and isinstance(subject, str):
                    subject, topic = int(self._ids_of([subject], True)[0]), f"query's {topic}"
                found[action].edits.append(Edit(topic, subject, json.loads(old), json.loads(new)))
            select = "SELECT action, source, target, keys FROM moves ORDER BY rowid"
            for action, source, target, keys in database.execute(select):
                ids = self._ids_of(keys.split("\n"), found[action].head.kind == "move")
                found[action].moves.append((source, target, ids))
        return list(found.values())

    def _ids_of(self, keys: list[str], singly: bool) -> Ints:
        ids = query_ids(pl.Series(keys)).to_numpy().copy()
        for at, key in enumerate(keys):
            if key.startswith(_ERASED):
                ids[at] = int.from_bytes(bytes.fromhex(key.removeprefix(_ERASED)), signed=True)
            elif singly:
                self._keys[int(ids[at])] = key
        return ids

    def _descriptions(self, clusters: pl.DataFrame) -> dict[int, dict[str, Any]]:
        edits = [(each.head.run, edit) for each in self._actions for edit in each.edits]
        rows = {edit.subject: edit.new for _, edit in edits if edit.topic == "seen"}
        rows |= {row["cluster"]: row for row in clusters.to_dicts()}
        for run, edit in edits:
            if edit.topic == "description" and run == self._about.runs[-1]:
                rows[edit.subject] = rows[edit.subject] | edit.new
        return {int(cluster): row for cluster, row in rows.items()}

    def _assigned(self) -> Ints:
        """Each query's cluster now. One that was decided while a run was forming it again stays."""
        run, decided = self._about.runs[-1], self._about.decided
        during = [e for e in self._standing if e.head.id > decided and e.head.run != run]
        kept = [edit.subject for e in during for edit in e.edits if edit.topic == "seen"]
        start = pl.when(pl.col("previous").is_in(kept)).then("previous").otherwise("cluster")
        cluster = self._queries.select(start).to_series().to_numpy().copy()
        undone = {each.head.undoes for each in self._actions if (each.head.undoes or 0) > decided}
        for each in self._actions:
            if each.head.id > decided and not undone & {each.head.id, each.head.undoes} - {None}:
                for source, target, ids in each.moves:
                    taken = np.isin(self._ids, ids) | (each.head.kind == "merge")
                    cluster[taken & (cluster == source)] = target
        return np.asarray(cluster)

    def _replayed(self, earlier: _Earlier, cluster: Ints, decisions: Decisions) -> Action:
        """Also moves the queries in `cluster`."""
        head, edits, changes = earlier.head, list[Edit](), list[Change]()
        touched = [ids for *_, ids in earlier.moves]
        for source, target, ids in earlier.moves:
            moving = np.isin(self._ids, ids) | (head.kind == "merge")
            moving &= cluster == source
            cluster[moving] = target
            changes.append(Change(self._ids[moving], {"cluster": source}, {"cluster": target}))
            touched.append(self._ids[moving])
            kinds = self._values.get("kind", {})
            if kinds.get(source) != kinds.get(target):  # moved queries took the cluster's kind
                changes += self._with_kind(self._ids[moving], kinds.get(target), decisions)
            if head.kind == "move":
                self._values.setdefault("moved", {}).update(dict.fromkeys(ids.tolist(), target))
            elif head.kind == "merge":
                self._values.setdefault("merged", {}).update(dict.fromkeys(ids.tolist(), target))
                edits.append(
                    Edit(Topic.LABEL, source, decisions.said(Topic.LABEL).get(source), None)
                )
        for edit in earlier.edits:
            self._values.setdefault(edit.topic, {})[edit.subject] = edit.new
            one = pl.DataFrame({"id": [edit.subject]})
            match edit.topic:
                case "intent":
                    touched.append(self._ids[cluster == edit.subject])
                    old = decisions.said(Topic.LABEL).get(edit.subject)
                    edits.append(Edit(Topic.LABEL, edit.subject, old, self._label(edit.new, edits)))
                case "renamed":
                    edits.append(replace(edit, topic=Topic.NAME))
                case "left_out" if isinstance(edit.subject, str):
                    edits.append(replace(edit, subject=self._label(edit.subject, edits) or ""))
                case "left_out":
                    edits.append(edit)
                case "query's answer":
                    touched.append(one["id"].to_numpy())
                    changes += decisions.changes(one, skipped=edit.new == SKIP or None)
                case "query's kind" | "query's removed":
                    changes += decisions.changes(one, **{edit.topic.split()[1]: edit.new})
                case "kind":
                    members = self._ids[cluster == edit.subject]
                    changes += self._with_kind(members, edit.new, decisions)
        if touched:
            labels = self._labels(np.unique(np.concatenate(touched)), cluster)
            for (label, origin, follows), rows in labels.group_by("label", "origin", "follows"):
                new = {"label": self._label(label, edits), "origin": origin, "follows": follows}
                changes += [c for c in decisions.changes(rows, **new) if c.old != c.new]
        return replace(head, edits=edits, changes=changes)

    def _with_kind(self, ids: Ints, kind: str | None, decisions: Decisions) -> list[Change]:
        """Queries that were given a kind one by one keep it."""
        own = np.isin(ids, [*self._values.get("query's kind", ())])
        return decisions.changes(pl.DataFrame({"id": ids[~own]}), kind=kind)

    def _labels(self, ids: Ints, cluster: Ints) -> pl.DataFrame:
        """id, label, origin and follows, by the earlier rules at this point of the replay."""

        def said(topic: str, column: str, dtype: type[pl.DataType] = pl.String) -> pl.Expr:
            values = {s: v for s, v in self._values.get(topic, {}).items() if v is not None}
            return pl.col(column).replace_strict(values, default=None, return_dtype=dtype)

        rows = self._queries.select("id", "arrived", cluster=cluster)
        rows = pl.DataFrame({"id": ids}).join(rows, on="id", how="left")
        rows = rows.with_columns(moved=said("moved", "id", pl.Int64))
        rows = rows.with_columns(pl.coalesce("cluster", "moved"))
        renamed = {
            n: None if to == DISCARD else to
            for n, to in self._values.get("renamed", {}).items()
            if to
        }
        covers = {
            c: renamed.get(r["covered_by"], r["covered_by"]) for c, r in self._described.items()
        }
        covering = pl.col("cluster").replace_strict(covers, default=None, return_dtype=pl.String)
        answer, verdict = (
            said("query's answer", "id").replace(SKIP, None),
            said("intent", "cluster"),
        )
        moved = pl.col("moved").is_not_null()
        reviewed = pl.col("arrived") <= said("reviewed", "cluster", pl.Int64).fill_null(0)
        reviewed |= said("merged", "id", pl.Int64).is_not_null()
        label = pl.coalesce(
            answer, pl.when(reviewed | moved).then(verdict), pl.when(moved).then(covering)
        )
        return rows.select(
            "id",
            label=label,
            origin=pl.when(moved | answer.is_not_null())
            .then(pl.lit(Origin.CONFIRMED.value))
            .when(label.is_not_null())
            .then(pl.lit(Origin.INFERRED.value)),
            follows=pl.when(
                moved, answer.is_null(), ~label.is_in([NONE, DISCARD]).fill_null(False)
            ).then(len(self._about.runs) - 1),
        )

    def _label(self, label: Any, edits: list[Edit]) -> str | None:
        """With ids. Adds the `edits` that make the intents that are new."""
        if label in (None, NONE, DISCARD):
            return None if label is None else str(label)
        for name in (name for name in split_labels(label) if name not in self._intents):
            self._intents[name] = f"#0.{len(self._intents)}"
            edits.append(Edit(Topic.NAME, self._intents[name], None, name))
        return SEPARATOR.join(self._intents[name] for name in split_labels(label))

    def _texts(self, ledger: Ledger) -> dict[int, str]:
        """As the logs spell them, also those that a later log has replaced."""
        keys = pl.Series(list(self._keys.values()), dtype=pl.String)
        rows = pl.concat(ledger.whole(entry).select("key", "text") for entry in ledger.entries)
        rows = rows.filter(pl.col("key").is_in(keys.implode())).unique("key", keep="first")
        spelled = rows.select("key", text=pl.coalesce("text", "key")).collect(engine="streaming")
        given = {id: text for id, text in self._values.get("query's text", {}).items() if text}
        return given | dict(zip(query_ids(spelled["key"]), spelled["text"], strict=True))


def _without_names(kind: str, summary: str) -> str:
    """A split's summary quoted names that were made of queries' words."""
    before, split, after = summary.partition("Split “")
    if kind in ("split", "undo") and split:
        return f"{before}Split a part{after[after.rindex('”') + 1 :]}"
    return summary
