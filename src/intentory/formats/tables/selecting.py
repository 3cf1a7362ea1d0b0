"""The columns and rows of a table that the user asked for, or that have the usual names."""

import re
from collections.abc import Mapping

import polars as pl

from intentory.errors import IntentoryError
from intentory.formats.options import ReadOptions
from intentory.formats.tables.columns import DESCRIPTION, TEXT, matching, subjects_of
from intentory.formats.tables.table import Table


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
    if named and table.choices and not matching(table.schema, [named]):
        raise table.ask_for_text(f"has no `{named}`")
    if column := table.find(TEXT, named):
        if table.choices and not named and _holds_json(table, column):
            raise table.ask_for_text(f"has records under `{column}`, not texts")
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
    raise table.missing("query column", remedy)


def _holds_json(table: Table, column: str) -> bool:
    if not table.is_flat(column):
        return True
    cells = table.sample(column)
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
    raise table.missing(f"column `{name.rstrip('!<>')}` for {option}", remedy)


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
