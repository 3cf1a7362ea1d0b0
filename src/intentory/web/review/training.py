"""The model that the page trains and tries."""

import threading
from pathlib import Path
from typing import Any

import intentory
from intentory.commands.workspace import Workspace
from intentory.errors import IntentoryError
from intentory.storage import Store, write_text
from intentory.web.review.jobs import Job

_TRAINED_ON = "trained-on.txt"  # beside the model: its version, then the workspace's


class Trainer:
    def __init__(self, work: Workspace, path: Path) -> None:
        self._work, self._store = work, Store(path, "model")
        self._job, self._lock = Job("Training"), threading.Lock()
        self._loaded: tuple[str, intentory.Model] | None = None

    def start(self, method: str) -> None:
        self._store.check_writable()
        if not self._work.intents:
            raise IntentoryError(
                "There is nothing to learn from yet. Accept a cluster, or answer some questions."
            )
        self._job.start(lambda: self._train(method))

    def status(self) -> dict[str, Any]:
        status = {**self._job.progress, "path": str(self._store.path), "intents": None}
        try:
            if self._store.version():
                status |= {"intents": self.model().intents, "trained_on": self._trained_on()}
        except IntentoryError as error:
            status.setdefault("error", str(error))
        return status

    def model(self) -> "intentory.Model":
        """The saved model, also one from an earlier run of the page or from `intentory train`."""
        with self._lock:
            version = self._store.current().name
            if self._loaded is None or self._loaded[0] != version:
                self._loaded = version, intentory.load(self._store.path)
            return self._loaded[1]

    def _train(self, method: str) -> None:
        version = self._work.state.version
        intentory.train(self._work, method=method).save(self._store.path)
        write_text(self._store.path / _TRAINED_ON, f"{self._store.version()} {version}")

    def _trained_on(self) -> str | None:
        """The version of the workspace that the saved model learnt from, if this page made it."""
        note = self._store.path / _TRAINED_ON
        model, _, version = (note.read_text("utf-8") if note.is_file() else "").partition(" ")
        return version if model == self._store.version() else None
