"""One pass over a log: its rows as a workspace keeps them, and what recognises it again."""

import hashlib
import os
import uuid
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import polars as pl

from intentory.formats.logs import IS_KEPT, read_log
from intentory.formats.options import ReadOptions
from intentory.formats.sources import Source
from intentory.formats.tables.table import lazily
from intentory.text.kinds import prompt_codes
from intentory.text.query_keys import query_keys
from intentory.traffic.entry import ROWS, Content, FileMark

_HEAD = 2**20  # bytes
_FIRST_TEXTS = 100
_PRIME = 2**31 - 1
_CHECKSUM = pl.col("checksum").cast(pl.Int64)
_SUMS = {
    "rows": pl.len(),
    "traffic": pl.sum("count"),
    "checksum": _CHECKSUM.sum(),
    "times": (pl.col("time").cast(pl.Int64) % _PRIME * (_CHECKSUM % _PRIME) % _PRIME).sum(),
    "tallies": (pl.col("count") != 1).sum(),
    "rated": pl.count("failed"),
    "failed": pl.sum("failed"),
    "turns": pl.count("conversation"),
}


@dataclass(frozen=True)
class IncomingLog:
    content: Content
    columns: str  # those used, in words
    skipped: dict[str, int]  # rows, by reason
    file: Path  # its ROWS
    first_texts: list[str]


def read(task: tuple[ReadOptions, Path], source: Source) -> IncomingLog:
    """With these options, into a file in this folder, in constant memory."""
    options, folder = task
    log, file = read_log(source, options), folder / f"{uuid.uuid4().hex}.reading"
    skipped, sums = Counter[str](), Counter[str]()
    days, clocks, first_texts = set[str](), set[object](), list[str]()

    def batches() -> Iterator[pl.DataFrame]:
        for batch in log.batches():
            skipped.update(dict(batch["skipped"].drop_nulls().value_counts().iter_rows()))
            kept = batch.filter(IS_KEPT)
            first_texts.extend(kept["text"].head(_FIRST_TEXTS - len(first_texts)))
            rows = _stored(kept, sums["rows"])
            sums.update(rows.select(**_SUMS).row(0, named=True))
            days.update(map(str, rows["day"].drop_nulls().unique()))
            clocks.update(rows["time"].drop_nulls().dt.time().unique().head(2).cast(pl.Int64))
            yield rows

    lazily(batches, ROWS).sink_parquet(file, compression_level=1, statistics=False)
    # Spreadsheets write a day as its midnight, and a daily tally may carry the hour of its making.
    timed = len(clocks) > 1 or (not sums["tallies"] and any(clocks))
    daily = [] if log.daily is None or days else log.daily.select("day", "count").rows()
    content = Content(
        name=log.name,
        file=_mark(source, options),
        rows=sums["rows"],
        traffic=sums["traffic"],
        checksum=sums["checksum"],
        time_checksum=sums["times"] if timed else None,
        days=sorted(days),
        daily={str(day): count for day, count in daily},
        is_tally=sums["tallies"] > 0,
        conversations=sums["turns"] > 0,
        outcomes=[sums["rated"], sums["failed"]],
    )
    return IncomingLog(content, log.columns, dict(skipped), file, first_texts)


def _stored(rows: pl.DataFrame, start: int) -> pl.DataFrame:
    key = query_keys(rows["text"])
    ids = rows["conversation"].drop_nulls().unique()
    digests = (hashlib.blake2b(each.encode(), digest_size=8).digest() for each in ids)
    numbers = pl.Series(np.frombuffer(b"".join(digests), "<u8"))
    return (
        rows.with_columns(
            key=key,
            text=pl.when(pl.col("text") != key).then("text"),
            # What follows ? or # is mostly tracking and session details, and is never needed.
            url=pl.col("url").str.replace(r"[?#].*", ""),
            conversation=pl.col("conversation").replace_strict(ids, numbers, default=None),
            prompt=prompt_codes(rows["prompt"]) if rows["prompt"].count() else None,
            position=pl.int_range(start, start + len(rows)),
            checksum=_checksums(rows),
        )
        .select(ROWS.names())
        .cast(ROWS)
    )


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


def _checksums(rows: pl.DataFrame) -> pl.Series:
    """Stored in workspaces, so this may never change."""
    cells = "text", "url", "count", "clicks", pl.col("day").cast(pl.Int32)
    lines = rows.select(pl.concat_str(cells, separator="\t", ignore_nulls=True).cast(pl.Binary))
    return pl.Series(
        np.fromiter(map(zlib.crc32, lines.to_series().to_list()), np.uint32, len(rows))
    )
