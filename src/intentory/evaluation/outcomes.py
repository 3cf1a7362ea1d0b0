"""Right, wrong and unanswered messages, and the verdict on a change in them.

The F1 of the answers is 2 * right / (right + wrong + messages in scope). If right answers do not
fall, and change by more than wrong ones do, it rises whatever the unchanged messages are.
"""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple, Self

import polars as pl

from intentory.labels import NONE

Z = 1.96  # a 95% interval
TOLERANCE = 0.01  # the share of messages that "not worse" may lose

OLD, NEW, LABEL = pl.col("old"), pl.col("new"), pl.col("label")


def right(answer: pl.Expr) -> pl.Expr:
    """1 for the right intent. `none` is no answer, so it is neither right nor wrong."""
    return ((answer != NONE) & (answer == LABEL)).cast(pl.Int64)


def wrong(answer: pl.Expr) -> pl.Expr:
    return ((answer != NONE) & (answer != LABEL)).cast(pl.Int64)


class Estimate(NamedTuple):
    """A share of all messages, with its 95% interval."""

    value: float
    low: float
    high: float

    @property
    def is_clear(self) -> bool:
        return self.low > 0 or self.high < 0

    def __str__(self) -> str:
        value, low, high = (f"{100 * each:+.1f}" for each in self)
        return f"{value} points" + (f" (95% interval {low} to {high})" if low != high else "")


@dataclass(frozen=True)
class Outcomes:
    """Shares of all messages, which add up to 1."""

    right: float
    wrong: float
    unanswered: float
    unjudged: float  # answered, and nobody has said how well

    @classmethod
    def of(cls, rows: pl.DataFrame, answer: pl.Expr) -> Self:
        """Each row has `count` messages, and if it has a `label`, stands for `weight` of them."""
        count, weight = pl.col("count"), pl.col("weight")
        sums = rows.select(
            right=(weight * right(answer)).sum(),
            wrong=(weight * wrong(answer)).sum(),
            unanswered=count.filter(answer == NONE).sum(),
            unjudged=(count - weight).filter(answer != NONE).sum().round(6).abs(),
        )
        return cls(*(each / (float(rows["count"].sum()) or 1) for each in sums.row(0)))


@dataclass(frozen=True)
class Shift:
    """From an old system's answers to a new one's."""

    before: Outcomes
    after: Outcomes
    right: Estimate  # the change in right answers
    wrong: Estimate
    net: Estimate  # the first less the second

    @classmethod
    def of(cls, rows: pl.DataFrame, estimate: Callable[[pl.Expr], Estimate]) -> Self:
        """`estimate` gives the mean over all messages of a value of each row."""
        rights, wrongs = right(NEW) - right(OLD), wrong(NEW) - wrong(OLD)
        changes = estimate(rights), estimate(wrongs), estimate(rights - wrongs)
        return cls(Outcomes.of(rows, OLD), Outcomes.of(rows, NEW), *changes)

    @property
    def verdict(self) -> str:
        """`better`, `worse`, `mixed` (something has clearly changed) or `unclear`."""
        if self.net.low > 0 and self.right.value >= 0 and self.right.low >= -TOLERANCE:
            return "better"
        if self.net.high < 0 and self.right.value <= 0:
            return "worse"
        is_clear = self.right.is_clear or self.wrong.is_clear or self.net.is_clear
        return "mixed" if is_clear else "unclear"

    @property
    def not_worse(self) -> bool:
        return self.verdict != "worse" and min(self.right.low, self.net.low) >= -TOLERANCE

    @property
    def trade(self) -> str:
        """What a mixed verdict consists of."""

        def word(change: Estimate, at_worst: str) -> str:
            if change.is_clear:
                return "more" if change.low > 0 else "fewer"
            return "as many" if change.low == change.high else f"perhaps {at_worst}"

        rights, wrongs = word(self.right, "fewer"), word(self.wrong, "more")
        return f"{rights} right answers and {wrongs} wrong ones"

    def __str__(self) -> str:
        return f"Right answers change by {self.right}, and wrong ones by {self.wrong}."

    def to_dict(self) -> dict[str, Any]:
        changes = {"right": self.right._asdict(), "wrong": self.wrong._asdict()}
        return {"before": asdict(self.before), "after": asdict(self.after), **changes}

    def table(self) -> list[list[str]]:
        """Rows of outcome, before and after."""
        names = {"right": "Right answers", "wrong": "Wrong answers", "unanswered": "Unanswered"}
        if self.before.unjudged or self.after.unjudged:
            names |= {"right": "Judged right", "wrong": "Judged wrong"}
            names["unjudged"] = "Answered, and not judged"
        sides = vars(self.before), vars(self.after)
        return [[name, *(f"{side[key]:.1%}" for side in sides)] for key, name in names.items()]


def adjusted_mean(values: pl.Series, least: int, most: int) -> tuple[float, float]:
    """The centre of an interval for the mean, and its variance. As in Bonett and Price's interval
    for paired proportions, one value is added at each extreme."""
    padded = pl.concat([values, pl.Series([least, most])]).to_numpy()
    return float(padded.mean()), float(padded.var()) / len(padded)
