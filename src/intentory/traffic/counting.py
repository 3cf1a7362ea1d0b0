"""The rules that count nothing twice. docs/workspace.md states them."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from intentory.progress import log
from intentory.traffic.ledger import Entry, Ledger, on_days
from intentory.traffic.repeats import Print, held_whole, past_overlap
from intentory.traffic.tally import Tally, starts_with

_RECURRING = 0.9  # of a log's queries, for a like-named file to be another version of it
_RECENT = 10  # logs at other paths that a window may continue; all would take quadratic time


@dataclass(frozen=True)
class Counting:
    """Takes the logs of one run into a ledger."""

    ledger: Ledger
    source: str | None  # as the user named it
    together: Collection[str]  # the names of all the logs of this run

    def add(self, new: Tally, read_again: Callable[[range], Tally]) -> bool:
        """Take in a log, and say how it was counted. False if it adds nothing.

        `read_again` gives the tally of some of its rows.
        """
        name, order = Path(new.name).name, new.checksums
        rivals = [e for e in self.ledger.entries if self.source in (None, e.source) or not e.named]
        fresh = self._past_window(new, rivals)
        if 0 < len(fresh) < new.rows:
            log.info(
                f"{name} overlaps an earlier log by {new.rows - len(fresh):,} rows: only its "
                f"{len(fresh):,} new rows add."
            )
            new = read_again(fresh)
        copies = [entry for entry in rivals if entry.print == new.print]
        if not fresh or any(self.source in (None, entry.source) for entry in copies):
            log.info(f"{name} has been read before, so it adds nothing.")
            return False
        earlier = self._take_back(new, rivals, copies)
        overwritten = not new.days and any(_same_place(entry, new) for entry in rivals)
        if overwritten and not earlier and new.rows == len(order):
            log.info(f"{name} has other rows than before and no dates, so both versions count.")
        kin = self._kin(new, rivals, earlier)
        source = self.source or (kin[-1].source if kin else None)
        self._replace_days({source, *(entry.source for entry in kin)}, new)
        if not self.source and not any(_shared_days(entry, new) for entry in kin):
            self._note_shared_days(new)
        self.ledger.append(new, source, order)
        return True

    def _past_window(self, new: Tally, rivals: list[Entry]) -> range:
        """The rows to count: all, unless the log is undated and starts within an earlier one."""
        if new.days:
            return range(new.rows)
        recent = rivals[-_RECENT:]
        orders = (
            self.ledger.order(entry)
            for entry in rivals
            if (entry.name == new.name or entry in recent) and not _is_reread(entry, new)
        )
        fresh = past_overlap(new.checksums, (order for order in orders if order is not None))
        # A log that holds earlier ones whole takes their place instead.
        _, held = held_whole(new.checksums, {entry.print for entry in rivals})
        return fresh if len(fresh) < new.rows - held else range(new.rows)

    def _take_back(self, new: Tally, rivals: list[Entry], copies: list[Entry]) -> list[Entry]:
        """Empty the entries whose rows the new log brings again, and give them."""
        name = Path(new.name).name
        holds, repeated = held_whole(new.checksums, {e.print for e in self.ledger.entries})
        others = [entry for entry in rivals if entry not in copies]
        namesakes = [entry for entry in others if _same_place(entry, new)]
        stale = [e for e in namesakes if _is_reread(e, new) or self._is_edited(e, new, holds)]
        held = [entry for entry in others if entry.print in holds and entry not in stale]
        if stale:
            log.info(f"{name} was read before with other options or rows. These replace those.")
        elif copies:
            log.info(f"{name} has been read before, and now counts under this --source.")
        elif held:
            log.info(f"{name} has grown: only its {new.rows - repeated:,} new rows add.")
        for entry in (*stale, *copies):
            self.ledger.forget(entry)
        for entry in held:
            self.ledger.empty(entry)
        return [*stale, *copies, *held]

    def _kin(self, new: Tally, rivals: list[Entry], taken_back: list[Entry]) -> list[Entry]:
        """The entries that have the new log's source."""
        namesakes = [entry for entry in self.ledger.entries if _same_place(entry, new)]
        by_path = [] if any(self._is_cut(entry, new) for entry in namesakes) else namesakes
        kin = [*taken_back, *(e for e in rivals if e in by_path or self._is_alike(e, new))]
        if self.source:  # an earlier log of no named source joins this only if it plainly repeats
            return [entry for entry in kin if entry.name == new.name or _same_days(entry, new)]
        return kin

    def _replace_days(self, sources: set[str | None], new: Tally) -> None:
        replaced: set[str] = set()
        again = new.file and any(entry.name == new.name for entry in self.ledger.entries)
        for entry in self.ledger.entries:
            # Logs given together are parts of one export, unless they plainly repeat each other.
            sibling = again and entry.name != new.name and entry.name in self.together
            rival = (entry.number <= self.ledger.earlier and not sibling) or _same_days(entry, new)
            if entry.source in sources and rival and (shared := _shared_days(entry, new)):
                self.ledger.drop_days(entry, shared)
                replaced |= shared
        if replaced:
            log.info(
                f"{Path(new.name).name} overlaps what was read from its source: "
                f"{len(replaced)} of its days replace the earlier ones."
            )

    def _note_shared_days(self, new: Tally) -> None:
        earlier = self.ledger.entries[: self.ledger.earlier]
        if sharing := [entry for entry in earlier if _shared_days(entry, new)]:
            log.info(
                f"{Path(new.name).name} shares days with {Path(sharing[-1].name).name} but has "
                "other rows, so both count. Logs given the same --source replace shared days."
            )

    def _is_edited(self, entry: Entry, new: Tally, holds: set[Print]) -> bool:
        """Whether an undated log is the entry's with a few rows changed."""
        if entry.days or new.days or entry.print in holds:
            return False
        old, fresh = (
            rows.group_by("key", "url").agg(pl.sum("count")).select(pl.struct(pl.all()).hash())
            for rows in (self.ledger.scan(entry), new.traffic)
        )
        return _share(old, fresh) >= _RECURRING

    def _is_cut(self, entry: Entry, new: Tally) -> bool:
        """Whether the new log goes on within the entry's last day, as a rotated one does."""
        meet = bool(entry.days and new.days) and max(entry.days) == min(new.days)
        return meet and self._recurring(entry, new) < _RECURRING

    def _is_alike(self, entry: Entry, new: Tally) -> bool:
        """Whether the shared days show that two logs have one source."""
        if _same_days(entry, new):
            return True
        alike = entry.number <= self.ledger.earlier and _undated(entry.name) == _undated(new.name)
        return alike and self._recurring(entry, new) >= _RECURRING

    def _recurring(self, entry: Entry, new: Tally) -> float:
        """The share of the entry's queries on shared days that the new log has on the same day."""
        if not (shared := _shared_days(entry, new)):
            return 0.0
        old, fresh = (
            rows.filter(on_days(shared)).select(pl.struct("day", "key").hash().unique())
            for rows in (self.ledger.scan(entry), new.traffic)
        )
        return _share(old, fresh)


