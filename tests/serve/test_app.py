import json
import os
import shutil
from itertools import permutations

import polars as pl
import pytest
from fakes import labelled
from fastapi.testclient import TestClient

import intentory
from intentory import IntentoryError, ReadOptions
from intentory.formats.logs import read_log
from intentory.storage import Store
from intentory.web.serve import messages
from intentory.web.serve.app import create_app
from intentory.web.serve.rejected import RejectedLog
from intentory.web.serve.run import token_for
from intentory.web.serve.service import Service

REFUND = {"text": "refund money back"}


@pytest.fixture(scope="module")
def models():
    entities = pl.DataFrame({"name": ["Acme Kettle"], "type": ["product"]})
    both = pl.DataFrame({"text": ["refund money and reset login"], "label": ["refund|password"]})
    return (
        intentory.train(labelled("refund", "password"), method="fast", entities=entities),
        intentory.train([labelled(), both], method="fast"),
    )


@pytest.fixture
def folder(models, tmp_path):
    models[0].save(tmp_path / "model")
    return tmp_path / "model"


def client_of(service, token=None):
    return TestClient(create_app(service, token), "http://127.0.0.1", raise_server_exceptions=False)


@pytest.fixture
def service(folder):
    return Service(folder)


@pytest.fixture
def client(service):
    return client_of(service)


def test_single_and_batch_answers_are_the_models(client, models):
    texts = [*labelled()["text"], "", "qwfpzxcv", "退款 <script>"]
    batch = client.post("/predict/batch", json={"texts": texts}).json()["predictions"]
    for answer, expected in zip(batch, models[0].predict(texts), strict=True):
        assert (answer["text"], answer["intent"]) == (expected.text, expected.intent)
        assert answer["confidence"] == pytest.approx(expected.confidence, abs=1e-4)
    alone = client.post("/predict", json={"text": texts[31]}).json()
    assert alone["intents"] == batch[31]["intents"] == ["refund"]
    assert client.post("/predict/batch", json={"texts": []}).json() == {"predictions": []}


@pytest.mark.parametrize(
    ("route", "shape"), [("/predict", messages.Answer), ("/model/parse", messages.RasaAnswer)]
)
def test_an_answer_has_the_shape_that_openapi_promises(client, route, shape):
    answer = client.post(route, json={"text": "refund my Acme Kettle"})
    assert answer.json()["entities"]
    assert (
        shape.model_validate_json(answer.content, strict=True).model_dump(exclude_unset=True)
        == answer.json()
    )


def test_a_threshold_comes_from_the_request_then_the_server(folder):
    strict, asked = client_of(Service(folder, threshold=1)), {"text": "my money, a refund"}
    answer = strict.post("/predict", json=asked).json()
    assert (answer["intent"], answer["best_guess"]) == ("none", "refund")
    assert strict.post("/predict", json={**asked, "threshold": 0}).json()["intent"] == "refund"


def test_rasas_shape(client):
    text = "refund money back for the acme kettle"
    answer = client.post("/model/parse", content=json.dumps({"text": text, "message_id": "1"}))
    answer = answer.json()
    assert list(answer) == ["text", "intent", "intent_ranking", "entities"]
    assert [each["name"] for each in answer["intent_ranking"]] == ["refund", "password"]
    (found,) = answer["entities"]
    assert (found["start"], found["end"], found["entity"]) == (26, 37, "product")
    assert 0 < found["confidence_entity"] == found["confidence"] <= 1
    rejected = client.post("/model/parse", json={"text": "qwfpzxcv"}).json()
    assert rejected["intent"] == rejected["intent_ranking"][0]
    assert rejected["intent"]["name"] == "nlu_fallback"
    confidences = [each["confidence"] for each in rejected["intent_ranking"]]
    assert confidences == sorted(confidences, reverse=True)


@pytest.mark.parametrize(
    ("path", "body", "status", "reason"),
    [
        ("/predict", json.dumps({"text": "a" * 10_001}), 413, "10000 characters"),
        ("/predict/batch", json.dumps({"texts": ["a"] * 1001}), 413, "1000 items"),
        ("/predict", " " * 1_000_001, 413, "1,000,000 bytes"),
        ("/predict", iter([b" " * 600_000] * 2), 413, "1,000,000 bytes"),
        ("/model/parse", "{}", 400, "text: Field required"),
        ("/predict", '{"text": 7}', 400, "string"),
        ("/predict", '{"text": "a", "treshold": 1}', 400, "treshold"),
        ("/predict", '{"text": "a", "threshold": NaN}', 400, "threshold"),
        ("/predict", '{"text": "\\ud800"}', 400, "Invalid JSON"),
        ("/predict", "[" * 100_000, 400, "Invalid JSON"),
        ("/predict", b"\xff", 400, "Invalid JSON"),
        ("/elsewhere", "{}", 404, "Not Found"),
    ],
    ids=range(12),
)
def test_a_bad_request_gets_its_reason(client, path, body, status, reason):
    answer = client.post(path, content=body)
    assert answer.status_code == answer.json()["code"] == status
    assert answer.json()["status"] == "failure"
    assert reason in answer.json()["message"]


