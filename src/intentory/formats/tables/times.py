"""The time of day in a timestamp, or in a column of its own."""

import polars as pl

from intentory.formats.tables.table import Table

_SECOND, _DAY = 1_000_000, 86_400_000_000  # in microseconds
_CLOCK = (
    r"(?i)(?:^|[\sT,日])(?<half>上午|下午)?(?<h>[0-9]{1,2}):(?<m>[0-9]{2})"
    r"(?::(?<s>[0-9]{2})(?:[.,](?<f>[0-9]+))?)?\s*(?<noon>[ap]\.?m)?"
)
_COMPACT = r"^[0-9]{8}T?([0-9]{2})([0-9]{2})([0-9]{2})Z?$"


def read_times(table: Table, rows: pl.DataFrame, column: str, days: pl.Series) -> pl.Series:
    """Each day with the time written in `column`, whatever the time zone; null without one."""
    clock = _microseconds(table, rows, column)
    return (days.cast(pl.Datetime("us")) + clock.cast(pl.Duration("us"))).alias("time")


def _microseconds(table: Table, rows: pl.DataFrame, column: str) -> pl.Series:
    """Since midnight."""
    cells = rows[column]
    if cells.dtype in (pl.Datetime, pl.Time):
        return cells.dt.time().cast(pl.Int64) // 1000
    if cells.dtype == pl.Date or cells.dtype == pl.Duration or cells.dtype.is_nested():
        return pl.repeat(None, len(rows), dtype=pl.Int64, eager=True)
    cells = rows.select(table.text(column)).to_series()
    if cells.str.slice(10, 1).is_in(["T", " "]).all():  # the usual style, and far faster
        rest = cells.str.slice(11).str.strip_suffix("Z").str.strip_suffix("+00:00")
        clock = rest.str.to_time("%H:%M:%S%.f", strict=False, cache=False)
        if clock.null_count() == cells.null_count():
            return clock.cast(pl.Int64) // 1000
    distinct = cells.drop_nulls().unique()
    found = distinct.to_frame().select(pl.coalesce(_since_1970(), _serial())).to_series()
    if found.has_nulls():
        found = found.fill_null(_on_the_clock(distinct))
    return cells.replace_strict(distinct, found, default=None, return_dtype=pl.Int64)


def _since_1970() -> pl.Expr:
    """Seconds, with or without thousandths, millionths or billionths."""
    parts = pl.first().str.extract_groups(r"^([0-9]{10})(?:[0-9]{3}){0,3}(?:\.[0-9]+)?$")
    fraction = pl.first().str.slice(10).str.replace(".", "", literal=True)
    return parts.struct[0].cast(pl.Int64) * _SECOND % _DAY + _fraction(fraction)


def _serial() -> pl.Expr:
    """A spreadsheet's fraction of a day, which is exact to the millisecond at best."""
    share = pl.first().str.extract(r"^[0-9]{5}(\.[0-9]+)$").cast(pl.Float64)
    return (share * (_DAY // 1000)).round().cast(pl.Int64) * 1000


def _on_the_clock(cells: pl.Series) -> pl.Series:
    parts = cells.str.replace(_COMPACT, "$1:$2:$3").str.extract_groups(_CLOCK).struct.unnest()
    hour, minute, second = (pl.col(name).cast(pl.Int64) for name in "hms")
    half = pl.coalesce("half", "noon").str.to_lowercase().str.head(1)
    afternoon = half.is_in(["p", "下"]).cast(pl.Int64)
    hour = pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * afternoon)
    seconds = (hour * 60 + minute) * 60 + second.fill_null(0)
    return parts.select(
        pl.when(hour < 24, minute < 60).then(seconds * _SECOND + _fraction(pl.col("f")))
    ).to_series()


def _fraction(digits: pl.Expr) -> pl.Expr:
    return digits.fill_null("").str.pad_end(6, "0").str.head(6).cast(pl.Int64, strict=False)
