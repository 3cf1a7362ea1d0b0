import signal
import socket
import sys

import httpx
import pytest
from fastapi.testclient import TestClient

from intentory.web.review.app import create_app
from intentory.web.review.guards import BODY_BYTES
from intentory.web.review.views import QUERIES


@pytest.fixture
def client(work, tmp_path):
    return TestClient(create_app(work, tmp_path / "model"), base_url="http://127.0.0.1:8765")


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "rebound.example:8765"}, 400),
        ({"Host": "localhost.example"}, 400),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:9999"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ],
)
def test_other_hosts_and_origins_can_neither_read_nor_write(client, work, ids, headers, status):
    assert client.get("/api/overview", headers=headers).status_code == status
    body = {"cluster": ids[0], "intent": "x"}
    assert client.post("/api/name", json=body, headers=headers).status_code == status
    assert work.history.is_empty()


def test_the_page_may_be_linked_to_but_not_framed(client):
    page = client.get("/", headers={"Sec-Fetch-Site": "cross-site", "Host": "localhost:1"})
    assert page.status_code == 200 and page.headers["x-frame-options"] == "DENY"
    assert client.get("/static/..%2Fapp.py").status_code == 404


def test_limits_and_bad_requests_get_their_reason(client, ids):
    as_json = {"Content-Type": "application/json"}
    lone = b'{"cluster": %d, "intent": "\\ud800"}' % ids[0]
    answers = [
        (415, "json", client.post("/api/name", content="{}")),
        (413, "limit", client.post("/api/name", json={"intent": "x" * BODY_BYTES})),
        (411, "Length", client.post("/api/name", content=iter([b"{}"]), headers=as_json)),
        (422, "JSON", client.post("/api/name", content="{", headers=as_json)),
        (422, "2000", client.post("/api/move", json={"queries": ["q"] * (QUERIES + 1), "to": 1})),
        (422, "1000", client.get("/api/search", params={"text": "x" * 1001})),
        (400, "control", client.post("/api/name", content=lone, headers=as_json)),
        (400, "no cluster", client.get(f"/api/clusters/{10**30}")),
        (400, "no model", client.post("/api/predict", json={"text": "hello"})),
    ]
    for status, reason, answer in answers:
        assert answer.status_code == status and reason in answer.json()["detail"], answer.text


def test_a_tab_does_not_undo_what_it_has_not_seen(client, work, ids):
    mine = client.post("/api/name", json={"cluster": ids[0], "intent": "mine"}).json()
    work.name(ids[2], "theirs")
    answer = client.post("/api/undo", json={"action": mine["overview"]["history"][0]["id"]})
    assert "made elsewhere" in answer.json()["detail"] and len(work.history) == 2


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_a_decision_survives_a_kill_and_the_report_catches_up(work, ids, reviewing):
    with reviewing(work.path) as (process, address):
        assert address.startswith("http://127.0.0.1:")
        body = {"cluster": ids[0], "intent": "survivor"}
        httpx.post(f"{address}api/name", json=body, timeout=60, trust_env=False).raise_for_status()
        process.send_signal(signal.SIGKILL)
    assert work.clusters["intent"][0] == "survivor"
    with reviewing(work.path) as (process, address):
        httpx.get(address, timeout=60, trust_env=False)
        process.terminate()
        assert process.wait(60) == 0
    assert "survivor" in (work.path / "report.html").read_text(encoding="utf-8")


def test_a_port_in_use_is_an_error(work, run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}" in run("review", "work", "--port", port, status=2).stderr
