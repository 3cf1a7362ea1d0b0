"""JSON and JSON Lines."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from itertools import chain, islice
from typing import Any, TypeVar

import polars as pl

from intentory import limits
from intentory.errors import IntentoryError
from intentory.formats.files import File, read_text
from intentory.formats.options import ReadOptions
from intentory.formats.tables.columns import column_names
from intentory.formats.tables.conversations import Conversations
from intentory.formats.tables.delimited import lines_of
from intentory.formats.tables.table import BATCH, LINE, POLARS_ERRORS, Table
from intentory.formats.tables.ubi import is_ubi, searches

T = TypeVar("T")
Records = Iterator[tuple[int, Any]]  # each with its line
_SAMPLE = 200  # records that tell what a file holds
# Search Console's API does not name its keys, so they are known by what they all look like.
_KEYS = {
    "page": r"^[a-z\-]+://\S+$",
    "date": r"^\d{4}-\d\d-\d\d(T\S+)?$",
    "device": "^(DESKTOP|MOBILE|TABLET)$",
    "country": "^[a-z]{3}$",
}


def open_json_lines(file: File, options: ReadOptions, names: Sequence[str]) -> Table:
    def blocks() -> Iterator[tuple[int, str]]:
        return ((line, file.decode(line, block, options)) for line, block in file.blocks(options))

    records = _records(file, options)
    first = list(islice(records, _SAMPLE))
    events = (each for path in file.events for each in _records(File(path), options))
    return _reshaped(str(file), first, records, names, "line", events) or _open(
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
    except json.JSONDecodeError as error:
        if error.msg == "Extra data" and text.lstrip().startswith(("{", "[{")):
            return open_json_lines(file, options, names)
        raise IntentoryError(f"{file}, line {error.lineno:,}, is not JSON: {error.msg}.") from None
    except (RecursionError, ValueError):
        raise _too_deep(str(file)) from None
    if isinstance(found, dict):
        found = _rows_in(found, Conversations(names))
    if not isinstance(found, list):
        raise IntentoryError(f"{file} holds no list of rows.")
    if nested := open_nested(str(file), found, names):
        return nested
    block = "".join(
        json.dumps(row if isinstance(row, dict) else {"text": row}) + "\n" for row in found
    )
    table = _open(str(file), lambda: iter([(1, block)] if block else []), "record")
    if table.schema.get("keys") != pl.List(pl.String):
        return table
    return replace(Table.of(table.name, _name_keys(pl.concat(table.batches()))), unit="record")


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
    lists = [value for value in values if isinstance(value, list)]
    lists = [each for each in lists if conversations.found_in(each[:_SAMPLE])] or lists
    return lists[0] if len(lists) == 1 else [whole]


def _records(file: File, options: ReadOptions) -> Records:
    for first, block in file.blocks(options):
        for number, line in enumerate(file.decode(first, block, options).split("\n"), first):
            try:
                if line.strip():
                    yield number, json.loads(line, parse_constant=lambda _: None)
            except (ValueError, RecursionError) as error:
                fault = _first_fault(f"{file}, line", pl.Series([line]), number)
                raise fault or _mixed(str(file), error) from None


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
    text = None if value is None else str(value).lower() if isinstance(value, bool) else str(value)
    return text and text.encode(errors="replace").decode()  # JSON can hold half a character


def _open(name: str, blocks: Callable[[], Iterator[tuple[int, str]]], unit: str) -> Table:
    """Any record may bring a new key, so a first pass gathers them."""

    def parsed(parse: Callable[[bytes], T]) -> Iterator[tuple[T, pl.Series]]:
        for line, block in blocks():
            lines = lines_of(block)
            numbers = (lines.str.strip_chars() != "").arg_true() + line
            try:
                if len(numbers):
                    yield parse(block.encode()), numbers.alias(LINE)
            except (*POLARS_ERRORS, ValueError, TypeError, AttributeError, RecursionError) as error:
                raise _first_fault(f"{name}, {unit}", lines, line) or _mixed(name, error) from None

    kinds: dict[str, pl.DataType] = {}
    for found, _ in parsed(_kinds):
        if max(map(_depth, found.values()), default=0) > limits.NESTING:
            raise _too_deep(name)
        kinds |= {key: _either(kinds.get(key, pl.Null()), kind) for key, kind in found.items()}
    keys = pl.Schema({key: pl.String if t == pl.Null else t for key, t in kinds.items()})
    key_of = dict(zip(column_names(keys), keys, strict=True))

    def read(columns: list[str]) -> Iterator[pl.DataFrame]:
        columns = columns or list(key_of)
        wanted = {key_of[column]: keys[key_of[column]] for column in columns}
        for rows, numbers in parsed(lambda block: pl.read_ndjson(block, schema=wanted)):
            rows.columns = columns
            yield rows.with_columns(numbers)

    return Table(name, pl.Schema(zip(key_of, keys.dtypes(), strict=True)), read, unit)


def _kinds(block: bytes) -> Mapping[str, pl.DataType]:
    """The type of each key. One that has several is read as the text of its JSON."""
    try:
        kinds = pl.scan_ndjson(block, infer_schema_length=None).collect_schema()
        nested = {key: kind for key, kind in kinds.items() if kind.is_nested()}
        if nested and max(map(_depth, nested.values())) <= limits.NESTING:
            pl.read_ndjson(block, schema=nested)  # a type that was inferred may still not fit
        return kinds
    except POLARS_ERRORS:
        seen = defaultdict(set)
        for line in filter(bytes.strip, block.split(b"\n")):
            for key, value in json.loads(line).items():
                seen[key].add(type(value))
    plain = {bool: pl.Boolean(), int: pl.Int64(), float: pl.Float64(), type(None): pl.Null()}
    return {
        key: reduce(_either, (plain.get(each, pl.String()) for each in types))
        for key, types in seen.items()
    }


def _either(one: pl.DataType, other: pl.DataType) -> pl.DataType:
    if pl.Null not in (one, other) and type(one) is not type(other):
        return pl.Float64() if one.is_numeric() and other.is_numeric() else pl.String()
    try:
        shapes = [pl.DataFrame(schema={"key": kind}) for kind in (one, other)]
        return pl.concat(shapes, how="vertical_relaxed").dtypes[0]
    except POLARS_ERRORS:
        return pl.String()


def _first_fault(place: str, lines: pl.Series, first: int) -> IntentoryError | None:
    def refuse(constant: str) -> None:
        raise ValueError(f"{constant} is not allowed")

    for number, line in enumerate(lines, first):
        try:
            if line.strip() and not isinstance(json.loads(line, parse_constant=refuse), dict):
                raise ValueError("expected {")
        except RecursionError:
            return _too_deep(f"{place} {number:,},")
        except ValueError as error:
            return IntentoryError(
                f"{place} {number:,}, is not one JSON object: {getattr(error, 'msg', error)}. "
                "If the file is one JSON list, give --layout json."
            )
    return None


def _mixed(name: str, error: BaseException) -> IntentoryError:
    cause = str(error).partition("\n")[0][:200]
    return IntentoryError(f"The records of {name} do not fit one table: {cause}")


def _too_deep(name: str) -> IntentoryError:
    return IntentoryError(f"{name} nests deeper than the limit of {limits.NESTING} levels.")


def _depth(kind: Any) -> int:
    level, depth = [kind], 0
    while level:
        inner = [each.inner for each in level if isinstance(each, pl.List)]
        fields = [f.dtype for each in level if isinstance(each, pl.Struct) for f in each.fields]
        level, depth = inner + fields, depth + 1
    return depth


def _name_keys(rows: pl.DataFrame) -> pl.DataFrame:
    keys: dict[str, pl.Series] = {}
    for index in range(rows.select(pl.col("keys").list.len().max()).item() or 0):
        values = rows["keys"].list.get(index, null_on_oob=True)
        looks = [name for name, pattern in _KEYS.items() if values.str.contains(pattern).all()]
        keys[next((n for n in [*looks, "query"] if n not in keys), f"key_{index + 1}")] = values
    if "query" not in keys and "country" in keys:  # a few queries of three letters
        keys["query"] = keys.pop("country")
    return rows.drop("keys").with_columns(**keys)
