"""Dates and times of day, as people and programs write them."""

import re
import unicodedata
from contextlib import suppress
from datetime import date, timedelta

import polars as pl

from intentory.formats.options import ReadOptions
from intentory.formats.tables.table import Table

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_SECOND, _DAY = 1_000_000, 86_400_000_000  # in microseconds
_CLOCK = (
    r"(?i)(?:^|[\sT,]+|(?<day>日))(?<half>上午|下午)?(?<h>[0-9]{1,2}):(?<m>[0-9]{2})"
    r"(?::(?<s>[0-9]{2})(?:[.,](?<f>[0-9]+))?)?\s*(?<noon>[ap]\.? ?m\.?)?"
)
_ZONE = r"(\s*[a-z]{1,4})?(\s*[+\-][\d:]+)?"
# Seconds since 1970, with or without thousandths, millionths or billionths.
_UNIX = r"^([0-9]{10})(?:[0-9]{3}){0,3}(?:\.[0-9]+)?$"
_SERIAL = r"^([0-9]{5})(\.[0-9]+)?$"  # a spreadsheet's day, and the part of it that has passed
_COMPACT = r"^([0-9]{8})(?:T?([0-9]{2})([0-9]{2})([0-9]{2})Z?)?$"
_YEAR_FIRST = r"(\d{4})[/.\-年] ?(\d{1,2})(?:[/.\-月] ?(\d{1,2}))?[日月]?"
_YEAR_LAST = r"^(\d{1,2})([/.\-]) ?(\d{1,2})[/.\-] ?(\d{4}|\d\d)$"


class Days:
    """Reads one column, and remembers whether it puts the day or the month first."""

    def __init__(self, table: Table, column: str, options: ReadOptions) -> None:
        self._table, self._column, self._order = table, column, options.date_order

    def read(self, rows: pl.DataFrame) -> pl.Series:
        """The day as written, whatever the time zone; null for a blank or a time alone."""
        cells = rows[self._column]
        if cells.dtype in (pl.Date, pl.Datetime):
            return cells.dt.date()
        if cells.dtype == pl.String:
            days = cells.str.strip_chars_start().str.head(10).str.to_date("%Y-%m-%d", strict=False)
            if days.null_count() == cells.null_count() and (days.dt.year() > 999).all():
                return days
        return self._table.parsed(rows, self._without_times(rows), self._day, pl.Date)

    def _without_times(self, rows: pl.DataFrame) -> pl.Series:
        """A log has few distinct days, so what is left can be read one value at a time."""
        cell = pl.first()
        day = pl.coalesce(
            pl.from_epoch(cell.str.extract(_UNIX).cast(pl.Int64)).dt.date().cast(pl.String),
            cell.str.extract(_COMPACT),
            cell.str.extract(_SERIAL),
            cell.str.replace(_CLOCK + _ZONE, "$day").str.strip_chars(),
        )
        return rows.select(self._table.text(self._column)).select(day.replace("", None)).to_series()

    def _day(self, cell: str) -> date | None:
        text = unicodedata.normalize("NFKC", cell).lower()
        if text in ("-", "na", "n/a", "nat", "null", "none"):
            return None
        if re.fullmatch(r"\d{5}", text):  # a spreadsheet's serial number
            return date(1899, 12, 30) + timedelta(int(text))
        months = [word[:3] for word in re.findall("[a-z]+", text) if word[:3] in _MONTHS]
        year = month = day = 0
        if found := re.fullmatch(r"(\d{4})(\d\d)(\d\d)", text) or re.fullmatch(_YEAR_FIRST, text):
            year, month, day = map(int, found.groups("1"))
        elif found := re.fullmatch(_YEAR_LAST, text):
            day, month, year = int(found[1]), int(found[3]), int(found[4])
            self._order = self._order or ("dmy" if found[2] == "." else self._find_order())
            if self._order == "mdy":
                day, month = month, day
        elif len(months) == 1 and len(numbers := re.findall(r"\d{1,9}", text)) == 2:
            day, month, year = int(numbers[0]), _MONTHS.index(months[0]) + 1, int(numbers[1])
        with suppress(ValueError):
            return date(year + 2000 if year < 100 else year, month, day)
        raise ValueError(
            "which is not a date. Correct it, or see --date-order and --date-column (none reads no "
            "dates)."
        )

    def _find_order(self) -> str:
        """Any date in the column with a number over 12 settles it."""
        for rows in self._table.numbered([self._column]):
            for cell in self._without_times(rows).drop_nulls().unique(maintain_order=True):
                if (found := re.match(_YEAR_LAST, cell)) and max(int(found[1]), int(found[3])) > 12:
                    return "dmy" if int(found[1]) > 12 else "mdy"
        raise ValueError("where the day or the month may come first. Give --date-order dmy or mdy.")


def read_times(table: Table, rows: pl.DataFrame, column: str) -> pl.Series:
    """Microseconds since midnight, as written whatever the time zone; null without a time."""
    cells = rows[column]
    if cells.dtype in (pl.Datetime, pl.Time):
        return cells.dt.time().cast(pl.Int64) // 1000
    if cells.dtype in (pl.Date, pl.Duration) or cells.dtype.is_nested():
        return pl.repeat(None, len(rows), dtype=pl.Int64, eager=True)
    cells = rows.select(table.text(column)).to_series()
    if cells.str.slice(10, 1).is_in(["T", " "]).all():  # the usual style, and far faster
        rest = cells.str.slice(11).str.strip_suffix("Z").str.strip_suffix("+00:00")
        clock = rest.str.to_time("%H:%M:%S%.f", strict=False, cache=False)
        if clock.null_count() == cells.null_count():
            return clock.cast(pl.Int64) // 1000
    distinct, cell = cells.drop_nulls().unique(), pl.first()
    fraction = _microseconds(cell.str.slice(10).str.replace(".", "", literal=True))
    unix = cell.str.extract(_UNIX).cast(pl.Int64) * _SECOND % _DAY + fraction
    # A serial number is exact to the millisecond at best.
    serial = (cell.str.extract(_SERIAL, 2).cast(pl.Float64) * (_DAY // 1000)).round() * 1000
    found = distinct.to_frame().select(pl.coalesce(unix, serial.cast(pl.Int64))).to_series()
    if found.has_nulls():
        found = found.fill_null(_on_the_clock(distinct))
    return cells.replace_strict(distinct, found, default=None, return_dtype=pl.Int64)


def _on_the_clock(cells: pl.Series) -> pl.Series:
    parts = cells.str.replace(_COMPACT, "$2:$3:$4").str.extract_groups(_CLOCK).struct.unnest()
    hour, minute, second = (pl.col(name).cast(pl.Int64) for name in "hms")
    half = pl.coalesce("half", "noon").str.to_lowercase().str.head(1)
    afternoon = half.is_in(["p", "下"]).cast(pl.Int64)
    hour = pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * afternoon)
    seconds = (hour * 60 + minute) * 60 + second.fill_null(0)
    time = seconds * _SECOND + _microseconds(pl.col("f"))
    return parts.select(pl.when(hour < 24, minute < 60).then(time)).to_series()


def _microseconds(decimals: pl.Expr) -> pl.Expr:
    return decimals.fill_null("").str.pad_end(6, "0").str.head(6).cast(pl.Int64, strict=False)
