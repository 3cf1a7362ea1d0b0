"""Using every processor, in threads of our own and not in those of BLAS."""

import sys
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ContextDecorator, suppress
from functools import cache
from threading import Lock
from typing import Any, TypeVar

from intentory.machine import cpu_count

A = TypeVar("A")
B = TypeVar("B")


def in_threads(work: Callable[[A], B], items: Iterable[A]) -> list[B]:
    """`map` on all processors. The caller works too, so it never waits for a thread to start."""
    waiting, results = deque(enumerate(items)), dict[int, B]()

    def take_turns() -> None:
        try:
            while turn := _next(waiting):
                results[turn[0]] = work(turn[1])
        finally:
            waiting.clear()  # an error or Ctrl-C stops the other threads too

    others = [_pool().submit(take_turns) for _ in range(min(len(waiting), cpu_count()) - 1)]
    take_turns()
    for other in others:
        if not other.cancel():
            other.result()
    return [results[number] for number in range(len(results))]


def _next(waiting: deque[A]) -> A | None:
    with suppress(IndexError):
        return waiting.popleft()
    return None


@cache
def _pool() -> ThreadPoolExecutor:
    """Its threads stay, since starting them costs as much as encoding a query."""
    return ThreadPoolExecutor(cpu_count())


class _OneBlasThread(ContextDecorator):
    """While any thread is inside this block, matrices are multiplied in their caller's thread.

    No sum then depends on the number of processors. BLAS's own threads also spin after each
    product, which slows the encoder, and on a busy machine makes small products far slower.
    """

    def __init__(self) -> None:
        self._lock, self._inside = Lock(), 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._inside:
                self._limit = _libraries("scipy.linalg" in sys.modules).limit(limits=1)
                _let_any_thread_set_limits()
            self._inside += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                self._limit.restore_original_limits()
                _let_any_thread_set_limits()


def _let_any_thread_set_limits() -> None:
    """threadpoolctl obeys only the thread that set a limit, but another may be last to leave."""
    from threadpoolctl import OpenBLASController

    OpenBLASController.clear_controlling_thread()


@cache
def _libraries(_with_scipy: bool) -> Any:
    """Finding them is slow, so it is done again only once SciPy has loaded its own BLAS."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


one_blas_thread = _OneBlasThread()
