import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from fakes import PHRASES, FakeEncoder, labelled

import intentory

PRIVATE = "refund money back to ada.quill@example.com"


class StandIn(ThreadingHTTPServer):
    """An OpenAI-compatible server. `label` gives a text's intent, `edit` may change a reply, and
    `fault` may give a status and a body instead."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url, self.requests, self.keys = f"http://127.0.0.1:{self.server_port}/v1", [], set()
        self.edit, self.fault = lambda reply, data: reply, lambda body: None

    @staticmethod
    def label(text):
        found = (name for name, each in PHRASES.items() if any(p in text for p in each))
        return next(found, "unsure")

    @staticmethod
    def completion(content, finish_reason="stop", **message):
        message = {"role": "assistant", "content": content, **message}
        return 200, {"choices": [{"message": message, "finish_reason": finish_reason}]}

    def reply(self, data):
        if "pairs" in data:
            return {"merges": []}
        if "messages" in data:
            said = data["messages"].items()
            return {"answers": [{"id": int(id), "intent": self.label(text)} for id, text in said]}
        ids = {}
        for id, text in (each for group in data["groups"] for each in group.items()):
            ids.setdefault(self.label(text), []).append(int(id))
        return {
            "intents": [
                {"name": name, "description": f"About {name}", "message_ids": own}
                for name, own in ids.items()
            ]
        }

    def respond(self, body):
        self.requests.append(body)
        data = json.loads(body["messages"][-1]["content"])
        return self.fault(body) or self.completion(json.dumps(self.edit(self.reply(data), data)))

    @property
    def sent(self):
        return json.dumps(self.requests, ensure_ascii=False)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.keys.add(self.headers["Authorization"])
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        status, body = self.server.respond(request)
        content = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Retry-After-Ms", "1")
        self.send_header("Location", f"{self.server.url}/elsewhere")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with StandIn() as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="session")
def made(tmp_path_factory):
    log = [*labelled()["text"], PRIVATE]
    folder = tmp_path_factory.mktemp("llm") / "work"
    return intentory.discover(log, folder, encoder=FakeEncoder(), clusters=4).path


@pytest.fixture
def work(tmp_path, made):
    return intentory.Workspace(shutil.copytree(made, tmp_path / "work"), report=False)


@pytest.fixture
def review(work, server):
    return lambda **options: intentory.review_with_llm(work, server.url, "big", **options)
