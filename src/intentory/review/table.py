"""Reading a decisions table: cluster and intent, as in an edited `clusters` export."""

import re

import polars as pl

from intentory.errors import IntentoryError
from intentory.formats.options import ReadOptions
from intentory.formats.sources import Source, source_name
from intentory.formats.tables import find_column, read_table
from intentory.formats.tables.table import LINE
from intentory.review.operations import names_beside
from intentory.workspace.state import State

Row = tuple[int, str, str]  # line, cluster, intent
_ID = re.compile(r"(\d{1,3}(?:,\d{3})+|\d{1,18})(?:[.,]0+)?")  # as spreadsheets write integers
_SHOWN = 5  # bad rows in a message


def read_rows(source: Source, options: ReadOptions) -> list[Row]:
    """The rows that have an intent."""
    table = read_table(source, options, names=["cluster", "intent"], line=LINE)
    if all(find_column(table, [name], None, source) for name in ("text", "score", "covered_by")):
        raise IntentoryError(
            f"{source_name(source)} has a row for each query, and a decisions table has one for "
            "each cluster. Start from `intentory export --format clusters`."
        )
    cluster = find_column(table, [], "cluster", source)
    intent = find_column(table, [], options.label_column or "intent", source)
    cells = pl.col(str(cluster), str(intent)).cast(pl.String).str.strip_chars().fill_null("")
    return [row for row in table.select(LINE, cells).collect().iter_rows() if row[2]]


def verdicts_in(rows: list[Row], state: State, source: Source) -> dict[int, str | None]:
    """Every row's decision, or an error that names the bad rows."""
    ids = [int(m[1].replace(",", "")) if (m := _ID.fullmatch(row[1])) else -1 for row in rows]
    names = names_beside(state, ids)
    verdicts: dict[int, str | None] = {}
    faults = []
    for cluster, (line, cell, intent) in zip(ids, rows, strict=True):
        try:
            if cluster < 0:
                shown = repr(cell[:40]) if cell else "a blank"
                raise IntentoryError(f"{shown} is not a cluster's number.")
            if cluster not in state.descriptions:
                raise IntentoryError(f"there is no cluster {cluster}.")
            if verdicts.setdefault(cluster, name := names.checked(intent)) != name:
                raise IntentoryError(
                    f"cluster {cluster} is {name!r} here and {verdicts[cluster]!r} above."
                )
        except IntentoryError as fault:
            faults.append(f"Line {line}: {fault}")
    if faults:
        more = [f"And {len(faults) - _SHOWN:,} more."] if len(faults) > _SHOWN else []
        said = " ".join([*faults[:_SHOWN], *more])
        raise IntentoryError(f"Nothing in {source_name(source)} was applied. {said}")
    return verdicts
