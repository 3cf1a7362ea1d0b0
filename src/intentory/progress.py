"""How long work speaks: notes through `log`, counts through `track`. Silent unless shown."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Watcher = Callable[[str, int, int], None]  # what is being done, steps done, steps in all

log = logging.getLogger("intentory")
_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    """Send the progress of everything run inside the block to `watcher`."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def track(steps: Sequence[T], doing: str) -> Iterator[T]:
    """Iterate over `steps`, telling the watcher how far it has come."""
    tell = _watcher.get() or (lambda *_: None)
    for done, step in enumerate(steps):
        tell(doing, done, len(steps))
        yield step
    tell(doing, len(steps), len(steps))


def counted(number: int, one: str, several: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else several or one + 's'}"
