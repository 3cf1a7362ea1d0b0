"""Adding a log to a ledger, and working out which rows count."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import compress
from pathlib import Path

import numpy as np
import polars as pl

from intentory.errors import IntentoryError
from intentory.progress import log
from intentory.traffic import rules
from intentory.traffic.entry import Content, Entry
from intentory.traffic.ledger import Ledger
from intentory.traffic.overlap import Cells, Overlap, cell
from intentory.traffic.reading import Reading, starts_with
from intentory.traffic.repeats import held_whole, shared_run
from intentory.traffic.resemblance import (
    Probe,
    only_touch,
    share_rows,
    share_time_and_queries,
    shift_between,
)
from intentory.traffic.rules import Pair, Relation

_RECENT = 10  # undated logs of other sources to look for a window in; all would take quadratic time
_COMMON = 5  # times in a log
_ALL = pl.lit(True)


@dataclass
class Counter:
    ledger: Ledger
    replaced: int = 0  # traffic, so far
    _doubt: Pair | None = None  # the latest undated pair that might be one log
    _probes: dict[tuple[int, bool], Cells] = field(default_factory=dict)
    _sampled: dict[int, Probe] = field(default_factory=dict)
    _shifts: dict[tuple[int, int], timedelta] = field(default_factory=dict)  # of two logs' clocks

    def mark_given(self, names: Collection[str], run: int) -> None:
        """Note the logs at these paths as given in this run, with any new ones."""
        latest = {entry.content.name: entry for entry in self.ledger.entries if entry.content.file}
        for name in latest.keys() & set(names):
            latest[name].runs.append(run)

    def add(self, reading: Reading, source: str | None, replace: bool, run: int) -> None:
        content, name = reading.content, Path(reading.content.name).name
        rivals = [entry for entry in self.ledger.entries if _may_share(entry.source, source)]
        reread = [old.id for old in rivals if _is_reread(old, content)]
        outdated = {each for entry in rivals for each in entry.reread}
        # Format 1 kept only the rows that still counted. Alone in its stream, a log may lack some.
        alone = (e for e in rivals if sum(each.stream == e.stream for each in rivals) == 1)
        outdated |= {
            e.id
            for e in alone
            if e.id in reread and e.counted < content.traffic and not e.content.whole
        }
        for old in [old for old in rivals if old.id not in outdated]:
            # With --replace or with other outcomes, it is added again to take precedence.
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
                old.runs.remove(run)  # an earlier version, and no part beside this one
        new = self.ledger.append(reading, source=source, replace=replace, runs=[run], reread=reread)
        self._doubt = None
        self.count(new, rivals)
        if self._doubt and not source:
            log.info(
                f"Without dates, nothing proves that {new} repeats {self._doubt.old}, so both "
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
            self.count(entry, [old for old in touched if old.id < entry.id], ask=False)

    def count(self, new: Entry, earlier: list[Entry], ask: bool = True) -> None:
        """Settle a log, all of which counts so far, against those before it."""
        earlier = self._not_held(new, [old for old in earlier if old.counted or not old.reduced])
        pairs = [Pair(old, new) for old in earlier]
        relations = self._relations(pairs, ask)
        if Relation.RUN in relations and not new.content.period:  # a window replaces no other
            relations = [Relation.ADD if each == Relation.REPLACE else each for each in relations]
        acts = {Relation.REPLACE: self._replace, Relation.ONCE: self._once, Relation.RUN: self._run}
        for wanted, act in acts.items():  # a row is dropped only for a copy that still counts
            for old in compress(earlier, (relation == wanted for relation in relations)):
                act(old, new)
                self._join(old, new)

    def _not_held(self, new: Entry, earlier: list[Entry]) -> list[Entry]:
        """Settle the logs that the new one reads again or holds whole. Gives the others."""
        for old in (old for old in earlier if old.id in new.reread):
            log.info(f"{new} is another reading of the file of {old}, and replaces it.")
            self.replaced += self._drop(old, _ALL)
            self._join(old, new)
        earlier = [old for old in earlier if old.id not in new.reread]
        for old, rows in self._grown_from(earlier, new):
            # A dated log's days must be whole to be compared with others.
            self._drop(*((old, _ALL) if new.content.days else (new, _at(rows))))
            self._join(old, new)
            earlier.remove(old)
        return earlier

    def _relations(self, pairs: list[Pair], ask: bool) -> list[Relation]:
        """A log that is proven to continue one stream needs no question about its other logs."""
        relations = [self._relation(p, at >= len(pairs) - _RECENT) for at, p in enumerate(pairs)]
        for pair in compress(pairs, (relation == Relation.ONCE for relation in relations)):
            self._join(pair.old, pair.new)
        own = [pair.old for pair in pairs if pair.same_stream or pair.same_place]
        return [self._settled(*each, own, ask) for each in zip(pairs, relations, strict=True)]

    def _settled(self, pair: Pair, relation: Relation, own: list[Entry], ask: bool) -> Relation:
        """With what is known of the logs that the new one continues, its `own`."""
        if relation != Relation.ONCE and not pair.same_source and _adds_to(pair.old, own):
            return Relation.ADD
        if relation == Relation.UNSETTLED and pair.same_stream:
            relation = self._relation(pair, True)
        if relation == Relation.ADD:
            relation = self._by_resemblance(pair)
            if relation == Relation.UNSETTLED and not ask:  # both counted before
                return Relation.ADD
        if relation == Relation.UNSETTLED and ask:
            raise _question(pair)
        return Relation.REPLACE if relation == Relation.UNSETTLED else relation

    def _by_resemblance(self, pair: Pair) -> Relation:
        """For logs that would add up: what is to be done if they look like the same traffic."""
        old, new = pair.old.content, pair.new.content
        named = pair.new.source is not None and not pair.new.replace
        dated = bool(old.days and new.days)
        # The parts of one export add up under a name, as do other sources and undated logs.
        if named and (pair.together or not pair.same_source or not dated):
            return Relation.ADD
        if old.period and new.period and not rules.may_overlap(old, new):
            return Relation.ADD
        before, after = (self._queries(entry) for entry in (pair.old, pair.new))
        if old.timed and new.timed and (shift := shift_between(before, after)) is not None:
            self._shifts[pair.old.id, pair.new.id] = shift
            # Without a shared time, a source's name does not say which of the two it is.
            sure = pair.new.replace or (named and share_time_and_queries(before, after))
            return Relation.REPLACE if sure else Relation.UNSETTLED
        if share_rows(before, after):
            return Relation.ONCE if pair.new.replace and not dated else pair.unsettled()
        are_parts = named or (pair.together and not (before.is_summary and after.is_summary))
        goes_on = dated and not old.timed and pair.events and pair.goes_on
        if not (are_parts or goes_on) and share_time_and_queries(before, after):
            return Relation.ADD if only_touch(before, after) else pair.unsettled()
        return Relation.ADD

    def _queries(self, entry: Entry) -> Probe:
        if entry.id not in self._sampled:
            self._sampled[entry.id] = Probe.of(entry.content, self.ledger.whole(entry))
        return self._sampled[entry.id]

    def _grown_from(self, earlier: list[Entry], new: Entry) -> list[tuple[Entry, range]]:
        """The logs that the new one holds whole, and where. With times, events are compared."""
        candidates = [
            old
            for old in earlier
            if not (old.content.timed and new.content.timed)
            and not (old.content.daily or new.content.daily)
            and old.content.rows < new.content.rows
            and (
                old.content.has_place_of(new.content)
                or (not old.content.days and not new.content.days and old.content.rows > 1)
            )
        ]
        prints = [(old.content.rows, old.content.checksum) for old in candidates]
        held = held_whole(self.ledger.checksums(new), prints) if candidates else {}
        return [
            (old, held[each]) for old, each in zip(candidates, prints, strict=True) if each in held
        ]

    def _relation(self, pair: Pair, recent: bool) -> Relation:
        old, new = pair.old.content, pair.new.content
        if not old.period and not new.period:
            related = recent or pair.same_place or pair.same_source
            has_run = related and self._distinct_in_run(pair) >= rules.NO_CHANCE_RUN
            relation = rules.by_order(pair, has_run)
            if (has_run or (recent and pair.same_place)) and relation == Relation.ADD:
                self._doubt = pair
            return relation
        if not old.period or not new.period:
            return Relation.REPLACE if pair.replacing and pair.same_place else Relation.ADD
        if old.period[0] > new.period[1] or new.period[0] > old.period[1]:
            return Relation.ADD
        if old.daily or new.daily:
            keys = (self.ledger.whole(entry).select("key") for entry in (pair.old, pair.new))
            shared = next(keys).join(next(keys), on="key", how="semi").head(1).collect()
            return rules.by_periods(pair, not shared.is_empty())
        timed = old.timed and new.timed
        if pair.together:
            probe = Overlap.of(self._probe(pair.old, timed), self._probe(pair.new, timed), timed)
            cut = pair.events and not timed and len(probe.slots) == 1
            if rules.plainly_parts(probe, timed) and not (cut and self._distinct_in_run(pair)):
                return Relation.ADD
        overlap = self._overlap(pair.old, pair.new)
        if timed:
            return rules.by_times(pair, overlap)
        return rules.by_days(pair, overlap, self._distinct_in_run(pair) if pair.events else 0)

    def _overlap(self, old: Entry, new: Entry) -> Overlap:
        timed = old.content.timed and new.content.timed
        standing = self.ledger.whole(old).filter(~_on(old.replaced_days))
        return Overlap.of(Cells.of(standing, timed), Cells.of(self.ledger.whole(new), timed), timed)

    def _probe(self, entry: Entry, timed: bool) -> Cells:
        if (entry.id, timed) not in self._probes:
            rows = self.ledger.whole(entry)
            self._probes[entry.id, timed] = Cells.of(rows, timed, entry.content.rows)
        return self._probes[entry.id, timed]

    def _distinct_in_run(self, pair: Pair) -> int:
        run = shared_run(self.ledger.checksums(pair.old), new := self.ledger.checksums(pair.new))
        distinct = np.unique(new[run.start : run.stop])
        # A row that is common may well end one log and start the next.
        return 0 if len(distinct) == 1 and (new == distinct[0]).sum() > _COMMON else len(distinct)

    def _once(self, old: Entry, new: Entry) -> None:
        """Each event counts in the log that has more of it. Without times each day does, and
        without dates each query."""
        timed, dated = (
            old.content.timed and new.content.timed,
            old.content.days and new.content.days,
        )
        unit = cell(timed) if timed else pl.col("day" if dated else "key").alias("cell")
        before, after = (
            self.ledger.counted(entry).group_by(unit).agg(pl.sum("count")) for entry in (old, new)
        )
        both = before.join(after, on="cell", suffix="_new").collect()
        grown = pl.col("count_new") > pl.col("count")
        for entry, units in ((old, both.filter(grown)), (new, both.filter(~grown))):
            if len(units):
                self._drop(entry, unit.is_in(units["cell"].implode()).fill_null(False))
            if dated and not timed:  # a part of a day is no evidence from now on
                partial = units.filter(pl.col("count") != pl.col("count_new"))["cell"]
                entry.replaced_days = sorted({*entry.replaced_days, *partial.cast(pl.String)})

    def _run(self, old: Entry, new: Entry) -> None:
        self._drop(new, _at(shared_run(self.ledger.checksums(old), self.ledger.checksums(new))))

    def _replace(self, old: Entry, new: Entry) -> None:
        rows, days = _ALL, old.content.days
        if old.content.timed and new.content.timed:
            time, shift = pl.col("time"), self._shifts.get((old.id, new.id))
            time = time if shift is None else time.dt.truncate("1m")
            span = self.ledger.whole(new).select(first=time.min(), last=time.max()).collect().row(0)
            rows = (time + (shift or timedelta())).is_between(*span).fill_null(False)
            days = new.content.days[1:-1]
        elif old.content.days and new.content.period:
            rows = _on(days := new.content.days or list(new.content.daily))
        old.replaced_days = sorted({*old.replaced_days, *days} & {*old.content.days})
        self.replaced += (dropped := self._drop(old, rows))
        log.info(f"{new} replaces traffic of {dropped:,} in {old}.")

    def _drop(self, entry: Entry, rows: pl.Expr) -> int:
        return self.ledger.keep(entry, self.ledger.counted(entry).filter(~rows))

    def _join(self, old: Entry, new: Entry, source: str | None = None) -> None:
        """Two logs are of one stream, so a source that names either names them all."""
        streams, source = (old.stream, new.stream), source or new.source or old.source
        for entry in (entry for entry in self.ledger.entries if entry.stream in streams):
            entry.stream, entry.source = min(streams), entry.source or source


def _may_share(source: str | None, other: str | None) -> bool:
    """Logs under different names always add up."""
    return source is None or other is None or source == other


def _adds_to(old: Entry, own: list[Entry]) -> bool:
    """Whether a log is known to be other traffic than those that the new one continues."""
    if any(each.stream == old.stream for each in own):
        return False
    return any(
        old.source not in (None, each.source) or len({*old.content.days} & {*each.content.days}) > 1
        for each in own
    )


def _is_reread(old: Entry, new: Content) -> bool:
    """Whether the new log is the old one's file, read with other options or by a later release."""
    if not (old.content.file and new.file and old.content.has_place_of(new)):
        return False
    differs = new.file["options"] != old.content.file["options"] or not old.content.whole
    return differs and starts_with(new.name, old.content.file)


def _at(rows: range) -> pl.Expr:
    return pl.col("position").is_between(rows.start, rows.stop, closed="left")


def _on(days: Collection[str]) -> pl.Expr:
    return pl.col("day").is_in([date.fromisoformat(day) for day in days]).fill_null(False)


def _question(pair: Pair) -> IntentoryError:
    old, new = pair.old.content, pair.new.content
    where = "shares many rows with"
    if (
        old.period
        and new.period
        and old.period[0] <= new.period[1]
        and new.period[0] <= old.period[1]
    ):
        first, last = max(old.period[0], new.period[0]), min(old.period[1], new.period[1])
        where = f"shares {first if first == last else f'{first} to {last}'} with"
    earlier = old.name if pair.together else f"log {pair.old.id} ({old.name})"
    apart = "they are separate parts" if pair.together else "it is separate traffic"
    return IntentoryError(
        f"{new.name} {where} {earlier}, and the rows do not show whether that is the same traffic. "
        f"Nothing was changed. If {apart}, add --source NAME and both count. If it is the same "
        "traffic exported again, add --replace."
    )
