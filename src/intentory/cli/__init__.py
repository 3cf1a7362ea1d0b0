"""The `intentory` command: one module for each verb. Heavy imports wait until a verb runs."""

import gc
import io
import os
import sys

import typer

from intentory.cli.bootstrap import bootstrap
from intentory.cli.compare import compare
from intentory.cli.discover import discover
from intentory.cli.evaluate import evaluate
from intentory.cli.export import export
from intentory.cli.logs import logs
from intentory.cli.predict import predict
from intentory.cli.review import review
from intentory.cli.serve import serve
from intentory.cli.tags import tags
from intentory.cli.terminal import guard_streams
from intentory.cli.train import train
from intentory.errors import IntentoryError

app = typer.Typer(
    help="Find the intents in a query log, name them, and leave with a classifier.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
_VERBS = discover, logs, review, export, bootstrap, train, predict, evaluate, compare, serve
for _verb in _VERBS:
    app.command()(_verb)
app.add_typer(tags, name="tags")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"intentory {version('intentory')}")
        raise typer.Exit


@app.callback()
def _options(
    version: bool = typer.Option(
        False, "--version", callback=_print_version, help="Show the version and exit."
    ),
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
