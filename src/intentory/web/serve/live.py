"""The model in service, which follows its folder."""

import ctypes
import math
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from intentory.classifier.model import Model, load
from intentory.errors import IntentoryError
from intentory.labels import split_labels
from intentory.progress import log
from intentory.storage import Store
from intentory.web.serve.metrics import Metrics

_WARMING = 32  # of the model's own examples, which reach the code that its languages need


@dataclass(frozen=True)
class Loaded:
    model: Model
    version: str

    @cached_property
    def orders(self) -> dict[frozenset[str], tuple[str, ...]]:
        """Intents that come together, in the order that the examples first wrote them."""
        labels = map(split_labels, reversed(dict.fromkeys(self.model.examples.labels)))
        return {frozenset(intents): intents for intents in labels}


class LiveModel:
    """`current` is always whole and warm. It is replaced in one assignment, so needs no lock."""

    def __init__(self, path: Path, metrics: Metrics) -> None:
        self._store, self._metrics = Store(path, "model"), metrics
        self._tried = self._stamp()
        self._complaint, self._untidy = "", False
        self.current = self._load(self._tried[0])

    def refresh(self) -> None:
        """Take the folder's model if it has changed and works; otherwise keep the one we have."""
        if self._untidy:  # by now the last batch of the model before has ended
            self._untidy = False
            _release_memory()
        try:
            if (stamp := self._stamp()) != self._tried:
                self._tried = stamp
                self.current = self._load(stamp[0])
                self._complaint = ""
                self._metrics.swaps.labels("done").inc()
                log.info(f"Now serving {self.current.version}.")
        except Exception as error:  # whatever is wrong with the new model, the old one still works
            if str(error) != self._complaint:
                self._complaint = str(error)
                self._metrics.swaps.labels("failed").inc()
                log.warning(f"Still serving {self.current.version}. {error}")

    def _stamp(self) -> tuple[str, int]:
        """The version, and when it was last written: a mended copy deserves another try."""
        folder = self._store.current()
        return folder.name, max(file.stat().st_mtime_ns for file in [folder, *folder.rglob("*")])

    def _load(self, version: str) -> Loaded:
        try:
            model = load(self._store.path)
            examples = model.examples.texts
            # The typo makes the speller build its index.
            sample = [
                "is it warm yet, or still loadng?",
                *examples[:: len(examples) // _WARMING + 1],
            ]
            answers = model.predict(sample) + model.predict(sample[:1])
            if not all(math.isfinite(each.confidence) and each.ranking for each in answers):
                raise ValueError("its confidence is not a number")
        except IntentoryError:
            raise
        except Exception as error:
            raise IntentoryError(
                f"The model at {self._store.path} does not run: {error}. Copy or train it again."
            ) from error
        self._untidy = True
        return Loaded(model, version)


def _release_memory() -> None:
    """glibc keeps what an old model freed, so that the process would grow with every swap."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
