"""Adding a log to a ledger, and working out which rows count."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

import polars as pl

from intentory.errors import IntentoryError
from intentory.progress import log
from intentory.traffic.entry import Content, Entry, on_days
from intentory.traffic.ledger import Ledger
from intentory.traffic.overlap import cell, held_whole
from intentory.traffic.pair import Pair
from intentory.traffic.reading import IncomingLog, starts_with
from intentory.traffic.rules import Relation, by_resemblance, by_rows

_RECENT = 10  # undated logs of other sources to look for a window in; all would take quadratic time
_ALL = pl.lit(True)


@dataclass
class Counter:
    ledger: Ledger
    replaced: int = 0  # traffic, so far

    def mark_given(self, names: Collection[str], run: int) -> None:
        """Note the logs at these paths as given in this run, with any new ones."""
        latest = {entry.content.name: entry for entry in self.ledger.entries if entry.content.file}
        for name in latest.keys() & set(names):
            latest[name].runs.append(run)

    def add(self, reading: IncomingLog, source: str | None, replace: bool, run: int) -> None:
        content, name = reading.content, Path(reading.content.name).name
        # Logs under different names always add up.
        rivals = [e for e in self.ledger.entries if source is None or e.source in (None, source)]
        reread = [old.id for old in rivals if _is_reread(old, content)]
        outdated = {each for entry in rivals for each in entry.reread}
        for old in (old for old in rivals if old.id in reread and not old.content.whole):
            # Format 1 kept only the rows that still counted, so the file may have more.
            is_alone = sum(each.stream == old.stream for each in rivals) == 1
            if is_alone and old.counted < content.traffic:
                outdated.add(old.id)
        for old in [old for old in rivals if old.id not in outdated]:
            # With --replace or other outcomes, an identical log is added again to take precedence.
            if old.content.equals(content) and (
                replace or content.outcomes not in ([0, 0], old.content.outcomes)
            ):
                rivals.remove(old)
                self._withdraw(old)
            elif old.content.equals(content):
                log.info(f"{name} has the same rows as {old}, so it adds nothing.")
                self._join(old, old, source)
                old.runs = sorted({*old.runs, run})
                return
            elif old.content.has_place_of(content) and run in old.runs[1:]:
                old.runs.remove(run)  # the file's earlier version was not given in this run
        new = self.ledger.append(reading, source=source, replace=replace, runs=[run], reread=reread)
        doubts = [pair.old for pair in self._settle(new, rivals, ask=True) if pair.in_doubt]
        if doubts and not source:
            log.info(
                f"Without dates, nothing proves that {new} repeats {doubts[-1]}, so both "
                "count. If it is that log exported again, give it again with --replace."
            )

    def remove(self, id: int) -> None:
        """Take a log out, and settle the others again in the order in which they came."""
        entries = self.ledger.entries
        if not (found := [entry for entry in entries if entry.id == id]):
            ids = ", ".join(str(entry.id) for entry in entries)
            raise IntentoryError(f"There is no log {id}. The workspace has: {ids}.")
        if len(entries) == 1:
            raise IntentoryError(
                f"Log {id} is the workspace's only one. Add another first, or delete the folder."
            )
        self._withdraw(found[0])

    def _withdraw(self, gone: Entry) -> None:
        self.ledger.remove(gone)
        touched = [entry for entry in self.ledger.entries if entry.stream == gone.stream]
        for entry in touched:
            self.ledger.reset(entry)
        for entry in (entry for entry in touched if entry.content.whole):  # format 1's are settled
            self._settle(entry, [old for old in touched if old.id < entry.id], ask=False)

    def _settle(self, new: Entry, earlier: list[Entry], ask: bool) -> list[Pair]:
        """Drop the rows that a new log and the earlier ones would count twice."""
        earlier = self._absorb(new, [old for old in earlier if old.counted or not old.reduced])
        recent = {old.id for old in earlier[-_RECENT:]}
        pairs = [Pair(self.ledger, old, new, old.id in recent) for old in earlier]
        relations = {pair: by_rows(pair) for pair in pairs}
        for pair in (pair for pair in pairs if relations[pair] == Relation.ONCE):
            self._join(pair.old, new)
        continued = [pair.old for pair in pairs if pair.same_stream or pair.same_place]
        relations = {pair: _final_relation(pair, relations[pair], continued, ask) for pair in pairs}
        acts = {Relation.REPLACE: self._replace, Relation.ONCE: self._once, Relation.RUN: self._run}
        if Relation.RUN in relations.values() and not new.content.period:
            del acts[Relation.REPLACE]  # an undated window replaces no other log
        for relation, act in acts.items():  # this order never drops both copies of a row
            for pair in (pair for pair in pairs if relations[pair] == relation):
                act(pair)
                self._join(pair.old, new)
        return pairs

    def _absorb(self, new: Entry, earlier: list[Entry]) -> list[Entry]:
        """Drop the overlap with logs that the new one rereads or contains. Returns the others."""
        for old in (old for old in earlier if old.id in new.reread):
            log.info(f"{new} is another reading of the file of {old}, and replaces it.")
            self.replaced += self._drop(old, _ALL)
            self._join(old, new)
        earlier = [old for old in earlier if old.id not in new.reread]
        candidates = [old for old in earlier if _may_have_grown(old.content, new.content)]
        fingerprints = [old.content.fingerprint for old in candidates]
        held = held_whole(self.ledger.checksums(new), fingerprints) if candidates else {}
        for old in (old for old in candidates if old.content.fingerprint in held):
            if new.content.days:  # its days must stay whole, to be compared with later logs
                self._drop(old, _ALL)
            else:
                self._drop(new, _at_positions(held[old.content.fingerprint]))
            self._join(old, new)
            earlier.remove(old)
        return earlier

    def _once(self, pair: Pair) -> None:
        """Each event counts in the log that has more of it. Without times each day does, and
        without dates each query. Ratings come late, so other outcomes break a tie."""
        unit = cell(True) if pair.timed else pl.col("day" if pair.dated else "key").alias("cell")
        sums = pl.sum("count", "failed"), pl.count("failed").alias("rated")
        before, after = (
            self.ledger.counted(entry).group_by(unit).agg(sums) for entry in (pair.old, pair.new)
        )
        both = before.join(after, on="cell", suffix="_new").collect()
        more, rated, failed = (
            pl.col(f"{name}_new").cast(pl.Int64) - pl.col(name)
            for name in ("count", "rated", "failed")
        )
        rerated = (rated > 0) | ((rated == 0) & (failed != 0))
        grown = (more > 0) | ((more == 0) & rerated)
        for entry, units in ((pair.old, both.filter(grown)), (pair.new, both.filter(~grown))):
            if len(units):
                self._drop(entry, unit.is_in(units["cell"].implode()).fill_null(False))
            if pair.dated and not pair.timed:  # a part of a day is no evidence from now on
                partial = units.filter(pl.col("count") != pl.col("count_new"))["cell"]
                entry.replaced_days = sorted({*entry.replaced_days, *partial.cast(pl.String)})

    def _run(self, pair: Pair) -> None:
        self._drop(pair.new, _at_positions(pair.run))

    def _replace(self, pair: Pair) -> None:
        old, new = pair.old, pair.new
        rows, days = _ALL, old.content.days
        if pair.timed:
            time = pl.col("time") if pair.shift is None else pl.col("time").dt.truncate("1m")
            span = self.ledger.whole(new).select(first=time.min(), last=time.max()).collect().row(0)
            rows = (time + (pair.shift or timedelta())).is_between(*span).fill_null(False)
            days = new.content.days[1:-1]
        elif old.content.days and new.content.period:
            days = new.content.days or list(new.content.daily)
            rows = on_days(days)
        old.replaced_days = sorted({*old.replaced_days, *days} & {*old.content.days})
        self.replaced += (dropped := self._drop(old, rows))
        log.info(f"{new} replaces traffic of {dropped:,} in {old}.")

    def _drop(self, entry: Entry, rows: pl.Expr) -> int:
        return self.ledger.keep(entry, self.ledger.counted(entry).filter(~rows))

    def _join(self, old: Entry, new: Entry, source: str | None = None) -> None:
        """Merge two logs' streams. All their logs get the source name that either has."""
        streams, source = (old.stream, new.stream), source or new.source or old.source
        for entry in (entry for entry in self.ledger.entries if entry.stream in streams):
            entry.stream, entry.source = min(streams), entry.source or source


