"""JSON and JSON Lines."""

import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

import polars as pl

from intentory import limits
from intentory.errors import IntentoryError
from intentory.formats.files import File, read_text
from intentory.formats.options import ReadOptions
from intentory.formats.tables.columns import column_names
from intentory.formats.tables.delimited import lines_of
from intentory.formats.tables.table import LINE, POLARS_ERRORS, Table

T = TypeVar("T")
# Search Console's API does not name its keys, so they are known by what they all look like.
_KEYS = {
    "page": r"^[a-z\-]+://\S+$",
    "date": r"^\d{4}-\d\d-\d\d(T\S+)?$",
    "device": "^(DESKTOP|MOBILE|TABLET)$",
    "country": "^[a-z]{3}$",
}


def open_json_lines(file: File, options: ReadOptions) -> Table:
    def blocks() -> Iterator[tuple[int, str]]:
        return ((line, file.decode(line, block, options)) for line, block in file.blocks(options))

    return _open(str(file), blocks, "line")


def open_json(file: File, options: ReadOptions) -> Table:
    """A list of objects or of texts, alone or as the only list in an object."""
    text = read_text(file.path, options, file.member)
    try:
        found = json.loads(text, parse_constant=lambda _: None)
    except json.JSONDecodeError as error:
        if error.msg == "Extra data" and text.lstrip().startswith("{"):
            return open_json_lines(file, options)
        raise IntentoryError(f"{file}, line {error.lineno:,}, is not JSON: {error.msg}.") from None
    except (RecursionError, ValueError):
        raise _too_deep(str(file)) from None
    if isinstance(found, dict):
        lists = [value for value in found.values() if isinstance(value, list)]
        found = found.get("rows", lists[0] if len(lists) == 1 else [found])
    if not isinstance(found, list):
        raise IntentoryError(f"{file} holds no list of rows.")
    block = "".join(
        json.dumps(row if isinstance(row, dict) else {"text": row}) + "\n" for row in found
    )
    table = _open(str(file), lambda: iter([(1, block)] if block else []), "record")
    if table.schema.get("keys") != pl.List(pl.String):
        return table
    return replace(Table.of(table.name, _name_keys(pl.concat(table.batches()))), unit="record")


def _open(name: str, blocks: Callable[[], Iterator[tuple[int, str]]], unit: str) -> Table:
    """Any record may bring a new key, so a first pass gathers them."""

    def parsed(parse: Callable[[bytes], T]) -> Iterator[tuple[T, pl.Series]]:
        for line, block in blocks():
            lines = lines_of(block)
            numbers = (lines.str.strip_chars() != "").arg_true() + line
            try:
                if len(numbers):
                    yield parse(block.encode()), numbers.alias(LINE)
            except POLARS_ERRORS as error:
                raise _first_fault(f"{name}, {unit}", lines, line) or _mixed(name, error) from None

    shape = pl.DataFrame()
    for keys, _ in parsed(
        lambda block: pl.scan_ndjson(block, infer_schema_length=None).collect_schema()
    ):
        if max(map(_depth, keys.dtypes()), default=0) > limits.NESTING:
            raise _too_deep(name)
        try:
            shape = pl.concat([shape, pl.DataFrame(schema=keys)], how="diagonal_relaxed")
        except POLARS_ERRORS as error:
            raise _mixed(name, error) from None
    keys = pl.Schema({key: pl.String if t == pl.Null else t for key, t in shape.schema.items()})
    names = column_names(keys)

    def read(_: list[str]) -> Iterator[pl.DataFrame]:
        for rows, numbers in parsed(lambda block: pl.read_ndjson(block, schema=keys)):
            rows.columns = names
            yield rows.with_columns(numbers)

    return Table(name, pl.Schema(zip(names, keys.dtypes(), strict=True)), read, unit)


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
