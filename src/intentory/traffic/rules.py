"""How a new log counts beside an earlier one. docs/workspace.md states these rules."""

from dataclasses import dataclass
from datetime import date
from enum import Enum, auto

from intentory.traffic.entry import Content, Entry
from intentory.traffic.overlap import Overlap, days_of

_NO_CHANCE = 2  # cells; a lone "hi" may well be the same in two logs
NO_CHANCE_RUN = 5  # different rows in the same order, where there are no dates to go by
_ENOUGH = 100  # cells of a probe


class Relation(Enum):
    ADD = auto()  # both count
    ONCE = auto()  # one stream of events: what both have counts once
    RUN = auto()  # the same, where only the order of the rows shows which those are
    REPLACE = auto()  # the new log stands where they overlap
    UNSETTLED = auto()


@dataclass(frozen=True)
class Pair:
    old: Entry
    new: Entry

    @property
    def together(self) -> bool:
        """Given in one run, as the parts of an export are."""
        return self.new.runs[0] in self.old.runs

    @property
    def same_place(self) -> bool:
        return self.new.content.has_place_of(self.old.content)

    @property
    def same_source(self) -> bool:
        return self.new.source is not None and self.new.source == self.old.source

    @property
    def same_stream(self) -> bool:
        """Whether the new log is proven to repeat some log of the old one's stream."""
        return self.new.stream == self.old.stream

    @property
    def events(self) -> bool:
        """Whether both have a row for each event."""
        return not (self.old.content.is_tally or self.new.content.is_tally)

    @property
    def meet(self) -> bool:
        """Whether the last day of one dated log is the first of the other."""
        old, new = self.old.content.days, self.new.content.days
        return old[-1] == new[0] or new[-1] == old[0]

    @property
    def goes_on(self) -> bool:
        """Whether one may end within a day, and the other go on from there to other days."""
        return self.meet and self.old.content.days != self.new.content.days

    @property
    def replacing(self) -> bool:
        """Whether --replace is plainly meant for this very log."""
        return self.new.replace and not self.together and (self.same_place or self.same_source)

    def unsettled(self) -> Relation:
        """What the user's word makes of an overlap that the data leaves open."""
        if self.new.replace or self.same_source:
            return Relation.REPLACE
        return Relation.UNSETTLED if self.new.source is None else Relation.ADD


def may_overlap(old: Content, new: Content) -> bool:
    """Whether two periods do. Times of day may be in different zones, which moves them a day."""
    assert old.period and new.period
    starts, ends = (
        [date.fromisoformat(log[end]) for log in (old.period, new.period)] for end in (0, 1)
    )
    return (max(starts) - min(ends)).days <= (old.timed and new.timed)


def plainly_parts(probe: Overlap, timed: bool) -> bool:
    """Whether a few of their cells show already that neither of two logs repeats the other."""
    differ = timed or (probe.crossing.any() and not probe.identical)
    return bool(differ) and probe.fewest >= _ENOUGH and not probe.mostly_equal


def by_times(pair: Pair, overlap: Overlap) -> Relation:
    """Both logs have times of day, so an event is known wherever it comes again."""
    if pair.replacing and len(overlap.slots) > 1:
        return Relation.REPLACE
    if not overlap.shared.any():
        return Relation.ADD
    # Two exports of one stream agree but for late events; two streams meet only by chance.
    if overlap.mostly_equal or (len(overlap.slots) == 1 and (pair.events or pair.same_place)):
        return Relation.ONCE
    if pair.same_place and not overlap.crossing.any():  # a tally by the hour, cut within one
        return Relation.ONCE
    if pair.together or (pair.same_source and pair.events):
        return Relation.ADD
    return pair.unsettled()


def by_days(pair: Pair, overlap: Overlap, run: int) -> Relation:
    """`run`: how many different rows end one log of events and start the other."""
    if not len(overlap.slots):
        return Relation.ADD
    if pair.replacing:
        return _as_replacement(pair, overlap)
    if _proven(pair, overlap, run):
        return Relation.ONCE
    if not overlap.shared.any():
        return Relation.ADD
    if pair.together:
        return _as_parts(pair, overlap, run)
    if pair.new.replace:
        return _as_replacement(pair, overlap)
    if pair.events and pair.goes_on and overlap.crossing.any() and not run:
        return Relation.ADD
    return _as_one_source(pair, overlap, run) if pair.same_source else pair.unsettled()


