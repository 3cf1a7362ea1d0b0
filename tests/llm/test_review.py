import json
import random
import zlib

import polars as pl
import pytest
from fakes import PHRASES, FakeEncoder, labelled

import intentory
from intentory import IntentoryError
from intentory.llm.prompts import Prompts
from intentory.review.questions import questions

RANDOM = random.Random(0)


def by_model(work):
    return dict(work.queries.filter(origin="model")["text", "intent"].rows())


def cluster_of(work, text):
    return work.queries.filter(text=text)["cluster"].item()


def test_a_review_is_one_decision_with_labels_and_described_proposals(work, server, review):
    result = review(answers=60)
    labels = by_model(work)
    assert 30 < len(labels) == result.answers <= 60
    assert all(intent == server.label(text) for text, intent in labels.items())
    assert result.proposed == sorted(PHRASES) == sorted(work.proposals["intent"])
    assert work.proposals.filter(intent="refund")["description"].item() == "About refund"
    assert work.proposals["share"].to_list() == pytest.approx([0.25] * 4, abs=0.02)
    assert (result.requests, len(work.history)) == (len(server.requests), 1)
    assert not (work.path / "llm-replies").exists()
    work.undo()
    assert (by_model(work), work.intents, len(work.proposals)) == ({}, [], 0)


def test_proposals_are_accepted_one_by_one_or_all_at_once(work, review):
    review(answers=40)
    assert work.clusters["intent"].null_count() == 4
    assert set(work.clusters["suggested_name"]) == set(PHRASES)
    work.accept("refund")
    assert work.clusters["intent"].drop_nulls().to_list() == ["refund"]
    work.delete_intent("password")
    with pytest.raises(IntentoryError, match="no proposed intent"):
        work.accept("refund")
    work.accept()
    assert set(work.clusters["intent"]) == {"refund", "track_order", "opening_hours", None}
    assert work.proposals.is_empty()
    assert "confirmed" not in work.queries["origin"]


def test_accepting_keeps_its_labels_and_a_persons_name_does_not(work, server, review):
    right = server.label
    server.label = lambda text: "sundays" if text == "store hours sunday" else right(text)
    review()
    labels = by_model(work)
    work.accept()
    assert by_model(work) == labels and labels["store hours sunday"] == "sundays"
    assert work.queries["intent"].null_count() == 0
    work.name(cluster_of(work, "store hours sunday"), "hours")
    assert work.queries.filter(text="store hours sunday")["intent"].item() == "hours"


def test_what_a_person_decided_before_or_meanwhile_stays(work, server, review):
    work.name(cluster_of(work, "store opening hours"), "hours")
    work.answer({"refund money back": "mine"})
    before = work.queries.filter(pl.col("intent").is_not_null())

    def meanwhile(body):
        if len(server.requests) == 2:
            work.answer({"reset login password": "mine too"})
            work.discard(cluster_of(work, "parcel delivery late"))

    server.fault = meanwhile
    review()
    after = work.queries
    assert after.filter(pl.col("key").is_in(before["key"].implode())).equals(before)
    assert after.filter(text="reset login password")["intent", "origin"].row(0) == (
        "mine too",
        "confirmed",
    )
    assert set(by_model(work).values()) == {"refund", "password"}
    assert "mine" in json.loads(server.requests[0]["messages"][1]["content"])["intents"]


def test_its_labels_train_a_model_and_are_never_test_data(work, review, tmp_path):
    review()
    assert work.estimate is None
    model = intentory.train(work, method="fast")
    assert model.predict(["i forgot login password"])[0].intent == "password"
    with pytest.raises(IntentoryError, match="LLM never count as test data"):
        intentory.evaluate(work, method="fast")
    intentory.export(work, "examples", file := tmp_path / "examples.csv")
    assert "model" in pl.read_csv(file)["origin"] and "quill" not in file.read_text()
    assert any("quill" in text for text in by_model(work))


def test_known_intents_are_listed_masked_and_are_no_proposals(work, server):
    texts = ["refund money back", "claim refund money to bo.quill@example.com"]
    known = pl.DataFrame({"text": texts, "label": "Refund"})
    work = intentory.discover(None, work.path, known=known, encoder=FakeEncoder())
    result = intentory.review_with_llm(work, server.url, "big")
    listed = json.loads(server.requests[0]["messages"][1]["content"])["intents"]
    assert listed["Refund"].startswith("e.g. refund money back") and "quill" not in server.sent
    assert result.proposed == ["opening_hours", "password", "track_order"]
    assert "Refund" in by_model(work).values() and "refund money back" not in by_model(work)


def test_a_file_given_later_outranks_its_label(work, review):
    review()
    known = pl.DataFrame({"text": ["refund money back"], "label": ["mine"]})
    work = intentory.discover(None, work.path, known=known, encoder=FakeEncoder())
    assert work.examples.filter(text="refund money back")["label"].to_list() == ["mine"]


def test_what_it_is_unsure_of_or_got_wrong_is_asked_first(work, server, review):
    right, odd = server.label, {"claim refund money now": "unsure", "store hours sunday": "refund"}
    server.label = lambda text: odd.get(text) or right(text)
    assert review().unsure == 1
    asked = questions(work.state, 4)
    assert asked["text"][:2].to_list() == list(odd)
    work.answer({"claim refund money now": "refund", "store hours sunday": "opening_hours"})
    assert "model" not in questions(work.state, 4)["why"]


