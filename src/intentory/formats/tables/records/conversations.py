"""Records of no known product that each hold a list of turns."""

from collections.abc import Iterator, Sequence
from typing import Any

from intentory.formats.tables import columns as usual
from intentory.formats.tables.columns import plain
from intentory.formats.tables.records.paths import Record, flattened, nests, text_of, words_of

_DEPTH = 3  # of the list in its record
_WHO = frozenset(map(plain, (*usual.SPEAKER, *usual.PERSON)))
_IDS, _TURNS = (frozenset(map(plain, each)) for each in (usual.CONVERSATION, usual.TURN))


class Conversations:
    """`names` are those that a text may be under."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = frozenset(map(plain, usual.unambiguous(names)))

    def found_in(self, records: Sequence[Any]) -> bool:
        """A record with a text of its own is a row, whatever lists it has."""
        own = sum(isinstance(each, dict) and self.has_text(each) for each in records)
        return 2 * own < sum(bool(self.turns_of(each)) for each in records)

    def is_one(self, record: Record) -> bool:
        """Whether an object is a conversation, not a wrapper around the rows of many."""
        turns = self.turns_of(record)
        return _names_speakers(turns) and _IDS.isdisjoint(map(plain, flattened(turns[0])))

    def turns_of(self, record: Any, depth: int = _DEPTH) -> list[Record]:
        """A record's list of turns. Prefers one that names its speakers, and then the longest."""
        if isinstance(record, list):
            turns = [each for each in record if isinstance(each, dict)]
            return turns if any(self.has_text(self.flat(each)) for each in turns) else []
        if not isinstance(record, dict) or not depth:
            return []
        lists = [self.turns_of(value, depth - 1) for value in filter(nests, record.values())]
        return max(lists, key=lambda turns: (_names_speakers(turns), len(turns)), default=[])

    def rows(self, turns: list[Any], record: Any, number: int) -> Iterator[Record]:
        """Each turn with its record's plain fields, a conversation and a position."""
        shared = {k: v for k, v in flattened(record).items() if not self._is_of_a_turn(k)}
        has_id = not _IDS.isdisjoint(map(plain, shared))
        for position, turn in enumerate(turns):
            own = self.flat(turn) if isinstance(turn, dict) else {}
            row, keys = shared | own, set(map(plain, own))
            if not has_id and keys.isdisjoint(_IDS):
                row["conversation"] = number
            if keys.isdisjoint(_TURNS):
                row["turn"] = position
            yield row

    def _is_of_a_turn(self, key: str) -> bool:
        return plain(key) in _WHO or plain(key) in self._names or key in usual.SUBJECT

    def has_parts(self, record: Any) -> bool:
        """Whether a record is one turn, with its text, speaker or rating a level further down."""
        if not isinstance(record, dict) or not self.has_text(self.flat(record)):
            return False
        inner = flattened(record).keys() - record.keys()
        if any(_is_who(key) or "feedback" in key or "intent.name" in key for key in inner):
            return True
        contents = (
            record[key] for key in ("content", "message", "parts") if nests(record.get(key))
        )
        return any(
            text_of(each) and (isinstance(each, list) or "type" in each or "parts" in each)
            for each in contents
        )

    def has_text(self, row: Record) -> bool:
        return any(isinstance(v, str) and plain(k) in self._names for k, v in row.items())

    def flat(self, fields: Record) -> Record:
        """A turn with its text in one piece."""
        turn = flattened(fields)
        for key, value in fields.items():
            if plain(key) in self._names:
                turn[key] = words_of(value)
        if "parts" in fields or ("from" in fields and "value" in fields):  # Gemini, ShareGPT
            turn.setdefault("text", text_of(fields.get("parts", turn.pop("value", None))))
        return turn


def _is_who(key: str) -> bool:
    return key.endswith(".role") or (plain(key) in _WHO and not key.endswith(".name"))


def _names_speakers(turns: list[Record]) -> bool:
    return bool(turns) and any(key == "event" or _is_who(key) for key in flattened(turns[0]))
