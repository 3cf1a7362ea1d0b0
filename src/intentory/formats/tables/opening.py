"""Any table that a user has: the extension picks the reader."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from intentory.errors import IntentoryError
from intentory.formats.files import LAYOUT_OF, File, files_in, is_data_file
from intentory.formats.options import LAYOUTS, ReadOptions
from intentory.formats.tables.columns import DESCRIPTION, TEXT, matching, unambiguous
from intentory.formats.tables.conditions import condition
from intentory.formats.tables.delimited import find_dialect, open_delimited
from intentory.formats.tables.frames import open_in_memory, open_parquet
from intentory.formats.tables.lines import open_lines, open_search_log
from intentory.formats.tables.records import chats
from intentory.formats.tables.records.json_files import open_json
from intentory.formats.tables.records.mail import MBOX, mail_records
from intentory.formats.tables.records.products import products
from intentory.formats.tables.records.reshaping import reshaped, reshaped_table
from intentory.formats.tables.records.rows import Records
from intentory.formats.tables.search_console import csv_tables, export_in
from intentory.formats.tables.table import Table
from intentory.formats.tables.workbooks import open_sheets


def open_table(source: object, options: ReadOptions, names: Sequence[str] = ()) -> Table:
    """`source` is a path, or data in memory.

    `names` tell the header from a title, and the right sheet from the rest; by default they are
    those of a query column.
    """
    names = [*filter(None, [options.text_column]), *(names or (*TEXT, *DESCRIPTION))]
    if not isinstance(source, str | os.PathLike):
        table = open_in_memory(source, options, names)
    elif os.path.isdir(source) and not chats.slack_files(os.fspath(source)):  # noqa: PTH112 (never raises, on any text)
        raise IntentoryError(f"{source} is a folder that holds something other than tables.")
    else:
        table = _open(File.of(source), options, names)
    return replace(table, where=condition(table, options.where))


def _open(file: File, options: ReadOptions, names: Sequence[str]) -> Table:
    def of(product: str, records: Records, unit: str = "record") -> Table:
        return reshaped(str(file), records, options, names, unit, product=products()[product])

    if (file.suffix == ".zip" and not file.member) or Path(file.path).is_dir():
        if not options.sheet and (days := chats.slack_files(file.path)):
            return of("Slack", chats.slack_records(days, options))
        if not options.sheet and (export := export_in(csv_tables(file.path))):
            return _open(File(file.path, export["queries"]), options, names)
        return _choose(file, _members(file, options, names), options, names)
    match layout := options.layout or _layout(file, options, names):
        case "csv" | "tsv":
            usual = "," if layout == "csv" else "\t"
            if not (found := find_dialect(file.head(options), options, names, usual)):
                raise _empty(file, options)
            return reshaped_table(open_delimited(file, options, found[1]), options, names)
        case "mbox":
            return of("Mail", mail_records(file))
        case "lines" if not options.layout and (start := chats.chat_lines(file.head(options))):
            return of("a chat", chats.chat_records(file, options, start), "line")
        case "lines":
            return open_lines(file, options)
        case "json" | "jsonl":
            table = open_json(file, options, names, by_line=layout == "jsonl")
            if not (table.schema or table.product):
                raise _empty(file, options)
            return table
        case "xlsx":
            sheet = _choose(file, open_sheets(file, options, names), options, names)
            return reshaped_table(sheet, options, names)
        case "parquet":
            return reshaped_table(open_parquet(file), options, names)
    return open_search_log(file, options, layout)


def _layout(file: File, options: ReadOptions, names: Sequence[str]) -> str:
    if (layout := LAYOUT_OF.get(file.suffix, "lines")) != "lines":
        return layout
    if options.delimiter:
        return "csv"
    if file.suffix not in ("", ".txt"):
        raise IntentoryError(
            f"{file} does not end in {', '.join(LAYOUT_OF)} or .zip. Save it as one of these, or "
            f"name its layout with --layout: {', '.join(LAYOUTS)}."
        )
    if not file.suffix and MBOX.match(next(file.chunks(1000), b"")):
        return "mbox"
    head = file.head(options)
    header, dialect = find_dialect(head, options, names, ",") or (None, None)
    has_header = bool(header and header.known and (header.row == 0 or header.width > 1))
    if file.suffix:
        if has_header and dialect and dialect.delimiter == "\t":
            raise IntentoryError(
                f"{file}, line {dialect.first_line - 1}, looks like the header of a table, but a "
                ".txt file is one query a line. Give --layout tsv or --layout lines."
            )
        return "lines"
    # A pipe has no extension, so its start decides.
    if head.lstrip().startswith('{"'):
        return "jsonl"
    return "csv" if has_header and head.count("\n") > 1 else "lines"


def _members(file: File, options: ReadOptions, names: Sequence[str]) -> dict[str, Table]:
    """The tables in a zip: those that --sheet names, or all."""
    members = files_in(file.path)
    paths = {name: PurePosixPath(name) for name in members}
    named = [name for name, path in paths.items() if options.sheet in (name, path.name, path.stem)]
    chosen = named or filter(is_data_file, members)
    return {name: _open(members[name], options, names) for name in chosen}


def _choose(
    file: File, tables: Mapping[str, Table], options: ReadOptions, names: Sequence[str]
) -> Table:
    """Among sheets, or the files of a zip: the only one, or the only one with a known column."""
    if not tables:
        raise _empty(file, options)
    if options.sheet and not options.secondary and len(tables) > 1:  # else it would be the only one
        problem, choices = f"has no `{options.sheet}`", list(tables)
    else:
        sure = [name for name in tables if matching(tables[name].schema, unambiguous(names))]
        known = sure or [name for name in tables if matching(tables[name].schema, names)]
        if not known and (export := export_in(tables)):
            return tables[export["queries"]]
        problem, choices = "holds several tables", known or list(tables)
        if len(choices) == 1:
            return tables[choices[0]]
    listed = ", ".join(f"`{name}`" for name in choices[:30])
    raise IntentoryError(f"{file} {problem}. Name one with --sheet: {listed}.")


def _empty(file: File, options: ReadOptions) -> IntentoryError:
    where = f" on line {options.header_line} (--header-line)" if options.header_line else ""
    return IntentoryError(f"{file} is empty{where}: it holds no table.")
