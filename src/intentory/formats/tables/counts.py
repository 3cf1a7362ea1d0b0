"""Counts as people write them."""

import re
import unicodedata
from contextlib import suppress

import polars as pl

from intentory.formats.options import ReadOptions
from intentory.formats.tables.table import Table

BLANK = {"-", "--", "–", "—", "na", "n/a", "#n/a", "nan", "null", "none", "\\n"}
_LARGEST = 10**12  # far from overflowing when summed; beyond it the column holds something else


def read_counts(table: Table, rows: pl.DataFrame, column: str, options: ReadOptions) -> pl.Series:
    """Whole numbers; null where the cell is blank."""
    if rows[column].dtype.is_integer() or rows[column].dtype == pl.String:
        counts = rows[column].cast(pl.Int64, strict=False)
        plain = counts.null_count() == rows[column].null_count()
        if plain and counts.is_between(-_LARGEST, _LARGEST).all():
            return counts
    # A typed number has no mark for thousands: 1.234 is a fraction.
    decimal = "point" if rows[column].dtype.is_numeric() else options.decimal
    cells = rows.select(table.text(column)).to_series()
    return table.parsed(rows, cells, lambda cell: _count(cell, decimal), pl.Int64)


def _count(cell: str, decimal: str | None) -> int | None:
    text = re.sub(r"[\s'’]", "", unicodedata.normalize("NFKC", cell)).lower().replace("−", "-")
    if text in BLANK:
        return None
    if decimal is None and re.fullmatch(r"[+-]?[1-9]\d{0,2}\.\d{3}", text):
        raise ValueError(
            "where the point may mark thousands or decimals. Give --decimal comma for thousands, "
            "or --decimal point."
        )
    if decimal is None and re.fullmatch(r"[+-]?(\d{1,3}(\.\d{3})+(,\d+)?|\d+,\d\d?)", text):
        decimal = "comma" if "," in text or text.count(".") > 1 else "point"
    if decimal == "comma":
        text = text.translate(str.maketrans(".,", ",."))
    with suppress(ValueError):
        if abs(number := float(re.sub(r"(?<=\d),(?=(\d\d,)*\d{3}(?!\d))", "", text))) <= _LARGEST:
            return round(number)
    raise ValueError(
        "which is not a count. Correct it, name another column with --count-column, or give "
        "--count-column none."
    )
