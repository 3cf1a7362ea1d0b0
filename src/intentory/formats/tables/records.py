"""JSON and JSON Lines: where the records are, and whether they need reshaping into rows."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import polars as pl

from intentory.errors import IntentoryError
from intentory.formats.files import File, read_text
from intentory.formats.options import ReadOptions
from intentory.formats.tables.columns import column_names
from intentory.formats.tables.conversations import Conversations
from intentory.formats.tables.json_rows import first_fault, inconsistent, open_rows, too_deep
from intentory.formats.tables.search_console import with_named_keys
from intentory.formats.tables.table import BATCH, LINE, Table
from intentory.formats.tables.ubi import is_ubi, searches

Records = Iterator[tuple[int, Any]]  # each with its line
_SAMPLE = 200  # records that tell what a file holds


def open_json_lines(file: File, options: ReadOptions, names: Sequence[str]) -> Table:
    def blocks() -> Iterator[tuple[int, str]]:
        for line, block in file.blocks(options):
            yield line, _without_nan(file.decode(line, block, options))

    records = _records(file, options)
    first = list(islice(records, _SAMPLE))
    events = (each for path in file.events for each in _records(File(path), options))
    return _reshaped(str(file), first, records, names, "line", events) or open_rows(
        str(file), blocks, "line"
    )


def first_records(file: File) -> list[Any]:
    """Of a file of JSON Lines; none if it is something else."""
    try:
        return [record for _, record in islice(_records(file, ReadOptions()), _SAMPLE)]
    except IntentoryError:
        return []


def open_nested(name: str, records: list[Any], names: Sequence[str]) -> Table | None:
    """None if the records are rows as they are."""
    numbered = enumerate(records, 1)
    return _reshaped(name, list(islice(numbered, _SAMPLE)), numbered, names, "record")


def open_json(file: File, options: ReadOptions, names: Sequence[str]) -> Table:
    """A list of objects or of texts, alone or as the only list in an object."""
    text = read_text(file.path, options, file.member)
    try:
        found = json.loads(text, parse_constant=lambda _: None)
        if isinstance(found, dict):
            found = _rows_in(found, Conversations(names))
    except json.JSONDecodeError as error:
        if error.msg == "Extra data" and text.lstrip().startswith(("{", "[{")):
            return open_json_lines(file, options, names)
        raise IntentoryError(f"{file}, line {error.lineno:,}, is not JSON: {error.msg}.") from None
    except (RecursionError, ValueError):
        raise too_deep(str(file)) from None
    if not isinstance(found, list):
        raise IntentoryError(f"{file} holds no list of rows.")
    if nested := open_nested(str(file), found, names):
        return nested
    block = "".join(
        json.dumps(row if isinstance(row, dict) else {"text": row}) + "\n" for row in found
    )
    table = open_rows(str(file), lambda: iter([(1, block)] if block else []), "record")
    if table.schema.get("keys") != pl.List(pl.String):
        return table
    return replace(Table.of(table.name, with_named_keys(pl.concat(table.batches()))), unit="record")


def _rows_in(whole: dict[str, Any], conversations: Conversations) -> Any:
    """The records of a file that is one object."""
    values = list(whole.values())
    if isinstance(hits := whole.get("hits"), dict) and "hits" in hits:  # a search engine's answer
        return hits["hits"]
    if len(values) > 1 and all(map(conversations.turns_of, values[:_SAMPLE])):  # by their ids
        return values
    if "rows" in whole:
        return whole["rows"]
    if conversations.is_one(whole):
        return [whole]
    if len(values) == 1 and isinstance(values[0], dict):
        return _rows_in(values[0], conversations)
    lists = [value for value in values if isinstance(value, list)]
    lists = [each for each in lists if conversations.found_in(each[:_SAMPLE])] or lists
    return lists[0] if len(lists) == 1 else [whole]


def _without_nan(block: str) -> str:
    """Python writes `NaN`, which is not JSON, for a missing number."""
    if "NaN" not in block and "Infinity" not in block:
        return block
    return re.sub(
        r'("(?:[^"\\\n]|\\.)*+"?)|NaN|-?Infinity', lambda found: found[1] or "null", block
    )


def _records(file: File, options: ReadOptions) -> Records:
    for first, block in file.blocks(options):
        for number, line in enumerate(file.decode(first, block, options).split("\n"), first):
            try:
                if line.strip():
                    yield number, json.loads(line, parse_constant=lambda _: None)
            except (ValueError, RecursionError) as error:
                fault = first_fault(f"{file}, line", pl.Series([line]), number)
                raise fault or inconsistent(str(file), error) from None


def _reshaped(
    name: str,
    first: list[tuple[int, Any]],
    rest: Records,
    names: Sequence[str],
    unit: str,
    events: Iterable[tuple[int, Any]] = (),
) -> Table | None:
    """The table of records that are not rows as they stand. It is held in memory."""
    sample, conversations = [record for _, record in first], Conversations(names)
    events = iter(events)
    beside = list(islice(events, 1))
    if beside or is_ubi(sample):
        rows, nested = searches(chain(first, rest), chain(beside, events)), False
    elif conversations.found_in(sample):
        rows, nested = conversations.rows(chain(first, rest)), True
    elif any(map(conversations.has_parts, sample)):
        turns = ((n, each) for n, each in chain(first, rest) if isinstance(each, dict))
        rows, nested = ((n, conversations.flat(each)) for n, each in turns), False
    else:
        return None
    parts = []
    while part := list(islice(rows, 50_000)):
        keys = dict.fromkeys(key for _, row in part for key in row)
        cells = {key: [_cell(row.get(key)) for _, row in part] for key in keys}
        lines = pl.Series(LINE, [number for number, _ in part])
        parts.append(pl.DataFrame(cells, dict.fromkeys(keys, pl.String)).with_columns(lines))
    if not parts:
        raise IntentoryError(
            f"{name} holds events, but not their searches. Give it together with the file of those."
        )
    whole = pl.concat(parts, how="diagonal").select(pl.exclude(LINE), LINE)
    whole.columns = [*column_names(whole.columns[:-1]), LINE]
    schema = whole.drop(LINE).schema
    return Table(name, schema, lambda _: whole.iter_slices(BATCH), unit, nested=nested)


def _cell(value: Any) -> str | None:
    if value is None:
        return None
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return text.encode(errors="replace").decode()  # JSON can hold half a character
