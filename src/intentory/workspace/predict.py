"""The verb `predict`, for files: every row, in order, with the model's answer beside it."""

import os
from collections.abc import Sequence

import polars as pl

from intentory.classifier.model import Model
from intentory.formats.logs import text_column
from intentory.formats.options import ReadOptions
from intentory.formats.tables import Source, read_table
from intentory.formats.writing import write_table

_ANSWER = {"intent": pl.String(), "confidence": pl.Float64(), "best_guess": pl.String()}


def predict_files(
    model: Model,
    sources: Sequence[Source],
    target: str | os.PathLike[str],
    options: ReadOptions,
    threshold: float | None = None,
) -> None:
    tables = []
    for source in sources:
        frame = read_table(source, options)
        rows = frame.collect()
        texts = rows[text_column(frame, options, source)].cast(pl.String).fill_null("").to_list()
        found = model.predict(texts, threshold=threshold)
        answers = [(each.intent, each.confidence, each.best_guess) for each in found]
        rows = rows.rename({name: f"{name}_input" for name in _ANSWER}, strict=False)
        tables.append(rows.hstack(pl.DataFrame(answers, _ANSWER, orient="row")))
    write_table(pl.concat(tables, how="diagonal_relaxed"), target)
