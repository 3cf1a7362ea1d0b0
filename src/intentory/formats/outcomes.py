"""Which rows of a log went wrong: those that the user names, or else the unmistakable ones."""

import re
from typing import NamedTuple

import polars as pl

from intentory.formats.bots.rasa_names import FALLBACK
from intentory.formats.options import ReadOptions
from intentory.formats.tables.columns import pattern, plain
from intentory.formats.tables.conditions import column_of, holds
from intentory.formats.tables.table import Table

# What Rasa, Dialogflow, Lex and Watson answer when no intent applies.
FALLBACKS = (
    *(FALLBACK, "Default Fallback Intent", "Default Negative Intent", "sys.no-match-default"),
    *("FallbackIntent", "AMAZON.FallbackIntent", "Irrelevant"),
)
_YES, _NO = pattern("yes"), pattern("no")
_FALLBACK = "|".join([*map(re.escape, FALLBACKS[:-1]), pattern("fallback")])
# For each kind of column: the values that mean failure, and those that mean success. With None for
# success, the column is used only if it has a failure.
_UNMISTAKABLE = {
    "rating_column": (pattern("down"), pattern("up")),
    "failure_column": (_YES, _NO),
    "success_column": (_NO, _YES),
    "status_column": (f"{pattern('escalated')}.*|{_FALLBACK}", None),
    "intent_column": (_FALLBACK, None),
    "results_column": (r"0(\.0)?", r"[\d,.]+"),
}
_NAMES = {kind: re.compile(pattern(kind)) for kind in _UNMISTAKABLE}


class Outcomes(NamedTuple):
    failed: pl.Expr  # null where a row has no outcome
    note: str  # the conditions, in words


def find_outcomes(table: Table, options: ReadOptions, taken: set[str]) -> Outcomes | None:
    """`taken` are the columns that play another part."""
    found: dict[str, pl.Expr] = {}
    for name, value in (options.failed or {}).items():
        column = column_of(table, name, "--failed")
        has_one = table.text(column).is_not_null()
        found[f"{name}={value}"] = pl.when(has_one).then(holds(table, column, name, value))
    if table.product and options.failed is None and "failed" in table.schema:
        return Outcomes(table.text("failed").str.contains(f"(?i)^{_YES}$"), "its own outcomes")
    for column in table.schema if options.failed is None else ():
        if column not in taken and not table.schema[column].is_nested():
            found |= _recognised(table, column)
    if not found:
        return None
    failed = pl.max_horizontal(*found.values()).cast(pl.Boolean)
    return Outcomes(failed, " or ".join(f"`{condition}`" for condition in found))


def _recognised(table: Table, column: str) -> dict[str, pl.Expr]:
    for kind, (bad, good) in _UNMISTAKABLE.items():
        if not any(_NAMES[kind].fullmatch(plain(name)) for name in (column, column.split(".")[-1])):
            continue
        cell, seen = table.text(column), _first_values(table, column)
        bad, good = f"(?i)^({bad})$", good and f"(?i)^({good})$"
        failures = seen.filter(seen.str.contains(bad))
        # Beside a 4, a -1 is a score of some other kind.
        is_scale = kind == "rating_column" and (seen.cast(pl.Float64, strict=False).abs() > 1).any()
        if not is_scale and (len(failures) or (good and seen.str.contains(good).any())):
            condition = f"{column}={'|'.join(failures[:3])}" if len(failures) else column
            return {condition: cell.str.contains(bad)}
    return {}


def _first_values(table: Table, column: str) -> pl.Series:
    """Few rows are rated, so the head of a log may have none."""
    seen = pl.Series(dtype=pl.String)
    for batch in table.numbered([column]):
        if len(seen := batch.select(table.text(column).drop_nulls().unique().sort()).to_series()):
            break
    return seen
