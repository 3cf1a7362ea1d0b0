"""How a new log counts beside an earlier one. docs/workspace.md states these rules."""

from datetime import date
from enum import Enum, auto

from intentory.traffic.overlap import Overlap
from intentory.traffic.pair import Pair
from intentory.traffic.resemblance import Resemblance, clock_shift

_MIN_MATCHES = 2  # cells or rows; a lone "hi" may well be the same in two logs
_MIN_RUN = 5  # different rows in the same order, where there are no dates to go by
_MIN_SAMPLE = 100  # cells of a sample


class Relation(Enum):
    ADD = auto()  # both count
    ONCE = auto()  # one stream of events: what both have counts once
    RUN = auto()  # the same, where only the order of the rows shows which those are
    REPLACE = auto()  # only the new log counts where they overlap
    UNSETTLED = auto()


ADD, ONCE, RUN, REPLACE, UNSETTLED = Relation


def by_rows(pair: Pair) -> Relation:
    """What the rows prove, or failing that what the user said."""
    old, new, period = pair.old.content, pair.new.content, pair.shared_period
    if not old.period and not new.period:
        return _by_order(pair)
    if not period:
        return REPLACE if pair.replacing and pair.same_place else ADD
    if period[0] > period[1]:
        return ADD
    if old.daily or new.daily:
        return _by_periods(pair)
    if pair.together and _plainly_parts(pair):
        return ADD
    return _by_times(pair) if pair.timed else _by_days(pair)


def by_resemblance(pair: Pair) -> Relation:
    """For logs that would add up: what is to be done if they look like the same traffic."""
    named = pair.new.source is not None and not pair.new.replace
    # The parts of one export add up under a name, as do other sources and undated logs.
    if named and (pair.together or not pair.same_source or not pair.dated):
        return ADD
    if period := pair.shared_period:
        first, last = map(date.fromisoformat, period)
        if (first - last).days > (1 if pair.timed else 0):  # another time zone may move a day
            return ADD
    looks = Resemblance.of(pair.shared_samples, pair.samples)
    if pair.timed and (shift := clock_shift(pair.samples)) is not None:
        pair.shift = shift
        # A source's name settles it only if the logs have the same queries at the same time.
        return REPLACE if pair.new.replace or (named and looks.same_queries) else UNSETTLED
    if looks.same_counts:
        return ONCE if pair.new.replace and not pair.dated else _as_the_user_said(pair)
    if named or not (pair.dated and looks.same_queries) or (pair.timed and looks.only_ends):
        return ADD
    are_parts = pair.together and not pair.are_summaries
    cut_within_a_day = not pair.old.content.timed and pair.events and pair.continues
    return ADD if are_parts or cut_within_a_day else _as_the_user_said(pair)


def _as_the_user_said(pair: Pair) -> Relation:
    """For an overlap that the data leaves open."""
    if pair.new.replace or pair.same_source:
        return REPLACE
    return UNSETTLED if pair.new.source is None else ADD


def _plainly_parts(pair: Pair) -> bool:
    """Whether samples show already that neither log repeats the other. A run may have hundreds."""
    old, new = pair.shared_samples
    found = Overlap.of(old.lazy(), new.lazy(), pair.timed)
    if found.fewest < _MIN_SAMPLE or found.mostly_equal:
        return False
    if pair.timed:
        return True
    return found.crossing and not (found.identical or (found.slots == 1 and pair.distinct_in_run))


def _by_times(pair: Pair) -> Relation:
    """Both logs have times of day, so an event is known wherever it comes again."""
    overlap = pair.overlap
    if pair.replacing and overlap.slots > 1:
        return REPLACE
    if not overlap.shared:
        return ADD
    # Two exports of one stream agree but for late events; two streams meet only by chance.
    if overlap.mostly_equal or (overlap.slots == 1 and (pair.events or pair.same_place)):
        return ONCE
    if pair.same_place and not overlap.crossing:  # a tally by the hour, cut within one
        return ONCE
    return ADD if pair.together or (pair.same_source and pair.events) else _as_the_user_said(pair)


