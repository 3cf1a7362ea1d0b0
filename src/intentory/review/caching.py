"""A cache for what is worked out from a whole state or run."""

import threading
from collections.abc import Callable
from functools import lru_cache, wraps
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")


def keep_latest(function: Callable[P, R]) -> Callable[P, R]:
    """Cache the latest result. The page sends several requests at once, which compute it once."""
    cached: Callable[..., R] = lru_cache(maxsize=1)(function)
    lock = threading.Lock()

    @wraps(function)
    def shared(*arguments: P.args, **keywords: P.kwargs) -> R:
        with lock:
            return cached(*arguments, **keywords)

    return shared
