"""What the counted rows of a ledger add up to."""

import polars as pl

from intentory.traffic.entry import Entry
from intentory.traffic.ledger import Ledger

_SPELLING = pl.coalesce("text", "key").first().alias("text")


def changed_logs(before: Ledger, after: Ledger) -> tuple[list[Entry], list[Entry]]:
    """The logs that do not count as they did: as they were, and as they are."""
    was, now = ({(e.id, e.counted, e.reduced) for e in each.entries} for each in (before, after))
    return (
        [e for e in before.entries if (e.id, e.counted, e.reduced) not in now],
        [e for e in after.entries if (e.id, e.counted, e.reduced) not in was],
    )


def recounted(queries: pl.DataFrame, before: Ledger, after: Ledger) -> pl.DataFrame:
    """The `queries` of one ledger as those of the next, with the change in `added`. New ones
    follow, with null in the other columns. Only the logs that changed are read."""
    gone, come = changed_logs(before, after)
    if not gone and not come:
        return queries
    rows = [after.counted(*come)] if come else []
    rows += [before.counted(*gone).with_columns(-pl.col("count"))] if gone else []
    changes = (
        pl.concat(rows)
        .group_by("key", maintain_order=True)
        .agg(_SPELLING, added=pl.sum("count"))
        .collect(engine="streaming")
    )
    queries = (
        queries.drop("added")
        .join(changes, on="key", how="full", coalesce=True, maintain_order="left_right")
        .with_columns(pl.col("added").fill_null(0), text=pl.coalesce("text", "text_right"))
        .with_columns(count=pl.col("count").fill_null(0) + pl.col("added"))
        .drop("text_right")
    )
    if gone and len(silent := queries.filter(count=0).select("key")):  # a count of 0 is a query too
        absent = silent.lazy().join(after.counted(), on="key", how="anti").collect()
        queries = queries.join(absent, on="key", how="anti", maintain_order="left")
    return queries


def respelled(queries: pl.DataFrame, ledger: Ledger) -> pl.DataFrame:
    """With each text as the logs that are left first spell it."""
    rows = ledger.counted().filter(pl.col("key").is_in(queries["key"].implode()))
    spellings = rows.group_by("key").agg(_SPELLING).collect(engine="streaming")
    return queries.update(spellings, on="key")


def turns(ledger: Ledger) -> pl.LazyFrame:
    """key, conversation, position (among its user's turns, from 0) and prompt."""
    # Logs may number their conversations alike, so an id holds only within its stream.
    logs = [
        ledger.counted(entry)
        .drop_nulls("conversation")
        .with_columns(stream=entry.stream, log=entry.id)
        for entry in ledger.entries
        if entry.content.conversations
    ]
    rows = pl.concat(logs or [ledger.counted().clear().with_columns(stream=0, log=0)])
    return (
        rows.with_columns(
            conversation=pl.struct("stream", "conversation").rank("dense").cast(pl.UInt64)
        )
        .sort("conversation", "log", "turn", "position")
        .select(
            "key",
            "conversation",
            position=pl.int_range(pl.len(), dtype=pl.UInt32).over("conversation"),
            prompt=pl.col("prompt").fill_null(0),
        )
    )


def logs_table(ledger: Ledger) -> pl.DataFrame:
    """`counted` is the part of a log's traffic that no other log repeats or replaces."""
    rows = [
        (
            e.id,
            e.content.name,
            e.source,
            *(e.content.period or (None, None)),
            e.content.rows,
            e.content.traffic,
            e.counted,
        )
        for e in ledger.entries
    ]
    texts = dict.fromkeys(["file", "source", "first_day", "last_day"], pl.String)
    schema = {"id": pl.Int64, **texts, **dict.fromkeys(["rows", "traffic", "counted"], pl.Int64)}
    table = pl.DataFrame(rows, schema, orient="row")
    return table.with_columns(pl.col("first_day", "last_day").str.to_date("%Y-%m-%d"))
