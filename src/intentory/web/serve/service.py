"""Answering texts with the model in service, whatever route they came by."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from intentory.classifier.prediction import Prediction, Request
from intentory.labels import NONE
from intentory.progress import log
from intentory.web.serve.batcher import Batcher
from intentory.web.serve.live import LiveModel, Loaded
from intentory.web.serve.metrics import Metrics

if TYPE_CHECKING:
    from intentory.web.serve.rejected import RejectedLog

POLL_SECONDS = 0.5


class Answered(NamedTuple):
    prediction: Prediction
    requests: tuple[Request, ...]  # found here, since the event loop must not wait for the model
    threshold: float
    loaded: Loaded


class Service:
    """Once made, it is warm."""

    def __init__(
        self, model: Path, threshold: float | None = None, rejected: "RejectedLog | None" = None
    ) -> None:
        self.metrics, self.threshold = Metrics(), threshold
        self.live = LiveModel(model, self.metrics)
        self._rejected = rejected
        self._saving = True
        # One batch at a time: the encoder spreads it over the processors.
        self.answer = Batcher(self._predict, ThreadPoolExecutor(1, "predict")).answer

    @asynccontextmanager
    async def following(self) -> AsyncIterator[None]:
        """Inside the block, a new model in the folder takes the old one's place."""

        async def follow() -> None:
            loop, thread = asyncio.get_running_loop(), ThreadPoolExecutor(1, "load")
            while True:
                await asyncio.sleep(POLL_SECONDS)
                await loop.run_in_executor(thread, self.live.refresh)

        task = asyncio.create_task(follow())
        try:
            yield
        finally:
            task.cancel()

    def _predict(self, texts: list[str], threshold: float | None) -> list[Answered]:
        loaded = self.live.current
        threshold = self.threshold if threshold is None else threshold
        found = loaded.model.predict(texts, threshold=threshold)
        for intent, count in Counter(i for each in found for i in each.intents or [NONE]).items():
            self.metrics.predictions.labels(intent).inc(count)
        if self._rejected and (rejected := [each.text for each in found if not each.intents]):
            self._save(self._rejected, rejected)
        used = loaded.model.threshold if threshold is None else threshold
        return [Answered(each, each.requests, used, loaded) for each in found]

    def _save(self, file: "RejectedLog", texts: list[str]) -> None:
        """A full disk costs the log its rows, and no client its answer."""
        try:
            file.append(texts)
            self._saving = True
        except OSError as error:
            self.metrics.unsaved.inc(len(texts))
            if self._saving:
                log.warning(f"Rejected texts are not being saved: {error}")
            self._saving = False
