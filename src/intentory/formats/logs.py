"""Query logs in one shape."""

from dataclasses import dataclass

import polars as pl

from intentory.errors import IntentoryError
from intentory.formats.options import ReadOptions
from intentory.formats.tables import Source, find_column, read_table, source_name

TEXT_COLUMNS = ("query", "text", "message", "utterance")


@dataclass(frozen=True)
class Log:
    """`rows` has text, url, count (the traffic), clicks (real ones only), day and skipped.

    `skipped` is null for a row to keep, and otherwise says why it is left out.
    """

    name: str
    rows: pl.LazyFrame
    columns: str  # the columns used, in words


def text_column(frame: pl.LazyFrame, options: ReadOptions, source: Source) -> str:
    if column := find_column(frame, TEXT_COLUMNS, options.text_column, source):
        return column
    raise IntentoryError(
        f"{source_name(source)} has no query column among {', '.join(frame.collect_schema())}. "
        "Name it with --text-column."
    )


def read_log(source: Source, options: ReadOptions) -> Log:
    frame = read_table(source, options)
    found = {
        "query": text_column(frame, options, source),
        "url": find_column(frame, ["url", "page"], options.url_column, source),
        "count": find_column(frame, ["count"], options.count_column, source),
        "impressions": find_column(frame, ["impressions"], None, source),
        "clicks": find_column(frame, ["clicks"], None, source),
        "date": find_column(frame, ["date", "timestamp"], options.date_column, source),
    }
    used = {role: column for role, column in found.items() if column}

    def cell(role: str) -> pl.Expr:
        return (pl.col(used[role]) if role in used else pl.lit(None)).cast(pl.String)

    def number(*roles: str) -> pl.Expr:
        values = (cell(role).cast(pl.Float64, strict=False) for role in roles)
        return pl.coalesce(*values, 1).cast(pl.Int64)

    text = cell("query").str.strip_chars()
    rows = frame.select(
        text=text,
        url=cell("url"),
        count=number("count", "impressions", "clicks"),
        clicks=pl.when(cell("url").is_not_null()).then(number("clicks", "count")).otherwise(0),
        day=cell("date").str.head(10).str.to_date("%Y-%m-%d", strict=False),
        skipped=pl.when(text.fill_null("") == "").then(pl.lit("no query")),
    )
    return Log(source_name(source), rows, ", ".join(f"`{c}` as {r}" for r, c in used.items()))
