"""The `traffic` folder of a run: the list of logs, each one's rows, and those that count."""

import json
import os
import shutil
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import polars as pl

from intentory.storage import atomic_file
from intentory.storage.parts import from_stored, to_stored
from intentory.traffic.entry import ROWS, Entry
from intentory.traffic.overlap import Checksums
from intentory.traffic.reading import IncomingLog

INDEX = "logs.json"
_SAMPLE = 5_000  # rows, whose queries stand for a large log


@dataclass
class Ledger:
    folder: Path
    entries: list[Entry] = field(default_factory=list)  # oldest first
    last_id: int = 0  # ids are never used again
    _samples: dict[int, tuple[pl.DataFrame, float]] = field(default_factory=dict, compare=False)

    @classmethod
    def open(cls, folder: Path) -> Self:
        index = json.loads((folder / INDEX).read_bytes())
        return cls(folder, [from_stored(Entry, each) for each in index["logs"]], index["last_id"])

    @property
    def traffic(self) -> int:
        return sum(entry.counted for entry in self.entries)

    def save(self) -> None:
        for unused in self.folder.glob("*.reading"):
            unused.unlink()
        index = {"logs": [to_stored(entry) for entry in self.entries], "last_id": self.last_id}
        (self.folder / INDEX).write_text(json.dumps(index), encoding="utf-8")

    def carried_to(self, folder: Path) -> Self:
        """A ledger to change, for a new run. Tables are never rewritten in place, so it links."""
        folder.mkdir()
        for table in self.folder.glob("*.parquet") if self.entries else []:
            try:
                os.link(table, folder / table.name)
            except OSError:  # FAT and some network drives have no links
                shutil.copyfile(table, folder / table.name)
        return type(self)(folder, deepcopy(self.entries), self.last_id)

    def whole(self, entry: Entry) -> pl.LazyFrame:
        return scan([self._file(entry)])

    def counted(self, *entries: Entry) -> pl.LazyFrame:
        """The ROWS that count, of these logs or of all."""
        return scan([self.counted_file(entry) for entry in entries or self.entries])

    def counted_file(self, entry: Entry) -> Path:
        return self._file(entry, "-counted" if entry.reduced else "")

    def sample(self, entry: Entry) -> tuple[pl.DataFrame, float]:
        """The rows of the queries whose hash is below some share of all hashes, and that share."""
        if entry.id not in self._samples:
            share = min(1.0, _SAMPLE / entry.content.rows)
            rows = self.whole(entry).select(pl.col("key", "url").hash(), "day", "time", "count")
            self._samples[entry.id] = rows.filter(pl.col("key") / 2**64 <= share).collect(), share
        return self._samples[entry.id]

    def checksums(self, entry: Entry) -> Checksums:
        """Of each row in order. Format 1 kept them apart, and only for logs without dates."""
        file = self._file(entry, "" if entry.content.whole else "-order")
        rows = scan([file] if file.exists() else [])
        return rows.select("checksum").collect().to_series().to_numpy()

    def append(self, reading: IncomingLog, **given: Any) -> Entry:
        self.last_id += 1
        entry = Entry(self.last_id, reading.content, stream=self.last_id, **given)
        reading.file.rename(self._file(entry))
        self.entries.append(entry)
        self.reset(entry)
        return entry

    def remove(self, entry: Entry) -> None:
        self.entries.remove(entry)
        for suffix in ("", "-counted", "-order"):
            self._file(entry, suffix).unlink(missing_ok=True)

    def reset(self, entry: Entry) -> None:
        """Let all of a log count, as if it were the only one."""
        entry.counted = entry.content.traffic
        entry.replaced_days, entry.reduced = [], False
        self._file(entry, "-counted").unlink(missing_ok=True)

    def keep(self, entry: Entry, rows: pl.LazyFrame) -> int:
        """Count only these of its counted rows from now on. Gives the traffic that this drops."""
        with atomic_file(self._file(entry, "-counted")) as scratch:
            rows.select(ROWS.names()).sink_parquet(scratch)
        entry.reduced, before = True, entry.counted
        entry.counted = int(self.counted(entry).select(pl.sum("count")).collect().item())
        return before - entry.counted

    def _file(self, entry: Entry, suffix: str = "") -> Path:
        return self.folder / f"{entry.id}{suffix}.parquet"


def scan(files: list[Path]) -> pl.LazyFrame:
    if not files:
        return pl.LazyFrame(schema=ROWS)
    return pl.scan_parquet(files, schema=ROWS, missing_columns="insert", glob=False)
