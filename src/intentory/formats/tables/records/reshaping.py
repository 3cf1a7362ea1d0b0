"""Records that are not rows as they stand, as a table with a row for each turn."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from intentory.formats.options import ReadOptions
from intentory.formats.tables import columns as usual
from intentory.formats.tables.columns import matching
from intentory.formats.tables.records.conversations import Conversations, messages_in
from intentory.formats.tables.records.history import USERS, Call, each_turn_once
from intentory.formats.tables.records.paths import (
    Record,
    compiled,
    decoded,
    flattened,
    is_path,
    nests,
    text_of,
    text_paths,
)
from intentory.formats.tables.records.products import ROLES, Product, product_of
from intentory.formats.tables.records.rows import Records, spooled_rows, too_deep
from intentory.formats.tables.table import LINE, Table

SAMPLE = 200  # records that tell what a file holds
_MOST_COLUMNS = 300  # an object's keys may be ids, and never end
_LIST = re.compile(r"(.*\[(?:\*|\?.*)?\])(?:\.([^|]+))?")  # a path up to its last list, and beyond


def reshaped_table(table: Table, options: ReadOptions, names: Sequence[str]) -> Table:
    """Its cells may be nested, or hold JSON."""
    batches = table.numbered(table.schema.names())
    records = ((row.pop(LINE), row) for batch in batches for row in batch.iter_rows(named=True))
    return reshaped(table.name, records, options, names, table.unit, lambda: table)


def reshaped(
    name: str,
    records: Records,
    options: ReadOptions,
    names: Sequence[str],
    unit: str,
    as_they_stand: Callable[[], Table] | None = None,
    product: Product | None = None,
) -> Table:
    """`as_they_stand` gives the table of records that need nothing done."""
    records = _decoded(name, records)
    first = list(islice(records, SAMPLE))
    sample = [record for _, record in first]
    reader = _Reader(sample, options, names, product)
    if reader.is_needed or not as_they_stand:
        table = spooled_rows(name, _lines(reader.rows(chain(first, records)), reader.named), unit)
        how = reader.product.name if reader.product else "calls to a model" * reader.has_history
        table = replace(table, nested=reader.has_turns, product=how)
    else:
        table = as_they_stand()
    return replace(table, choices=_choices(sample))


class _Reader:
    """Where the turns are: at the user's path, at a product's, or where a sample has them."""

    def __init__(
        self, sample: list[Any], options: ReadOptions, names: Sequence[str], product: Product | None
    ) -> None:
        self._conversations, self._names = Conversations(names), names
        self._text, self.named = options.text_column, options.columns
        keys = {key for record in sample if isinstance(record, dict) for key in record}
        self._paths = [name for name in self.named if is_path(name) and not matching(keys, [name])]
        if options.secondary:  # they were meant for the log
            self._paths = [path for path in self._paths if any(map(compiled(path), sample))]
        self._list = _LIST.fullmatch(self._text or "") if self._text in self._paths else None
        self.product = product or (product_of(sample[:20]) if "query" in names else None)
        self._has_list = False
        if self.product and self._text and not self._is_in_turns(self.product, sample):
            self.product = None
        if self._list:
            self.product = None
        elif not self.product and not (self._text in self._paths and self._is_own(sample)):
            self._has_list = self._conversations.found_in(sample)
        self.has_history = bool(self.product and "messages" in self.product.paths) or (
            self._has_list and not self._text and self._repeats(sample)
        )
        self.has_turns = bool(self.product or self._has_list or self._list)
        has_parts = any(map(self._conversations.has_parts, sample))
        self.is_needed = self.has_turns or bool(self._paths) or has_parts

    def _is_own(self, sample: list[Any]) -> bool:
        return any(map(compiled(self._text or "@"), sample))

    def _is_in_turns(self, product: Product, sample: list[Any]) -> bool:
        """Whether the text that the user named is one of the product's turns."""
        if "messages" in product.paths:
            return False
        turns = (turn for record in sample for turn, _ in product.turns_of(record))
        return any(matching([*flattened(turn), "text"], self.named[:1]) for turn in turns)

    def _repeats(self, sample: list[Any]) -> bool:
        """Whether records are calls to a model: one goes on from another of its conversation."""
        calls = set()
        for record in sample:
            messages = tuple(messages_in(self._conversations.turns_of(record)))
            session = self._session(record)
            if any(role in USERS for role, _ in messages) and (session or messages[-1][0] in USERS):
                calls.add((session, messages))
        return any((s, said[:n]) in calls for s, said in calls for n in range(1, len(said) - 1))

    def _session(self, record: Any, names: Sequence[str] = ()) -> str | None:
        fields = flattened(record) if isinstance(record, dict) else {}
        ends = {key.rpartition(".")[2]: value for key, value in fields.items() if value}
        found = matching(ends, names or (*usual.CONVERSATION, *usual.SESSION))
        return str(ends[found[0]]) if found else None

    def rows(self, records: Records) -> Records:
        if not self.has_history:
            return ((n, row) for n, record in records for row in self._rows(n, record))
        return each_turn_once(call for n, record in records for call in self._calls(n, record))

    def _calls(self, number: int, record: Any) -> Iterator[Call]:
        if self.product:
            for turn, around in self.product.turns_of(record):
                row = self.product.row(turn, around)
                if isinstance(messages := row.pop("messages"), list):
                    row |= self._named(turn, around, every=True)
                    yield Call.of(number, row, messages_in(messages))
        else:
            row = {"conversation": self._session(record)}
            row["timestamp"] = self._session(record, usual.DATE)
            row |= self._named(record, record, every=True)
            yield Call.of(number, row, messages_in(self._conversations.turns_of(record)))

    def _rows(self, number: int, record: Any) -> Iterator[Record]:
        if self.product:
            for turn, around in self.product.turns_of(record):
                row = self.product.row(turn, around)
                if "turns" in self.product.paths:
                    row["conversation"] = row["conversation"] or number
                fields = flattened(around, 1) | flattened(turn)
                others = fields.keys() - set(matching(fields, ROLES))
                yield (
                    row | {k: fields[k] for k in fields if k in others} | self._named(turn, around)
                )
        elif self._list or self._has_list:
            found = self._conversations.turns_of
            turns = (compiled(self._list[1]) if self._list else found)(record) or []
            for position, turn in enumerate(turns if isinstance(turns, list) else []):
                fields = turn if isinstance(turn, dict) else {}
                row = self._conversations.row(fields, record, number, position)
                if self._list or self._conversations.has_text(row) or "value" not in fields:
                    yield row | self._named(turn, record)
        elif isinstance(record, dict):
            yield self._conversations.flat(record) | self._named(record, record)

    def _named(self, turn: Any, record: Any, every: bool = False) -> Record:
        """What the user's paths give, from the turn or else from its record."""
        found, prefix = {}, self._list[1] if self._list else None
        for name in self.named if every else self._paths:
            path = name if is_path(name) else json.dumps(name)
            if prefix and name.startswith(prefix):
                path = f"@{name.removeprefix(prefix)}"
            value = compiled(path)(turn)
            value = compiled(path)(record) if value is None and path[0] != "@" else value
            if value is not None:
                is_plain = isinstance(value, list) and not any(map(nests, value))
                found[name] = value if is_plain and name != self._text else _whole(value)
        return found


