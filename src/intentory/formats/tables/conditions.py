"""The conditions of --where and --failed, as expressions over a table's cells."""

import re
from collections.abc import Mapping

import polars as pl

from intentory.errors import IntentoryError
from intentory.formats.tables.columns import matching
from intentory.formats.tables.table import Table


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
