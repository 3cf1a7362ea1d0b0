"""Search Console's export. Its names follow the interface's language, so its shape decides."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import polars as pl

from intentory.errors import IntentoryError
from intentory.formats.files import File, open_archive, suffix_of
from intentory.formats.options import ReadOptions
from intentory.formats.tables.columns import TEXT
from intentory.formats.tables.delimited import find_dialect, head_of, open_delimited
from intentory.formats.tables.table import Table

_RATE = r"^([\d.,]+\s?%|%[\d.,]+|0\.\d+|[01])$"
_MOST_FILES = 12  # an export has seven
# Scripts without capitals cannot tell queries from countries, so there the header does.
_QUERIES = "クエリ|查询|查詢|검색어|쿼리|بحث|שאילת|ค้นหา|क्वेरी"


@dataclass(frozen=True)
class Report:
    """A table of what is counted, clicks, impressions, CTR and position."""

    table: Table
    of: str  # "queries", "pages", "dates", or "names" such as countries and devices
    clicks: str
    impressions: str


def as_report(table: Table) -> Report | None:
    if len(table.schema) != 5 or any(kind.is_nested() for kind in table.schema.dtypes()):
        return None
    names = table.schema.names()
    what, *counts, rate, _ = table.head.select(table.text(name) for name in names)
    numbers = all(each.str.contains(r"^\d[\d\s.,'’]*$").all() for each in counts)
    if not (numbers and rate.count() and rate.str.contains(_RATE).all()):
        return None
    looks = {"pages": r"^[a-z\-]+://", "dates": r"^\d{4}-\d\d-\d\d", "names": r"^\p{Lu}"}
    of = next((of for of, look in looks.items() if what.str.contains(look).all()), "queries")
    sizes = {
        c.name: c.str.replace_all(r"\D", "").cast(pl.Float64, strict=False).sum() for c in counts
    }
    clicks, impressions = sorted(sizes, key=sizes.__getitem__)
    return Report(table, of, clicks, impressions)


def export_of(path: str | os.PathLike[str]) -> dict[str, tuple[File, Report]]:
    """The `queries` and `dates` of an export, zipped or unpacked. Empty if it is something else."""
    if Path(path).is_dir():
        files = [File(str(each)) for each in sorted(islice(Path(path).glob("*.csv"), 50))]
    elif suffix_of(path) == ".zip":
        with open_archive(path) as archive:
            names = [name for name in archive.namelist() if not re.search(r"(^|/)[._]", name)]
        files = [File(os.fspath(path), name) for name in names if suffix_of(name) == ".csv"]
    else:
        return {}
    reports = list(_reports(files)) if len(files) <= _MOST_FILES else []
    queries = [(file, report) for file, report in reports if report.of == "queries"]
    named = [each for each in queries if re.search(_QUERIES, each[1].table.schema.names()[0])]
    dates = [(file, report) for file, report in reports if report.of == "dates"]
    if len(named or queries) != 1 or len(reports) == 1 or len(dates) > 1:
        return {}
    return dict(zip(("queries", "dates"), (named or queries) + dates, strict=False))


def _reports(files: Iterable[File]) -> Iterable[tuple[File, Report]]:
    options = ReadOptions()
    for file in files:
        with suppress(IntentoryError):  # not of an export: its own reader will say what is wrong
            found = find_dialect(head_of(file, options), options, TEXT, ",")
            if found and (report := as_report(open_delimited(file, options, found[1]))):
                yield file, report
