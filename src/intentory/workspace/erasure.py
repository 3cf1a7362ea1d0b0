"""Taking the texts of a removed log out of descriptions and the journal.

This is the one change that the journal's rows ever see. A decision on an erased query stays under
a digest of its key, and holds again if the query returns.
"""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

import polars as pl

from intentory.text.key import query_key
from intentory.text.tokens import words
from intentory.workspace.decisions import Action, Decisions, Edit, Move, Topic
from intentory.workspace.snapshot import Snapshot

_ERASED = "\terased "  # no key has a tab
_OF_QUERIES = (Topic.ANSWER, Topic.KIND, Topic.REMOVED)
_STEP = 50_000  # keys


@dataclass(frozen=True)
class Erasure:
    gone: pl.Series  # the keys that only the removed log had
    left: pl.LazyFrame  # key
    sites: set[str]  # that are left

    @classmethod
    def of(cls, before: Snapshot, log: int, left: pl.LazyFrame, sites: pl.Series) -> Self:
        (entry,) = (entry for entry in before.ledger.entries if entry.id == log)
        keys = before.ledger.whole(entry).select("key").unique().collect(engine="streaming")["key"]
        stay = left.filter(pl.col("key").is_in(keys.implode())).collect(engine="streaming")["key"]
        return cls(keys.filter(~keys.is_in(stay.implode())), left, set(sites))

    def from_clusters(self, clusters: pl.DataFrame) -> pl.DataFrame:
        rows = clusters.to_dicts()
        theirs = self._only_theirs(rows)
        return pl.DataFrame([self._cleaned(row, theirs) for row in rows], clusters.schema)

    def from_journal(self, decisions: Decisions) -> None:
        described = (Topic.SEEN, Topic.DESCRIPTION)
        edits = [e for action in decisions.actions() for e in action.edits if e.topic in described]
        theirs = self._only_theirs(row for edit in edits for row in (edit.old, edit.new) if row)

        def cleaned(edit: Edit) -> Edit:
            if edit.topic not in described:
                return edit
            old, new = (row and self._cleaned(row, theirs) for row in (edit.old, edit.new))
            return Edit(edit.topic, edit.subject, old, new)

        def erased(action: Action) -> Action:
            names = _texts_of(edit.new for edit in action.edits if edit.topic in described)
            for name in names & theirs:
                action = replace(action, summary=action.summary.replace(f"“{name}”", "a part"))
            return replace(action, edits=list(map(cleaned, action.edits)))

        digests = {key: _digest(key) for key in self.gone}
        decisions.rewrite(lambda action: _rekeyed(erased(action), digests))

    def _only_theirs(self, rows: Iterable[dict[str, Any]]) -> set[str]:
        """The descriptions' texts that have a word or a phrase of the gone queries alone."""
        pieces = {
            t: {query_key(t), *words(query_key(t).replace("_", " "))} for t in _texts_of(rows)
        }
        theirs = _occurring(set().union(*pieces.values()) - {""}, self.gone.to_frame().lazy())
        theirs -= _occurring(theirs, self.left)
        return {text for text, own in pieces.items() if own & theirs}

    def _cleaned(self, row: dict[str, Any], theirs: set[str]) -> dict[str, Any]:
        cleaned = dict(row)
        for column, value in row.items():
            if column == "top_sites":
                cleaned[column] = [site for site in value or [] if site in self.sites]
            elif column in ("top_terms", "examples"):
                cleaned[column] = [text for text in value or [] if text not in theirs]
            elif column in ("title", "group") and value in theirs:
                cleaned[column] = None
            elif column == "suggested_name" and value in theirs:
                cleaned[column] = f"cluster_{row['cluster']}" if "cluster" in row else "unnamed"
        return cleaned


def restore_keys(decisions: Decisions, arrived: pl.LazyFrame) -> None:
    """Let the decisions on erased queries hold again for those that have come back."""
    if decisions.mentions(_ERASED):
        keys = {_digest(key): key for key in arrived.select("key").collect()["key"]}
        decisions.rewrite(lambda action: _rekeyed(action, keys))


def _rekeyed(action: Action, keys: dict[str, str]) -> Action:
    edits = [
        Edit(e.topic, keys.get(e.subject, e.subject), e.old, e.new)
        if e.topic in _OF_QUERIES and isinstance(e.subject, str)
        else e
        for e in action.edits
    ]
    moves = [
        Move(m.source, m.target, pl.Series([keys.get(k, k) for k in m.keys])) for m in action.moves
    ]
    return replace(action, edits=edits, moves=moves)


def _texts_of(rows: Iterable[dict[str, Any]]) -> set[str]:
    columns = ("suggested_name", "title", "group", "top_terms", "examples")
    values = (row.get(column) for row in rows for column in columns)
    return {
        text for value in values if value for text in ([value] if isinstance(value, str) else value)
    }


def _occurring(phrases: set[str], keys: pl.LazyFrame) -> set[str]:
    found = set[str]()
    for batch in keys.collect_batches(chunk_size=_STEP):
        if wanted := sorted(phrases - found):
            matches = batch["key"].str.extract_many(wanted, overlapping=True)
            found.update(matches.explode().drop_nulls().unique())
    return found


def _digest(key: str) -> str:
    return _ERASED + hashlib.sha256(key.encode()).hexdigest()[:16]
