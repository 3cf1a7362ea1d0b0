"""The `intentory` command: one module for each verb. Heavy imports wait until a verb runs."""

import gc
import io
import os
import sys
from importlib import import_module
from typing import Annotated

import typer

from intentory.cli.terminal import guard_streams
from intentory.errors import IntentoryError

_VERBS = (
    "discover",
    "logs",
    "review",
    "export",
    "bootstrap",
    "tags",
    "train",
    "predict",
    "evaluate",
    "compare",
    "serve",
)

app = typer.Typer(
    help="Find the intents in a query log, name them, and leave with a classifier.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for _verb in _VERBS:
    _command = getattr(import_module(f"intentory.cli.{_verb}"), _verb)
    if isinstance(_command, typer.Typer):
        app.add_typer(_command, name=_verb)
    else:
        app.command()(_command)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"intentory {version('intentory')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    IntentoryError.in_shell = True
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a Windows pipe could not take Chinese otherwise
    guard_streams()
    try:
        app(prog_name="intentory")
    except (IntentoryError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)


def run() -> None:
    """`main` as a process. Freeing a tokenizer and the libraries would add 0.3 s to a success."""
    gc.set_threshold(50_000)  # imports and logs make many objects, and few cycles
    try:
        main()
    except SystemExit as end:
        if end.code:
            raise
    sys.stdout.flush()
    os._exit(0)
