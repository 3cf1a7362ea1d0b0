"""Lines of JSON whose objects are rows, parsed by Polars."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import reduce
from typing import Any, TypeVar

import polars as pl

from intentory import limits
from intentory.errors import IntentoryError
from intentory.formats import files
from intentory.formats.pipes import spool
from intentory.formats.tables.columns import column_names
from intentory.formats.tables.lines import lines_of
from intentory.formats.tables.table import LINE, POLARS_ERRORS, Table

T = TypeVar("T")
Records = Iterator[tuple[int, Any]]  # each with its line, or its number


def spooled_rows(name: str, rows: Iterable[Mapping[str, Any]], unit: str) -> Table:
    """Flat records with their JSON types, as lines that wait on disk."""
    texts = map(json.JSONEncoder(ensure_ascii=False, check_circular=False).encode, rows)
    # JSON can hold half a character.
    reopen = spool(text.encode(errors="replace") + b"\n" for text in texts)

    def blocks() -> Iterator[tuple[int, str]]:
        stream, line = reopen(), 1
        while block := stream.readlines(files.BLOCK):
            yield line, b"".join(block).decode()
            line += len(block)

    return open_rows(name, blocks, unit)


def open_rows(name: str, blocks: Callable[[], Iterator[tuple[int, str]]], unit: str) -> Table:
    """Any record may bring a new key, so a first pass gathers them."""

    def parsed(parse: Callable[[bytes], T]) -> Iterator[tuple[T, pl.Series]]:
        for line, block in blocks():
            lines = lines_of(block)
            numbers = (lines.str.strip_chars() != "").arg_true() + line
            try:
                if len(numbers):
                    yield parse(block.encode()), numbers.alias(LINE)
            except (*POLARS_ERRORS, ValueError, TypeError, AttributeError, RecursionError) as error:
                raise fault_in(name, unit, enumerate(lines, line), error) from None

    kinds: dict[str, pl.DataType] = {}
    for found, _ in parsed(_kinds):
        if max(map(_depth, found.values()), default=0) > limits.NESTING:
            raise too_deep(name)
        kinds |= {key: _common_type(kinds.get(key, pl.Null()), kind) for key, kind in found.items()}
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
        # Polars shuffles the keys of an object that has over 32.
        first = json.loads(block.lstrip().partition(b"\n")[0])
        return {key: kinds[key] for key in (*first, *kinds) if key in kinds}
    except POLARS_ERRORS:
        seen = defaultdict(set)
        for line in filter(bytes.strip, block.split(b"\n")):
            for key, value in json.loads(line).items():
                seen[key].add(type(value))
    plain = {bool: pl.Boolean(), int: pl.Int64(), float: pl.Float64(), type(None): pl.Null()}
    return {
        key: reduce(_common_type, (plain.get(each, pl.String()) for each in types))
        for key, types in seen.items()
    }


def _common_type(one: pl.DataType, other: pl.DataType) -> pl.DataType:
    if pl.Null not in (one, other) and type(one) is not type(other):
        return pl.Float64() if one.is_numeric() and other.is_numeric() else pl.String()
    try:
        shapes = [pl.DataFrame(schema={"key": kind}) for kind in (one, other)]
        return pl.concat(shapes, how="vertical_relaxed").dtypes[0]
    except POLARS_ERRORS:
        return pl.String()


def fault_in(name: str, unit: str, lines: Iterable[Any], cause: BaseException) -> IntentoryError:
    """Why these numbered lines could not be parsed: the first bad one, or else the `cause`."""
    for number, line in lines:
        try:
            if line.strip() and not isinstance(json.loads(line), dict):
                raise ValueError("expected {")
        except RecursionError:
            return too_deep(f"{name}, {unit} {number:,},")
        except ValueError as error:
            return IntentoryError(
                f"{name}, {unit} {number:,}, is not one JSON object: "
                f"{getattr(error, 'msg', error)}. If the file is one JSON list, give --layout json."
            )
    said = str(cause).partition("\n")[0][:200]
    return IntentoryError(f"The records of {name} do not fit one table: {said}")


def too_deep(name: str) -> IntentoryError:
    return IntentoryError(f"{name} nests deeper than the limit of {limits.NESTING} levels.")


def _depth(kind: Any) -> int:
    level, depth = [kind], 0
    while level:
        inner = [each.inner for each in level if isinstance(each, pl.List)]
        fields = [f.dtype for each in level if isinstance(each, pl.Struct) for f in each.fields]
        level, depth = inner + fields, depth + 1
    return depth
