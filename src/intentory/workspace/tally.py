"""One pass over a log: its rows added up, and checksums that recognise it again."""

import zlib
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import polars as pl

from intentory.formats.logs import Log
from intentory.text.key import query_key

_BATCH = 500_000


@dataclass(frozen=True)
class Tally:
    name: str
    columns: str
    rows: int  # kept
    skipped: dict[str, int]  # by reason
    checksum: int  # a sum over rows, so their order does not matter
    edges: set[tuple[int, int]]  # (n, checksum of the first or of the last n rows)
    spellings: pl.DataFrame  # key, text
    traffic: pl.DataFrame  # key, day, url, count, clicks


def tally(log: Log, lengths: Collection[int]) -> Tally:
    """`lengths` are the row counts of earlier logs, which this one may have grown from."""
    skipped = Counter[str]()
    sums, parts = [np.zeros(1, np.uint32)], [_add_up(log.rows.head(0).collect(), "text")]
    for batch in log.rows.collect_batches(chunk_size=_BATCH):
        skipped.update(dict(batch["skipped"].drop_nulls().value_counts().iter_rows()))
        batch = batch.filter(pl.col("skipped").is_null())
        lines = batch.select(pl.concat_str(pl.all(), separator="\t", ignore_nulls=True))
        sums.append(np.fromiter(map(zlib.crc32, lines.to_series().cast(pl.Binary)), np.uint32))
        # What follows ? or # is mostly tracking and session details, and is never needed.
        parts.append(_add_up(batch.with_columns(pl.col("url").str.replace(r"[?#].*", "")), "text"))
    table = pl.concat(parts)
    texts = table["text"].unique(maintain_order=True)
    keys = pl.DataFrame([pl.Series("key", [query_key(text) for text in texts], pl.String), texts])
    running = np.cumsum(np.concatenate(sums), dtype=np.int64)
    rows, checksum = len(running) - 1, int(running[-1])
    edges = {
        (n, int(edge))
        for n in lengths
        if n < rows
        for edge in (running[n], checksum - running[rows - n])
    }
    spellings = keys.unique("key", keep="first", maintain_order=True)
    traffic = _add_up(table.join(keys, on="text"), "key")
    return Tally(log.name, log.columns, rows, dict(skipped), checksum, edges, spellings, traffic)


def _add_up(rows: pl.DataFrame, query: str) -> pl.DataFrame:
    return rows.group_by(query, "day", "url", maintain_order=True).agg(
        pl.col("count", "clicks").sum()
    )
