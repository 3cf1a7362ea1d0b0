"""Did it get worse? A model's answers against another system's, row by row."""

from dataclasses import dataclass
from math import exp, lgamma, log

import polars as pl

from intentory.evaluation.answers import RIGHT
from intentory.labels import SEPARATOR

_WAS_RIGHT = pl.col("baseline") == pl.col("label")
FIXED, BROKEN = RIGHT & ~_WAS_RIGHT, ~RIGHT & _WAS_RIGHT


@dataclass(frozen=True)
class Change:
    fixed: int
    broken: int


@dataclass(frozen=True)
class Comparison:
    rows: int  # that the baseline answers
    accuracy: float  # of the baseline, on those rows
    new_accuracy: float  # of the model, on the same rows
    fixed: int
    broken: int
    p_value: float  # how often two equally good systems would differ this much
    intents: dict[str, Change]  # by the row's label, the worst first

    def __str__(self) -> str:
        verdict = "Better than" if self.fixed > self.broken else "Worse than"
        if self.p_value >= 0.05:
            verdict = "No clear change from"
        chance = "p < 0.001" if self.p_value < 0.001 else f"p = {self.p_value:.3f}"
        return (
            f"{verdict} the baseline: accuracy {self.accuracy:.1%} to {self.new_accuracy:.1%}, "
            f"with {self.fixed:,} rows fixed and {self.broken:,} broken ({chance})."
        )


def compare(answers: pl.DataFrame) -> Comparison:
    """`answers` has a `baseline` column, null where the other system has no answer."""
    rows = answers.drop_nulls("baseline").with_columns(fixed=FIXED, broken=BROKEN)
    changes = (
        rows.filter(FIXED | BROKEN)
        .with_columns(pl.col("label").str.split(SEPARATOR))
        .explode("label")
        .group_by("label")
        .agg(pl.col("fixed", "broken").sum().cast(pl.Int64))
        .sort(pl.col("fixed") - pl.col("broken"), -pl.col("broken"), "label")
    )
    fixed, broken = int(rows["fixed"].sum()), int(rows["broken"].sum())
    return Comparison(
        rows=len(rows),
        accuracy=rows.select(_WAS_RIGHT.mean()).item(),
        new_accuracy=rows.select(RIGHT.mean()).item(),
        fixed=fixed,
        broken=broken,
        p_value=_sign_test(fixed, broken),
        intents={label: Change(*counts) for label, *counts in changes.iter_rows()},
    )


def _sign_test(fixed: int, broken: int) -> float:
    """McNemar's exact test, two-sided."""
    n = fixed + broken
    ways = (
        lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1) for k in range(min(fixed, broken) + 1)
    )
    return min(1.0, 2 * sum(exp(each - n * log(2)) for each in ways))
