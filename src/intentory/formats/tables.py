"""Any table that a user has, as one lazy frame."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeAlias

import polars as pl

from intentory.errors import IntentoryError
from intentory.formats.options import ReadOptions

# A path ("-" is standard input), a data frame, or a list of queries.
Source: TypeAlias = "str | os.PathLike[str] | pl.DataFrame | pl.LazyFrame | Sequence[str]"
Sources: TypeAlias = "Source | Sequence[Source]"


def each_source(sources: "Sources | None") -> list[Source]:
    """One source or several, as a list. A list of strings is paths only if they all exist."""
    if sources is None:
        return []
    if not isinstance(sources, list | tuple):
        return [sources]  # type: ignore[list-item]
    if all(isinstance(item, str) for item in sources) and not all(map(_is_file, sources)):
        return [sources]
    return list(sources)


def source_name(source: Source) -> str:
    """A file's full path; what has none is called `(data)`."""
    is_path = isinstance(source, str | os.PathLike) and source != "-"
    return str(Path(source).resolve()) if is_path else "(data)"  # type: ignore[arg-type]


def read_table(source: Source, options: ReadOptions) -> pl.LazyFrame:
    frame = _open(source)
    for name, value in options.where.items():
        column = find_column(frame, [], name, source)
        frame = frame.filter(pl.col(str(column)).cast(pl.String) == value)
    return frame


def find_column(
    frame: pl.LazyFrame, usual: Sequence[str], named: str | None, source: Source
) -> str | None:
    """The column that the user `named`, else the first with a `usual` name, in any case."""
    columns = {name.strip().lower(): name for name in frame.collect_schema()}
    if named and named.lower() not in columns:
        raise IntentoryError(
            f"{source_name(source)} has no column `{named}`. It has: {', '.join(columns.values())}."
        )
    return next((columns[n] for n in ([named.lower()] if named else usual) if n in columns), None)


def _open(source: Source) -> pl.LazyFrame:
    if isinstance(source, pl.DataFrame | pl.LazyFrame):
        return source.lazy()
    if not isinstance(source, str | os.PathLike):
        return pl.LazyFrame({"text": list(source)}, schema={"text": pl.String})
    if source == "-":
        return _open(sys.stdin.read().splitlines())
    path = Path(source)
    if not path.is_file():
        raise IntentoryError(f"There is no file {path}.")
    match path.suffix.lower():
        case ".csv":
            return pl.scan_csv(path, infer_schema=False, glob=False)
        case ".tsv":
            return pl.scan_csv(
                path, separator="\t", quote_char=None, infer_schema=False, glob=False
            )
        case ".parquet":
            return pl.scan_parquet(path, glob=False)
        case ".jsonl":
            return pl.scan_ndjson(path)
        case ".txt":
            return _open(path.read_text(encoding="utf-8-sig").splitlines())
    raise IntentoryError(f"{path} is not a .csv, .tsv, .parquet, .jsonl or .txt file.")


def _is_file(item: Any) -> bool:
    return bool(item == "-" or os.path.isfile(item))  # noqa: PTH113 (never raises, on any text)
