"""Writing a table as its extension says: atomically, and with users' text kept as text."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

import polars as pl

from intentory import limits
from intentory.errors import IntentoryError
from intentory.formats.markup import ENTITIES, marked
from intentory.formats.tables.formulas import escape_formula
from intentory.formats.tables.table import BATCH, lazily
from intentory.storage import atomic_file

Batches = Iterator[pl.DataFrame]  # the first is empty, and gives the columns


def write_table(table: pl.DataFrame | pl.LazyFrame, target: str | os.PathLike[str]) -> None:
    """Write atomically. "-" is TSV on standard output. Entities become markup in `text`."""
    if table.collect_schema().get("entities") == ENTITIES:
        table = marked(table.lazy().collect())
    batches = table.iter_slices(BATCH) if isinstance(table, pl.DataFrame) else None
    write_batches(batches or table.lazy().collect_batches(), target, table.collect_schema())


def write_batches(
    batches: Iterable[pl.DataFrame], target: str | os.PathLike[str], schema: Mapping[str, Any]
) -> None:
    """As `write_table`, holding one batch at a time. A column that a batch lacks is left blank."""
    shape = pl.DataFrame(schema=dict(schema))

    def fitted() -> Batches:
        yield shape
        for batch in batches:
            filled = pl.concat([shape, batch], how="diagonal_relaxed")
            yield filled[shape.columns].cast(shape.schema)

    if os.fspath(target) == "-":
        sys.stdout.flush()
        _delimited(fitted(), sys.stdout.buffer, delimiter="\t", for_spreadsheets=False)
        return
    check_table_name(target)
    with atomic_file(Path(target)) as scratch, scratch.open("wb") as stream:
        _WRITERS[Path(target).suffix.lower()](fitted(), stream)


def write_bytes(content: bytes, target: str | os.PathLike[str]) -> None:
    """Whole or not at all; "-" is standard output."""
    if target == "-":
        sys.stdout.buffer.write(content)
        return
    with atomic_file(Path(target)) as scratch:
        scratch.write_bytes(content)


def check_table_name(target: str | os.PathLike[str]) -> None:
    if os.fspath(target) != "-" and Path(target).suffix.lower() not in _WRITERS:
        raise IntentoryError(f"End {target} in one of {', '.join(_WRITERS)}.")


def _delimited(
    batches: Batches, stream: IO[bytes], delimiter: str, for_spreadsheets: bool = True
) -> None:
    def write(rows: pl.DataFrame, bom: bool = False) -> None:
        text = pl.col(pl.String)
        if for_spreadsheets:
            rows = rows.with_columns(escape_formula(text))
        if delimiter == "\t" and pl.String in rows.dtypes:
            # A row with a quoted line break and a quoted tab would read as two with stray quotes.
            broken = pl.any_horizontal(text.str.contains(r"[\r\n]"))
            rows = rows.with_columns(
                pl.when(broken).then(text.str.replace_all("\t", " ")).otherwise(text)
            )
        lines = rows.write_csv(include_header=False, separator=delimiter)
        stream.write(lines.encode("utf-8-sig" if bom else "utf-8"))
        stream.flush()

    write(pl.DataFrame([next(batches).columns], orient="row"), bom=delimiter == ",")
    for batch in batches:
        write(_flat(batch))


def _json_lines(batches: Batches, stream: IO[bytes]) -> None:
    for batch in batches:
        stream.write(_flat(batch, nested=True).write_ndjson().encode())


def _parquet(batches: Batches, stream: IO[bytes]) -> None:
    lazily(lambda: batches, next(batches).schema).sink_parquet(stream, row_group_size=BATCH)


def _workbook(batches: Batches, stream: IO[bytes]) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    with TemporaryDirectory() as rows_so_far:
        settings = {"constant_memory": True, "nan_inf_to_errors": True, "tmpdir": rows_so_far}
        workbook = Workbook(stream, settings)
        sheet, names = workbook.add_worksheet(), next(batches).columns
        as_text = workbook.add_format({"num_format": "@"})  # also once the cell is edited
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(names) - 1, 18)
        rows = (row for batch in batches for row in _for_excel(batch).iter_rows())
        for number, row in enumerate(chain([names], rows)):
            if number > limits.XLSX_ROWS or len(row) > sheet.xls_colmax:
                raise _too_large(f"{limits.XLSX_ROWS:,} rows and {sheet.xls_colmax:,} columns")
            for column, cell in enumerate(row):
                if not isinstance(cell, str):
                    sheet.write(number, column, cell)
                elif len(cell) > limits.XLSX_CELL_CHARACTERS:
                    raise _too_large(
                        f"{limits.XLSX_CELL_CHARACTERS:,} characters in a cell, and row "
                        f"{number + 1:,} has {len(cell):,}"
                    )
                elif cell.startswith("<r>") and cell.endswith("</r>"):  # else written as markup
                    sheet.write_rich_string(number, column, cell[0], cell[1], cell[2:], as_text)
                else:
                    sheet.write_string(number, column, cell, as_text)
        try:
            workbook.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError behind it


def _too_large(limit: str) -> IntentoryError:
    return IntentoryError(f"An .xlsx file holds at most {limit}. Write .csv or .parquet instead.")


def _for_excel(rows: pl.DataFrame) -> pl.DataFrame:
    """Excel keeps 15 digits of a number, and knows no time zones."""
    rows = _flat(rows)
    long = [
        c.name for c in rows if c.dtype.is_integer() and (c.cast(pl.Float64).abs() >= 1e15).any()
    ]
    return rows.with_columns(pl.col(long).cast(pl.String), pl.selectors.temporal().cast(pl.String))


def _flat(rows: pl.DataFrame, nested: bool = False) -> pl.DataFrame:
    """What the format has no cell for becomes text: lists and objects as JSON."""
    cells = []
    for name, kind in rows.schema.items():
        cell = pl.col(name)
        if kind == pl.Binary:
            cell = cell.bin.encode("hex")
        elif kind == pl.Duration:
            cell = cell.dt.to_string()
        elif kind in (pl.Categorical, pl.Enum):
            cell = cell.cast(pl.String)
        elif kind.is_nested() and not nested:
            as_json = pl.struct(cell.alias("_")).struct.json_encode().str.slice(5).str.head(-1)
            cell = pl.when(cell.is_not_null()).then(as_json)
        cells.append(cell.alias(name))
    return rows.select(cells)


_WRITERS: dict[str, Callable[[Batches, IO[bytes]], None]] = {
    ".csv": partial(_delimited, delimiter=","),
    ".tsv": partial(_delimited, delimiter="\t"),
    ".parquet": _parquet,
    ".jsonl": _json_lines,
    ".xlsx": _workbook,
}
