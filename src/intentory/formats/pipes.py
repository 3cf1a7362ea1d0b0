"""What can be read only once, such as standard input, made readable again and again."""

import io
import tempfile
import threading
import weakref
from collections.abc import Callable, Iterable
from functools import cache, partial
from pathlib import Path
from typing import IO, Any


def spool(chunks: Iterable[bytes]) -> Callable[[], IO[bytes]]:
    """Keep the chunks in an anonymous temporary file. Gives a function that opens it anew."""
    copy = tempfile.TemporaryFile()  # noqa: SIM115 (closed when nothing can open it any more)

    def reopen() -> IO[bytes]:
        return io.BufferedReader(_Replay(copy))

    weakref.finalize(reopen, copy.close)
    copy.writelines(chunks)
    return reopen


@cache
def piped(pipe: IO[bytes] | str) -> Callable[[], IO[bytes]]:
    if not isinstance(pipe, str):
        return spool(iter(partial(pipe.read, 2**20), b""))
    with Path(pipe).open("rb") as stream:
        return piped(stream)


class _Replay(io.RawIOBase):
    """A reader with its own offset in a shared file."""

    _turn = threading.Lock()

    def __init__(self, shared: IO[bytes]) -> None:
        self._shared, self._place = shared, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with self._turn:
            self._shared.seek(self._place)
            data = self._shared.read(len(buffer))
        buffer[: len(data)] = data
        self._place += len(data)
        return len(data)

    def tell(self) -> int:
        return self._place