def _choices(sample: list[Any]) -> tuple[str, ...]:
    """The paths to the texts of records that nest, the wordiest first."""
    paths = [(path.removeprefix("[]").lstrip("."), text) for path, text in text_paths(sample)]
    words = Counter[str]()
    for path, text in paths:
        words[path] += min(len(text.split()) + 5 * (not text.isascii()), 5)
    is_flat = not any("." in path or "[" in path for path in words)
    return () if is_flat else tuple(path for path, _ in words.most_common(8))


def _whole(value: Any) -> Any:
    return text_of(value) if nests(value) else value


def _decoded(name: str, records: Records) -> Records:
    for number, record in records:
        try:
            yield number, decoded(record)
        except RecursionError:
            raise too_deep(name) from None


def _lines(rows: Iterable[tuple[int, Record]], named: Sequence[str]) -> Iterator[Record]:
    """Every value as text, since a field's type may change from one record to the next."""
    columns = {*ROLES, *named}
    for number, row in rows:
        if len(columns) < _MOST_COLUMNS:
            columns.update(row)
        cells = {k: _cell(v) for k, v in row.items() if v is not None and k in columns}
        yield cells | {LINE: number}


def _cell(value: Any) -> Any:
    if isinstance(value, list):
        return [str(_cell(each)) for each in value if each is not None]
    return str(value).lower() if isinstance(value, bool) else str(value)
