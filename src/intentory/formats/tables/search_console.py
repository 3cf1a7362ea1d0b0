"""Search Console's export. Its names follow the interface's language, so its shape decides."""

import os
import re
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from intentory.errors import IntentoryError
from intentory.formats.files import File, files_in, suffix_of
from intentory.formats.options import ReadOptions
from intentory.formats.tables.columns import TEXT, is_named_for
from intentory.formats.tables.dates import Days
from intentory.formats.tables.delimited import find_dialect, open_delimited
from intentory.formats.tables.table import Table
from intentory.formats.tables.workbooks import open_sheets

_RATE = r"^([\d.,]+\s?%|%[\d.,]+|0\.\d+|[01])$"
_MOST_FILES = 12  # an export has seven
# The API does not name its keys, so they are known by what they all look like.
_KEYS = {
    "page": r"^[a-z\-]+://\S+$",
    "date": r"^\d{4}-\d\d-\d\d(T\S+)?$",
    "device": "^(DESKTOP|MOBILE|TABLET)$",
    "country": "^[a-z]{3}$",
}


@dataclass(frozen=True)
class Report:
    """A table of what is counted, clicks, impressions, CTR and position."""

    of: str  # "queries", "pages", "dates", or "names" such as countries and devices
    clicks: str
    impressions: str


def as_report(table: Table) -> Report | None:
    names, kinds = table.schema.names(), table.schema.dtypes()
    if table.nested or len(names) != 5 or any(kind.is_nested() for kind in kinds):
        return None
    what, *counts, rate, _ = table.head.select(table.text(name) for name in names)
    numbers = all(each.count() and each.str.contains(r"^\d[\d\s.,'’]*$").all() for each in counts)
    if not (numbers and rate.count() and rate.str.contains(_RATE).all()):
        return None
    looks = {"pages": r"^[a-z\-]+://", "dates": r"^\d{4}-\d\d-\d\d", "names": r"^\p{Lu}"}
    most = (of for of, look in looks.items() if 10 * what.str.contains(look).sum() > 8 * len(what))
    of = next(most, "queries")
    sizes = {
        c.name: c.str.replace_all(r"\D", "").cast(pl.Float64, strict=False).sum() for c in counts
    }
    clicks, impressions = sorted(sizes, key=sizes.__getitem__)
    return Report(of, clicks, impressions)


def export_in(tables: Mapping[str, Table]) -> dict[str, str]:
    """Which of a set of tables are an export's `queries` and `dates`. Empty if it is no export."""
    found = defaultdict(list)
    for name, table in tables.items():
        with suppress(IntentoryError):  # not of an export: its own reader will say what is wrong
            if report := as_report(table):
                found[report.of].append(name)
    # In a script without capitals, queries look like countries, so there the header decides.
    headers = {name: tables[name].schema.names()[0] for name in found["queries"]}
    named = [name for name in headers if is_named_for(headers[name], "search_console_queries")]
    queries, dates = named or found["queries"], found["dates"]
    if len(queries) != 1 or len(dates) > 1 or not (dates or found["pages"]):
        return {}
    return dict(zip(("queries", "dates"), queries + dates, strict=False))


def csv_tables(path: str | os.PathLike[str]) -> dict[str, Table]:
    """Those of a folder or a zip that has few enough to be an export, by name."""
    files = {
        name: file
        for name, file in files_in(path, "*.csv").items()
        if file.suffix == ".csv" and not re.search(r"(^|/)[._]", name)
    }
    if len(files) > _MOST_FILES:
        return {}
    tables, options = {}, ReadOptions()
    for name, file in files.items():
        with suppress(IntentoryError):
            if found := find_dialect(file.head(options), options, TEXT, ","):
                tables[name] = open_delimited(file, options, found[1])
    return tables


def daily_traffic(
    path: str | os.PathLike[str], queries: Table, measure: str
) -> pl.DataFrame | None:
    """`day` and `count`, if `queries` is of an export at `path`. Its own rows have no dates."""
    suffix, options = suffix_of(path), ReadOptions()
    if suffix not in (".csv", ".zip", ".xlsx") or not as_report(queries):
        return None
    if suffix == ".xlsx":
        tables = open_sheets(File.of(path), options, TEXT)
    else:
        tables = csv_tables(Path(path).parent if suffix == ".csv" else path)
    export = {role: tables[name] for role, name in export_in(tables).items()}
    if "dates" not in export or Path(export["queries"].name) != Path(queries.name):
        return None
    if measure not in (dates := export["dates"]).schema:
        return None
    rows = pl.concat(dates.numbered(dates.schema.names()))
    days = Days(dates, rows.columns[0], options).read(rows)
    counts = rows[measure].str.replace_all(r"\D", "").cast(pl.Int64, strict=False)
    return pl.DataFrame({"day": days, "count": counts}).group_by("day").sum().sort("day")


def with_named_keys(rows: pl.DataFrame) -> pl.DataFrame:
    """The API's rows, with a column for each of their `keys`."""
    keys: dict[str, pl.Series] = {}
    for index in range(rows.select(pl.col("keys").list.len().max()).item() or 0):
        values = rows["keys"].list.get(index, null_on_oob=True)
        looks = [name for name, pattern in _KEYS.items() if values.str.contains(pattern).all()]
        keys[next((n for n in [*looks, "query"] if n not in keys), f"key_{index + 1}")] = values
    if "query" not in keys and "country" in keys:  # a few queries of three letters
        keys["query"] = keys.pop("country")
    return rows.drop("keys").with_columns(**keys)
