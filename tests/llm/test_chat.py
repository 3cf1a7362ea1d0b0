import json
import socket
import time

import pytest

from intentory import IntentoryError
from intentory.llm import chat
from intentory.llm.chat import Chat
from intentory.llm.prompts import Prompts

REQUEST = Prompts().answer({}, ["refund money back"])
REPLY = json.dumps({"answers": [{"id": "1", "intent": "refund"}]})


def ask(server):
    return Chat(server.url, "big").ask(REQUEST).answers[0].intent


def faults(server):
    return {
        "429.*quota": (429, {"error": {"message": "slow down"}}),
        "500": (500, "oops"),
        "cut off": server.completion(REPLY[:20], "length"),
        "refused": server.completion(None, refusal="I cannot."),
        "not JSON": server.completion("Sure! Here you are."),
        "not JSON of": server.completion('{"answers": "refund"}'),
        "less than half": server.completion('{"answers": [{"id": 2, "intent": "refund"}]}'),
        "no chat completion": (200, "<html>"),
    }


def test_a_fault_gets_a_few_tries_and_then_an_error(server):
    for message, fault in faults(server).items():
        server.requests, server.fault = [], lambda body, fault=fault: fault
        with pytest.raises(IntentoryError, match=message):
            ask(server)
        assert len(server.requests) == 3
        server.requests, server.fault = [], lambda body, f=fault: len(server.requests) < 3 and f
        assert ask(server) == "refund"


def test_a_server_without_structured_output_is_asked_in_words(server):
    prose = server.completion(f"<think>{{hm}}</think>Here:\n```json\n{REPLY}\n```")
    server.fault = lambda body: (400, {}) if "response_format" in body else prose
    assert ask(server) == "refund"
    formats = [body.get("response_format", {}).get("type") for body in server.requests]
    assert formats == ["json_schema", "json_object", None]


def test_a_timeout_and_a_closed_port(server, monkeypatch):
    monkeypatch.setattr(chat, "SECONDS", 0.05)
    monkeypatch.setattr(chat, "TRIES", 1)
    server.fault, server.handle_error = lambda body: time.sleep(0.5), lambda *_: None
    with pytest.raises(IntentoryError, match="in time"):
        ask(server)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(IntentoryError, match="cannot be reached"):
            Chat(f"http://127.0.0.1:{closed.getsockname()[1]}/v1", "big").ask(REQUEST)


def test_a_redirect_is_not_followed(server):
    server.fault = lambda body: (307, {})
    with pytest.raises(IntentoryError, match="307"):
        ask(server)
    assert len(server.requests) == 1


def test_the_key_is_sent_and_never_kept_or_shown(server, monkeypatch, tmp_path):
    monkeypatch.setenv("OPENAI_API_KEY", key := "made-up-key-123")
    server.label = lambda text: key
    Chat(server.url, "big", tmp_path).ask(REQUEST)
    assert server.keys == {f"Bearer {key}"}
    assert [key in file.read_text() for file in tmp_path.glob("*.json")] == [False]
    server.fault = lambda body: (401, {"error": f"Wrong key {key}"})
    with pytest.raises(IntentoryError, match=r"Wrong key \[key\].*OPENAI_API_KEY"):
        ask(server)


@pytest.mark.parametrize("url", ["localhost:11434", "", "file:///v1", "http://localhost:port"])
def test_an_address_is_checked(url):
    with pytest.raises(IntentoryError, match="takes an address"):
        Chat(url, "big")
