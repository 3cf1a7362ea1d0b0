"""The options that say how to read files, declared once for every verb that reads."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

from intentory.errors import IntentoryError
from intentory.formats.options import ReadOptions


def _read_options(
    where: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN=VALUE", help="Keep only these rows.")
    ] = None,
    text_column: Annotated[str | None, typer.Option(help="The column of queries.")] = None,
    label_column: Annotated[str | None, typer.Option(help="The column of labels.")] = None,
    url_column: Annotated[str | None, typer.Option(help="The column of clicked URLs.")] = None,
    count_column: Annotated[str | None, typer.Option(help="The column of counts.")] = None,
    date_column: Annotated[str | None, typer.Option(help="The column of dates.")] = None,
) -> ReadOptions:
    if bad := [condition for condition in where or [] if "=" not in condition]:
        raise IntentoryError(f"--where takes COLUMN=VALUE, not `{bad[0]}`.")
    filters = dict(condition.split("=", 1) for condition in where or [])
    return ReadOptions(text_column, label_column, url_column, count_column, date_column, filters)


def reads_files(verb: Callable[..., None]) -> Callable[..., None]:
    """Replace a verb's `options` parameter by the command-line options that make one."""
    shared = inspect.signature(_read_options).parameters
    own = [p for p in inspect.signature(verb).parameters.values() if p.name != "options"]

    @wraps(verb)
    def command(**given: Any) -> None:
        options = _read_options(**{name: given.pop(name) for name in shared})
        verb(**given, options=options)

    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own, *shared.values())]
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {p.name: p.annotation for p in parameters}
    return command
