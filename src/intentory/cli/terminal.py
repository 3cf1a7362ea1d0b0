"""What a person at a terminal sees: notes and progress on standard error, tables on output."""

import logging
import os
import shlex
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from intentory.progress import log, watching


@contextmanager
def narrated() -> Iterator[None]:
    """Show the library's notes inside the block, and its progress if there is a terminal."""
    handler = _Notes()
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        if not sys.stderr.isatty():
            yield
            return
        from rich.console import Console
        from rich.progress import Progress

        with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bars:
            bar = bars.add_task("", visible=False)

            def show(doing: str, done: int, total: int) -> None:
                bars.update(
                    bar, description=doing, completed=done, total=total, visible=done < total
                )

            with watching(show):
                yield
    finally:
        log.removeHandler(handler)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Cells are plain text: neither markup nor control codes in a query take effect."""
    from rich.box import SIMPLE_HEAD
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(*header, box=SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for column in table.columns:
        column.overflow = "fold"
    for row in rows:
        table.add_row(*(Text(plain("" if cell is None else str(cell))) for cell in row))
    Console(width=None if sys.stdout.isatty() else 120).print(table)


def quoted(argument: object) -> str:
    """As it can be typed in this system's shell."""
    word = str(argument)
    return subprocess.list2cmdline([word]) if os.name == "nt" else shlex.quote(word)


def plain(text: str) -> str:
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(plain(record.getMessage()), file=sys.stderr)  # looked up now: progress bars wrap it