def _final_relation(pair: Pair, relation: Relation, continued: list[Entry], ask: bool) -> Relation:
    """Revise a pair's relation, now that it is known which logs the new one has `continued`."""
    if relation != Relation.ONCE and not pair.same_source and _is_apart(pair.old, continued):
        return Relation.ADD
    if relation == Relation.UNSETTLED and pair.same_stream:  # it has joined that stream since
        relation = by_rows(pair)
    unasked = Relation.REPLACE
    if relation == Relation.ADD:
        relation, unasked = by_resemblance(pair), Relation.ADD
    if relation == Relation.UNSETTLED and ask:
        raise _question(pair)
    return unasked if relation == Relation.UNSETTLED else relation


def _is_apart(old: Entry, continued: list[Entry]) -> bool:
    """Whether a log is known to be other traffic than those that the new one continues."""
    if any(each.stream == old.stream for each in continued):
        return False
    return any(
        old.source not in (None, each.source) or len({*old.content.days} & {*each.content.days}) > 1
        for each in continued
    )


def _may_have_grown(old: Content, new: Content) -> bool:
    """Whether to look for all of the old log in the new. With times, events are compared."""
    if (old.timed and new.timed) or old.daily or new.daily or old.rows >= new.rows:
        return False
    return old.has_place_of(new) or (not old.days and not new.days and old.rows > 1)


def _is_reread(old: Entry, new: Content) -> bool:
    """Whether the new log is the old one's file, read with other options or by a later release."""
    if not (old.content.file and new.file and old.content.has_place_of(new)):
        return False
    differs = new.file["options"] != old.content.file["options"] or not old.content.whole
    return differs and starts_with(new.name, old.content.file)


def _at_positions(rows: range) -> pl.Expr:
    return pl.col("position").is_between(rows.start, rows.stop, closed="left")


def _question(pair: Pair) -> IntentoryError:
    old, new, shared = pair.old.content, pair.new.content, "many rows"
    if (period := pair.shared_period) and period[0] <= period[1]:
        shared = " to ".join(sorted(set(period)))
    earlier = old.name if pair.together else f"log {pair.old.id} ({old.name})"
    apart = "they are separate parts" if pair.together else "it is separate traffic"
    return IntentoryError(
        f"{new.name} shares {shared} with {earlier}, and the rows do not show whether that is the "
        f"same traffic. Nothing was changed. If {apart}, add --source NAME and both count. If it "
        "is the same traffic exported again, add --replace."
    )
