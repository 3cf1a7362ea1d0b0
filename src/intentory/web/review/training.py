"""The model that the page trains and tries."""

import hashlib
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import polars as pl
from fastapi import Body

import intentory
from intentory.commands.workspace import Workspace
from intentory.errors import IntentoryError
from intentory.limits import TEXT_CHARACTERS
from intentory.review.caching import keep_latest
from intentory.storage import Store, write_text
from intentory.web.review.jobs import Job
from intentory.web.review.views import Json

_TRAINED_ON = "trained-on.txt"  # beside the model: its version, then a checksum of the decisions


class Trainer:
    def __init__(self, work: Workspace, path: Path) -> None:
        self._work, self._store = work, Store(path, "model")
        self._job = Job("Training")
        self._load = keep_latest(lambda _version: intentory.load(path))

    def start(self, method: Annotated[Literal["hybrid", "fast"], Body(embed=True)]) -> Json:
        self._store.check_writable()
        if not self._work.intents:
            raise IntentoryError(
                "There is nothing to learn from yet. Accept a cluster, or answer some questions."
            )
        self._job.start(lambda: self._train(method))
        return self.status()

    def status(self) -> Json:
        status = {**self._job.progress, "path": str(self._store.path), "intents": None}
        try:
            if self._store.version():
                model = self.model()
                status |= {"intents": model.intents, "method": model.method, "stale": self._stale()}
        except IntentoryError as error:
            status.setdefault("error", str(error))
        return status

    def predict(self, text: Annotated[str, Body(embed=True, max_length=TEXT_CHARACTERS)]) -> Json:
        (found,) = self.model().predict([text])
        answer = {"text": found.text, "intents": found.intents, "ranking": found.ranking[:5]}
        return answer | {"entities": [asdict(entity) for entity in found.entities]}

    def model(self) -> "intentory.Model":
        """The saved model, also one from an earlier run of the page or from `intentory train`."""
        return self._load(self._store.current().name)

    def version(self) -> str | None:
        return self._store.version()

    def _train(self, method: str) -> None:
        checksum = self._checksum()
        intentory.train(self._work, method=method).save(self._store.path)
        write_text(self._store.path / _TRAINED_ON, f"{self.version()} {checksum}")

    def _stale(self) -> bool | None:
        """Whether the examples have changed since. None unless this page made the model."""
        note = self._store.path / _TRAINED_ON
        model, _, checksum = (note.read_text("utf-8") if note.is_file() else "").partition(" ")
        return checksum != self._checksum() if model == self.version() else None

    def _checksum(self) -> str:
        """Of all that the examples follow from, which is far quicker than choosing them."""
        state = self._work.state
        tables = (
            state.sample.select("id", "cluster", "kind", "intent", "origin", "reviewed", "removed"),
            state.known.select("text", "label"),
            state.answers,
        )
        content = "".join(table.sort(pl.all()).write_csv() for table in tables)
        return hashlib.sha256(content.encode()).hexdigest()
