"""The options that say how to read files, declared once for every verb that reads."""

import re
from collections.abc import Callable
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import Any

from intentory.cli.arguments import option
from intentory.errors import IntentoryError
from intentory.formats.options import LAYOUTS, ReadOptions


def _parameter(name: str, metavar: str | None, help: str, kind: Any = str | None) -> Parameter:
    flags = [f"--{name}/--no-{name}"] if kind == bool | None else []
    default = getattr(ReadOptions, name, None)
    declared = option(metavar, help, default, *flags, show_default=False)
    return Parameter(name, Parameter.KEYWORD_ONLY, default=declared, annotation=kind)


_SHARED = (
    _parameter(
        "where",
        "COLUMN=VALUE",
        "Keep only these rows; COLUMN!=VALUE leaves them out. May be repeated.",
        list[str] | None,
    ),
    _parameter(
        "failed",
        "COLUMN=VALUE",
        "The rows that went wrong, such as rating<=2; or none. May be repeated.",
        list[str] | None,
    ),
    _parameter("text_column", "NAME", "The column of queries."),
    _parameter("label_column", "NAME", "The column of labels."),
    _parameter("url_column", "NAME", "The column of clicked URLs, or none."),
    _parameter("count_column", "NAME", "The column of counts, or none."),
    _parameter("date_column", "NAME", "The column of dates, or none."),
    _parameter("encoding", "NAME", "Of the main files: gb18030, cp1252..."),
    _parameter("other_encoding", "NAME", "Of files beside a log: --known, --entities..."),
    _parameter("layout", "NAME", f"In place of the extension: {', '.join(LAYOUTS)}."),
    _parameter("sheet", "NAME", "The sheet of a workbook, or the file in a zip."),
    _parameter(
        "header_line", "N", "The line or row that names the columns; 0 if none does.", int | None
    ),
    _parameter("delimiter", "CHARACTER", "What separates cells: a character, or tab."),
    _parameter("quotes", None, 'Whether a " at the start of a cell quotes it.', bool | None),
    _parameter("date_order", "dmy|mdy", "How to read a date such as 01/02/2024."),
    _parameter("decimal", "point|comma", "The decimal mark, for a count such as 1.200."),
)


def reads_files(verb: Callable[..., None]) -> Callable[..., None]:
    """Replace a verb's `options` parameter by the command-line options that make one."""
    own = [p for p in signature(verb).parameters.values() if p.name != "options"]

    @wraps(verb)
    def command(**given: Any) -> None:
        shared = {p.name: given.pop(p.name) for p in _SHARED}
        shared["where"] = _conditions("--where", shared["where"] or [])
        failed = [each for each in shared["failed"] or [] if each != "none"]
        shared["failed"] = _conditions("--failed", failed) if shared["failed"] else None
        if shared["delimiter"] in ("tab", "\\t"):
            shared["delimiter"] = "\t"
        verb(**given, options=ReadOptions(**shared))

    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own, *_SHARED)]
    command.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {p.name: p.annotation for p in parameters}
    return command


def as_arguments(options: ReadOptions) -> list[str]:
    """What gives these options on the command line."""
    arguments = []
    for parameter in _SHARED:
        value, flag = getattr(options, parameter.name), parameter.name.replace("_", "-")
        if flag == "failed" and value == {}:
            arguments += ["--failed", "none"]
        elif flag in ("where", "failed"):
            for column, wanted in (value or {}).items():
                arguments += [f"--{flag}", f"{column}={wanted}"]
        elif isinstance(value, bool):
            arguments.append(f"--{flag}" if value else f"--no-{flag}")
        elif value != parameter.default.default:
            arguments += [f"--{flag}", "tab" if value == "\t" else str(value)]
    return arguments


def _conditions(flag: str, conditions: list[str]) -> dict[str, str]:
    """A column given twice may have either value."""
    filters: dict[str, str] = {}
    for condition in conditions:
        # A path may have a `=` of its own, between brackets.
        if not (found := re.fullmatch(r"(?s)((?:\[[^\]]*\]|[^=])+?)=(.*)", condition)):
            raise IntentoryError(f"{flag} takes COLUMN=VALUE, not `{condition}`.")
        column, value = found.groups()
        filters[column] = f"{filters[column]}|{value}" if column in filters else value
    return filters
