"""Query logs in one shape."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from intentory import limits
from intentory.errors import IntentoryError
from intentory.formats.files import suffix_of
from intentory.formats.options import ReadOptions
from intentory.formats.sources import Source, source_name
from intentory.formats.tables import columns as usual
from intentory.formats.tables import find_column, open_table, text_column
from intentory.formats.tables.columns import matching
from intentory.formats.tables.counts import read_counts
from intentory.formats.tables.dates import Days
from intentory.formats.tables.search_console import as_report, export_of
from intentory.formats.tables.table import Table, lazily
from intentory.formats.tables.times import read_times

ROWS = pl.Schema(
    {
        "text": pl.String(),
        "url": pl.String(),
        "count": pl.Int64(),  # the traffic
        "clicks": pl.Int64(),  # real ones only
        "day": pl.Date(),
        "time": pl.Datetime("us"),  # as written, whatever the time zone; null with only a day
        "skipped": pl.String(),  # null for a row to keep, else why it is left out
    }
)
TOO_LONG = f"over {limits.TEXT_CHARACTERS:,} characters"
_PAYLOAD = r"(?s)^/[A-Za-z_][\w.+\-]*(\{.*\})?$"
_TOTALS = ("total", "totals", "grand total", "sum", "总计", "合计")
_USERS = (
    *("user", "customer", "visitor", "human", "inbound", "incoming", "in", "false"),
    *("用户", "客户"),
)
_BOTS = {"bot", "chatbot", "agent", "assistant", "机器人", "客服"}


@dataclass(frozen=True)
class Log:
    name: str
    _table: Table
    _used: Mapping[str, str]  # the column in each role
    _options: ReadOptions
    daily: pl.DataFrame | None = None  # `day` and `count`, where an export has them apart

    @property
    def columns(self) -> str:
        """The columns used, in words."""
        return ", ".join(f"`{column}` as {role}" for role, column in self._used.items())

    @property
    def rows(self) -> pl.LazyFrame:
        return lazily(self.batches, ROWS)

    def batches(self) -> Iterator[pl.DataFrame]:
        """ROWS, in order and in bounded memory."""
        table, used, traffic = self._table, self._used, 0
        days = Days(table, used["date"], self._options) if "date" in used else None
        for batch in table.numbered(list(used.values())):
            rows = self._texts(batch)
            if rows["skipped"].count():  # what a skipped row holds is no cause to stop
                keep = rows["skipped"].is_null()
                batch = batch.with_columns(pl.when(keep).then(pl.col(set(used.values()))))
            counts = {
                role: read_counts(table, batch, used[role], self._options)
                for role in ("count", "impressions", "clicks")
                if role in used
            }
            rows = rows.with_columns(**counts, day=None, time=None)
            if days:
                day = days.read(batch)
                time = read_times(table, batch, used.get("time", used["date"]), day)
                rows = rows.with_columns(day=day, time=time)
            rows = _with_traffic(rows, counts)
            traffic += int(rows["count"].sum())
            last = rows.row(-1, named=True)
            if counts and str(last["text"]).lower() in _TOTALS and 2 * last["count"] == traffic:
                rows[-1, "skipped"] = "total row"
            yield rows.select(ROWS.names()).cast(ROWS)

    def _texts(self, batch: pl.DataFrame) -> pl.DataFrame:
        table, used, text = self._table, self._used, pl.col("text")
        header = [pl.col(c) == c for c in used.values() if table.schema[c] == pl.String]
        rows = batch.select(
            text=table.text(used["query"]),
            url=table.text(used["url"]) if "url" in used else pl.lit(None, pl.String),
            wanted=table.where,
            header=pl.all_horizontal(header) if len(header) > 1 else False,
        )
        reasons = {
            "not matching --where": ~pl.col("wanted"),
            "no query": text.is_null(),
            "repeated header": pl.col("header"),
        }
        # These two are dear and seldom apply, so a cheap look comes first.
        if rows.select((text.str.len_bytes() > limits.TEXT_CHARACTERS).any()).item():
            reasons[TOO_LONG] = text.str.len_chars() > limits.TEXT_CHARACTERS
        if rows["text"].is_between(pl.lit("/"), pl.lit("0")).any():
            reasons["button payload"] = text.str.contains(_PAYLOAD)
        skipped = pl.coalesce(pl.when(test).then(pl.lit(why)) for why, test in reasons.items())
        return rows.select("text", "url", skipped=skipped)


def _with_traffic(rows: pl.DataFrame, counts: Mapping[str, pl.Series]) -> pl.DataFrame:
    traffic = pl.coalesce(*counts, pl.lit(1, pl.Int64))
    if "clicks" in counts:
        clicks = pl.col("clicks").fill_null(0)
    else:  # a URL beside impressions was shown, not clicked
        clicks = pl.lit(0) if set(counts) == {"impressions"} else traffic
    negative = pl.any_horizontal(False, *(pl.col(role) < 0 for role in counts))
    return rows.with_columns(
        count=traffic,
        clicks=pl.when(pl.col("url").is_not_null()).then(clicks).otherwise(0),
        skipped=pl.when(negative).then(pl.lit("negative count")).otherwise("skipped"),
    )


def read_log(source: Source, options: ReadOptions) -> Log:
    table = open_table(source, options)
    known = matching(table.schema, usual.TEXT) and matching(table.schema, usual.IMPRESSIONS)
    report = None if known else as_report(table)
    if report and report.of == "queries" and not options.text_column:
        options = replace(options, text_column=table.schema.names()[0])
    used = {"query": text_column(table, options, source)}
    for role, names, named in (
        ("url", usual.URL, options.url_column),
        ("impressions", [report.impressions] if report else usual.IMPRESSIONS, None),
        ("clicks", [report.clicks] if report else usual.CLICKS, None),
        ("count", usual.COUNT, options.count_column),
        ("date", usual.DATE, options.date_column),
    ):
        unwanted = options.count_column if role in ("impressions", "clicks") else named
        column = None if unwanted == "none" else find_column(table, names, named, source)
        if column and (named or column not in used.values()):
            used[role] = column
    if used.get("count") == used.get("impressions"):
        used.pop("count", None)
    if "date" in used and (clock := _time_column(table, used["date"])):
        used["time"] = clock
    _refuse_mixed_speakers(table, options)
    return Log(source_name(source), table, used, options, _daily(source, table, used))


def _time_column(table: Table, date: str) -> str | None:
    """The column that gives the time of day, if the date column has only days."""
    others = [column for column in matching(table.schema, usual.TIME) if column != date]
    if not others or (rows := next(iter(table.numbered([date, *others])), None)) is None:
        return None
    rows = rows.head(1000)
    day = pl.repeat(0, len(rows), dtype=pl.Date, eager=True)
    timed = (c for c in (date, *others) if read_times(table, rows, c, day).dt.time().max())
    return None if (column := next(timed, None)) == date else column


def _daily(source: Source, table: Table, used: Mapping[str, str]) -> pl.DataFrame | None:
    """Search Console's queries have no dates, but the export has a table of its days."""
    if not isinstance(source, str | os.PathLike) or "date" in used or len(table.schema) != 5:
        return None
    export = export_of(Path(source).parent if suffix_of(source) == ".csv" else source)
    if "dates" not in export or str(export["queries"][0]) not in (table.name, str(Path(source))):
        return None
    dates, options = export["dates"][1], ReadOptions()
    traffic = used.get("count", used.get("impressions"))
    if traffic not in (dates.clicks, dates.impressions):
        return None
    rows = pl.concat(dates.table.numbered(dates.table.schema.names()))
    rows = rows.with_columns(pl.col(traffic).str.replace_all(r"\D", ""))
    return (
        pl.DataFrame(
            {
                "day": Days(dates.table, rows.columns[0], options).read(rows),
                "count": read_counts(dates.table, rows, traffic, options),
            }
        )
        .group_by("day")
        .sum()
        .sort("day")
    )


