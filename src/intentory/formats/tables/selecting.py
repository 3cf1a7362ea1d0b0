"""The columns and rows of a table that the user asked for, or that have the usual names."""

import re
from collections.abc import Mapping, Sequence

import polars as pl

from intentory.errors import IntentoryError
from intentory.formats.options import ReadOptions
from intentory.formats.tables.columns import DESCRIPTION, TEXT, matching, subjects_of
from intentory.formats.tables.table import Table


def find_column(table: Table, usual: Sequence[str], named: str | None = None) -> str | None:
    """The column that the user `named`, else the first with a `usual` name, in any case."""
    found = matching(table.schema, [named] if named else usual)
    if named and not found:
        raise missing_column(table, f"column `{named}`", "")
    return found[0] if found else None


def missing_column(table: Table, what: str, remedy: str) -> IntentoryError:
    columns = [f"`{column[:40]}`" for column in table.schema]
    listed = ", ".join(columns[:30]) + (", ..." if columns[30:] else "")
    return IntentoryError(f"{table.name} has no {what}. Its columns are {listed}. {remedy}".strip())


def text_column(table: Table, options: ReadOptions) -> str:
    named = options.text_column
    if named and options.secondary and not matching(table.schema, [named]):
        named = None
    if table.product and not named:
        if "text" not in table.schema:
            raise IntentoryError(
                f"{table.name} looks like a log of {table.product}, but has no user's words where "
                "those are usually kept. Give the path to them with --text-column."
            )
        return "text"
    found = matching(table.schema, [named] if named else TEXT)
    if found and table.choices and not named and _holds_json(table, found[0]):
        raise table.ask_for_text(f"has records under `{found[0]}`, not texts")
    if named and not found and table.choices:
        raise table.ask_for_text(f"has no `{named}`")
    if column := find_column(table, TEXT, named):
        return column
    for column in matching(table.schema, DESCRIPTION):
        if subjects_of(column, table.schema):
            return column
    if table.choices:
        raise table.ask_for_text("has no query column")
    remedy = (
        "Name it with --text-column. If the file has no header, give --header-line 0, or --layout "
        "orcas or sogouq. If these are not its columns, see --header-line and --delimiter."
    )
    raise missing_column(table, "query column", remedy)


def _holds_json(table: Table, column: str) -> bool:
    if not table.is_flat(column):
        return True
    cells = table.head.select(table.text(column).drop_nulls()).to_series()
    return 2 * cells.str.contains(r'^(\[\s*)?\{\s*"').sum() > len(cells)


def condition(table: Table, where: Mapping[str, str]) -> pl.Expr:
    condition = pl.lit(True)
    for name, value in where.items():
        if str(value).strip() != "*":
            condition &= holds(table, column_of(table, name, "--where"), name, value)
    return condition


def column_of(table: Table, name: str, option: str) -> str:
    """The column of a condition, whose `name` may end in `!`, `<` or `>`."""
    if found := matching(table.schema, [name, name.rstrip("!<>")]):
        return found[0]
    remedy = f"--where '{name}=*' keeps every row." if option == "--where" else ""
    raise missing_column(table, f"column `{name.rstrip('!<>')}` for {option}", remedy)


def holds(table: Table, column: str, name: str, value: object) -> pl.Expr:
    """Whether NAME=VALUE is true of each cell, or of any item in a list."""
    cell = table.text(column)
    value = str(value).strip().lower()
    if value == "*":
        return cell.is_not_null()
    if name.endswith(("<", ">")):
        if not re.fullmatch(r"-?\d+(\.\d+)?", value):
            raise IntentoryError(f"`{name}={value}` needs a number after the `=`.")
        excess = cell.cast(pl.Float64, strict=False) - float(value)
        return (excess <= 0 if name.endswith("<") else excess >= 0).fill_null(False)
    values = [value, *map(str.strip, value.split("|"))]
    values += [f"{each}.0" for each in values if each.lstrip("-").isdigit()]  # as pandas writes
    equal = cell.str.to_lowercase().fill_null("").is_in(values)
    if table.schema[column] == pl.List:
        items = cell.str.to_lowercase().str.split("|").list.eval(pl.element().is_in(values))
        equal |= items.list.any().fill_null(False)
    return ~equal if name.endswith("!") else equal
