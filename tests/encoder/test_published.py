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


@pytest.mark.parametrize(
    ("others", "clustering", "name"),
    [
        (["打开wifi", "qq", "163.com"], False, "chinese"),
        (["where is my order", "reset my password"], False, "multilingual"),
        (["注文はどこですか", "返品したい"], False, "multilingual"),
        ([], True, "multilingual"),
    ],
)
def test_chinese_is_the_default_for_classifying_chinese_alone(
    monkeypatch, others, clustering, name
):
    monkeypatch.setattr("intentory.encoder.choice.open_encoder", str)
    texts = [f"我的第{number}个订单在哪里" for number in range(30)] + others
    assert choose_encoder(None, texts, clustering=clustering) == name


def test_chinese_tells_requests_apart_also_when_saved(tmp_path):
    open_encoder("chinese").save(tmp_path / "saved")
    texts = ["我要退款", "把钱退给我", "明天会下雨吗"]
    refund, same, weather = vectors = encode(open_encoder(tmp_path / "saved"), texts)
    assert refund @ same > refund @ weather + 0.15
    assert (vectors == encode(open_encoder("chinese"), texts)).all()
