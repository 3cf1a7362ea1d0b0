"""The real `small` encoder, and downloads."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
from fakes import labelled

from intentory.encoder import choose_encoder, encode, open_encoder
from intentory.text.language import is_foreign


@pytest.fixture
def empty_hub():
    """A local stand-in for the hub that has no models, and the requests that reach it."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

        do_HEAD = do_GET

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}"}, requests
        server.shutdown()


def test_small_knows_a_paraphrase_from_another_request():
    texts = ["i lost my card", "my debit card has gone missing", "what will the weather be"]
    lost, missing, weather = encode(open_encoder("small"), texts)
    assert lost @ missing > 0.6 > 0.2 > lost @ weather


def test_a_vector_is_the_same_alone_and_in_any_batch(monkeypatch):
    small, texts = open_encoder("small"), labelled()["text"].to_list()
    together = encode(small, texts)
    assert (np.vstack([encode(small, [text]) for text in texts]) == together).all()
    monkeypatch.setenv("INTENTORY_THREADS", "1")
    assert (encode(small, texts[::-1])[::-1] == together).all()


def test_makes_no_request_after_the_first_download(tmp_path, run, empty_hub):
    assert choose_encoder(None, labelled()["text"].to_list()).name == "small"
    labelled().write_csv(tmp_path / "examples.csv")
    endpoint, requests = empty_hub
    run("train", "examples.csv", "-o", "model", env=endpoint)
    assert requests == []


def test_a_failed_download_names_the_choices(tmp_path, run, empty_hub):
    labelled().write_csv(tmp_path / "examples.csv")
    endpoint, requests = empty_hub
    empty = {"HF_HOME": str(tmp_path / "hub"), "INTENTORY_CACHE": str(tmp_path / "cache")}
    said = run("train", "examples.csv", "-o", "model", env=endpoint | empty, status=2).stderr
    assert requests
    assert all(choice in said for choice in ("--encoder FOLDER", "HF_ENDPOINT", "--method fast"))
    assert not (tmp_path / "model").exists()


@pytest.mark.parametrize(
    ("text", "foreign"),
    [
        ("where is my order", False),
        ("add la vie en rose to my playlist", False),
        ("find a café near me", False),
        ("order status", False),
        ("donde esta mi pedido", True),
        ("ich kann mich nicht anmelden", True),
        ("下载google app", True),
    ],
)
def test_tells_english_from_the_rest(text, foreign):
    assert is_foreign(text) == foreign
