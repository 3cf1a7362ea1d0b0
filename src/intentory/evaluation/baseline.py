"""Did it get worse? A model's answers against another system's, row by row."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from math import sqrt
from typing import Any

import polars as pl

from intentory.evaluation.answers import RIGHT
from intentory.evaluation.outcomes import LABEL, Estimate, Shift, Z, adjusted_mean
from intentory.labels import NONE, SEPARATOR, intents_in

_WAS_RIGHT = pl.col("baseline") == pl.col("label")
FIXED, BROKEN = RIGHT & ~_WAS_RIGHT, ~RIGHT & _WAS_RIGHT & ~pl.col("new_intent")
LOST = BROKEN & (LABEL != NONE)  # had its right intent
_VERDICTS = {
    "better": "Better than the baseline.",
    "worse": "Worse than the baseline.",
    "unclear": "No clear change from the baseline.",
}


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
    p_value: float  # of McNemar's exact test, two-sided
    lost: float  # the share of the rows that had their right intent, and no longer do
    shift: Shift
    intents: dict[str, Change]  # by the row's label, the worst first
    new_intents: dict[str, int]  # how many `none` rows each answers; see `with_baseline`

    def to_dict(self) -> dict[str, Any]:
        figures = {name: value for name, value in asdict(self).items() if name != "shift"}
        return figures | self.shift.to_dict() | {"verdict": self.shift.verdict}

    def __str__(self) -> str:
        said = _VERDICTS.get(self.shift.verdict, f"Gives {self.shift.trade}.")
        said += (
            f" {self.shift} Counting silence as right for a row out of scope, accuracy goes from "
            f"{self.accuracy:.1%} to {self.new_accuracy:.1%}, with {self.fixed:,} rows fixed and "
            f"{self.broken:,} broken."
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
    from scipy.special import bdtr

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
    pairs = rows.select(LABEL, old="baseline", new="intent", count=1, weight=1)
    return BaselineComparison(
        rows=len(rows),
        accuracy=rows.select(_WAS_RIGHT.mean().fill_null(0)).item(),
        new_accuracy=rows.select(RIGHT.mean().fill_null(0)).item(),
        fixed=fixed,
        broken=broken,
        p_value=min(1.0, 2 * float(bdtr(min(fixed, broken), fixed + broken, 0.5))),
        lost=rows.select(LOST.mean().fill_null(0)).item(),
        shift=Shift.of(pairs, partial(_estimate, pairs)),
        intents={label: Change(*counts) for label, *counts in changes.iter_rows()},
        new_intents=dict(new.sort("len", "intent", descending=[True, False]).iter_rows()),
    )


def _estimate(pairs: pl.DataFrame, measure: pl.Expr) -> Estimate:
    """The test rows are a sample of the messages to come."""
    values = pairs.select(measure).to_series()
    most = int(values.abs().to_numpy().max(initial=1))
    centre, variance = adjusted_mean(values, -most, most)
    value, margin = float(values.sum()) / max(len(values), 1), Z * sqrt(variance)
    low, high = min(centre - margin, value), max(centre + margin, value)
    return Estimate(value, max(low, -most), min(high, most))
