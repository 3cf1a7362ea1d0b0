"""Which column of a log plays which part."""

import re

import polars as pl

from intentory.errors import IntentoryError
from intentory.formats.messages import text_column
from intentory.formats.options import ReadOptions
from intentory.formats.tables import columns as usual
from intentory.formats.tables.columns import is_named_for, matching, spaced
from intentory.formats.tables.counts import BLANK
from intentory.formats.tables.dates import read_times
from intentory.formats.tables.search_console import as_report
from intentory.formats.tables.table import Table

MEASURES = ("count", "impressions", "clicks")  # the first that a row has is its traffic
_MATOMO = ("label", "nb visits")  # its queries and their counts
_SERIALS = (36_526, 54_789)  # a spreadsheet's days from 2000 to 2050
_WHOLE = r"^([0-9]{1,8}(\.0)?|[0-9]{1,3}([,.'\s][0-9]{3})+|[0-9](\.[0-9]+)?[eE]\+?0?[0-7])$"


def find_roles(table: Table, options: ReadOptions) -> dict[str, str]:
    """The query, and those of url, count, impressions, clicks, date and time that there are."""
    # Search Console's columns are known by their order, in a language whose names are not.
    report = None if table.find(usual.TEXT) and table.find(usual.IMPRESSIONS) else as_report(table)
    if not options.text_column and report and report.of == "queries":
        used = {"query": table.schema.names()[0]}
    elif not options.text_column and len(matomo := matching(table.schema, _MATOMO)) == 2:
        used = {"query": matomo[0]}
    else:
        used = {"query": text_column(table, options)}
    table.text(used["query"])  # refuses a column that is not text
    for role, names, named in (
        ("url", usual.URL, options.url_column),
        ("impressions", [report.impressions] if report else usual.IMPRESSIONS, None),
        ("clicks", [report.clicks] if report else usual.CLICKS, None),
        ("count", usual.COUNT, options.count_column),
        ("date", usual.DATE, options.date_column),
    ):
        unwanted = options.count_column if role in ("impressions", "clicks") else named
        column = None if unwanted == "none" else table.find(names, named)
        if column and (named or column not in used.values()):
            table.text(column)
            used[role] = column
    if used.get("count") == used.get("impressions"):
        used.pop("count", None)
    if "date" in used and not options.date_column and _holds_durations(table, used["date"]):
        del used["date"]
    if "date" in used and not _has_times(table, used["date"]):
        others = (c for c in matching(table.schema, usual.TIME) if c != used["date"])
        if clock := next((column for column in others if _has_times(table, column)), None):
            used["time"] = clock
    return used


def conversation_roles(table: Table, query: str, speakers: list[str]) -> dict[str, str]:
    """Those of conversation, turn, speaker and reply that there are."""
    replies = [] if speakers else matching(table.schema, usual.words("reply"))
    # A search box has sessions too, but its queries answer no question.
    is_chat = speakers or replies or not is_named_for(query, "of_searches")
    names = [*usual.CONVERSATION, *(usual.SESSION if is_chat else ())]
    names += ["sender id"] if matching(speakers, ["event", "type name"]) else []  # Rasa's
    found = {
        "conversation": matching(table.schema, names),
        "turn": matching(table.schema, usual.TURN),
        "speaker": speakers,
        "reply": replies,
    }
    usable = {name for name, kind in table.schema.items() if not kind.is_nested()} - {query}
    found = {role: [c for c in columns if c in usable] for role, columns in found.items()}
    used = {role: columns[0] for role, columns in found.items() if columns}
    return used if "conversation" in used else {}


def refuse_unnamed_count(table: Table, used: dict[str, str], outcomes: list[str]) -> None:
    """A table with no repeated row and no times is likely a tally. Reading it without its counts
    would make every query equally common."""
    if used.keys() & {*MEASURES, "time", "conversation"}:
        return
    rows = table.head.filter(table.where, table.text(used["query"]).is_not_null())
    unused = set(table.schema) - {*used.values(), *outcomes, *matching(table.schema, usual.LABEL)}
    counts = [c for c in table.schema if c in unused and _may_count(table, rows, c)]
    if not counts or rows.select(list(dict.fromkeys(used.values()))).is_duplicated().any():
        return
    if not any(_has_times(table, column) for column in matching(table.schema, usual.DATE)):
        raise IntentoryError(
            f"{table.name} has each query once, and whole numbers under "
            f"{', '.join(f'`{column}`' for column in counts[:6])}. If they say how often it was "
            f"asked, give --count-column '{counts[0]}', and otherwise --count-column none."
        )


def _may_count(table: Table, rows: pl.DataFrame, column: str) -> bool:
    kind, words = table.schema[column], spaced(column)
    named_otherwise = re.search(usual.pattern("no_count"), words) and not re.search(
        r"count\b|total|[ _]of[ _]", words.replace("account", "")
    )
    if not (kind.is_numeric() or kind == pl.String) or named_otherwise:
        return False
    cells = rows.select(table.text(column).drop_nulls()).to_series().str.normalize("NFKC")
    cells = cells.filter(~cells.str.to_lowercase().is_in(BLANK))
    if not cells.str.contains(_WHOLE).all():
        return False
    numbers = cells.str.strip_suffix(".0").str.replace_all(r"\D", "").cast(pl.Int64, strict=False)
    is_row_number = len(numbers) > 1 and (numbers.diff().drop_nulls() == 1).all()
    return bool((numbers > 1).any()) and not is_row_number


def _has_times(table: Table, column: str) -> bool:
    return table.is_flat(column) and bool(read_times(table, table.head.head(1000), column).max())


def _holds_durations(table: Table, column: str) -> bool:
    """`time` may be how long a query took, which can look like a spreadsheet's day."""
    if not matching([column], usual.words("duration")) or table.schema[column].is_temporal():
        return False
    cells = table.sample(column)
    if cells.is_empty() or not cells.str.contains(r"^[0-9]{1,7}(\.[0-9]+)?\s?(m?s)?$").all():
        return False
    numbers = cells.cast(pl.Float64, strict=False).fill_null(0)
    if not numbers.is_between(*_SERIALS).all():
        return True
    if (numbers % 1 == 0).all():
        raise IntentoryError(
            f"{table.name} has `{cells[0]}` under `{column}`, which may be a spreadsheet's date or "
            f"a duration. Give --date-column '{column}' or --date-column none."
        )
    return False
