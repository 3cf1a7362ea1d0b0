"""OpenSearch's User Behavior Insights: searches, joined with the events that are clicks."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import Any

from intentory.formats.tables.records.paths import Record, compiled
from intentory.formats.tables.records.rows import Records

_clicked = compiled("event_attributes.object | url || object_id")


def is_event(record: Any) -> bool:
    fields = _document(record)
    return "action_name" in fields and ("query_id" in fields or "event_attributes" in fields)


def is_search(record: Any) -> bool:
    return "user_query" in _document(record) and not is_event(record)


def is_ubi(records: Sequence[Any]) -> bool:
    """Searches with no events and nothing around them are an ordinary table."""
    wrapped = any(_is_bulk_action(each) or _document(each) is not each for each in records)
    return any(map(is_event, records)) or (wrapped and any(map(is_search, records)))


def searches(records: Records, events: Records) -> Records:
    """A row for each search, with its first click. Further clicks have rows with a count of 0.

    `events` are those of other files, which may also tell of other files' searches.
    """
    found: dict[Any, tuple[int, Record]] = {}
    told: dict[Any, tuple[int, Record]] = {}  # searches as their events record them
    clicks = defaultdict(list)
    for number, record in chain(records, ((0, event) for _, event in events)):
        fields = _document(record)
        key = str(fields.get("query_id") or "") or number
        if is_search(record):
            found[number if key in found else key] = number, fields
        elif is_event(record):
            if fields.get("user_query") and number and key != number:
                told.setdefault(key, (number, fields))
            if "click" in str(fields["action_name"]).lower() and (target := _clicked(fields)):
                clicks[key].append(target)
    for key, (number, fields) in sorted((told | found).items(), key=lambda each: each[1][0]):
        row = {name: fields.get(name) for name in ("user_query", "timestamp", "application")}
        for index, target in enumerate(clicks[key] or [None]):
            clicked = {"url": target, "count": int(not index), "clicks": int(bool(target))}
            yield number, row | clicked


def _document(record: Any) -> Record:
    """A dump of an index wraps each document."""
    if not isinstance(record, dict):
        return {}
    return record["_source"] if isinstance(record.get("_source"), dict) else record


def _is_bulk_action(record: Any) -> bool:
    return isinstance(record, dict) and list(record) in (["index"], ["create"])
