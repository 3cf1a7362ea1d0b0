"""What changes from one system to another, from a judged sample of where they differ.

Where two answers agree neither is ahead, so only changed rows need a judge. They are drawn by
priority sampling (Duffield, Lund and Thorup 2007): any first part of the order is a sample in
proportion to traffic, and the samples of two similar models share most of their rows.
"""

import math
from dataclasses import dataclass, field
from functools import partial
from typing import Self

import numpy as np
import polars as pl

from intentory.evaluation.outcomes import LABEL, NEW, OLD, Estimate, Shift, Z, adjusted_mean, right
from intentory.labels import NONE

SAMPLE, _FEWEST = 150, 10
CHANGED = OLD != NEW
DRAWABLE = CHANGED & ~pl.col("trained") & (pl.col("count") > 0)

_COUNT, _JUDGED = pl.col("count"), LABEL.is_not_null()
_STRATUM = (OLD == NONE).alias("gained"), (NEW == NONE).alias("dropped")


@dataclass(frozen=True)
class Judgement:
    shift: Shift
    gain: Estimate  # in accuracy, which counts `none` as right for a message out of scope
    lost: Estimate  # messages that had their right intent, and no longer do
    judge: str
    rows: pl.DataFrame = field(repr=False, compare=False)  # with each judged row's `weight`

    @classmethod
    def of(cls, ordered: pl.DataFrame, judge: str) -> Self:
        """`ordered` is from `in_sample_order`, with the true `label` of some rows."""
        rows = _weighted(ordered)
        estimate = partial(_estimate, rows.filter(CHANGED), float(rows["count"].sum()))
        gain = estimate(NEW.eq(LABEL).cast(pl.Int64) - OLD.eq(LABEL))
        return cls(Shift.of(rows, estimate), gain, estimate(right(OLD)), judge, rows)

    @property
    def counts(self) -> dict[str, int]:
        """Of the changed rows."""
        judged = self.rows.filter(CHANGED, _JUDGED)
        fixed, broken = (len(judged.filter(LABEL.eq(side))) for side in (NEW, OLD))
        return {"judged": len(judged), "fixed": fixed, "broken": broken}

    @property
    def unknown(self) -> float:
        """The share of the traffic that changes, and that the sample says nothing of."""
        return float(self.rows["unknown"].sum()) / float(self.rows["count"].sum())


def in_sample_order(rows: pl.DataFrame, seed: int) -> pl.DataFrame:
    """Rows of key, count, old, new and trained. The first DRAWABLE ones are the sample."""
    draws = pl.Series(np.random.default_rng(seed).random(len(rows)))
    return rows.sort("key", "old").with_columns(priority=draws / _COUNT).sort("priority")


def _cutoff(rows: pl.DataFrame) -> float:
    """The priority at which the judge stopped: up to it, judged rows lead skipped ones by most."""
    drawable = rows.filter(DRAWABLE)
    lead = np.cumsum([0, *drawable.select(2 * _JUDGED - 1).to_series()])
    end = len(lead) - 1 - int(lead[::-1].argmax())
    # It is no sample if it is very short, or if most labels lie beyond it, as another sample's do.
    if end < min(max(_FEWEST, drawable["label"].count() / 2), len(drawable)):
        end = 0
    return float(drawable["priority"][end]) if end < len(drawable) else math.inf


def _weighted(rows: pl.DataFrame) -> pl.DataFrame:
    """Adds `weight`, the traffic that a judged row stands for; `sampled`, whether that includes
    other rows'; and `unknown`, the traffic that no judged row stands for."""

    def in_stratum(values: pl.Expr) -> pl.Expr:
        return values.sum().over(CHANGED, *_STRATUM)

    cutoff = _cutoff(rows)
    reached = DRAWABLE & (pl.col("priority") < cutoff)
    unreached = CHANGED & ~reached & ~_JUDGED
    by_chance = reached & (_COUNT * cutoff < 1)  # heavier rows were certain to be drawn
    # Once every row is reached, the judged ones stand for those that were trained on.
    exhausted = (in_stratum(unreached & DRAWABLE) == 0) & (in_stratum(by_chance) == 0)
    rows = rows.with_columns(proxy=by_chance | (reached & exhausted))
    proxy = pl.col("proxy")  # these share the traffic of their stratum's unreached rows
    extra = (proxy * in_stratum(_COUNT * unreached) / in_stratum(proxy)).fill_nan(0)
    traffic = _COUNT * (reached | _JUDGED) + extra
    return rows.with_columns(
        weight=traffic * _JUDGED,
        sampled=proxy & _JUDGED,
        # A row may have been skipped for a reason, so the others do not speak for it.
        unknown=traffic * ~_JUDGED + _COUNT * (unreached & (in_stratum(proxy) == 0)),
    ).drop("proxy")


def _estimate(changed: pl.DataFrame, traffic: float, measure: pl.Expr) -> Estimate:
    """Stratified by whether a message gains an answer, loses one, or gets another."""
    # What each row would give if its old answer were right, its new one, or neither.
    labelled = (changed.with_columns(label=label) for label in (OLD, NEW, pl.lit("")))
    possible = [each.select(measure).to_series() for each in labelled]
    rows = changed.with_columns(
        value=measure, least=pl.min_horizontal(possible), most=pl.max_horizontal(possible)
    )
    value = centre = float((rows["weight"] * rows["value"]).sum())
    variance, floor, ceiling = 0.0, value, value
    for _, stratum in rows.filter("sampled").group_by(_STRATUM, maintain_order=True):
        values, least, most = stratum["value"], stratum["least"][0], stratum["most"][0]
        whole = float(stratum["weight"].sum())
        unseen, mean = whole - float(stratum["count"].sum()), values.to_numpy().mean()
        middle, spread = adjusted_mean(values, least, most)
        centre += unseen * (middle - mean)
        variance += whole * max(unseen, 0) * spread  # with the finite-population correction
        floor, ceiling = floor + unseen * (least - mean), ceiling + unseen * (most - mean)
    margin = Z * math.sqrt(variance)
    low = max(min(centre - margin, value), floor) + float((rows["unknown"] * rows["least"]).sum())
    high = min(max(centre + margin, value), ceiling) + float((rows["unknown"] * rows["most"]).sum())
    return Estimate(*(round(float(each) / traffic, 12) + 0.0 for each in (value, low, high)))
