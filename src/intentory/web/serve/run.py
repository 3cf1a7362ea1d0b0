"""The server's process: its address, threads and signals."""

import os
import signal
import sys
from pathlib import Path

import uvicorn

from intentory.errors import IntentoryError
from intentory.storage import refuse_overwrite
from intentory.threads import one_blas_thread
from intentory.web.listening import listen
from intentory.web.loopback import is_loopback
from intentory.web.serve.app import create_app
from intentory.web.serve.connections import CONNECTIONS, IDLE_SECONDS, BoundedConnection
from intentory.web.serve.guard import TOKEN_VARIABLE
from intentory.web.serve.service import Service

_DRAIN_SECONDS = 8  # within the 10 that Docker waits before it kills


def token_for(host: str) -> str | None:
    """The token in the environment, which any host but loopback must have."""
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    if not token and not is_loopback(host):
        raise IntentoryError(
            f"--host {host} lets other machines call the server, so it needs a token. Set "
            f"{TOKEN_VARIABLE} to a long random string, such as `openssl rand -hex 32` prints."
        )
    if not (token.isascii() and token.isprintable()):
        raise IntentoryError(f"{TOKEN_VARIABLE} goes in a header, so it must be printable ASCII.")
    return token or None


def run(model: Path, host: str, port: int, threshold: float | None, rejected: Path | None) -> None:
    """Serve until SIGTERM or Ctrl-C, then answer the requests in hand and return."""
    token = token_for(host)
    for stop in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop, lambda *_: sys.exit(0))  # Uvicorn raises it again once it has drained
    rejected_log = None
    if rejected:
        from intentory.web.serve.rejected import RejectedLog  # only it needs Polars's memory

        refuse_overwrite(rejected, [model])
        rejected_log = RejectedLog(rejected)
    service = Service(model, threshold, rejected_log)
    config = uvicorn.Config(
        create_app(service, token),
        log_level="warning",
        access_log=False,  # it would hold `?token=`
        server_header=False,
        proxy_headers=False,
        http=BoundedConnection,
        ws="none",
        limit_concurrency=CONNECTIONS,  # 503 once they all have a request in hand
        timeout_keep_alive=IDLE_SECONDS,
        timeout_graceful_shutdown=_DRAIN_SECONDS,
    )
    with listen(host, port) as listener, one_blas_thread:
        name = f"[{host}]" if ":" in host else host
        print(f"Serving {model} at http://{name}:{listener.getsockname()[1]}", flush=True)
        uvicorn.Server(config).run([listener])
