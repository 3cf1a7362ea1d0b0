"""Any table that a user has: the extension picks the reader."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

import polars as pl

from intentory.errors import IntentoryError
from intentory.formats.files import File, damaged, open_archive
from intentory.formats.options import LAYOUTS, ReadOptions
from intentory.formats.sources import LAYOUT_OF, Searches, Source, as_frame, is_data_file
from intentory.formats.tables.columns import TEXT, matching
from intentory.formats.tables.delimited import (
    Dialect,
    find_dialect,
    head_of,
    open_delimited,
    open_lines,
)
from intentory.formats.tables.records import open_json, open_json_lines, open_nested
from intentory.formats.tables.search_console import csv_tables, export_in
from intentory.formats.tables.search_logs import open_search_log
from intentory.formats.tables.selecting import condition
from intentory.formats.tables.table import LINE, POLARS_ERRORS, Table, blank_to_null, lazily
from intentory.formats.tables.workbooks import open_sheets


def open_table(
    source: Source,
    options: ReadOptions,
    names: Sequence[str] = (),
    columns: Sequence[str] | None = None,
) -> Table:
    """`names` tell the header from a title, and the right sheet from the rest; by default they
    are those of a query column. `columns` names the columns of a CSV or TSV that has no header.
    """
    names = [*filter(None, [options.text_column]), *(names or TEXT)]
    if not isinstance(source, str | os.PathLike):
        table = _in_memory(source, names)
    elif os.path.isdir(source):  # noqa: PTH112 (never raises, on any text)
        raise IntentoryError(f"{source} is a folder that holds something other than tables.")
    else:
        file = File(os.fspath(source), events=source.events if isinstance(source, Searches) else ())
        table = _open(file, options, names, columns)
    return replace(table, where=condition(table, options.where))


def read_table(
    source: Source,
    options: ReadOptions,
    names: Sequence[str] = (),
    columns: Sequence[str] | None = None,
    line: str | None = None,
) -> pl.LazyFrame:
    """As `open_table`, with text trimmed and blank cells null. `line` names a column to add,
    of each row's line in the file.
    """
    table = open_table(source, options, names, columns)
    kept = [
        blank_to_null(pl.col(name)) if kind == pl.String else pl.col(name)
        for name, kind in table.schema.items()
        if name != line
    ]
    kept += [pl.col(LINE).alias(line)] if line else []
    schema = pl.DataFrame(schema={**table.schema, LINE: pl.Int64}).select(kept).schema
    everything = table.schema.names()
    return lazily(
        lambda: (rows.filter(table.where).select(kept) for rows in table.numbered(everything)),
        schema,
    )


def _in_memory(source: Source, names: Sequence[str]) -> Table:
    if isinstance(source, list) and (table := open_nested("The data", source, names)):
        return table
    return _turns_or_rows(Table.of("The data", as_frame(source)), names)


def _turns_or_rows(table: Table, names: Sequence[str]) -> Table:
    """A typed table may hold a conversation in each row."""
    turns = (k.inner for k in table.schema.dtypes() if isinstance(k, pl.List))
    texts = [name for name in matching(table.schema, names) if table.schema[name] == pl.String]
    if texts or not any(isinstance(kind, pl.Struct) for kind in turns):
        return table
    records = [row for batch in table.batches() for row in batch.iter_rows(named=True)]
    return open_nested(table.name, records, names) or table


def _open(
    file: File, options: ReadOptions, names: Sequence[str], columns: Sequence[str] | None
) -> Table:
    if file.suffix == ".zip" and not file.member:
        if not options.sheet and (export := export_in(csv_tables(file.path))):
            return _open(File(file.path, export["queries"]), options, names, columns)
        return _choose(file, _members(file, options, names, columns), options, names)
    match layout := options.layout or _layout(file, options, names):
        case "csv" | "tsv":
            usual = "," if layout == "csv" else "\t"
            if columns:
                quotes = True if options.quotes is None and layout == "csv" else options.quotes
                dialect = Dialect(options.delimiter or usual, columns, quotes)
            elif found := find_dialect(head_of(file, options), options, names, usual):
                dialect = found[1]
            else:
                raise _empty(file, options)
            return open_delimited(file, options, dialect)
        case "lines":
            return open_lines(file, options)
        case "json" | "jsonl":
            table = (open_json if layout == "json" else open_json_lines)(file, options, names)
            if not table.schema:
                raise _empty(file, options)
            return table
        case "xlsx":
            return _choose(file, open_sheets(file, options, names), options, names)
        case "parquet":
            return _turns_or_rows(_open_parquet(file), names)
    return open_search_log(file, options, layout)


def _layout(file: File, options: ReadOptions, names: Sequence[str]) -> str:
    if options.delimiter and LAYOUT_OF.get(file.suffix, "lines") == "lines":
        return "csv"
    if LAYOUT_OF.get(file.suffix, "lines") != "lines":
        return LAYOUT_OF[file.suffix]
    head = head_of(file, options) if file.suffix in ("", ".txt") else None
    if head is None:
        raise IntentoryError(
            f"{file} does not end in {', '.join(LAYOUT_OF)} or .zip. Save it as one of these, or "
            f"name its layout with --layout: {', '.join(LAYOUTS)}."
        )
    header, dialect = find_dialect(head, options, names, ",") or (None, None)
    titled = bool(header and header.known and (header.row == 0 or header.width > 1))
    if file.suffix:
        if titled and dialect and dialect.delimiter == "\t":
            raise IntentoryError(
                f"{file}, line {dialect.first_line - 1}, looks like the header of a table, but a "
                ".txt file is one query a line. Give --layout tsv or --layout lines."
            )
        return "lines"
    # A pipe has no extension, so its start decides.
    if head.lstrip().startswith('{"'):
        return "jsonl"
    return "csv" if titled and head.count("\n") > 1 else "lines"


def _open_parquet(file: File) -> Table:
    path = Path(file.path).absolute()
    data = path if file.is_plain else b"".join(file.chunks())
    try:
        # In a partitioned set, the folders' names hold columns: date=2024-03-01/part-0.parquet.
        partitioned = file.is_plain and "=" in path.parent.name
        return Table.of(str(file), pl.scan_parquet(data, glob=False, hive_partitioning=partitioned))
    except POLARS_ERRORS as error:
        raise damaged(file, error) from None


def _members(
    file: File, options: ReadOptions, names: Sequence[str], columns: Sequence[str] | None
) -> dict[str, Table]:
    with open_archive(file.path) as archive:
        members = [each.filename for each in archive.infolist() if each.file_size]
    named = [
        name
        for name in members
        if options.sheet in (name, PurePosixPath(name).name, PurePosixPath(name).stem)
    ]
    return {
        name: _open(File(file.path, name), options, names, columns)
        for name in named or filter(is_data_file, members)
    }


def _choose(
    file: File, tables: Mapping[str, Table], options: ReadOptions, names: Sequence[str]
) -> Table:
    """Among sheets, or the files of a zip: the only one, or the only one with a known column."""
    if not tables:
        raise _empty(file, options)
    known = {name: table for name, table in tables.items() if matching(table.schema, names)}
    missed = options.sheet and not options.secondary and len(tables) > 1
    if not known and not missed and (export := export_in(tables)):
        return tables[export["queries"]]
    if len(known or tables) == 1 and not missed:
        return next(iter((known or tables).values()))
    problem = f"has no `{options.sheet}`" if missed else "holds several tables"
    listed = ", ".join(f"`{name}`" for name in list(tables if missed else known or tables)[:30])
    raise IntentoryError(f"{file} {problem}. Name one with --sheet: {listed}.")


def _empty(file: File, options: ReadOptions) -> IntentoryError:
    where = f" on line {options.header_line} (--header-line)" if options.header_line else ""
    return IntentoryError(f"{file} is empty{where}: it holds no table.")
