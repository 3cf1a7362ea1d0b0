import socket
from contextlib import ExitStack, suppress

import httpx
import pytest
from fakes import labelled

import intentory
from intentory.web.serve import connections

STARTS = [
    b"",
    b"GET /hea",
    b"POST /predict HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{",
]


@pytest.fixture(scope="module")
def model():
    return intentory.train(labelled("refund", "password"), method="fast")


def stalled(stack, port, starts):
    sockets = [
        stack.enter_context(socket.create_connection(("127.0.0.1", port), 60)) for _ in starts
    ]
    for each, start in zip(sockets, starts, strict=True):
        with suppress(ConnectionError):
            each.sendall(start)
    return sockets


def test_idle_and_half_sent_connections_are_closed(serve, model, monkeypatch):
    for limit in ("HEADER_SECONDS", "BODY_SECONDS", "IDLE_SECONDS"):
        monkeypatch.setattr(connections, limit, 0.5)
    with ExitStack() as stack:
        *unfinished, answered = stalled(
            stack, serve(model), [*STARTS, b"GET /health HTTP/1.1\r\n\r\n"]
        )
        assert [each.recv(1) for each in unfinished] == [b""] * 3
        assert b"200 OK" in answered.makefile("rb").read()


def test_stalled_connections_make_room_for_a_request(serve, model, monkeypatch):
    monkeypatch.setattr(connections, "CONNECTIONS", 10)
    with ExitStack() as stack:
        stalled(stack, port := serve(model), STARTS * 10)
        answer = httpx.get(f"http://127.0.0.1:{port}/health", trust_env=False, timeout=60)
        assert answer.status_code == 200
