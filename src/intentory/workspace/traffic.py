"""A workspace's traffic, by source and day, and the rules that count nothing twice."""

import json
import re
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path

import polars as pl

from intentory.progress import log
from intentory.workspace.tally import Tally

_SAME_QUERIES = 0.5  # of the shared days' queries, for two like-named files to be one source


@dataclass(frozen=True)
class Entry:
    """One log that was taken in. It stays after its rows are replaced, to be recognised."""

    number: int
    name: str
    source: str
    rows: int
    checksum: int


class Traffic:
    """The `traffic` folder of a run: a list of entries, and a table for each."""

    def __init__(self, run: Path) -> None:
        self._folder = run / "traffic"
        listed = self._folder / "entries.json"
        self.entries = (
            [Entry(**e) for e in json.loads(listed.read_bytes())] if listed.exists() else []
        )
        self._before_this_run = len(self.entries)

    @classmethod
    def carried_over(cls, earlier: Path | None, run: Path) -> "Traffic":
        """The traffic of a new run, starting from that of the `earlier` one."""
        if earlier:
            shutil.copytree(earlier / "traffic", run / "traffic", copy_function=shutil.copyfile)
        else:
            (run / "traffic").mkdir()
        return cls(run)

    def scan(self) -> pl.LazyFrame:
        """key, day, url, count, clicks."""
        return pl.scan_parquet([self._file(entry) for entry in self.entries], glob=False)

    def add(self, new: Tally, source: str | None) -> bool:
        """Take in a log, and say how it was counted. False if it adds nothing."""
        label = Path(new.name).name
        rivals = [e for e in self.entries if source in (None, e.source)]
        if any((e.rows, e.checksum) == (new.rows, new.checksum) for e in rivals):
            log.info(f"{label} has been read before, so it adds nothing.")
            return False
        starts = [e for e in rivals if (e.rows, e.checksum) in new.edges]
        for entry in starts:
            self._keep(entry, pl.lit(False))
        if starts:
            log.info(f"{label} has grown: {new.rows - starts[-1].rows:,} rows are new.")
        source = source or (starts[-1].source if starts else self._source_of(new))
        self._drop_days(source, new, label)
        entry = Entry(len(self.entries) + 1, new.name, source, new.rows, new.checksum)
        new.traffic.write_parquet(self._file(entry))
        self.entries.append(entry)
        listed = json.dumps([asdict(entry) for entry in self.entries], indent=1)
        (self._folder / "entries.json").write_text(listed, encoding="utf-8")
        return True

    def _source_of(self, new: Tally) -> str:
        """The same path is the same source. So is a file whose shared days show that it is."""
        same_path = [entry for entry in self.entries if entry.name == new.name]
        if same_path:
            return same_path[-1].source
        for entry in reversed(self.entries):
            if self._continues(entry, new):
                return entry.source
        return new.name

    def _continues(self, entry: Entry, new: Tally) -> bool:
        shared = self._on_days_of(entry, new).group_by("day", "key").agg(pl.col("count").sum())
        if shared.is_empty():
            return False
        fresh = new.traffic.join(shared, on="day", how="semi")
        fresh = fresh.group_by("day", "key").agg(again=pl.col("count").sum())
        both = shared.join(fresh, on=["day", "key"], how="full", coalesce=True)
        days = both.group_by("day").agg(
            same=pl.col("count").eq_missing("again").all() & (pl.len() > 1)
        )
        recurring = len(both.drop_nulls()) / len(shared)
        alike = _undated(entry.name) == _undated(new.name) and entry.number <= self._before_this_run
        if days["same"].sum() * 2 >= len(days) or (alike and recurring >= _SAME_QUERIES):
            return True
        if entry.number <= self._before_this_run:
            log.info(
                f"{Path(new.name).name} shares {len(days)} days with {Path(entry.name).name} but "
                "has other rows, so both count. Logs given the same --source replace shared days."
            )
        return False

    def _drop_days(self, source: str, new: Tally, label: str) -> None:
        # Files given together under one --source are parts of one export, not versions of it.
        older = [
            entry
            for entry in self.entries
            if entry.source == source
            and (entry.number <= self._before_this_run or source == entry.name)
        ]
        replaced = set()
        for entry in older:
            if days := set(self._on_days_of(entry, new)["day"].unique()):
                self._keep(entry, ~pl.col("day").is_in(list(days)).fill_null(False))
                replaced |= days
        if replaced:
            log.info(
                f"{label} replaces {len(replaced)} days that were read before from its source."
            )

    def _on_days_of(self, entry: Entry, new: Tally) -> pl.DataFrame:
        days = new.traffic["day"].drop_nulls().unique().implode()
        rows = pl.scan_parquet(self._file(entry), glob=False)
        return rows.filter(pl.col("day").is_in(days)).select("day", "key", "count").collect()

    def _keep(self, entry: Entry, condition: pl.Expr) -> None:
        kept = pl.scan_parquet(self._file(entry), glob=False).filter(condition).collect()
        self._file(entry).unlink()  # the frame may still map the file
        kept.write_parquet(self._file(entry))

    def _file(self, entry: Entry) -> Path:
        return self._folder / f"{entry.number}.parquet"


def _undated(name: str) -> str:
    return re.sub(r"[\d\W_]+", "", name)
