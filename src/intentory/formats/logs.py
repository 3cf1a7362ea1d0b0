"""Query logs in one shape."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property

import polars as pl

from intentory import limits
from intentory.formats import log_columns, non_queries
from intentory.formats.log_columns import MEASURES
from intentory.formats.messages import find_message
from intentory.formats.options import ReadOptions
from intentory.formats.outcomes import find_outcomes
from intentory.formats.sources import Source, source_name
from intentory.formats.speakers import find_speakers, users_only
from intentory.formats.tables.columns import is_named_for, matching
from intentory.formats.tables.counts import read_counts
from intentory.formats.tables.dates import Days, read_times
from intentory.formats.tables.opening import open_table
from intentory.formats.tables.records.products import ROLES
from intentory.formats.tables.search_console import daily_traffic
from intentory.formats.tables.table import lazily
from intentory.formats.turns import read_turns

ROWS = pl.Schema(
    {
        "text": pl.String(),
        "url": pl.String(),
        "count": pl.Int64(),  # the traffic
        "clicks": pl.Int64(),  # real ones only
        "day": pl.Date(),
        "time": pl.Datetime("us"),  # as written, whatever the time zone; null with only a day
        "conversation": pl.String(),  # its id, which means something within this log only
        "turn": pl.Int64(),  # orders a conversation's rows; not consecutive
        "prompt": pl.String(),  # the agent's turn just before
        "failed": pl.Boolean(),  # null for a row without an outcome
        "skipped": pl.String(),  # null for a row to keep, else why it is left out
    }
)
IS_KEPT = pl.col("skipped").is_null()


def read_log(source: Source, options: ReadOptions) -> "Log":
    return Log(source, options)


class Log:
    def __init__(self, source: Source, options: ReadOptions) -> None:
        self.name, self._options = source_name(source), options
        table = whole = open_table(source, options)
        if table.product:  # a ticket's `url` is no click, nor its `count` traffic
            columns = matching(table.schema, [*ROLES, *options.columns])
            table = replace(table, schema=pl.Schema({c: table.schema[c] for c in columns}))
        used = self._used = log_columns.find_roles(table, options)  # the column in each role
        query = used["query"]
        self._message = find_message(table, options, query)
        is_ticket = len(self._message.columns) > 1
        if is_ticket and not options.url_column:
            used.pop("url", None)
        speakers = find_speakers(table, query)
        used |= log_columns.conversation_roles(table, query, speakers)
        self._outcomes = find_outcomes(whole, options, set(used.values()))
        self._outcome_columns = self._outcomes.failed.meta.root_names() if self._outcomes else []
        if not options.count_column and not (speakers or is_ticket):
            log_columns.refuse_unnamed_count(table, used, self._outcome_columns)
        self._table = users_only(table, speakers, query, options)
        self._speaker = speakers[0] if speakers else None
        self._is_chat = speakers or "conversation" in used or is_named_for(query, "of_messages")
        self._measures = [role for role in MEASURES if role in used]
        self.daily = None  # `day` and `count`, where an export has them apart from its rows
        if self._measures and "date" not in used and isinstance(source, str | os.PathLike):
            self.daily = daily_traffic(source, table, used[self._measures[0]])

    @property
    def columns(self) -> str:
        """The columns used, in words."""
        if self._table.product:
            failed = f", {self._outcomes.note} as failed" if self._outcomes else ""
            return f"{self._table.product}, {self._message} as query{failed}"
        named = {role: f"`{column}`" for role, column in self._used.items()}
        named["query"] = str(self._message)
        if self._outcomes:
            named["failed"] = self._outcomes.note
        return ", ".join(f"{column} as {role}" for role, column in named.items())

    @property
    def rows(self) -> pl.LazyFrame:
        return lazily(self.batches, ROWS)

    @property
    def kept(self) -> pl.LazyFrame:
        """The rows that are not skipped."""
        return self.rows.filter(IS_KEPT)

    def batches(self) -> Iterator[pl.DataFrame]:
        """The rows, in order and in bounded memory."""
        table, used = self._table, self._used
        days = Days(table, used["date"], self._options) if "date" in used else None
        turns, failed = None, self._outcomes.failed if self._outcomes else None
        if "conversation" in used or (self._speaker and self._outcomes):
            turns = read_turns(table, used, self._speaker, failed)
        for batch, rows in self._counted():
            if days:
                day = days.read(batch)
                clock = read_times(table, batch, used.get("time", used["date"]))
                time = day.cast(pl.Datetime("us")) + clock.cast(pl.Duration("us"))
                rows = rows.with_columns(day=day, time=time)
            if turns is not None:
                rows = rows.hstack(turns.slice(rows["row"][0], len(rows)))
            elif failed is not None:
                rows = rows.hstack(batch.select(failed=failed))
            missing = (pl.lit(None).alias(name) for name in ROWS if name not in rows.columns)
            yield rows.with_columns(missing).select(ROWS.names()).cast(ROWS)

    def _counted(self, totals: bool = True) -> Iterator[tuple[pl.DataFrame, pl.DataFrame]]:
        """Each batch's cells, and its rows with text, url, count, clicks and skipped."""
        table, used, measures, start = self._table, self._used, self._measures, 0
        columns = [*used.values(), *self._message.columns, *self._outcome_columns]
        for batch in table.numbered(columns):
            rows = self._texts(batch).with_row_index("row", start)
            start += len(rows)
            if totals and measures and rows["text"].str.contains(non_queries.MAY_BE_TOTAL).any():
                total = pl.col("row").is_in(self._totals)
                rows = rows.with_columns(
                    skipped=pl.when(total).then(pl.lit("total row")).otherwise("skipped")
                )
            if rows["skipped"].count():  # blank them, so that their bad cells raise no error
                keep = rows["skipped"].is_null()
                batch = batch.with_columns(pl.when(keep).then(pl.col(set(used.values()))))
            counts = {
                role: read_counts(table, batch, used[role], self._options) for role in measures
            }
            yield batch, _with_traffic(rows.with_columns(**counts), counts)

    @cached_property
    def _totals(self) -> list[int]:
        """Takes a pass of its own, so only once a row looks like a total."""
        kept = (rows.filter(IS_KEPT) for _, rows in self._counted(totals=False))
        return non_queries.total_rows(kept, "impressions" in self._used)

    def _texts(self, batch: pl.DataFrame) -> pl.DataFrame:
        table, used, text = self._table, self._used, pl.col("text")
        header = [pl.col(c) == c for c in used.values() if table.schema[c] == pl.String]
        rows = batch.select(
            text=self._message.text,
            url=table.text(used.get("url")),
            wanted=table.where,
            by_user=table.users,
            header=pl.all_horizontal(header) if len(header) > 1 else False,
        )
        reasons = {
            "not matching --where": ~pl.col("wanted"),
            "not a user's turn": ~pl.col("by_user"),
            "no query": text.is_null(),
            "repeated header": pl.col("header"),
        }
        if not self._is_chat:
            reasons["placeholder"] = text.is_in(non_queries.PLACEHOLDERS)
        # These two are slow and seldom apply, so a quick check comes first.
        if rows.select((text.str.len_bytes() > limits.TEXT_CHARACTERS).any()).item():
            reasons[non_queries.TOO_LONG] = text.str.len_chars() > limits.TEXT_CHARACTERS
        if rows["text"].is_between(pl.lit("/"), pl.lit("0")).any():
            payload = non_queries.PAYLOAD if self._is_chat else non_queries.SURE_PAYLOAD
            reasons["button payload"] = text.str.contains(payload)
        return rows.select("text", "url", skipped=non_queries.skip_reason(reasons))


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
