"""JSON and JSON Lines: where the records are, a few at a time."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import polars as pl

from intentory.errors import IntentoryError
from intentory.formats.files import File
from intentory.formats.options import ReadOptions
from intentory.formats.tables.records.conversations import Conversations
from intentory.formats.tables.records.products import SAMPLE, WRAPPERS, product_of
from intentory.formats.tables.records.reshaping import reshaped
from intentory.formats.tables.records.rows import (
    Records,
    fault_in,
    open_rows,
    spooled_rows,
    too_deep,
)
from intentory.formats.tables.records.spooling import text_table
from intentory.formats.tables.records.ubi import is_ubi, searches
from intentory.formats.tables.search_console import with_named_keys
from intentory.formats.tables.table import Table

_DECODER = json.JSONDecoder(parse_constant=lambda _: None)  # Python writes NaN for no number
_WHOLE = 8_000_000  # characters. A longer object is a wrapper, if it starts like one
_WRAPPER = re.compile(rf'\s*\{{[^\[\]{{}}]*"(?:{"|".join(WRAPPERS)})"\s*:\s*\[')
_STRING_OR_NAN = re.compile(r'("(?:[^"\\\n]|\\.)*+"?)|NaN|-?Infinity')
_SPACE = re.compile(r"\s*")


def open_json(file: File, options: ReadOptions, names: Sequence[str], by_line: bool) -> Table:
    def records() -> Records:
        return _lines(file, options) if by_line else Document(file, options, names).records()

    def blocks() -> Iterator[tuple[int, str]]:
        return ((line, _without_nan(block)) for line, block in file.lines(options))

    def flat_table() -> Table:
        if by_line:
            return open_rows(name, blocks, unit)
        rows = (row if isinstance(row, dict) else {"text": row} for _, row in records())
        table = spooled_rows(name, rows, unit)
        if table.schema.get("keys") != pl.List(pl.String):
            return table
        return replace(Table.of(name, with_named_keys(pl.concat(table.batches()))), unit=unit)

    name, unit, rest = str(file), "line" if by_line else "record", records()
    first = list(islice(rest, SAMPLE))
    if not (file.events or is_ubi([record for _, record in first])):
        return reshaped(name, chain(first, rest), options, names, unit, flat_table)
    events = (each for path in file.events for each in _lines(File(path), options))
    if (table := text_table(name, searches(chain(first, rest), events), unit)).schema:
        return table
    raise IntentoryError(
        f"{name} holds events, but not their searches. Give it together with the file of those."
    )


def first_records(file: File) -> list[Any]:
    """Of a file of JSON Lines; none if it is something else."""
    try:
        return [record for _, record in islice(_lines(file, ReadOptions()), SAMPLE)]
    except IntentoryError:
        return []


class Document:
    """A list, an object with a list, or several of these in a row."""

    def __init__(self, file: File, options: ReadOptions, names: Sequence[str]) -> None:
        self._file, self._pieces = file, (piece for _, piece in file.text(options))
        self._text, self._at, self._line = "", 0, 1
        self._conversations = Conversations(names)

    def records(self) -> Records:
        try:
            yield from enumerate(self._values(), 1)
        except json.JSONDecodeError as error:
            place = f"{self._file}, line {self._line + error.lineno - 1:,},"
            raise IntentoryError(f"{place} is not JSON: {error.msg}.") from None
        except IntentoryError:
            raise
        except (RecursionError, ValueError):
            raise too_deep(str(self._file)) from None

    def _values(self) -> Iterator[Any]:
        self._read(_WHOLE)
        wrapper = _WRAPPER.match(self._text) if len(self._text) >= _WHOLE else None
        if wrapper:
            self._at = wrapper.end()
            yield from self._items()
            self._line += self._text.count("\n", 0, self._at)
            self._text, self._at = '{"":0' + self._text[self._at :], 0
            self._value()  # the rest of the wrapper, made an object again, must be JSON too
        is_first = not wrapper
        while mark := self._next():
            if mark == "[":
                self._at += 1
                yield from self._items()
            else:
                whole = self._value()
                rows = self._rows_in(whole) if is_first and not self._next() else [whole]
                if not (isinstance(whole, dict) and isinstance(rows, list)):
                    raise IntentoryError(f"{self._file} holds no list of rows.")
                yield from rows
            is_first = False

    def _items(self) -> Iterator[Any]:
        while self._next() != "]":
            yield self._value()
            if (mark := self._next()) not in (",", "]"):
                raise json.JSONDecodeError("Expecting ',' delimiter", self._text, self._at)
            self._at += mark == ","
        self._at += 1

    def _value(self) -> Any:
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
                if end < len(self._text) or not self._read(1):  # a number may go on
                    self._at = end
                    return value
            except json.JSONDecodeError as error:
                is_cut = error.pos > len(self._text) - 20 or "Unterminated" in error.msg
                if not (is_cut and self._read(len(self._text) - self._at)):
                    raise

    def _next(self) -> str:
        """The next character that is not a space; none at the end."""
        while True:
            self._at = _SPACE.match(self._text, self._at).end()  # type: ignore[union-attr]
            if self._at < len(self._text) or not self._read(1):
                return self._text[self._at : self._at + 1]

    def _read(self, least: int) -> bool:
        """Add at least so many characters, if there are any, and forget what was parsed."""
        more = ""
        while len(more) < max(least, 1) and (piece := next(self._pieces, None)) is not None:
            more += piece
        if more:
            self._line += self._text.count("\n", 0, self._at)
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)

    def _rows_in(self, whole: Any) -> Any:
        """The records of a file that is one object."""
        if not isinstance(whole, dict):
            return None
        if product := product_of([whole]):
            return list(product.records_in(whole))
        values, conversations = list(whole.values()), self._conversations
        if isinstance(hits := whole.get("hits"), dict) and "hits" in hits:  # a search engine's
            return hits["hits"]
        if len(values) > 1 and all(map(conversations.turns_of, values[:SAMPLE])):  # by their ids
            return values
        if "rows" in whole:
            return whole["rows"]
        lists = [value for value in values if isinstance(value, list)]
        if known := [each for each in lists if product_of(each[:20])]:
            return known[0]
        if conversations.is_one(whole):
            return [whole]
        if len(values) == 1 and isinstance(values[0], dict):
            return self._rows_in(values[0])
        lists = [each for each in lists if conversations.found_in(each[:SAMPLE])] or lists
        return lists[0] if len(lists) == 1 else [whole]


def _without_nan(block: str) -> str:
    if "NaN" not in block and "Infinity" not in block:
        return block
    return _STRING_OR_NAN.sub(lambda found: found[1] or "null", block)


def _lines(file: File, options: ReadOptions) -> Records:
    for first, block in file.lines(options):
        for number, line in enumerate(block.split("\n"), first):
            try:
                if line.strip():
                    yield number, _DECODER.decode(line)
            except (ValueError, RecursionError) as error:
                raise fault_in(str(file), "line", [(number, line)], error) from None
