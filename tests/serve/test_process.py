import json
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from fakes import labelled

import intentory


@pytest.fixture(scope="module")
def model(tiny_encoder):
    return intentory.train(labelled(), encoder=str(tiny_encoder))


@pytest.fixture
def served(model, tmp_path):
    model.save(tmp_path / "model")
    command = [sys.executable, "-m", "intentory", "serve", "model", "--port", "0"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().split()[-1]
            assert address.startswith("http://127.0.0.1:")
            with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
                yield process, client
        finally:
            process.kill()


def test_swaps_under_load_lose_no_request(served, model, tmp_path):
    _, client = served
    done, versions = threading.Event(), set()

    def keep_asking(text, intent):
        while not done.is_set():
            answer = client.post("/predict", json={"text": text}).json()
            assert (answer["text"], answer["intent"]) == (text, intent)
            versions.add(answer["model"])

    with ThreadPoolExecutor(4) as pool:
        askers = [pool.submit(keep_asking, *row) for row in labelled()[::30].rows()]
        deadline = time.monotonic() + 120
        for count in range(1, 5):
            while len(versions) < count and time.monotonic() < deadline:
                time.sleep(0.05)
            if count < 4:
                model.save(tmp_path / "model")
        done.set()
    for asker in askers:
        asker.result()
    assert len(versions) == 4


@pytest.mark.skipif(sys.platform == "win32", reason="there is no SIGTERM")
def test_sigterm_lets_the_request_in_hand_finish(served):
    process, client = served
    body = json.dumps({"text": "refund money back"}).encode()
    head = "POST /predict HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\n"
    with socket.create_connection(("127.0.0.1", client.base_url.port)) as connection:
        connection.sendall(f"{head}Content-Length: {len(body)}\r\n\r\n".encode())
        assert b"100 Continue" in connection.recv(1024)
        process.terminate()
        time.sleep(0.5)
        connection.sendall(body)
        assert b'"intent":"refund"' in connection.makefile("rb").read()
    assert process.wait(60) == 0


def test_endless_headers_are_cut_off_and_large_bodies_are_not(served):
    _, client = served
    with socket.create_connection(("127.0.0.1", client.base_url.port), timeout=60) as connection:
        connection.sendall(b"GET /health HTTP/1.1\r\nX: ".ljust(65_537, b"a"))
        assert b"over the limit" in connection.makefile("rb").read()
    assert client.post("/predict", content='{"text": "hi"}'.ljust(900_000)).status_code == 200


def test_what_stops_it_from_starting_is_named(run, model, tmp_path):
    assert "no model" in run("serve", "model", status=2).stderr
    # With no model there, a missing guard could still open no port.
    refused = run("serve", "model", "--host", "0.0.0.0", status=2, env={"INTENTORY_TOKEN": ""})
    assert "INTENTORY_TOKEN" in refused.stderr
    model.save(tmp_path / "model")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in run("serve", "model", "--port", taken.getsockname()[1], status=2).stderr
