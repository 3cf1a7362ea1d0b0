"""Records that each hold a list of turns, as a table with a row for each turn."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from intentory.formats.tables.columns import CONVERSATION, PERSON, SPEAKER, TURN, plain

Row = dict[str, Any]
_DEPTH = 3  # of the list in its record, and of the text in its turn
_WHO = frozenset(map(plain, (*SPEAKER, *PERSON)))
_SIDES, _CONTENT = {"role", "type"}, ("content", "message")
_plain = lru_cache(4096)(plain)


class Conversations:
    """`names` are those that a text may be under."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = frozenset(map(plain, names))
        self._ids, self._turns = (frozenset(map(plain, each)) for each in (CONVERSATION, TURN))

    def found_in(self, records: Sequence[Any]) -> bool:
        """A record with a text of its own is a row, whatever lists it has."""
        own = (each for each in records if isinstance(each, dict) and self._has_text(each))
        return next(own, None) is None and any(map(self.turns_of, records))

    def is_one(self, record: Row) -> bool:
        """Whether an object is a conversation, not a wrapper around the rows of many."""
        turns = self.turns_of(record)
        return _names_speakers(turns) and self._ids.isdisjoint(map(_plain, turns[0]))

    def turns_of(self, record: Any, depth: int = _DEPTH) -> list[Row]:
        """The longest list of turns in a record, and of those first one that says who speaks."""
        if isinstance(record, list):
            turns = (self.flat(each) for each in record if isinstance(each, dict))
            return [turn for turn in turns if self._has_text(turn)]
        if not isinstance(record, dict) or not depth:
            return []
        lists = [self.turns_of(value, depth - 1) for value in record.values()]
        return max(lists, key=lambda turns: (_names_speakers(turns), len(turns)), default=[])

    def rows(self, records: Iterable[tuple[int, Any]]) -> Iterator[tuple[int, Row]]:
        """Each turn with its record's number and plain fields, a conversation and a position."""
        for number, record in records:
            fields = record.items() if isinstance(record, dict) else ()
            shared = {k: v for k, v in fields if not _nests(v) and _plain(k) not in _WHO}
            for position, turn in enumerate(self.turns_of(record)):
                row = shared | turn
                if self._ids.isdisjoint(map(_plain, row)):
                    row["conversation"] = number
                if self._turns.isdisjoint(map(_plain, turn)):
                    row["turn"] = position
                yield number, row

    def has_parts(self, record: Any) -> bool:
        """Whether a record is one turn, with its text or its speaker a level further down."""
        fields = record.items() if isinstance(record, dict) else ()
        if any(isinstance(v, dict) and _plain(k) in _WHO and v.keys() & _SIDES for k, v in fields):
            return self._has_text(self.flat(record))
        return any(_nests(v) and _plain(k) in _CONTENT and _text(v) for k, v in fields)

    def _has_text(self, row: Row) -> bool:
        return any(isinstance(v, str) and _plain(k) in self._names for k, v in row.items())

    def flat(self, fields: Row) -> Row:
        """A turn with its text in one piece, and without what else nests."""
        turn: Row = {}
        for key, value in fields.items():
            if _plain(key) in self._names:
                turn[key] = _text(value)
            elif isinstance(value, dict) and _plain(key) in _WHO:  # "author": {"role": "user"}
                turn |= {f"{key}_{k}": v for k, v in value.items() if not _nests(v)}
            elif not _nests(value):
                turn[key] = value
        if "parts" in fields or ("from" in fields and "value" in fields):  # Gemini, ShareGPT
            turn.setdefault("text", _text(fields.get("parts", turn.pop("value", None))))
        return turn


def _text(content: Any, depth: int = _DEPTH) -> str | None:
    """A message may be a list of parts, of which pictures and tools' results are not text."""
    if not _nests(content):
        return None if content is None else str(content)
    if not depth:
        return None
    if isinstance(content, list):
        return "\n".join(filter(None, (_text(part, depth - 1) for part in content))) or None
    inner = next((content[key] for key in ("text", "parts", "value") if key in content), None)
    return _text(inner, depth - 1)


def _names_speakers(turns: list[Row]) -> bool:
    return bool(turns) and any(key == "event" or _plain(key) in _WHO for key in turns[0])


def _nests(value: Any) -> bool:
    return isinstance(value, dict | list)
