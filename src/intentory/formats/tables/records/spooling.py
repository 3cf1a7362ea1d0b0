"""Rows that are made once, one at a time, as a table of text that waits on disk."""

from collections.abc import Collection, Iterator
from itertools import chain, islice
from typing import Any

import polars as pl

from intentory.formats.pipes import spool
from intentory.formats.tables.columns import column_names
from intentory.formats.tables.records.rows import Records
from intentory.formats.tables.table import LINE, Table

_BATCH = 10_000  # rows
_MOST_COLUMNS = 300  # an object's keys may be ids, and never end
_BETWEEN = "\ufdd1"  # a noncharacter, which joins a list's items on disk


def text_table(name: str, rows: Records, unit: str, kept: Collection[str] = ()) -> Table:
    """Every value becomes text, since a field's type may change from one record to the next.

    The keys in `kept` become columns however many others there are.
    """
    stored: dict[str, str] = {}  # each key's column on disk, which is a number
    lists, sizes = set[str](), list[int]()

    def packed() -> Iterator[bytes]:
        while batch := list(islice(rows, _BATCH)):
            columns = {LINE: pl.Series([number for number, _ in batch])}
            for key in dict.fromkeys(chain.from_iterable(row for _, row in batch)):
                has_room = key in stored or key in kept or len(stored) < _MOST_COLUMNS
                values = [row.get(key) for _, row in batch] if has_room else []
                if kinds := set(map(type, values)) - {type(None)}:
                    texts = values if kinds == {str} else list(map(_text, values))
                    columns[stored.setdefault(key, str(len(stored)))] = _series(texts)
                if list in kinds:
                    lists.add(key)
            data = pl.DataFrame(columns).write_ipc(None).getvalue()
            sizes.append(len(data))
            yield data

    reopen = spool(packed())
    empty, cells = pl.DataFrame(schema=dict.fromkeys(stored.values(), pl.String)), {}
    for column, key in zip(column_names(_series(list(stored))), stored, strict=True):
        items = pl.col(stored[key]).str.split(_BETWEEN).list.filter(pl.element() != "")
        cells[column] = (items if key in lists else pl.col(stored[key])).alias(column)

    def read(columns: list[str]) -> Iterator[pl.DataFrame]:
        stream = reopen()
        for size in sizes:
            batch = pl.concat([empty, pl.read_ipc(stream.read(size))], how="diagonal")
            yield batch.select(LINE, *(cells[column] for column in columns))

    return Table(name, empty.select(cells.values()).schema, read, unit)


def _text(value: Any) -> str | None:
    if isinstance(value, list):
        return _BETWEEN.join(filter(None, map(_text, value)))
    if isinstance(value, bool):
        return "true" if value else "false"
    return None if value is None else str(value)


def _series(texts: list[Any]) -> pl.Series:
    try:
        return pl.Series(texts, dtype=pl.String)
    except UnicodeError:  # JSON can hold half a character
        return _series([text and text.encode(errors="replace").decode() for text in texts])
