"""The verb `predict`, for files: every row, in order, with the model's answer beside it."""

import io
import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from pathlib import Path

import polars as pl

from intentory.classifier.columns import answer_columns
from intentory.classifier.model import Model, load
from intentory.formats.messages import find_message
from intentory.formats.options import ReadOptions
from intentory.formats.sources import Source, Sources, each_source
from intentory.formats.tables.opening import open_table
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
    version = Store(folder, "model").version()
    task = _Task(folder.resolve(), version, options or ReadOptions(), threshold, explain)
    answers = _schema(task)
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
    model, schema = _model(task.model, task.version), _schema(task)
    message, count = find_message(table, task.options), 0
    for rows in (rows for batch in table.batches() for rows in batch.iter_slices(_STEP)):
        texts = rows.select(message.text.fill_null("")).to_series().to_list()
        answers = answer_columns(model, texts, task.threshold, task.explain)
        count += len(rows)
        yield _renamed(rows, schema).hstack(pl.DataFrame(answers, schema))
    log.info(f"Read {Path(table.name).name} ({message} as text): {counted(count, 'row')}.")


def _answer_file(task: _Task, file: Source) -> list[bytes]:
    """On a worker: the answered rows of one file, as Parquet."""
    parts = []
    for rows in _answered(task, open_table(file, task.options)):
        rows.write_parquet(part := io.BytesIO())
        parts.append(part.getvalue())
    return parts


def _schema(task: _Task) -> pl.Schema:
    names = answer_columns(_model(task.model, task.version), [], None, task.explain)
    return pl.Schema({name: pl.Float64 if name == "confidence" else pl.String for name in names})


def _renamed(rows: pl.DataFrame, answers: pl.Schema) -> pl.DataFrame:
    """An input column that has the name of one of the answer's gets the suffix `_input`."""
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
