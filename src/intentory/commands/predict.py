"""The verb `predict`, for files: every row, in order, with the model's answer beside it."""

import io
import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

import polars as pl

from intentory.classifier.model import Model, load
from intentory.classifier.prediction import entity_columns
from intentory.formats.options import ReadOptions
from intentory.formats.sources import Source, Sources, each_source
from intentory.formats.tables import open_table, text_column
from intentory.formats.tables.table import Table
from intentory.formats.writing import write_batches
from intentory.progress import counted, log, track
from intentory.storage import Store, refuse_overwrite
from intentory.workers import shared_path, workers_at

_STEP = 10_000  # rows answered at a time


@dataclass(frozen=True)
class _Task:
    model: Path
    version: str | None
    options: ReadOptions
    threshold: float | None
    explain: bool


def predict_files(
    model: str | os.PathLike[str],
    sources: Sources,
    target: str | os.PathLike[str],
    *,
    threshold: float | None = None,
    explain: bool = False,
    scheduler: str | None = None,
    options: ReadOptions | None = None,
) -> None:
    """Answer the rows of tables with the saved `model`, in constant memory."""
    files, folder = each_source(sources), Path(model)
    refuse_overwrite(target, [folder, *files])
    task = _Task(
        folder.resolve(),
        Store(folder, "model").version(),
        options or ReadOptions(),
        threshold,
        explain,
    )
    answers = _answer_columns(task)
    tables = [open_table(file, task.options) for file in files]
    shapes = [_renamed(pl.DataFrame(schema=table.schema), answers) for table in tables]
    schema = {**pl.concat(shapes, how="diagonal_relaxed").schema, **answers}
    with workers_at(scheduler) as workers:
        if workers.remote:
            paths = track(list(map(shared_path, files)), "Predicting")
            parts = chain.from_iterable(workers.map(_answer_file, task, paths))
            write_batches(map(pl.read_parquet, parts), target, schema)
        else:
            batches = (_answered(task, table) for table in track(tables, "Predicting"))
            write_batches(chain.from_iterable(batches), target, schema)


def _answered(task: _Task, table: Table) -> Iterator[pl.DataFrame]:
    model, schema = _model(task.model, task.version), _answer_columns(task)
    column, count = text_column(table, task.options), 0
    for rows in (rows for batch in table.batches() for rows in batch.iter_slices(_STEP)):
        texts = rows.select(table.text(column).fill_null("")).to_series().to_list()
        answers = _answers(model, texts, task.threshold)
        if task.explain:
            answers.append([str(reason) for reason in model.explain(texts)])
        count += len(rows)
        yield _renamed(rows, schema).hstack(pl.DataFrame(answers, schema, orient="col"))
    log.info(f"Read {Path(table.name).name} (`{column}` as text): {counted(count, 'row')}.")


def _answers(model: Model, texts: list[str], threshold: float | None) -> list[Any]:
    """Intent, confidence, best guess and any entities, as columns."""
    if model.finds_entities:
        each = model.predict(texts, threshold=threshold)
        intent, best_guess = [p.intent for p in each], [p.best_guess for p in each]
        confidence = [p.confidence for p in each]
        entities = entity_columns(each, model.tagger is not None)
    else:  # quicker, with no object for each text
        found, entities = model.answers(texts, threshold=threshold), {}
        intent, confidence, best_guess = found.intent, found.confidence, found.best_guess
    rounded = pl.Series(confidence, dtype=pl.Float64).round(6)
    return [intent, rounded, best_guess, *entities.values()]


def _answer_file(task: _Task, file: Source) -> list[bytes]:
    """On a worker: the answered rows of one file, as Parquet."""
    parts = []
    for rows in _answered(task, open_table(file, task.options)):
        rows.write_parquet(part := io.BytesIO())
        parts.append(part.getvalue())
    return parts


def _answer_columns(task: _Task) -> pl.Schema:
    columns = pl.Schema({"intent": pl.String, "confidence": pl.Float64, "best_guess": pl.String})
    if (model := _model(task.model, task.version)).finds_entities:
        columns.update(dict.fromkeys(entity_columns([], model.tagger is not None), pl.String()))
    if task.explain:
        columns["why"] = pl.String()
    return columns


def _renamed(rows: pl.DataFrame, answers: pl.Schema) -> pl.DataFrame:
    """Input columns step aside for the answer's, also those of an earlier answer."""
    names = list(rows.columns)
    for at, name in enumerate(names):
        if name.lower() in answers:
            while name in names:
                name += "_input"
            names[at] = name
    return rows.rename(dict(zip(rows.columns, names, strict=True)))


@lru_cache(maxsize=1)
def _model(folder: Path, version: str | None) -> Model:
    """Loaded once in each process, and again when it has been retrained."""
    return load(folder)