def _same_place(entry: Entry, new: Tally) -> bool:
    """The same path, and the same sheet in it. Frames and pipes have no place."""
    if entry.file is None or new.file is None:
        return False
    return (entry.name, entry.file["sheet"]) == (new.name, new.file["sheet"])


def _is_reread(entry: Entry, new: Tally) -> bool:
    """Whether the new log is the entry's file, read with other options."""
    if not (entry.file and new.file and _same_place(entry, new)):
        return False
    return new.file["options"] != entry.file["options"] and starts_with(new.name, entry.file)


def _shared_days(entry: Entry, new: Tally) -> set[str]:
    return entry.days.keys() & new.days.keys()


def _same_days(entry: Entry, new: Tally) -> bool:
    """Whether at least half of the shared days are the same, row for row."""
    same = [entry.days[day] == new.days[day] for day in _shared_days(entry, new)]
    return 2 * sum(same) >= len(same) > 0


def _share(old: pl.LazyFrame, fresh: pl.LazyFrame) -> float:
    """Of the values in one column, the share that the other has too."""
    values = old.collect().to_series()
    return int(values.is_in(fresh.collect().to_series().implode()).sum()) / max(len(values), 1)


def _undated(name: str) -> str:
    return re.sub(r"[\d\W_]+", "", name)
