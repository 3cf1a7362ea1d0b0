"""What a person at a terminal sees: notes and progress on standard error, tables on output."""

import logging
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import IO, Any

from intentory.progress import log, watching

_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


def guard_streams() -> None:
    """From now on, no escape code in a user's text or file name can drive the terminal."""
    sys.stdout, sys.stderr = (_Guarded(_unguarded(each)) for each in (sys.stdout, sys.stderr))


@contextmanager
def narrated() -> Iterator[None]:
    """Show the library's notes inside the block, and its progress if there is a terminal."""
    handler = _Notes()
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        if not _unguarded(sys.stderr).isatty():
            yield
            return
        from rich.console import Console
        from rich.progress import Progress

        console = Console(file=_unguarded(sys.stderr))
        with Progress(console=console, transient=True, redirect_stdout=False) as bars:
            bar = bars.add_task("", visible=False)

            def show(doing: str, done: int, total: int) -> None:
                bars.update(
                    bar, description=doing, completed=done, total=total, visible=done < total
                )

            with watching(show):
                yield
    finally:
        log.removeHandler(handler)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], title: str = "") -> None:
    """Cells are plain text: neither markup nor control codes in a query take effect."""
    from rich.box import SIMPLE_HEAD
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    if title:
        print(f"\n{title}:\n")
    table = Table(*map(plain, header), box=SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for column in table.columns:
        column.overflow = "fold"
    for row in rows:
        table.add_row(*(Text(plain("" if cell is None else str(cell))) for cell in row))
    output = _unguarded(sys.stdout)
    Console(file=output, width=None if output.isatty() else 120).print(table)


def quoted(argument: object) -> str:
    """As it can be typed in this system's shell."""
    word = str(argument)
    return subprocess.list2cmdline([word]) if os.name == "nt" else shlex.quote(word)


def plain(text: str) -> str:
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text)


class _Guarded:
    """A stream of text or bytes that writes a space for each control code."""

    def __init__(self, stream: IO[Any]) -> None:
        self.unguarded = stream

    def __getattr__(self, name: str) -> Any:
        found = getattr(self.unguarded, name)
        return _Guarded(found) if name == "buffer" else found

    def write(self, content: str | bytes) -> int:
        if isinstance(content, str):
            return self.unguarded.write(_CONTROL.sub(" ", content))
        with suppress(UnicodeDecodeError):  # an archive goes as it is
            content = _CONTROL.sub(" ", content.decode()).encode()
        return self.unguarded.write(content)

    def isatty(self) -> bool:
        return False  # or libraries would send colours through it


def _unguarded(stream: Any) -> Any:
    return stream.unguarded if isinstance(stream, _Guarded) else stream


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(plain(record.getMessage()), file=sys.stderr)  # looked up now: progress bars wrap it
