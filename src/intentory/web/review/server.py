"""Running the review page: on loopback only, with `report.html` kept current behind it."""

import logging
import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import uvicorn

from intentory.commands.workspace import Workspace
from intentory.errors import IntentoryError
from intentory.progress import log
from intentory.reports.page import refresh_report
from intentory.web.listening import listen
from intentory.web.review.app import Task, create_app, warm_up

_HOST, _USUAL_PORT = "127.0.0.1", 8765
_PAUSE = 1.5  # seconds without a decision before the report is rewritten


def run(path: Path, port: int | None, model: Path, llm: Task | None) -> None:
    """Serve until Ctrl-C or SIGTERM. With no port given it takes the usual one, or any free one."""
    work = Workspace(path, report=False)
    _ = work.clusters  # read now, so that the first request is quick and damage shows here
    log.setLevel(logging.INFO)  # the page shows the notes of a training
    app = create_app(work, model, llm)
    config = uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=5)
    # Uvicorn raises the signal again once it has stopped; this lets the last report be written.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with _listen(port) as listener, suppress(KeyboardInterrupt), _report_kept_current(work):
        print(f"Review at http://{_HOST}:{listener.getsockname()[1]}/")
        print("Decisions are saved as you make them. Ctrl-C stops.", flush=True)
        threading.Thread(target=warm_up, args=[work], daemon=True).start()
        uvicorn.Server(config).run([listener])


def _listen(port: int | None) -> socket.socket:
    if port is None:
        with suppress(IntentoryError):
            return listen(_HOST, _USUAL_PORT)
    return listen(_HOST, port or 0)


@contextmanager
def _report_kept_current(work: Workspace) -> Iterator[None]:
    """A report of a large log takes a second, which no decision should wait for."""
    stop = threading.Event()

    def follow() -> None:
        seen, written = work.state.version, None  # a killed server may have left the report behind
        while True:
            last = stop.wait(_PAUSE)
            with suppress(IntentoryError):  # the page says what is wrong with the workspace
                earlier, seen = seen, work.state.version
                if seen != written and (last or seen == earlier):
                    written = seen
                    refresh_report(work.state)
            if last:
                return

    thread = threading.Thread(target=follow)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
