"""Standard input and named pipes, made readable more than once."""

import io
import shutil
import tempfile
import threading
from functools import cache
from pathlib import Path
from typing import IO, Any


def open_pipe(pipe: IO[bytes] | str) -> IO[bytes]:
    """All that came through the pipe, from its start."""
    return io.BufferedReader(_Replay(_piped(pipe)))


@cache
def _piped(pipe: IO[bytes] | str) -> IO[bytes]:
    """A pipe can be read only once, so it is kept in a nameless file that no crash leaves."""
    copy = tempfile.TemporaryFile()  # noqa: SIM115 (kept until the process ends)
    if isinstance(pipe, str):
        with Path(pipe).open("rb") as stream:
            shutil.copyfileobj(stream, copy)
    else:
        shutil.copyfileobj(pipe, copy)
    return copy


class _Replay(io.RawIOBase):
    """One reader's own place in a shared file."""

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
