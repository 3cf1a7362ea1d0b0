"""The HTML report of an evaluation."""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from typing import Any, NamedTuple

import polars as pl

from intentory.evaluation.baseline import BROKEN, FIXED, LOST
from intentory.evaluation.metrics import confusion_matrix
from intentory.evaluation.thresholds import threshold_chart
from intentory.labels import NONE
from intentory.templating import environment
from intentory.text.excerpt import excerpt

_PRINTED_COLUMNS = 26  # of the matrix, that fit a sheet
_ROWS, _LEAST_ROWS_EACH = 2_000, 5  # wrong rows that are listed, in all and of each pair

_CHANGES = {
    "Out of scope, and now answered": BROKEN & ~LOST,
    "Fixed rows": FIXED,
    "Labelled none, and now answered by a newer intent": pl.col("new_intent"),
}


class Cell(NamedTuple):
    gap: int  # empty cells before it
    answer: str
    rows: int
    shade: float  # from 0 to 1


class Matrix(NamedTuple):
    answers: list[str]
    labels: dict[str, list[Cell]]


def render(result: Any) -> str:
    """`result` is an Evaluation, which calls this."""
    pages = environment(
        "intentory.evaluation", ".", redact=result.redact, excerpt=excerpt, percent="{:.1%}".format
    )
    cells = confusion_matrix(result.answers)
    # Taken pair by pair, so that intents which are mistaken for each other lie side by side.
    confusions = sorted(result.confusions, key=lambda pair: NONE in (pair.label, pair.intent))
    confused = [name for pair in confusions for name in (pair.label, pair.intent)]
    names = [*dict.fromkeys([*confused, *sorted(name for pair in cells for name in pair)])]
    names.sort(key=lambda name: name != NONE)
    starts = range(0, len(names), _PRINTED_COLUMNS)
    return pages.get_template("report.html").render(
        result=result,
        today=date.today(),
        whole=_matrix(cells, names, names),
        sheets=[_matrix(cells, names, names[at : at + _PRINTED_COLUMNS]) for at in starts],
        chart=threshold_chart(
            result.by_threshold, result.threshold, result.baseline and result.baseline.shift.before
        ),
        wrong=_by_pair(result.wrong),
        changes={
            title: result.answers.filter(rows)
            for title, rows in _CHANGES.items()
            if result.baseline
        },
    )


def _matrix(cells: Counter[tuple[str, str]], labels: list[str], answers: list[str]) -> Matrix:
    """The columns of `answers`, and the rows that have something in them."""
    totals = Counter[str]()
    for (label, _), count in cells.items():
        totals[label] += count

    def filled(label: str) -> Iterator[Cell]:
        last = -1
        for place, answer in enumerate(answers):
            if count := cells.get((label, answer)):
                yield Cell(place - last - 1, answer, count, (count / totals[label]) ** 0.5)
                last = place

    return Matrix(answers, {label: row for label in labels if (row := list(filled(label)))})


def _by_pair(wrong: pl.DataFrame) -> list[dict[str, Any]]:
    """label, intent, count and rows, the commonest pair first. Of very many rows, some of each."""
    pairs = (
        wrong.group_by("label", "intent")
        .agg(count=pl.len(), rows=pl.struct(*wrong.columns))
        .sort("count", "label", "intent", descending=[True, False, False])
    )
    if len(wrong) > _ROWS:
        pairs = pairs.with_columns(
            pl.col("rows").list.head(max(_ROWS // len(pairs), _LEAST_ROWS_EACH))
        )
        pairs = pairs.filter(pl.col("rows").list.len().cum_sum() <= _ROWS)
    return pairs.to_dicts()
