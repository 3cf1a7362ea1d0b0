"""Did it get worse? A model's answers against another system's, row by row."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from math import exp, lgamma, log

import polars as pl

from intentory.evaluation.answers import RIGHT
from intentory.labels import NONE, SEPARATOR, intents_in

_WAS_RIGHT = pl.col("baseline") == pl.col("label")
FIXED, BROKEN = RIGHT & ~_WAS_RIGHT, ~RIGHT & _WAS_RIGHT & ~pl.col("new_intent")


@dataclass(frozen=True)
class Change:
    fixed: int
    broken: int


@dataclass(frozen=True)
class BaselineComparison:
    rows: int  # that the baseline answers, less those of `new_intents`
    accuracy: float  # of the baseline, on those rows
    new_accuracy: float  # of the model, on the same rows
    fixed: int
    broken: int
    p_value: float  # how often two equally good systems would differ this much
    intents: dict[str, Change]  # by the row's label, the worst first
    new_intents: dict[str, int]  # how many `none` rows each answers; see `with_baseline`

    def __str__(self) -> str:
        verdict = "Better than" if self.fixed > self.broken else "Worse than"
        if self.p_value >= 0.05:
            verdict = "No clear change from"
        chance = "p < 0.001" if self.p_value < 0.001 else f"p = {self.p_value:.3f}"
        said = (
            f"{verdict} the baseline: accuracy {self.accuracy:.1%} to {self.new_accuracy:.1%}, "
            f"with {self.fixed:,} rows fixed and {self.broken:,} broken ({chance})."
        )
        if self.new_intents:
            said += (
                f" Apart from those, new intents answer {sum(self.new_intents.values()):,} rows "
                "labelled none: the test file is older than they are."
            )
        return said


def with_baseline(
    answers: pl.DataFrame, old: Sequence[str | None], old_intents: Collection[str]
) -> pl.DataFrame:
    """Adds `baseline`, null where the other system has no answer, and `new_intent`.

    An intent that neither the baseline nor any label has is newer than the test file. A row was
    labelled `none` before there was such an intent, so it cannot tell if that answer is wrong.
    """
    older = [*old_intents, *intents_in(answers["label"]), NONE]
    is_new = pl.col("intent").str.split(SEPARATOR).list.eval(~pl.element().is_in(older)).list.all()
    return answers.with_columns(
        baseline=pl.Series(old, dtype=pl.String), new_intent=is_new & (pl.col("label") == NONE)
    )


def compare(answers: pl.DataFrame) -> BaselineComparison:
    """`answers` is what `with_baseline` gives."""
    answered = answers.drop_nulls("baseline")
    new = answered.filter("new_intent").group_by("intent").len()
    rows = answered.filter(~pl.col("new_intent")).with_columns(fixed=FIXED, broken=BROKEN)
    changes = (
        rows.filter(FIXED | BROKEN)
        .with_columns(pl.col("label").str.split(SEPARATOR))
        .explode("label")
        .group_by("label")
        .agg(pl.col("fixed", "broken").sum().cast(pl.Int64))
        .sort(pl.col("fixed") - pl.col("broken"), -pl.col("broken"), "label")
    )
    fixed, broken = int(rows["fixed"].sum()), int(rows["broken"].sum())
    return BaselineComparison(
        rows=len(rows),
        accuracy=rows.select(_WAS_RIGHT.mean().fill_null(0)).item(),
        new_accuracy=rows.select(RIGHT.mean().fill_null(0)).item(),
        fixed=fixed,
        broken=broken,
        p_value=_sign_test(fixed, broken),
        intents={label: Change(*counts) for label, *counts in changes.iter_rows()},
        new_intents=dict(new.sort("len", "intent", descending=[True, False]).iter_rows()),
    )


def _sign_test(fixed: int, broken: int) -> float:
    """McNemar's exact test, two-sided."""
    n = fixed + broken
    log_binomials = (
        lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1) for k in range(min(fixed, broken) + 1)
    )
    return min(1.0, 2 * sum(exp(each - n * log(2)) for each in log_binomials))
