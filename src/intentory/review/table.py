"""Reading a table of decisions: cluster and intent, or text and intent."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from intentory.errors import IntentoryError
from intentory.formats.messages import find_message
from intentory.formats.options import ReadOptions
from intentory.formats.sources import Source, source_name
from intentory.formats.tables.opening import open_table
from intentory.formats.tables.table import LINE, Table
from intentory.progress import log
from intentory.review import labelling
from intentory.review.names import Names
from intentory.review.suggestions import suggested_clusters
from intentory.text.key import query_key
from intentory.workspace.journal import Action
from intentory.workspace.state import State

STAMP = "exported_from"  # the column of a clusters export that holds `State.version`
_ID = re.compile(r"(\d{1,3}(?:,\d{3})+|\d{1,18})(?:[.,]0+)?")  # as spreadsheets write integers
_SHOWN = 5  # bad rows in a message


class Row(NamedTuple):
    line: int
    subject: str  # a cluster's number, or a text
    intent: str
    stamp: str
    suggested_name: str


@dataclass(frozen=True)
class DecisionsTable:
    name: str
    of_texts: bool
    rows: list[Row]

    def action(self, state: State) -> Action | None:
        """What the rows that have an intent amount to, or an error that names the bad ones."""
        if not any(row.intent for row in self.rows):
            log.warning(f"No row of {self.name} has an `intent`. Fill it in, and save the file.")
        return self._answers(state) if self.of_texts else self._verdicts(state)

    def _answers(self, state: State) -> Action | None:
        names, by_key, texts = Names(state), dict[str, str](), {}

        def take(row: Row) -> None:
            if not (key := query_key(row.subject)):
                raise IntentoryError("there is an intent but no text.")
            texts[row.subject] = label = names.checked_label(row.intent)
            if by_key.setdefault(key, label) != label:
                raise IntentoryError(f"the text is {label!r} here and {by_key[key]!r} above.")

        self._each(take)
        return labelling.answer(state, texts)

    def _verdicts(self, state: State) -> Action | None:
        exports = {stamp: self._export(state, stamp) for stamp in {row.stamp for row in self.rows}}
        self._check_names(state)
        names = labelling.names_for_renaming(state, [_id(row) for row in self.rows if row.intent])
        verdicts, seen_in = dict[int, str | None](), {}

        def take(row: Row) -> None:
            if (cluster := _id(row)) < 0:
                shown = repr(row.subject[:40]) if row.subject else "a blank"
                raise IntentoryError(f"{shown} is not a cluster's number.")
            run, exported = exports[row.stamp]
            if row.stamp and row.intent == exported.get(cluster):  # the person left it as it was
                return
            if cluster not in state.descriptions:
                raise IntentoryError(f"there is no cluster {cluster}.")
            if verdicts.setdefault(cluster, name := names.checked(row.intent)) != name:
                raise IntentoryError(
                    f"cluster {cluster} is {name!r} here and {verdicts[cluster]!r} above."
                )
            if (now := state.verdicts.get(cluster)) not in (exported.get(cluster), name):
                raise IntentoryError(
                    f"cluster {cluster} is {name!r} here, but has become "
                    f"{repr(now) if now else 'undecided'} since the table was exported. Clear "
                    "that cell, or export the table again."
                )
            if run < state.run_number and _formed_anew(state, cluster, run):
                raise IntentoryError(
                    f"cluster {cluster} has mostly other queries than when the table was "
                    "exported. Clear that cell, or export the table again."
                )
            seen_in[cluster] = run

        self._each(take)
        return labelling.name(state, verdicts, seen_in)

    def _export(self, state: State, stamp: str) -> tuple[int, dict[int, str]]:
        """The run's number and the decisions when a row was exported: now, if it does not say."""
        if not stamp:
            return state.run_number, state.verdicts
        run, _, position = stamp.rpartition(".")
        runs = state.snapshot.about.runs
        if run not in runs or not position.isdecimal() or int(position) > state.decisions.position:
            raise self._foreign(f"Its column `{STAMP}` says {stamp[:40]!r}.")
        earlier = [action for action in state.decisions.actions if action.id <= int(position)]
        return runs.index(run), State.of(state.snapshot, earlier).verdicts

    def _check_names(self, state: State) -> None:
        """An export that has lost its stamp still shows whose clusters it describes."""
        shown = dict(suggested_clusters(state).select("cluster", "suggested_name").rows())
        differ = []
        for row in self.rows:
            if row.suggested_name and not row.stamp and (cluster := _id(row)) in shown:
                own = state.described(cluster)["suggested_name"]
                differ.append(row.suggested_name not in (own, shown[cluster], state.label(cluster)))
        if 2 * sum(differ) > len(differ):
            raise self._foreign("Most of its suggested names are not those of these clusters.")

    def _foreign(self, evidence: str) -> IntentoryError:
        return IntentoryError(
            f"{self.name} was exported from another workspace, or before this one was rebuilt, so "
            f"its numbers mean other clusters. {evidence} Nothing was applied. Export the "
            "clusters again."
        )

    def _each(self, take: Callable[[Row], None]) -> None:
        faults = []
        for row in (row for row in self.rows if row.intent):
            try:
                take(row)
            except IntentoryError as fault:
                faults.append(f"Line {row.line}: {fault}")
        if faults:
            more = [f"And {len(faults) - _SHOWN:,} more."] if len(faults) > _SHOWN else []
            said = " ".join([*faults[:_SHOWN], *more])
            raise IntentoryError(f"Nothing in {self.name} was applied. {said}")


def read_decisions(source: Source, options: ReadOptions) -> DecisionsTable:
    table = open_table(source, options, names=["cluster", "intent", "text"])

    def column(name: str) -> str | None:
        return table.find([name])

    if all(map(column, ("text", "score", "covered_by"))):
        raise IntentoryError(
            f"{source_name(source)} has a row for each query, with what was inferred for it. Start "
            "from `intentory export --format clusters` or `questions`, or keep only the columns "
            "text and intent."
        )
    named = options.text_column
    if named and options.secondary and not column(named):  # it is the log's
        named = None
    of_texts = bool(named or not column("cluster"))
    name = table.find(["text"], named) if of_texts else column("cluster")
    subject = pl.col(name) if name else _message(table)
    intent = table.find([], options.label_column or "intent")
    others = intent, column(STAMP), column("suggested_name")
    columns = [subject, *(pl.col(name) if name else pl.lit("") for name in others)]
    cells = (each.cast(pl.String).str.strip_chars().alias(str(n)) for n, each in enumerate(columns))
    rows = table.lazy(numbered=True).select(LINE, *cells).fill_null("").collect().iter_rows()
    return DecisionsTable(source_name(source), of_texts, [Row(*row) for row in rows])


def _message(table: Table) -> pl.Expr:
    """The texts under another of their usual names, or as a subject and a body."""
    try:
        return find_message(table, ReadOptions()).text
    except IntentoryError:
        remedy = "Name a column of texts with --text-column."
        raise table.missing("column `text` or `cluster`", remedy) from None


def _formed_anew(state: State, cluster: int, run: int) -> bool:
    """Whether most of the cluster's queries that were there in that run were in other clusters."""
    there = state.sample.filter(pl.col("arrived") <= run, cluster=cluster)
    return 2 * (there["joined"] > run).sum() > len(there)


def _id(row: Row) -> int:
    return int(found[1].replace(",", "")) if (found := _ID.fullmatch(row.subject)) else -1