def test_another_host_needs_a_token(monkeypatch):
    monkeypatch.setenv("INTENTORY_TOKEN", " ")
    assert [token_for(host) for host in ("127.0.0.1", "::1", "localhost")] == [None] * 3
    for host in ("0.0.0.0", "::", "", "localhost.example"):
        with pytest.raises(IntentoryError, match="INTENTORY_TOKEN"):
            token_for(host)
    monkeypatch.setenv("INTENTORY_TOKEN", "secret\n")
    assert token_for("0.0.0.0") == token_for("127.0.0.1") == "secret"


def test_with_a_token_only_health_and_the_docs_are_open(service):
    client = client_of(service, "secret")
    for route in client.app.routes:
        status = client.request(min(route.methods), route.path).status_code
        assert status == (200 if route.path in ("/health", "/", "/docs") else 401), route.path
    assert client.post("/model/parse?token=secret", json=REFUND).status_code == 200
    assert client.post("/model/parse?token=sécret", json=REFUND).status_code == 401
    assert client_of(service, "a+b").post("/predict?token=a+b", json=REFUND).status_code == 200
    for header, status in [("Bearer secret", 200), ("Bearer secre", 401), ("Basic secret", 401)]:
        headers = {"Authorization": header, "Host": "bot.example"}
        assert client.post("/predict", json=REFUND, headers=headers).status_code == status


def test_rasa_may_send_the_token_in_the_body(service):
    client = client_of(service, "secret")
    answer = client.post("/model/parse", json=REFUND | {"token": "secret", "message_id": None})
    assert answer.json()["intent"]["name"] == "refund"
    for token in ("secre", "", None, ["secret"], "é"):
        assert client.post("/model/parse", json=REFUND | {"token": token}).status_code == 401
    for body in ("", "[]", "{", '"token"', " " * 1_000_001):
        assert client.post("/model/parse", content=body).status_code == 401
    assert client.post("/predict", json=REFUND | {"token": "secret"}).status_code == 401


@pytest.mark.parametrize(
    ("text", "intent", "entities"),
    [
        ("/session_start", {"name": "session_start", "confidence": 1}, []),
        (' /inform@0.5{"x":"y", "n":[1, 2]}', {"name": "inform", "confidence": 0.5}, ["y", 1, 2]),
        ('/inform{"x":NaN}', {"name": "inform", "confidence": 1}, []),
    ],
)
def test_a_payload_is_its_intent(folder, tmp_path, text, intent, entities):
    client = client_of(Service(folder, rejected=RejectedLog(tmp_path / "r.txt")))
    answer = client.post("/model/parse", json={"text": text}).json()
    assert (answer["intent"], [each["value"] for each in answer["entities"]]) == (intent, entities)
    assert not (tmp_path / "r.txt").read_text()
    answer = client.post("/model/parse", json={"text": "/refund money back"}).json()
    assert answer["intent"]["name"] == "refund"


def test_learned_entities_come_with_their_role_value_and_confidence(tmp_path):
    def city(name, role):
        return f'[{name}]{{"entity": "city", "role": "{role}", "value": "{name.upper()}"}}'

    pairs = permutations(("Rome", "Oslo", "Lima", "Cairo", "Quito"), 2)
    flights = [f"fly from {city(a, 'from')} to {city(b, 'to')}" for a, b in pairs]
    model = intentory.train({"fly": flights, "greet": ["hello", "hi there"]}, method="fast")
    model.save(tmp_path / "model")
    client = client_of(Service(tmp_path / "model"))
    (own,) = model.predict(["fly from Oslo to Lima now"])
    for route in ("/predict", "/model/parse"):
        found = client.post(route, json={"text": own.text}).json()["entities"]
        served = [(each["value"], each["role"], each["confidence"]) for each in found]
        assert served == [(e.value, e.role, pytest.approx(e.confidence)) for e in own.entities]
        assert [each[:2] for each in served[:2]] == [("OSLO", "from"), ("LIMA", "to")]


def test_a_retrieval_intent_is_split_as_rasa_splits_it(tmp_path):
    examples = labelled("refund", "password").with_columns(label="faq/" + pl.col("label"))
    intentory.train(examples, method="fast").save(tmp_path / "model")
    answer = client_of(Service(tmp_path / "model")).post("/model/parse", json=REFUND).json()
    assert [each["name"] for each in answer["intent_ranking"]] == ["faq"]
    assert answer["response_selector"]["faq"]["response"]["utter_action"] == "utter_faq/refund"


@pytest.mark.skipif(os.name == "nt", reason="it has no such permissions")
def test_a_rejected_file_that_was_there_becomes_private(tmp_path):
    (path := tmp_path / "r.jsonl").touch()
    path.chmod(0o664)
    RejectedLog(path)
    assert path.stat().st_mode & 0o777 == 0o600


