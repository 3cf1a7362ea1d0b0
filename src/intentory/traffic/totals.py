"""What the counted rows of a ledger add up to."""

import polars as pl

from intentory.text.query_keys import query_ids
from intentory.traffic.entry import Entry
from intentory.traffic.ledger import Ledger


def changed_logs(before: Ledger, after: Ledger) -> tuple[list[Entry], list[Entry]]:
    """The logs that do not count as they did: as they were, and as they are."""
    was, now = ({(e.id, e.counted, e.reduced) for e in each.entries} for each in (before, after))
    return (
        [e for e in before.entries if (e.id, e.counted, e.reduced) not in now],
        [e for e in after.entries if (e.id, e.counted, e.reduced) not in was],
    )


def turns(ledger: Ledger) -> pl.DataFrame:
    """id, conversation, position (among its user's turns, from 0) and prompt."""
    # Logs may number their conversations alike, so an id holds only within its stream.
    logs = [
        ledger.counted(entry)
        .drop_nulls("conversation")
        .with_columns(stream=entry.stream, log=entry.id)
        for entry in ledger.entries
        if entry.content.conversations
    ]
    rows = pl.concat(logs or [ledger.counted().clear().with_columns(stream=0, log=0)])
    table = (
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
        .collect()
    )
    return table.drop("key").with_columns(query_ids(table["key"]))


def logs_table(ledger: Ledger) -> pl.DataFrame:
    """`counted` is the part of a log's traffic that no other log repeats or replaces."""
    rows = []
    for entry in ledger.entries:
        log, period = entry.content, entry.content.period or (None, None)
        sizes = log.rows, log.traffic, entry.counted
        rows.append((entry.id, log.name, entry.source, *period, *sizes))
    texts = dict.fromkeys(["file", "source", "first_day", "last_day"], pl.String)
    schema = {"id": pl.Int64, **texts, **dict.fromkeys(["rows", "traffic", "counted"], pl.Int64)}
    table = pl.DataFrame(rows, schema, orient="row")
    return table.with_columns(pl.col("first_day", "last_day").str.to_date("%Y-%m-%d"))
