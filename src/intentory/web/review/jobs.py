"""Long work in the background, for a page that asks how far it has come."""

import logging
import threading
from collections.abc import Callable
from typing import Any

from intentory.errors import IntentoryError
from intentory.progress import log, watching


class Job:
    def __init__(self, title: str) -> None:
        self._title, self._lock = title, threading.Lock()
        self.progress: dict[str, Any] = {"running": False, "fraction": None, "notes": []}

    def start(self, work: Callable[[], object]) -> None:
        """Begin, unless it is under way."""
        with self._lock:
            if not self.progress["running"]:
                self.progress = {"running": True, "fraction": None, "notes": []}
                self.progress["doing"] = self._title
                threading.Thread(target=self._run, args=[work], daemon=True).start()

    def _run(self, work: Callable[[], object]) -> None:
        notes = _Notes(self.progress["notes"])
        log.addHandler(notes)
        try:
            with watching(self._watch):
                work()
        except Exception as error:  # the thread has no caller, so the page must hear of it
            self.progress["error"] = str(error) or repr(error)
            if not isinstance(error, IntentoryError | OSError):
                raise
        finally:
            log.removeHandler(notes)
            self.progress["running"] = False

    def _watch(self, doing: str, done: int, total: int) -> None:
        self.progress["doing"] = doing if done < total else self._title
        self.progress["fraction"] = done / total if 0 < done < total else None


class _Notes(logging.Handler):
    """Keeps what the library says in the thread that made it."""

    def __init__(self, notes: list[str]) -> None:
        super().__init__()
        self._notes, self._thread = notes, threading.get_ident()

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self._thread:
            self._notes.append(record.getMessage())
