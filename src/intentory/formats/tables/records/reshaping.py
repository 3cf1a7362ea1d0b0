"""Nested records as a table with a row for each turn."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from intentory.formats.options import ReadOptions
from intentory.formats.tables import columns as usual
from intentory.formats.tables.columns import matching
from intentory.formats.tables.records import paths
from intentory.formats.tables.records.conversations import Conversations
from intentory.formats.tables.records.history import USERS, Call, each_turn_once, messages_in
from intentory.formats.tables.records.paths import Record, compiled, flattened, is_path, nests
from intentory.formats.tables.records.products import ROLES, SAMPLE, Product, product_of
from intentory.formats.tables.records.rows import Records, too_deep
from intentory.formats.tables.records.spooling import text_table
from intentory.formats.tables.table import LINE, Table
from intentory.progress import counted, log

_SESSION = (*usual.CONVERSATION, *usual.SESSION)
_JSON_CELLS = ("content", "request", "response", "input")
_LIST = re.compile(r"(.*\[(?:\*|\?.*)?\])(?:\.[^|]+)?")  # a path up to its last list


def reshaped_table(table: Table, options: ReadOptions, names: Sequence[str]) -> Table:
    """The table itself, unless its cells hold conversations or the user gave a path into them."""
    batches = table.numbered(table.schema.names())
    records = ((row.pop(LINE), row) for batch in batches for row in batch.iter_rows(named=True))
    return reshaped(table.name, records, options, names, table.unit, lambda: table)


def reshaped(
    name: str,
    records: Records,
    options: ReadOptions,
    names: Sequence[str],
    unit: str,
    flat_table: Callable[[], Table] | None = None,
    product: Product | None = None,
) -> Table:
    """`flat_table` is used if the records turn out to be plain rows."""
    records = _decoded(name, records)
    first = list(islice(records, SAMPLE))
    sample = [record for _, record in first]
    reader = _Reader(sample, options, names, product)
    if reader.is_needed or not flat_table:
        table = text_table(name, reader.rows(chain(first, records)), unit, {*ROLES, *reader.named})
        how = reader.product.name if reader.product else "calls to a model" * reader.has_history
        table = replace(table, nested=reader.has_turns, product=how)
    else:
        table = flat_table()
    return replace(table, choices=_choices(sample))


class _Reader:
    """Where the turns are: at the user's path, at a product's, or where a sample has them."""

    def __init__(
        self, sample: list[Any], options: ReadOptions, names: Sequence[str], product: Product | None
    ) -> None:
        self._conversations = Conversations(names)
        self._failed = {name.rstrip("!<>") for name in options.failed or ()}
        self._text, self.named = options.text_column, options.columns
        keys = {key for record in sample if isinstance(record, dict) for key in record}
        self._paths = [name for name in self.named if is_path(name) and not matching(keys, [name])]
        if options.secondary:  # they were meant for the log
            self._paths = [path for path in self._paths if any(map(compiled(path), sample))]
        text_path = self._text if self._text in self._paths else None
        self._list = found[1] if (found := _LIST.fullmatch(text_path or "")) else None
        product = product or (product_of(sample[:20]) if "query" in names else None)
        self.product = product if product and self._fits(product, sample) else None
        is_known = self.product or (text_path and any(map(compiled(text_path), sample)))
        self._has_list = not is_known and self._conversations.found_in(sample)
        self.has_history = bool(self.product and "messages" in self.product.paths) or (
            self._has_list and not self._text and self._repeats(sample)
        )
        self.has_turns = bool(self.product or self._has_list or self._list)
        has_parts = any(map(self._conversations.has_parts, sample))
        self.is_needed = self.has_turns or bool(self._paths) or has_parts

    def _fits(self, product: Product, sample: list[Any]) -> bool:
        """False if the user named another text, or if traced records have texts of their own."""
        if "messages" in product.paths:
            has_own = (self._conversations.has_text(flattened(record)) for record in sample)
            return not (self._text or all(has_own))
        turns = (turn for record in sample for turn, _ in product.turns_of(record))
        return not self._text or any(matching([*flattened(t), "text"], [self._text]) for t in turns)

    def _repeats(self, sample: list[Any]) -> bool:
        """Whether records are calls to a model: one goes on from another of its conversation."""
        calls = set()
        for record in sample:
            messages = tuple(messages_in(self._conversations.turns_of(record)))
            session = _field(record, _SESSION)
            if any(role in USERS for role, _ in messages) and (session or messages[-1][0] in USERS):
                calls.add((session, messages))
        return any((s, said[:n]) in calls for s, said in calls for n in range(1, len(said) - 1))

    def rows(self, records: Records) -> Records:
        records = self._checked(records) if self.product else records
        if not self.has_history:
            return ((n, row) for n, record in records for row in self._rows(n, record))
        return each_turn_once(call for n, record in records for call in self._calls(n, record))

    def _checked(self, records: Records) -> Records:
        """Warns of JSON that a spreadsheet has cut short, as it does a long cell."""
        cut = []
        for number, record in records:
            cells = map(record.get, _JSON_CELLS) if isinstance(record, dict) else ()
            if any(map(paths.is_cut_short, cells)):
                cut.append(number)
            yield number, record
        if cut:
            log.warning(
                f"JSON that is cut short or damaged is left unread in {counted(len(cut), 'row')}, "
                f"the first at {cut[0]:,}."
            )

    def _calls(self, number: int, record: Any) -> Iterator[Call]:
        for turn, around in self.product.turns_of(record) if self.product else [(record, record)]:
            if self.product:
                row = self.product.row(turn, around)
                messages, outcome = row.pop("messages"), {"failed": row.pop("failed")}
            else:
                session, time = _field(record, _SESSION), _field(record, usual.DATE)
                row = {"conversation": session, "timestamp": time}
                messages, fields = self._conversations.turns_of(record), flattened(record)
                outcome = {k: v for k, v in fields.items() if len(str(v)) < 50 and k not in ROLES}
            for name, value in self._named(turn, around, self.named).items():
                (outcome if name in self._failed else row)[name] = value
            if isinstance(messages, list):
                yield Call.of(number, row, outcome, messages)

    def _rows(self, number: int, record: Any) -> Iterator[Record]:
        if self.product:
            for turn, around in self.product.turns_of(record):
                row = self.product.row(turn, around)
                if "turns" in self.product.paths:
                    row["conversation"] = row["conversation"] or number
                fields = flattened(around, 1) | flattened(turn)
                others = {k: v for k, v in fields.items() if k.lower() not in ROLES}
                yield row | others | self._named(turn, around)
        elif self._list or self._has_list:
            turns = (compiled(self._list) if self._list else self._conversations.turns_of)(record)
            turns = turns if isinstance(turns, list) else []
            rows = self._conversations.rows(turns, record, number)
            for turn, row in zip(turns, rows, strict=True):
                yield row | self._named(turn, record) if self._paths else row
        elif isinstance(record, dict):
            yield self._conversations.flat(record) | self._named(record, record)

    def _named(self, turn: Any, record: Any, names: Sequence[str] = ()) -> Record:
        """What the user's paths give, from the turn or else from its record."""
        found = {}
        for name in names or self._paths:
            path = name if is_path(name) else json.dumps(name)
            if self._list and name.startswith(self._list):
                path = f"@{name.removeprefix(self._list)}"
            value = compiled(path)(turn)
            value = compiled(path)(record) if value is None and path[0] != "@" else value
            if value is not None:
                is_plain = not any(map(nests, value if isinstance(value, list) else [value]))
                found[name] = value if is_plain and name != self._text else paths.words_of(value)
        return found


def _field(record: Any, names: Sequence[str]) -> str | None:
    """The value under one of these names, at any level."""
    ends = {key.rpartition(".")[2]: value for key, value in flattened(record).items() if value}
    return next((str(ends[key]) for key in matching(ends, names)), None)


def _choices(sample: list[Any]) -> tuple[str, ...]:
    """The paths to the texts of records that nest, the wordiest first."""
    values = (value for r in sample for value in (r.values() if isinstance(r, dict) else [r]))
    if not any(map(nests, values)):
        return ()
    words = Counter[str]()
    for path, text in paths.text_paths(sample[:20]):
        found = re.findall(r"\b[^\W\d_]+\b|[^\x00-\x7f]", text[:100])
        words[path.removeprefix("[]").lstrip(".")] += min(len(found), 5)
    return tuple(path for path, count in words.most_common(10) if count)


def _decoded(name: str, records: Records) -> Records:
    for number, record in records:
        try:
            yield number, paths.decoded(record)
        except RecursionError:
            raise too_deep(name) from None
