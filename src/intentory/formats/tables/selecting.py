"""The columns and rows of a table that the user asked for, or that have the usual names."""

from collections.abc import Mapping, Sequence

import polars as pl

from intentory.errors import IntentoryError
from intentory.formats.options import ReadOptions
from intentory.formats.tables.columns import TEXT, matching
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
    if column := find_column(table, TEXT, named):
        return column
    remedy = (
        "Name it with --text-column. If the file has no header, give --header-line 0, or --layout "
        "orcas or sogouq. If these are not its columns, see --header-line and --delimiter."
    )
    raise missing_column(table, "query column", remedy)


def condition(table: Table, where: Mapping[str, str]) -> pl.Expr:
    condition = pl.lit(True)
    for name, value in where.items():
        if (value := str(value).strip().lower()) == "*":
            continue
        if not (found := matching(table.schema, [name.removesuffix("!")])):
            what = f"column `{name.removesuffix('!')}` for --where"
            raise missing_column(table, what, f"--where '{name}=*' keeps every row.")
        cell = table.text(found[0]).str.to_lowercase().fill_null("")
        holds = cell.is_in([value, *map(str.strip, value.split("|"))])
        condition &= ~holds if name.endswith("!") else holds
    return condition
