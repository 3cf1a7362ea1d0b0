"""Gathering concurrent requests, since a text costs less in a batch than alone."""

import asyncio
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from itertools import islice
from typing import Generic, TypeVar

T = TypeVar("T")
_BATCH = 256  # texts that end a batch
_TURN = 64  # texts of one request in a batch, so that a long request holds up no short one
_LOOP_PASSES = 8  # of the event loop: enough for an answer to leave and a request to be parsed


@dataclass(frozen=True)
class _Job(Generic[T]):
    texts: list[str]
    threshold: float | None
    answers: asyncio.Future[list[T]]


class Batcher(Generic[T]):
    """Nothing waits for a batch to fill: a batch is whatever arrived during the one before."""

    def __init__(
        self, work: Callable[[list[str], float | None], list[T]], thread: Executor
    ) -> None:
        self._work, self._thread = work, thread
        self._waiting: deque[_Job[T]] = deque()
        self._running: asyncio.Task[None] | None = None

    async def answer(self, texts: list[str], threshold: float | None) -> list[T]:
        loop = asyncio.get_running_loop()
        answers: list[T] = []
        for start in range(0, len(texts), _TURN):
            job: _Job[T] = _Job(texts[start : start + _TURN], threshold, loop.create_future())
            self._waiting.append(job)
            if self._running is None or self._running.done():
                self._running = loop.create_task(self._drain())
            answers += await job.answers
        return answers

    async def _drain(self) -> None:
        while self._waiting:
            jobs = [self._waiting.popleft()]
            size = len(jobs[0].texts)
            while (
                self._waiting and size < _BATCH and self._waiting[0].threshold == jobs[0].threshold
            ):
                jobs.append(self._waiting.popleft())
                size += len(jobs[-1].texts)
            await self._run(jobs)
            # Send its answers and read what has arrived first. Beside a batch, that work would
            # contend for the interpreter, and leave the next batch half empty.
            for _ in range(_LOOP_PASSES):
                await asyncio.sleep(0)

    async def _run(self, jobs: list[_Job[T]]) -> None:
        texts = [text for job in jobs for text in job.texts]
        loop = asyncio.get_running_loop()
        try:
            found = iter(
                await loop.run_in_executor(self._thread, self._work, texts, jobs[0].threshold)
            )
        except Exception as error:
            if len(jobs) > 1:  # one request's fault is not its neighbours'
                for job in jobs:
                    await self._run([job])
            elif not jobs[0].answers.cancelled():
                jobs[0].answers.set_exception(error)
            return
        for job in jobs:
            answers = list(islice(found, len(job.texts)))
            if not job.answers.cancelled():
                job.answers.set_result(answers)
