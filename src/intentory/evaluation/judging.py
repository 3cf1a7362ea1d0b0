"""The gain in accuracy from one system to another, from a judged sample of where they differ.

Where two answers agree, both are right or both are wrong, so only changed rows need a judge.
They are drawn in proportion to their traffic, and the heaviest for certain.
"""

import math
from dataclasses import dataclass

import numpy as np
import polars as pl

from intentory.arrays import Floats

SAMPLE = 150
_Z = 1.96


@dataclass(frozen=True)
class Gain:
    """As fractions of all the traffic."""

    estimate: float
    low: float  # of its 95% interval
    high: float
    judged: int
    fixed: int  # of the judged rows
    broken: int


def with_design(changed: pl.DataFrame, seed: int) -> pl.DataFrame:
    """Rows of key, count, old, new and trained, with `drawn` and `certain`, in a random order."""
    random = np.random.default_rng(seed)
    rows = changed.sort("key", "old").with_columns(draw=random.random(len(changed)))
    # Systematic sampling down this order gives each kind of change its share.
    rows = rows.sort("old", "new", "draw")
    chances = _chances(rows.select(pl.col("count") * ~pl.col("trained")).to_series().to_numpy())
    certain = chances >= 1
    steps = np.floor(np.cumsum(np.append(random.random(), chances * ~certain)))
    drawn = certain | (np.diff(steps) > 0)
    rows = rows.with_columns(drawn=drawn, certain=certain).drop("draw")
    return rows[random.permutation(len(rows))]  # so that a person may stop at any row


def gain_of(design: pl.DataFrame, traffic: float) -> Gain:
    """`design` is from `with_design`, with the true `intent` of at least one row."""
    judged = design.drop_nulls("intent").with_columns(
        change=(pl.col("new") == pl.col("intent")).cast(pl.Int64)
        - (pl.col("old") == pl.col("intent"))
    )
    exact, sampled = judged.filter("certain"), judged.filter(~pl.col("certain"))
    known = float((exact["change"] * exact["count"]).sum())
    rest = float(design["count"].sum()) - float(exact["count"].sum())
    changes = (sampled if len(sampled) else exact)["change"].to_numpy()
    # Bonett and Price's interval for a difference of paired proportions adds one of each kind.
    size = len(changes) + 2
    fixed, broken = (((changes == each).sum() + 1) / size for each in (1, -1))
    variance = fixed + broken - (fixed - broken) ** 2
    unseen = max(rest - float(sampled["count"].sum()), 0)  # the finite-population correction
    skipped = design.filter("certain", pl.col("intent").is_null())["count"].to_numpy()
    margin = _Z * math.sqrt(variance * (rest * unseen / size + skipped @ skipped))
    estimate, centre = rest * float(changes.mean()), rest * float(fixed - broken)
    low, high = (
        max(min(centre - margin, estimate), -rest),
        min(max(centre + margin, estimate), rest),
    )
    estimate, low, high = ((known + each) / traffic for each in (estimate, low, high))
    return Gain(estimate, low, high, len(judged), *(len(judged.filter(change=c)) for c in (1, -1)))


def _chances(counts: Floats) -> Floats:
    """Of being drawn: in proportion to the counts, but at most 1, and adding up to SAMPLE."""
    if np.count_nonzero(counts) <= SAMPLE:
        return (counts > 0).astype(float)
    certain = np.zeros(len(counts), bool)
    while True:
        chances = counts * (SAMPLE - certain.sum()) / counts[~certain].sum()
        if not (more := ~certain & (chances >= 1)).any():
            return np.where(certain, 1, chances)
        certain |= more
