"""A workspace's traffic, by source and day, and the rules that count nothing twice."""

import json
import re
import shutil
from collections.abc import Collection
from dataclasses import asdict, dataclass, replace
from datetime import date
from pathlib import Path
from typing import Self

import polars as pl

from intentory.progress import log
from intentory.storage import atomic_file
from intentory.workspace.tally import FileMark, Tally, starts_with

_RECURRING = 0.9  # of a log's queries, for a like-named file to be another version of it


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

    def add(self, new: Tally, source: str | None, together: Collection[str] = ()) -> bool:
        """Take in a log, and say how it was counted. False if it adds nothing.

        `together` names all the logs of this run.
        """
        rivals = [e for e in self.entries if source in (None, e.source) or not e.named]
        copies = [e for e in rivals if (e.rows, e.checksum) == (new.rows, new.checksum)]
        if any(source in (None, entry.source) for entry in copies):
            log.info(f"{Path(new.name).name} has been read before, so it adds nothing.")
            return False
        earlier = self._take_back(new, rivals, copies)
        namesakes = [entry for entry in self.entries if _same_place(entry, new)]
        by_path = [] if any(self._is_cut(entry, new) for entry in namesakes) else namesakes
        kin = [*earlier, *(e for e in rivals if e in by_path or self._is_kin(e, new))]
        if source:  # an earlier log of no named source joins this one only if it plainly repeats
            kin = [entry for entry in kin if entry.name == new.name or _same_days(entry, new)]
        number = len(self.entries) + 1
        own = source or (kin[-1].source if kin else f"#{number}")
        self._drop_days({own, *(entry.source for entry in kin)}, new, together)
        if not source and not any(entry.days.keys() & new.days.keys() for entry in kin):
            self._note_shared_days(new)
        entry = Entry(number, new.name, own, new.rows, new.checksum, new.days, new.file)
        new.traffic.sink_parquet(self._file(entry))
        self.entries.append(entry)
        self._list.write_text(json.dumps([asdict(e) for e in self.entries]), encoding="utf-8")
        return True

    def _take_back(self, new: Tally, rivals: list[Entry], copies: list[Entry]) -> list[Entry]:
        """Empty the entries whose rows the new log brings again, and give them."""
        name = Path(new.name).name
        others = [entry for entry in rivals if entry not in copies]
        namesakes = [entry for entry in others if _same_place(entry, new)]
        stale = [entry for entry in namesakes if self._is_redone(entry, new)]
        held = [e for e in others if (e.rows, e.checksum) in new.holds and e not in stale]
        if stale:
            log.info(f"{name} was read before with other options or rows. These replace those.")
        elif copies:
            log.info(f"{name} has been read before, and now counts under this --source.")
        elif held:
            log.info(f"{name} has grown: only its {new.rows - new.repeated:,} new rows add.")
        elif namesakes and not new.days:
            log.info(f"{name} has other rows than before and no dates, so both versions count.")
        for entry in (*stale, *copies):  # forgotten, so that the first options can be used again
            self._keep(replace(entry, rows=0, checksum=0, days={}, file=None), pl.lit(False))
        for entry in held:
            self._keep(replace(entry, days={}), pl.lit(False))
        return [*stale, *copies, *held]

    def _is_redone(self, entry: Entry, new: Tally) -> bool:
        """Whether a log at the entry's path is that file read another way, or lightly edited."""
        assert entry.file is not None
        assert new.file is not None
        if new.file["options"] != entry.file["options"] and starts_with(new.name, entry.file):
            return True
        if entry.days or new.days or (entry.rows, entry.checksum) in new.holds:
            return False
        old, fresh = (
            rows.group_by("key", "url").agg(pl.sum("count")).select(pl.struct(pl.all()).hash())
            for rows in (self._rows(entry), new.traffic)
        )
        return _share(old, fresh) >= _RECURRING

    def _is_cut(self, entry: Entry, new: Tally) -> bool:
        """Whether the new log goes on within the entry's last day, as a rotated one does."""
        meet = bool(entry.days and new.days) and max(entry.days) == min(new.days)
        return meet and self._recurring(entry, new) < _RECURRING

    def _is_kin(self, entry: Entry, new: Tally) -> bool:
        """Whether the shared days show that two logs have one source."""
        if _same_days(entry, new):
            return True
        alike = entry.number <= self._earlier and _undated(entry.name) == _undated(new.name)
        return alike and self._recurring(entry, new) >= _RECURRING

    def _note_shared_days(self, new: Tally) -> None:
        if sharing := [e for e in self.entries[: self._earlier] if e.days.keys() & new.days.keys()]:
            log.info(
                f"{Path(new.name).name} shares days with {Path(sharing[-1].name).name} but has "
                "other rows, so both count. Logs given the same --source replace shared days."
            )

    def _recurring(self, entry: Entry, new: Tally) -> float:
        """The share of the entry's queries on shared days that the new log has on the same day."""
        if not (shared := entry.days.keys() & new.days.keys()):
            return 0.0
        old, fresh = (
            rows.filter(_on(shared)).select(pl.struct("day", "key").hash().unique())
            for rows in (self._rows(entry), new.traffic)
        )
        return _share(old, fresh)

    def _drop_days(self, sources: set[str], new: Tally, together: Collection[str]) -> None:
        replaced: set[str] = set()
        again = new.file and any(entry.name == new.name for entry in self.entries)
        for entry in self.entries:
            # Logs given together are parts of one export, unless they plainly repeat each other.
            sibling = again and entry.name != new.name and entry.name in together
            rival = (entry.number <= self._earlier and not sibling) or _same_days(entry, new)
            shared = entry.days.keys() & new.days.keys()
            if entry.source in sources and rival and shared:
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
            self._rows(entry).filter(condition).sink_parquet(scratch)

    def _rows(self, entry: Entry) -> pl.LazyFrame:
        return pl.scan_parquet(self._file(entry), glob=False)

    def _file(self, entry: Entry) -> Path:
        return self._folder / f"{entry.number}.parquet"


def _same_place(entry: Entry, new: Tally) -> bool:
    """The same path, and the same sheet in it. Frames and pipes have no place."""
    if entry.file is None or new.file is None:
        return False
    return (entry.name, entry.file["sheet"]) == (new.name, new.file["sheet"])


def _same_days(entry: Entry, new: Tally) -> bool:
    """Whether at least half of the shared days are the same, row for row."""
    same = [entry.days[day] == new.days[day] for day in entry.days.keys() & new.days.keys()]
    return 2 * sum(same) >= len(same) > 0


def _share(old: pl.LazyFrame, fresh: pl.LazyFrame) -> float:
    """Of the values in one column, the share that the other has too."""
    values = old.collect().to_series()
    return int(values.is_in(fresh.collect().to_series().implode()).sum()) / max(len(values), 1)


def _on(days: Collection[str]) -> pl.Expr:
    return pl.col("day").is_in([date.fromisoformat(day) for day in days]).fill_null(False)


def _undated(name: str) -> str:
    return re.sub(r"[\d\W_]+", "", name)
