"""Training in the background, for a page that asks how far it has come."""

import logging
import threading
from pathlib import Path
from typing import Any

import intentory
from intentory.commands.workspace import Workspace
from intentory.errors import IntentoryError
from intentory.progress import log, watching
from intentory.storage import Store


class Trainer:
    def __init__(self, work: Workspace, path: Path) -> None:
        self._work, self._store = work, Store(path, "model")
        self._lock = threading.Lock()
        self._progress: dict[str, Any] = {"running": False, "fraction": None, "notes": []}
        self._loaded: tuple[str, intentory.Model] | None = None

    def start(self, method: str) -> None:
        """Begin, unless a training is under way."""
        self._store.check_writable()
        with self._lock:
            if not self._progress["running"]:
                self._progress = {"running": True, "fraction": None, "notes": []}
                self._progress["doing"] = "Training"
                threading.Thread(target=self._train, args=[method], daemon=True).start()

    def status(self) -> dict[str, Any]:
        status = {**self._progress, "path": str(self._store.path), "intents": None}
        try:
            if self._store.version():
                status["intents"] = self.model().intents
        except IntentoryError as error:
            status.setdefault("error", str(error))
        return status

    def model(self) -> "intentory.Model":
        """The saved model, also one from an earlier sitting or from `intentory train`."""
        with self._lock:
            version = self._store.current().name
            if self._loaded is None or self._loaded[0] != version:
                self._loaded = version, intentory.load(self._store.path)
            return self._loaded[1]

    def _train(self, method: str) -> None:
        notes = _Notes(self._progress["notes"])
        log.addHandler(notes)
        try:
            version = self._work.state.version
            with watching(self._watch):
                intentory.train(self._work, method=method).save(self._store.path)
            self._progress["version"] = version
        except Exception as error:  # the thread has no caller, so the page must hear of it
            self._progress["error"] = str(error) or repr(error)
            if not isinstance(error, IntentoryError | OSError):
                raise
        finally:
            log.removeHandler(notes)
            self._progress["running"] = False

    def _watch(self, doing: str, done: int, total: int) -> None:
        counting = 0 < done < total
        self._progress["doing"] = doing if done < total else "Training"
        self._progress["fraction"] = done / total if counting else None


class _Notes(logging.Handler):
    """Keeps what the library says in the thread that made it."""

    def __init__(self, notes: list[str]) -> None:
        super().__init__()
        self._notes, self._thread = notes, threading.get_ident()

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self._thread:
            self._notes.append(record.getMessage())
