"""Where independent pieces of work run: in this process, or on a Dask cluster."""

import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

from intentory.errors import IntentoryError

S = TypeVar("S")
T = TypeVar("T")
R = TypeVar("R")
_AHEAD = 3  # pieces in flight for each worker thread


class Workers:
    """With no Dask `client`, work is done here, as it is asked for."""

    def __init__(self, client: Any = None) -> None:
        self._client = client

    @property
    def remote(self) -> bool:
        return self._client is not None

    def map(self, work: Callable[[S, T], R], shared: S, pieces: Iterable[T]) -> Iterator[R]:
        """`work(shared, piece)` for each piece, in order."""
        if not self.remote:
            yield from (work(shared, piece) for piece in pieces)
            return
        # A task rather than scattered data, so that the scheduler can redo it if its worker dies.
        common = self._client.submit(_Sealed.open, _Sealed(shared), pure=False)
        window = _AHEAD * max(1, sum(self._client.nthreads().values()))
        running: deque[Any] = deque()
        for piece in pieces:
            running.append(self._client.submit(_run, work, common, _Sealed(piece), pure=False))
            if len(running) >= window:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


@contextmanager
def workers_at(scheduler: str | None) -> Iterator[Workers]:
    """The workers of the Dask scheduler at that address; this process for None."""
    if scheduler is None:
        yield Workers()
        return
    try:
        from distributed import Client
    except ImportError:
        raise IntentoryError(
            '--scheduler needs Dask. In the checkout, run: pip install ".[distributed]"'
        ) from None
    try:
        client: Any = Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError):
        raise IntentoryError(
            f"No Dask scheduler answers at {scheduler}. Start one with `dask scheduler`."
        ) from None
    with client:
        try:
            client.wait_for_workers(1, timeout=60)
        except TimeoutError:
            raise IntentoryError(
                f"The scheduler has no workers. Start some with `dask worker {scheduler}`."
            ) from None
        if others := set(client.run(_release).values()) - {_release()}:
            raise IntentoryError(
                f"A worker has intentory {min(others)}, and this is {_release()}. Install the same "
                "one on every machine."
            )
        yield Workers(client)


def _release() -> str:
    """The version, and a checksum of the source, which may differ within one version."""
    files = sorted(Path(__file__).parent.rglob("*.py"), key=Path.as_posix)
    source = b"".join(file.read_bytes().replace(b"\r\n", b"\n") for file in files)
    return f"{version('intentory')} ({zlib.crc32(source):08x})"


def shared_path(source: object) -> Path:
    """The full path of a file that Dask's workers are to read."""
    if not isinstance(source, str | Path) or not Path(source).is_file():
        raise IntentoryError(
            "With --scheduler the workers read the input themselves, so it must be files."
        )
    return Path(source).resolve()


class _Sealed:
    """Keeps Dask from searching a long list of texts for tasks."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def open(self) -> Any:
        return self.value


def _run(work: Callable[[S, Any], R], shared: S, piece: _Sealed) -> R:
    return work(shared, piece.open())
