"""What one connection may take of the server before it has asked anything: bytes and time.

Uvicorn has no public hook for this, so pyproject.toml bounds its version. Before raising that
bound, run tests/serve/test_connections.py.
"""

import asyncio
from typing import Any

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

CONNECTIONS = 2_000
IDLE_SECONDS = 75  # over a load balancer's usual 60, so that it never reuses a closing connection
HEADER_SECONDS = 10
BODY_SECONDS = 20
_ANSWER_SECONDS = 300  # for a client that never reads it
_HEADER_BYTES = 65_536


class BoundedConnection(HttpToolsProtocol):
    """Uvicorn would keep headers of any size, and wait for ever for the rest of a request."""

    _unfinished = 0  # bytes since the parser last handed something over
    _receiving = False  # whether a request has begun and not ended
    _deadline = 0.0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        self._make_room()
        super().connection_made(transport)
        self._allow(HEADER_SECONDS)
        self._watch()

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._unfinished += len(data)
        super().data_received(data)
        if self._unfinished > _HEADER_BYTES and not self.transport.is_closing():
            self.send_400_response(f"The headers are over the limit of {_HEADER_BYTES:,} bytes.")

    def on_message_begin(self) -> None:
        self._receiving = True
        self._allow(HEADER_SECONDS)
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._unfinished = 0
        self._allow(BODY_SECONDS)
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._unfinished = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._receiving = False
        super().on_message_complete()
        self._allow(IDLE_SECONDS if self._waits_for_client() else _ANSWER_SECONDS)

    def on_response_complete(self) -> None:
        super().on_response_complete()
        if not self._receiving and self._waits_for_client():
            self._allow(IDLE_SECONDS)

    def _waits_for_client(self) -> bool:
        return self._receiving or self.cycle is None or self.cycle.response_complete

    def _allow(self, seconds: float) -> None:
        self._deadline = self.loop.time() + seconds

    def _watch(self) -> None:
        """One slow timer costs a request less than setting a new one at each step."""
        self._timer = self.loop.call_later(1, self._watch)
        if self.loop.time() > self._deadline:
            self.transport.abort()

    def _make_room(self) -> None:
        """A full server drops the client that is nearest its deadline, so that /health answers."""
        if len(self.connections) + 1 < CONNECTIONS:
            return
        others: set[Any] = self.connections
        if waiting := [each for each in others if each._waits_for_client()]:
            slowest = min(waiting, key=lambda each: each._deadline)
            others.discard(slowest)
            slowest.transport.abort()