def _by_days(pair: Pair) -> Relation:
    overlap = pair.overlap
    if not overlap.slots:
        return ADD
    if pair.replacing:
        return _as_replacement(pair)
    if _days_repeat(pair):
        return ONCE
    if not overlap.shared:
        return ADD
    if pair.together:
        return _as_parts(pair)
    if pair.new.replace:
        return _as_replacement(pair)
    if pair.events and pair.continues and overlap.crossing and not pair.distinct_in_run:
        return ADD
    return _as_one_source(pair) if pair.same_source else _as_the_user_said(pair)


def _days_repeat(pair: Pair) -> bool:
    """Whether the days that two logs share are proven to be the same traffic."""
    old, new, overlap = pair.old.content, pair.new.content, pair.overlap
    if overlap.crossing:
        return False
    if pair.same_place and not overlap.new_lacks and new.days[-1] >= old.days[-1]:  # it has grown
        return overlap.shared >= _MIN_MATCHES or new.days[0] <= old.days[0]
    identical = overlap.identical >= _MIN_MATCHES or (
        overlap.identical > 0 and pair.distinct_in_run >= _MIN_MATCHES
    )
    return (identical or pair.same_stream) and _cut_at_ends(pair)


def _cut_at_ends(pair: Pair) -> bool:
    """Whether each log falls short of the other only on its own first or last day."""
    logs = (pair.old.content, pair.overlap.old_lacks), (pair.new.content, pair.overlap.new_lacks)
    return all({*lacks} <= {log.days[0], log.days[-1]} or not log.whole for log, lacks in logs)


def _as_replacement(pair: Pair) -> Relation:
    """Replace, unless the new log is a later window that starts partway through a day."""
    old, new = pair.old.content, pair.new.content
    later = new.days[0] > old.days[0] or new.days[-1] > old.days[-1]
    return ONCE if later and not pair.overlap.crossing and _cut_at_ends(pair) else REPLACE


def _as_one_source(pair: Pair) -> Relation:
    """A later log of the same source goes on within the last day, or replaces the shared days."""
    overlap = pair.overlap
    if overlap.slots == 1 and pair.distinct_in_run >= _MIN_MATCHES:
        return RUN
    other_events = pair.meet and pair.events and not overlap.mostly_equal
    if overlap.crossing and (pair.continues or other_events):
        return ADD
    if pair.events and pair.continues and overlap.shared < _MIN_RUN:
        return ADD
    return _as_replacement(pair) if pair.events or overlap.slots > 1 else REPLACE


def _as_parts(pair: Pair) -> Relation:
    """Files that are given together add up, unless one seems to repeat another."""
    overlap, nested = pair.overlap, not pair.overlap.crossing
    if pair.new.source is not None and not pair.new.replace:
        return ONCE if nested and pair.distinct_in_run >= _MIN_MATCHES else ADD
    alike = max(overlap.identical, overlap.equal if overlap.mostly_equal else 0) >= _MIN_MATCHES
    if not (nested or alike or pair.distinct_in_run):
        return ADD
    return ONCE if nested and pair.new.replace else _as_the_user_said(pair)


def _by_periods(pair: Pair) -> Relation:
    """The periods overlap, and one log has only totals, so it is kept or dropped whole."""
    old, new = pair.old.content.daily, pair.new.content.daily
    if pair.replacing or (old and pair.same_source and not pair.together):
        return REPLACE
    days = old.keys() & new.keys()
    if pair.same_source and days and all(old[day] == new[day] for day in days):
        return REPLACE  # no two parts have the same traffic day by day
    if (pair.together and pair.new.source is not None) or not pair.share_a_query:
        return ADD
    is_longer = len(old) >= _MIN_MATCHES and old.items() < new.items()
    return REPLACE if is_longer else _as_the_user_said(pair)


def _by_order(pair: Pair) -> Relation:
    """Neither log has dates, so a window shows only by rows that end one and start the other."""
    related = pair.is_recent or pair.same_place or pair.same_source
    has_run = related and pair.distinct_in_run >= _MIN_RUN
    if has_run and (pair.same_source or pair.same_stream or pair.new.replace):
        return RUN
    if has_run and pair.same_place:
        return _as_the_user_said(pair)
    if pair.replacing:
        return REPLACE
    pair.in_doubt = has_run or (pair.is_recent and pair.same_place)
    return ADD
