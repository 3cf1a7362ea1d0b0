"""The traffic that a run stores: an entry for each log taken in, and a table for each entry."""

import json
import re
import shutil
from collections.abc import Collection
from dataclasses import asdict, dataclass, replace
from datetime import date
from pathlib import Path
from typing import Self

import polars as pl

from intentory.storage import atomic_file
from intentory.traffic.repeats import Checksums, Print
from intentory.traffic.tally import FileMark, Tally


@dataclass(frozen=True)
class Entry:
    """One log that was taken in. It stays after its rows are replaced, to be recognised."""

    number: int
    name: str
    source: str  # as the user named it, or else # and the number of its first entry
    rows: int
    checksum: int
    days: dict[str, int]  # the checksum of each day that it still holds
    file: FileMark | None

    @property
    def named(self) -> bool:
        """Whether the user said what its source is."""
        return not re.fullmatch(r"#\d+", self.source)

    @property
    def print(self) -> Print:
        return self.rows, self.checksum


class Ledger:
    """The `traffic` folder of a run."""

    def __init__(self, run: Path) -> None:
        self._folder = run / "traffic"
        self._list = self._folder / "entries.json"
        listed = json.loads(self._list.read_bytes()) if self._list.exists() else []
        self.entries = [Entry(**entry) for entry in listed]
        self.earlier = len(self.entries)  # the entries of earlier runs come first

    @classmethod
    def carried_over(cls, earlier: Path | None, run: Path) -> Self:
        """The ledger of a new run, starting from that of the `earlier` one."""
        if earlier:
            shutil.copytree(earlier / "traffic", run / "traffic", copy_function=shutil.copyfile)
        else:
            (run / "traffic").mkdir()
        return cls(run)

    def scan(self, *entries: Entry) -> pl.LazyFrame:
        """key, day, url, count and clicks of these entries, or of all."""
        return pl.scan_parquet([self._table(e) for e in entries or self.entries], glob=False)

    def order(self, entry: Entry) -> Checksums | None:
        """The checksum of each row of an undated log, also of rows that an earlier one held."""
        file = self._order(entry)
        return pl.read_parquet(file, glob=False).to_series().to_numpy() if file.exists() else None

    def append(self, new: Tally, source: str | None, order: Checksums) -> None:
        number = len(self.entries) + 1
        entry = Entry(number, new.name, source or f"#{number}", *new.print, new.days, new.file)
        new.traffic.sink_parquet(self._table(entry))
        if not new.days:
            pl.DataFrame({"checksum": order}).write_parquet(self._order(entry))
        self.entries.append(entry)
        self._list.write_text(json.dumps([asdict(e) for e in self.entries]), encoding="utf-8")

    def drop_days(self, entry: Entry, days: Collection[str]) -> None:
        left = {day: checksum for day, checksum in entry.days.items() if day not in days}
        self._keep(replace(entry, days=left), ~on_days(days))

    def empty(self, entry: Entry) -> None:
        """Drop its rows. The log is still recognised."""
        self._keep(replace(entry, days={}), pl.lit(False))

    def forget(self, entry: Entry) -> None:
        """Drop its rows, and let the log count as new if it comes again."""
        self.empty(replace(entry, rows=0, checksum=0, file=None))
        self._order(entry).unlink(missing_ok=True)

    def _keep(self, entry: Entry, condition: pl.Expr) -> None:
        self.entries[entry.number - 1] = entry
        with atomic_file(self._table(entry)) as scratch:
            self.scan(entry).filter(condition).sink_parquet(scratch)

    def _table(self, entry: Entry) -> Path:
        return self._folder / f"{entry.number}.parquet"

    def _order(self, entry: Entry) -> Path:
        return self._folder / f"{entry.number}-order.parquet"


def on_days(days: Collection[str]) -> pl.Expr:
    return pl.col("day").is_in([date.fromisoformat(day) for day in days]).fill_null(False)
