"""A workspace's traffic, by source and day, and the rules that count nothing twice."""

import json
import re
import shutil
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, replace
from datetime import date
from pathlib import Path
from typing import Self

import polars as pl

from intentory.progress import log
from intentory.storage import atomic_file
from intentory.workspace.tally import Tally

_RECURRING = 0.9  # of the shared days' queries, for two like-named files to be one source


@dataclass(frozen=True)
class Entry:
    """One log that was taken in. It stays after its rows are replaced, to be recognised."""

    number: int
    name: str
    source: str
    rows: int
    checksum: int
    days: dict[str, int]  # the checksum of each day that it still holds
    where: dict[str, str]
    size: int | None  # of the file


class Traffic:
    """The `traffic` folder of a run: a list of entries, and a table for each."""

    def __init__(self, run: Path) -> None:
        self._folder = run / "traffic"
        self._list = self._folder / "entries.json"
        listed = json.loads(self._list.read_bytes()) if self._list.exists() else []
        self.entries = [Entry(**entry) for entry in listed]
        self._earlier = len(self.entries)  # the entries of earlier runs come first

    @classmethod
    def carried_over(cls, earlier: Path | None, run: Path) -> Self:
        """The traffic of a new run, starting from that of the `earlier` one."""
        if earlier:
            shutil.copytree(earlier / "traffic", run / "traffic", copy_function=shutil.copyfile)
        else:
            (run / "traffic").mkdir()
        return cls(run)

    def scan(self) -> pl.LazyFrame:
        """key, day, url, count, clicks."""
        return pl.scan_parquet([self._file(entry) for entry in self.entries], glob=False)

    def add(self, new: Tally, source: str | None, where: Mapping[str, str]) -> bool:
        """Take in a log, and say how it was counted. False if it adds nothing."""
        file = Path(new.name)
        size = file.stat().st_size if file.is_file() else None
        rivals = [entry for entry in self.entries if source in (None, entry.source)]
        if any((entry.rows, entry.checksum) == (new.rows, new.checksum) for entry in rivals):
            log.info(f"{file.name} has been read before, so it adds nothing.")
            return False
        refiltered = [
            e for e in rivals if size and (e.name, e.size) == (new.name, size) and e.where != where
        ]
        starts = [e for e in rivals if (e.rows, e.checksum) in new.edges and e not in refiltered]
        if refiltered:
            log.info(f"{file.name} was read before with another filter. These rows replace those.")
        if starts:
            log.info(
                f"{file.name} has grown: only its {new.rows - starts[-1].rows:,} new rows add."
            )
        for entry in refiltered:  # forgotten, so that the first filter can be used again
            self._keep(replace(entry, rows=0, checksum=0, days={}, size=None), pl.lit(False))
        for entry in starts:
            self._keep(replace(entry, days={}), pl.lit(False))
        source = source or (starts[-1].source if starts else self._source_of(new))
        self._drop_days(source, new)
        number = len(self.entries) + 1
        entry = Entry(number, new.name, source, new.rows, new.checksum, new.days, dict(where), size)
        new.traffic.sink_parquet(self._file(entry))
        self.entries.append(entry)
        self._list.write_text(json.dumps([asdict(e) for e in self.entries]), encoding="utf-8")
        return True

    def _source_of(self, new: Tally) -> str:
        """The same path is the same source. So is a file whose shared days show that it is."""
        for entry in reversed(self.entries):
            if entry.name == new.name or _same_days(entry, new):
                return entry.source
        sharing = [e for e in self.entries[: self._earlier] if e.days.keys() & new.days.keys()]
        alike = [entry for entry in sharing if _undated(entry.name) == _undated(new.name)]
        if alike and self._recurring(alike[-1], new) >= _RECURRING:
            return alike[-1].source
        if sharing:
            log.info(
                f"{Path(new.name).name} shares days with {Path(sharing[-1].name).name} but has "
                "other rows, so both count. Logs given the same --source replace shared days."
            )
        return new.name

    def _recurring(self, entry: Entry, new: Tally) -> float:
        """The share of the entry's queries on shared days that the new log has on the same day."""
        shared = _on(entry.days.keys() & new.days.keys())
        old, fresh = (
            rows.filter(shared)
            .select(pl.struct("day", "key").hash().unique())
            .collect()
            .to_series()
            for rows in (pl.scan_parquet(self._file(entry), glob=False), new.traffic)
        )
        return int(old.is_in(fresh.implode()).sum()) / len(old)

    def _drop_days(self, source: str, new: Tally) -> None:
        replaced: set[str] = set()
        for entry in self.entries:
            # Logs given together are parts of one export, unless they plainly repeat each other.
            rival = entry.number <= self._earlier or _same_days(entry, new)
            if entry.source == source and rival and (shared := entry.days.keys() & new.days.keys()):
                left = {day: checksum for day, checksum in entry.days.items() if day not in shared}
                self._keep(replace(entry, days=left), ~_on(shared))
                replaced |= shared
        if replaced:
            log.info(
                f"{Path(new.name).name} overlaps what was read from its source: "
                f"{len(replaced)} of its days replace the earlier ones."
            )

    def _keep(self, entry: Entry, condition: pl.Expr) -> None:
        self.entries[entry.number - 1] = entry
        with atomic_file(self._file(entry)) as scratch:
            pl.scan_parquet(self._file(entry), glob=False).filter(condition).sink_parquet(scratch)

    def _file(self, entry: Entry) -> Path:
        return self._folder / f"{entry.number}.parquet"


def _same_days(entry: Entry, new: Tally) -> bool:
    """Whether at least half of the shared days are the same, row for row."""
    same = [entry.days[day] == new.days[day] for day in entry.days.keys() & new.days.keys()]
    return 2 * sum(same) >= len(same) > 0


def _on(days: Collection[str]) -> pl.Expr:
    return pl.col("day").is_in([date.fromisoformat(day) for day in days]).fill_null(False)


def _undated(name: str) -> str:
    return re.sub(r"[\d\W_]+", "", name)