def test_it_merges_its_duplicates_and_revises_a_slip(work, server, review):
    right, slips = server.label, ["store hours sunday"]
    work.answer({"reset login password": "password"})

    def label(text):
        if text in slips and "disputed" not in server.requests[-1]["messages"][1]["content"]:
            return "refund"
        return "money back" if text.startswith("claim") else right(text)

    merges = [("money_back", "refund"), ("password", "ghost"), ("password", "password")]
    server.label = label
    server.edit = lambda reply, data: (
        {"merges": [{"intent": a, "into": b} for a, b in merges]} if "pairs" in data else reply
    )
    review()
    assert work.intents == sorted(PHRASES)
    assert by_model(work)["store hours sunday"] == "opening_hours"
    assert by_model(work)["claim refund money"] == "refund"


def test_it_stops_when_a_round_adds_little(tmp_path, server):
    log = [
        f"{text} {word}" for text in labelled()["text"] for word in ["a", "the", "my", "our", "it"]
    ]
    work = intentory.discover(log, tmp_path / "work", encoder=FakeEncoder(), clusters=4)
    assert intentory.review_with_llm(work, server.url, "big").answers <= 160


def test_a_model_that_is_often_unsure_is_believed(work, server, review):
    right = server.label
    server.label = lambda text: right(text) if zlib.crc32(text.encode()) % 2 else "unsure"
    result = review()
    assert result.answers > 30 and result.unsure > 30
    assert questions(work.state, 1)["why"].to_list() == ["model"]


def test_an_address_in_an_intents_name_is_masked_and_found_again(work, server, review):
    work.answer({"refund money back": "refund ada@example.com"})
    right = server.label
    server.label = lambda text: "refund <email>" if right(text) == "refund" else right(text)
    review()
    assert "ada@" not in server.sent
    assert by_model(work)["claim refund money"] == "refund ada@example.com"


def test_only_masked_requests_are_sent(work, server, review):
    work.set_kind("store hours sunday", "answer")
    review(about="A shop.", granularity="few intents")
    assert "refund money back to <email>" in server.sent and "quill" not in server.sent
    assert 'store hours sunday\\"' not in server.sent and 'store hours sunday now\\"' in server.sent
    assert all(
        "A shop." in (said := str(body)) and "few intents" in said for body in server.requests
    )


def test_a_reply_labels_only_what_was_asked_and_its_names_are_plain(work, server, review):
    right = server.label
    server.label = lambda text: "=<b>Cash\nback</b>" if right(text) == "refund" else right(text)
    extra = [{"id": id, "intent": "ghost"} for id in (0, -1, 9999)]
    server.edit = lambda reply, data: (
        {"answers": reply["answers"] + extra} if "answers" in reply else reply
    )
    review(answers=20)
    assert work.intents == ["b_Cash_back_b", "opening_hours", "password", "track_order"]
    assert len(by_model(work)) == 20


@pytest.mark.parametrize(
    "label",
    [
        lambda text: "same",
        lambda text: "unsure",
        lambda text: RANDOM.choice(list(PHRASES)),
        lambda text: f"intent{zlib.crc32(text.encode()) % 7}",
    ],
)
def test_nonsense_decides_nothing(work, server, review, label):
    server.label = label
    with pytest.raises(IntentoryError, match=r"cannot be used|unsure of most"):
        review()
    assert work.history.is_empty() and len(server.requests) == 2
    assert not (work.path / "llm-replies").exists()


def test_an_interrupted_review_goes_on_without_paying_again(work, server, review):
    server.fault = lambda body: (503, {}) if len(server.requests) > 2 else None
    with pytest.raises(IntentoryError, match="503"):
        review()
    paid, server.requests, server.fault = server.requests[:2], [], lambda body: None
    assert work.history.is_empty()
    assert all("money" not in file.read_text() for file in (work.path / "llm-replies").iterdir())
    assert review().requests == len(server.requests) + 2
    assert not any(body in paid for body in server.requests)


def test_removing_a_log_deletes_the_kept_replies(work, server, review):
    intentory.discover(["refund money back at last"], work.path, encoder=FakeEncoder())
    server.fault = lambda body: (503, {}) if len(server.requests) > 1 else None
    with pytest.raises(IntentoryError):
        review()
    assert any((work.path / "llm-replies").iterdir())
    intentory.remove_log(work, work.logs["id"][-1], encoder=FakeEncoder())
    assert not (work.path / "llm-replies").exists()


def test_a_request_stays_small_with_thousands_of_intents():
    intents = {f"intent_number_{n}": "word " * 100 for n in range(2_000)}
    request = Prompts().answer(intents, ["text"])
    assert request.tokens < 4_500 and "intent_number_0" in str(request)


def test_the_command(work, server, run_here):
    llm = "--llm", server.url, "--llm-model", "big"
    shown = run_here("review", work.path, *llm, "--dry-run").stdout
    assert not server.requests and "tokens" in shown and "quill" not in shown
    assert "About refund" in run_here("review", work.path, *llm).stdout
    assert server.requests[0]["messages"][1]["content"] in shown
    assert "named 4 clusters" in run_here("review", work.path, "--accept", "all").stdout
    with pytest.raises(IntentoryError, match="--llm URL"):
        run_here("review", work.path, "--dry-run")
