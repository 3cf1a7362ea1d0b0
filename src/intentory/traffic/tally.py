"""One pass over a log: its rows added up, and checksums that recognise it again."""

import io
import os
import sys
import zlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypedDict

import numpy as np
import polars as pl

from intentory.formats.logs import read_log
from intentory.formats.options import ReadOptions
from intentory.formats.sources import Source
from intentory.text.key import query_key
from intentory.traffic.repeats import Checksums, Print

_HEAD = 2**20  # bytes


class FileMark(TypedDict):
    """What recognises a file when it is read again with other options."""

    length: int  # of its start
    checksum: int  # of its start
    sheet: str | None
    options: dict[str, Any]


@dataclass(frozen=True)
class Tally:
    name: str
    columns: str
    skipped: dict[str, int]  # rows, by reason
    checksums: Checksums  # of the rows that are kept
    days: dict[str, int]  # the checksum of each day
    file: FileMark | None
    spellings: pl.DataFrame  # key, text
    parts: list[bytes]  # Parquet, which is small in memory and on the wire

    @property
    def rows(self) -> int:
        return len(self.checksums)

    @cached_property
    def print(self) -> Print:
        """A sum over rows, so their order does not matter."""
        return self.rows, int(self.checksums.sum(dtype=np.int64))

    @property
    def traffic(self) -> pl.LazyFrame:
        """key, day, url, count, clicks. The same three may come again in a later part."""
        return pl.scan_parquet(self.parts)


def tally(options: ReadOptions, source: Source, only: range = range(sys.maxsize)) -> Tally:
    """`only` picks among the rows that are not skipped."""
    log = read_log(source, options)
    skipped, days = Counter[str](), Counter[str]()
    checksums, parts = [np.zeros(0, np.uint32)], []

    def spellings() -> Iterable[pl.DataFrame]:
        passed = 0
        for batch in log.batches():
            skipped.update(dict(batch["skipped"].drop_nulls().value_counts().iter_rows()))
            batch = batch.filter(pl.col("skipped").is_null())
            start, stop = max(only.start - passed, 0), max(only.stop - passed, 0)
            passed, batch = passed + len(batch), batch[start:stop]
            checksums.append(_checksums(batch))
            dated = batch.select("day", sums=pl.Series(checksums[-1], dtype=pl.Int64)).drop_nulls()
            days.update({str(day): n for day, n in dated.group_by("day").sum().iter_rows()})
            texts = batch["text"].unique(maintain_order=True)
            keys = pl.Series("key", list(map(query_key, texts.to_list())), pl.String)
            parts.append(_added_up(batch.join(pl.DataFrame([keys, texts]), on="text")))
            yield pl.DataFrame([keys, texts])

    first = first_spellings(spellings())
    sums, mark = np.concatenate(checksums), _mark(source, options)
    return Tally(log.name, log.columns, dict(skipped), sums, dict(days), mark, first, parts)


def starts_with(path: str, mark: FileMark) -> bool:
    """Whether the file still starts as it did when it was marked."""
    with Path(path).open("rb") as file:
        return zlib.crc32(file.read(mark["length"])) == mark["checksum"]


def _mark(source: Source, options: ReadOptions) -> FileMark | None:
    if not isinstance(source, str | os.PathLike) or source == "-" or not Path(source).is_file():
        return None
    with Path(source).open("rb") as file:
        head = file.read(_HEAD)
    given = {name: value for name, value in asdict(options).items() if value not in (None, {})}
    return FileMark(length=len(head), checksum=zlib.crc32(head), sheet=options.sheet, options=given)


def first_spellings(tables: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """The first row for each key, in time and memory that follow the number of keys."""
    held = [pl.DataFrame(schema={"key": pl.String, "text": pl.String})]

    def merged() -> pl.DataFrame:
        first = pl.concat(held).unique("key", keep="first", maintain_order=True)
        return first.select(pl.all() + "")  # a copy, or each text would keep its batch in memory

    for table in tables:
        held.append(table)
        if sum(map(len, held[1:])) > len(held[0]):
            held = [merged()]
    return merged()


def _checksums(rows: pl.DataFrame) -> Checksums:
    """Stored in workspaces, so this may never change."""
    cells = "text", "url", "count", "clicks", pl.col("day").cast(pl.Int32)
    lines = rows.select(pl.concat_str(cells, separator="\t", ignore_nulls=True).cast(pl.Binary))
    return np.fromiter(map(zlib.crc32, lines.to_series().to_list()), np.uint32, len(rows))


def _added_up(rows: pl.DataFrame) -> bytes:
    # What follows ? or # is mostly tracking and session details, and is never needed.
    url = pl.col("url").str.replace(r"[?#].*", "")
    part = io.BytesIO()
    rows.group_by("key", "day", url).agg(pl.col("count", "clicks").sum()).write_parquet(part)
    return part.getvalue()
