"""Writing a table as its extension says."""

import os
import sys
from pathlib import Path

import polars as pl

from intentory.errors import IntentoryError
from intentory.storage import atomic_file


def write_table(table: pl.DataFrame | pl.LazyFrame, target: str | os.PathLike[str]) -> None:
    """Write atomically. "-" is TSV on standard output."""
    frame, path = table.lazy(), Path(target)
    if target == "-":
        frame.collect().write_csv(sys.stdout.buffer, separator="\t")
        return
    with atomic_file(path) as scratch:
        match path.suffix.lower():
            case ".csv":
                frame.sink_csv(scratch, include_bom=True)
            case ".tsv":
                flat = frame.with_columns(pl.col(pl.String).str.replace_all(r"[\t\r\n]+", " "))
                flat.sink_csv(scratch, separator="\t", quote_style="never")
            case ".parquet":
                frame.sink_parquet(scratch)
            case ".jsonl":
                frame.sink_ndjson(scratch)
            case ".xlsx":
                frame.collect().write_excel(scratch)
            case _:
                raise IntentoryError(f"End {path} in .csv, .tsv, .parquet, .jsonl or .xlsx.")