def _as_replacement(pair: Pair, overlap: Overlap) -> Relation:
    """The new log stands, unless it is a later window, whose first day is only the rest of it."""
    old, new = pair.old.content, pair.new.content
    later = new.days[0] > old.days[0] or new.days[-1] > old.days[-1]
    window = not overlap.crossing.any() and _cut_at_ends(old, new, overlap)
    return Relation.ONCE if later and window else Relation.REPLACE


def _as_one_source(pair: Pair, overlap: Overlap, run: int) -> Relation:
    """A later log of the same source goes on within the last day, or replaces the shared days."""
    if pair.events and len(overlap.slots) == 1 and run >= _NO_CHANCE:
        return Relation.RUN
    other_events = pair.meet and pair.events and not overlap.mostly_equal
    if overlap.crossing.any() and (pair.goes_on or other_events):
        return Relation.ADD
    if pair.events and pair.goes_on and overlap.shared.sum() < NO_CHANCE_RUN:
        return Relation.ADD
    if pair.events or len(overlap.slots) > 1:
        return _as_replacement(pair, overlap)
    return Relation.REPLACE


def _as_parts(pair: Pair, overlap: Overlap, run: int) -> Relation:
    """Files that are given together add up, unless one seems to repeat another."""
    nested = not overlap.crossing.any()
    if pair.new.source is not None and not pair.new.replace:
        return Relation.ONCE if nested and run >= _NO_CHANCE else Relation.ADD
    alike = max(overlap.identical, overlap.equal * overlap.mostly_equal) >= _NO_CHANCE
    if not (nested or alike or run):
        return Relation.ADD
    return Relation.ONCE if nested and pair.new.replace else pair.unsettled()


def by_periods(pair: Pair, shares_queries: bool) -> Relation:
    """The periods overlap, and one log has only totals for its own, so it cannot be cut."""
    old, new = pair.old.content, pair.new.content
    if pair.replacing or (old.daily and pair.same_source and not pair.together):
        return Relation.REPLACE
    days = old.daily.keys() & new.daily.keys()
    if pair.same_source and days and all(old.daily[day] == new.daily[day] for day in days):
        return Relation.REPLACE  # no two parts have the same traffic day by day
    if not shares_queries or (pair.together and pair.new.source is not None):
        return Relation.ADD
    if len(old.daily) >= _NO_CHANCE and old.daily.items() < new.daily.items():
        return Relation.REPLACE  # the same days, and more
    return pair.unsettled()


def by_order(pair: Pair, has_run: bool) -> Relation:
    """Neither log has dates. `has_run`: whether several rows end one and start the other."""
    if has_run and (pair.same_source or pair.same_stream or pair.new.replace):
        return Relation.RUN
    if has_run and pair.same_place:
        return pair.unsettled()
    return Relation.REPLACE if pair.replacing else Relation.ADD


def _proven(pair: Pair, overlap: Overlap, run: int) -> bool:
    old, new = pair.old.content, pair.new.content
    if overlap.crossing.any():
        return False
    if pair.same_place and not overlap.old_larger.any() and new.days[-1] >= old.days[-1]:
        # Its days have only grown.
        return bool(overlap.shared.sum() >= _NO_CHANCE or new.days[0] <= old.days[0])
    identical = overlap.identical >= _NO_CHANCE or (overlap.identical > 0 and run >= _NO_CHANCE)
    return (identical or pair.same_stream) and _cut_at_ends(old, new, overlap)


def _cut_at_ends(old: Content, new: Content, overlap: Overlap) -> bool:
    """Whether each log falls short of the other only on its own first or last day."""
    return all(
        {*days_of(overlap.slots[lacks])} <= {log.days[0], log.days[-1]} or not log.whole
        for log, lacks in ((old, overlap.new_larger), (new, overlap.old_larger))
    )
