"""Training for real traffic. The texts are model-written."""

from itertools import product

import numpy as np
import polars as pl
import pytest
from fakes import FakeEncoder, labelled

import intentory
from intentory import IntentoryError
from intentory.classifier.decision import Decision
from intentory.classifier.scope import Scope
from intentory.classifier.training.fit import Recipe, fit_model
from intentory.classifier.training.traffic import Traffic
from intentory.commands.log_sample import sample_traffic
from intentory.formats.options import ReadOptions

KNOWN = labelled("refund", "password", "track_order").gather_every(2)
INSIDE = labelled("refund", "password", "track_order")[1::2]["text"].to_list()
WORDS = ["insurance", "pension", "lottery", "casino", "lawyer", "divorce", "gold", "bonds"]
OUTSIDE = [f"{a} money {b} advice" for a, b in product(WORDS, WORDS) if a != b]
UNRELATED = [text.replace("money", "and") for text in OUTSIDE]


def share(model):
    return model.about.decision.scope.out_of_scope


@pytest.mark.parametrize("method", ["hybrid", "fast"])
def test_a_log_gives_the_share_out_of_scope_and_teaches_what_it_is(method):
    def train(log=None):
        return intentory.train(KNOWN, method=method, encoder=FakeEncoder(), log=log)

    plain, calm, busy = train(), train(INSIDE), train(INSIDE[::3] + OUTSIDE[::2])
    assert share(plain) == 0.2 and share(calm) == 0.1
    assert share(train(INSIDE[::3] + UNRELATED[::2])) == pytest.approx(28 / 43, abs=0.07)
    assert share(busy) > 0.3  # as many, but near misses count as partly in scope
    before, after = (np.mean(m.answers(OUTSIDE[1::2]).confidence) for m in (plain, busy))
    assert after < before / 2
    assert busy.answers(INSIDE).intent == plain.answers(INSIDE).best_guess


def test_the_order_of_a_log_does_not_matter():
    logs = INSIDE + OUTSIDE, (INSIDE + OUTSIDE + OUTSIDE)[::-1]
    first, second = (intentory.train(KNOWN, method="fast", log=log) for log in logs)
    assert first.about == second.about


@pytest.mark.parametrize(
    ("examples", "inside", "outside"),
    [
        (
            ["i want to cancel my order", "how do i cancel the order", "can you cancel my order"],
            "i need to cancel my order",
            ["i want to change my address", "how do i pay my bill", "can you tell my fortune"],
        ),
        (
            ["我想取消订单", "怎么取消订单", "帮我把订单取消"],
            "我要取消这个订单",
            ["我想看电视剧", "怎么去机场", "帮我把灯打开"],
        ),
    ],
)
def test_a_model_of_one_intent_rejects_everyday_messages(examples, inside, outside):
    model = intentory.train({"cancel_order": examples}, method="fast")
    assert model.answers([inside, *outside]).intent == ["cancel_order", "none", "none", "none"]


def test_a_stock_sentence_that_belongs_to_an_intent_keeps_it():
    known = {"track": ["where is my order now", "where is my parcel", "so where is my order"]}
    model = intentory.train(known | {"hi": ["hi", "hey"]}, method="fast")
    assert model.answers("where is my order").intent == ["track"]


def test_a_workspace_brings_its_log_and_its_vectors(tmp_path, caplog):
    encoder = FakeEncoder()
    work = intentory.discover(INSIDE + OUTSIDE, tmp_path / "work", known=KNOWN, encoder=encoder)
    encoder.seen.clear()
    with caplog.at_level("INFO", "intentory"):
        model = intentory.train(work, encoder=encoder)
    direct = intentory.train(KNOWN, encoder=FakeEncoder(), log=INSIDE + OUTSIDE)
    assert share(model) == pytest.approx(share(direct), abs=0.03)
    assert "Fitted to 101 queries of the log" in caplog.text
    assert not set(encoder.seen) & set(OUTSIDE)


def test_a_workspace_tells_how_its_clusters_were_named(tmp_path):
    log = labelled()["text"].to_list()
    work = intentory.discover(
        log, tmp_path / "work", known=KNOWN, encoder=FakeEncoder(), clusters=4
    )
    probes = {"store hours sunday": "hours", "refund money back": "refund"}
    work.decide({work.queries.filter(text=t)["cluster"].item(): i for t, i in probes.items()})
    traffic = sample_traffic([work], ReadOptions())
    named = dict(zip(traffic.decided, traffic.named, strict=True))
    assert {named[text] for text in labelled("opening_hours")["text"]} == {"hours"}
    assert {named[text] for text in labelled("refund")["text"]} == {"refund"}
    assert {*labelled("password")["text"]} <= {*traffic.texts}


def test_a_named_clusters_members_are_learnt_from_where_the_model_agrees():
    def confidence(members, intent, known=()):
        traffic = Traffic(UNRELATED, members, [intent] * len(members), frozenset(known))
        model = fit_model(*map(list, KNOWN), Recipe(method="fast"), traffic=traffic)
        return np.mean(model.answers(members).confidence)

    alike = [f"refund money {word}" for word in WORDS]
    assert confidence(alike, "refund") > confidence(alike, None)
    assert confidence(alike, "password") == confidence(alike, None)
    # Near misses are enough for a new intent, and not for a known one.
    assert confidence(OUTSIDE, "refund", known=["refund"]) < confidence(OUTSIDE, "refund")


def test_the_command_takes_a_log_and_says_which_intents_came_and_went(run, tmp_path):
    KNOWN.write_csv(tmp_path / "old.csv")
    labelled("refund", "opening_hours").write_csv(tmp_path / "new.csv")
    rows = {"text": INSIDE + OUTSIDE, "lang": ["en"] * len(INSIDE) + ["de"] * len(OUTSIDE)}
    pl.DataFrame(rows).write_csv(tmp_path / "log.csv")
    first = run("train", "old.csv", "--method", "fast", "-o", "model")
    assert "assumes that about 20%" in first.stderr and "New" not in first.stdout
    log = "--log", "log.csv", "--where", "lang=de"
    second = run("train", "new.csv", "--method", "fast", "-o", "model", *log)
    assert "New: opening_hours.\nGone: password, track_order." in second.stdout
    assert "Fitted to 56 queries" in second.stderr


def test_a_log_without_queries_is_an_error(tmp_path):
    (tmp_path / "log.csv").write_text("text\n")
    with pytest.raises(IntentoryError, match=r"log\.csv"):
        intentory.train(KNOWN, method="fast", log=tmp_path / "log.csv")


def test_a_fitted_model_keeps_its_answers_when_saved(tmp_path):
    model = intentory.train(KNOWN, method="fast", log=INSIDE + OUTSIDE)
    model.save(tmp_path / "model")
    assert intentory.load(tmp_path / "model").about == model.about


def test_a_share_moves_the_odds_by_bayes_rule():
    even, scores = Scope([0.5, 0.6], 10.0, 0.5), np.array([[0.25, 0], [0, 0.36]])
    assert even.chances(scores) == pytest.approx([0.5, 0.5], abs=1e-6)
    assert even.for_share(0.9).chances(scores) == pytest.approx([0.1, 0.1], abs=1e-6)


def test_without_a_scope_none_is_one_more_score_in_the_softmax():
    scores = np.random.default_rng(0).random((20, 4))
    odds = np.exp(9 * np.column_stack([scores, np.full(20, 0.6)]))
    expected = (odds / odds.sum(axis=1, keepdims=True))[:, :4]
    assert Decision(False, 9.0, 0.6, 0.5).probabilities(scores) == pytest.approx(expected)