def test_without_a_token_other_sites_are_refused(client):
    for headers in [{"Host": "bot.example"}, {"Origin": "http://bot.example"}, {"Origin": "null"}]:
        assert client.post("/predict", json=REFUND, headers=headers).status_code == 403
    local = {"Host": "[::1]:8000", "Origin": "http://localhost:8000"}
    assert client.post("/predict", json=REFUND, headers=local).status_code == 200


def test_metrics_count_requests_and_intents(client):
    client.post("/predict/batch", json={"texts": [REFUND["text"]] * 2 + [""]})
    client.get("/a-private-path")
    metrics = client.get("/metrics").text
    assert 'intentory_predictions_total{intent="refund"} 2.0' in metrics
    assert 'intentory_predictions_total{intent="none"} 1.0' in metrics
    assert 'intentory_requests_total{route="/predict/batch",status="200"} 1.0' in metrics
    assert "private" not in metrics


def test_the_docs_page_has_every_route_and_needs_no_network(client):
    paths, page = client.get("/openapi.json").json()["paths"], client.get("/docs").text
    assert "texts" in json.dumps(paths["/predict/batch"]["post"]["requestBody"])
    assert all(f'data-path="{path}"' in page for path in paths)
    assert "://" not in page


def test_a_retrained_model_takes_over(service, client, models, folder):
    before = client.get("/health").json()["model"]
    models[1].save(folder)
    service.live.refresh()
    about = client.get("/model").json()
    assert about["model"] != before
    assert len(about["intents"]) == 4
    answer = client.post("/model/parse", json={"text": "refund money and reset login"}).json()
    assert answer["intent"]["name"] == "refund+password"  # as the examples have it


@pytest.mark.parametrize("damage", ["cut short", "scrambled", "pointer", "deleted"])
def test_a_broken_model_is_passed_over_until_it_is_mended(
    service, client, models, folder, damage, tmp_path
):
    before = service.live.current.version
    models[1].save(folder)
    shutil.copytree(folder, tmp_path / "whole")
    largest = max(Store(folder, "model").current().glob("*.safetensors"), key=os.path.getsize)
    if damage == "deleted":
        shutil.rmtree(folder)
    elif damage == "pointer":
        (folder / "intentory.json").write_text("{")
    else:
        largest.write_bytes(b"x" * (largest.stat().st_size - (damage == "cut short")))
    service.live.refresh()
    service.live.refresh()
    answer = client.post("/predict", json=REFUND).json()
    assert (answer["model"], answer["intent"]) == (before, "refund")
    assert 'swaps_total{result="failed"} 1.0' in client.get("/metrics").text
    shutil.copytree(tmp_path / "whole", folder, dirs_exist_ok=True)
    service.live.refresh()
    assert service.live.current.version != before


@pytest.mark.parametrize("extension", [".jsonl", ".csv", ".tsv", ".txt"])
def test_rejected_texts_become_a_log(folder, tmp_path, extension):
    path = tmp_path / "logs" / f"rejected{extension}"
    for texts in (['=1+1, "x"', REFUND["text"], " "], ["二\n行\tzq", "qq@example.com"]):
        client = client_of(Service(folder, threshold=1, rejected=RejectedLog(path)))
        client.post("/predict/batch", json={"texts": texts, "threshold": 0.99})
    rows = read_log(path, ReadOptions()).rows.collect()
    assert rows["text"].to_list() == ['=1+1, "x"', "二 行 <word>", "<email>"]
    assert rows["day"].null_count() == (3 if extension == ".txt" else 0)
    assert extension in (".jsonl", ".txt") or "'=1+1" in path.read_text("utf-8")


def test_a_file_rotated_within_a_day_adds_up(tmp_path):
    log, texts = RejectedLog(tmp_path / "r.csv"), labelled()["text"].to_list()
    for round in (1, 2):
        log.append([*texts, texts[0]])
        work = intentory.discover(log.path, tmp_path / "work", method="cim", clusters=4)
        assert work.queries["count"].sum() == round * (len(texts) + 1)
        log.path.unlink()


def test_a_file_with_other_columns_is_not_appended_to(tmp_path):
    (tmp_path / "log.csv").write_text("query,url\nhi,x")
    with pytest.raises(IntentoryError, match="other columns"):
        RejectedLog(tmp_path / "log.csv")
    assert (tmp_path / "log.csv").read_text() == "query,url\nhi,x"


def test_a_log_that_cannot_be_written_costs_no_answer(folder, tmp_path):
    client = client_of(Service(folder, rejected=RejectedLog(tmp_path / "gone" / "r.jsonl")))
    shutil.rmtree(tmp_path / "gone")
    assert client.post("/predict", json={"text": "qwfpzxcv"}).json()["intent"] == "none"
    assert "intentory_rejected_unsaved_total 1.0" in client.get("/metrics").text


def test_an_answer_has_each_request(client):
    text = "refund money back, and also reset login password"
    requests = client.post("/predict", json={"text": text}).json()["requests"]
    assert [(text[each["start"] : each["end"]], each["intent"]) for each in requests] == [
        ("refund money back", "refund"),
        ("reset login password", "password"),
    ]
