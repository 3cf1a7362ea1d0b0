"""Tables whose columns have types already: data in memory, and Parquet."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl

from intentory.errors import IntentoryError
from intentory.formats.files import File, damaged, read_bytes
from intentory.formats.options import ReadOptions
from intentory.formats.tables.records.reshaping import reshaped, reshaped_table
from intentory.formats.tables.table import POLARS_ERRORS, Table


def open_in_memory(data: object, options: ReadOptions, names: Sequence[str]) -> Table:
    def flat_table() -> Table:
        return Table.of("The data", _as_frame(data))

    if isinstance(data, list):
        return reshaped("The data", enumerate(data, 1), options, names, "record", flat_table)
    return reshaped_table(flat_table(), options, names)


def open_parquet(file: File) -> Table:
    path = Path(file.path).absolute()
    data = path if file.is_plain else read_bytes(file)
    # In a partitioned set, the folders' names hold columns: date=2024-03-01/part-0.parquet.
    partitioned = file.is_plain and "=" in path.parent.name
    try:
        return Table.of(str(file), pl.scan_parquet(data, glob=False, hive_partitioning=partitioned))
    except POLARS_ERRORS as error:
        raise damaged(file, error) from None


def _as_frame(source: Any) -> pl.DataFrame | pl.LazyFrame:
    """What is in memory, as a Polars frame. pandas needs no pyarrow for this."""
    if isinstance(source, pl.DataFrame | pl.LazyFrame):
        return source
    if hasattr(source, "columns") and hasattr(source, "items"):
        names = map(str, source.columns)
        columns = (_series(values) for _, values in source.items())
        return pl.DataFrame(dict(zip(names, columns, strict=True)))
    try:
        if isinstance(source, dict) or isinstance(next(iter(source := list(source)), ""), dict):
            return pl.DataFrame(source, infer_schema_length=None, strict=False)
        return _series(source).alias("text").to_frame()
    except (TypeError, ValueError, pl.exceptions.PolarsError):
        raise IntentoryError(
            f"Give a path, a data frame or a list of strings, not this {type(source).__name__}."
        ) from None


def _series(values: Any) -> pl.Series:
    if hasattr(values, "notna"):
        values = values.astype(object).where(values.notna(), None)
    cells = [None if isinstance(cell, float) and cell != cell else cell for cell in values]
    series = pl.Series(cells, strict=False)
    return series.cast(pl.String) if series.dtype == pl.Null else series