def _refuse_mixed_speakers(table: Table, options: ReadOptions) -> None:
    speakers = matching(table.schema, usual.SPEAKER) or _both_sides(table)
    if not speakers or matching(speakers, [name.removesuffix("!") for name in options.where]):
        return
    column = speakers[0]
    for batch in table.numbered([column]):
        cells = batch.filter(table.where).select(table.text(column).drop_nulls()).to_series()
        values = cells.unique(maintain_order=True).head(50).to_list()
        if len(values) > 1 or (values and not options.where):
            user = next((value for value in values if value.lower() in _USERS), "VALUE")
            quote = "'" if " " in column + user else ""
            raise IntentoryError(
                f"{table.name} says who speaks in its column `{column}` "
                f"({', '.join(value[:20] for value in values[:6])}), and a bot's own turns would "
                f"top the ranking. Keep the users' turns with --where {quote}{column}={user}"
                f"{quote}, or every row with --where '{column}=*'."
            )


def _both_sides(table: Table) -> list[str]:
    """The columns whose name may mean a speaker, and whose first rows name a user and a bot."""
    columns = matching(table.schema, usual.MAYBE_SPEAKER)
    if not columns or (first := next(iter(table.numbered(columns)), None)) is None:
        return []
    cells = first.select(table.text(column).str.to_lowercase() for column in columns)
    return [each.name for each in cells if each.is_in(_BOTS).any() and each.is_in(_USERS).any()]
