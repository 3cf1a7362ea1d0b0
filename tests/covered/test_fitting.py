"""Training for real traffic. The texts are model-written."""

from itertools import product

import numpy as np
import polars as pl
import pytest
from fakes import FakeEncoder, labelled
from safetensors.numpy import load_file

import intentory
from intentory import IntentoryError
from intentory.classifier.decision import Decision
from intentory.classifier.offset import OFFSETS, offset_posterior
from intentory.classifier.training.threshold import with_threshold

KNOWN = labelled("refund", "password", "track_order").gather_every(2)
INSIDE = labelled("refund", "password", "track_order")[1::2]["text"].to_list()
WORDS = ["insurance", "pension", "lottery", "casino", "lawyer", "divorce", "gold", "bonds"]
OUTSIDE = [f"{a} money {b} advice" for a, b in product(WORDS, WORDS) if a != b]
UNRELATED = [text.replace("money", "and") for text in OUTSIDE]


def share(model):
    return model.about.decision.scope.out_of_scope


@pytest.mark.parametrize("method", ["hybrid", "fast"])
def test_a_log_moves_the_confidence_and_not_the_guesses(method):
    logs = None, INSIDE, INSIDE[::3] + UNRELATED
    plain, calm, busy = (
        intentory.train(KNOWN, method=method, encoder=FakeEncoder(), log=log) for log in logs
    )
    assert share(plain) == 0.2 and share(calm) < 0.1
    assert share(busy) == pytest.approx(56 / 71, abs=0.07)
    assert busy.about.decision.expected.answered == pytest.approx(15 / 71, abs=0.07)
    assert busy.answers(OUTSIDE).best_guess == plain.answers(OUTSIDE).best_guess
    assert busy.answers(INSIDE).intent == plain.answers(INSIDE).best_guess


@pytest.mark.parametrize("method", ["hybrid", "fast"])
def test_a_model_holds_nothing_of_a_query_that_is_no_example(method, tmp_path):
    def saved(source, name):
        intentory.train(source, method=method, encoder=FakeEncoder()).save(tmp_path / name)
        files = (file for file in (tmp_path / name).rglob("*") if file.is_file())
        parts = "features", "examples", "requests", "speller", "negation"
        arrays = load_file(next((tmp_path / name).rglob("learner.safetensors")))
        return {file.name: file.read_bytes() for file in files if file.stem in parts}, arrays

    log = [*labelled()["text"], *OUTSIDE]
    work = intentory.discover(log, tmp_path / "work", known=KNOWN, encoder=FakeEncoder())
    work.name(work.queries.filter(text="store hours sunday")["cluster"].item(), "hours")
    (files, arrays), (plain, expected) = saved(work, "with"), saved(work.examples, "without")
    assert "features.safetensors" in files and files == plain
    for name, array in arrays.items():  # a workspace keeps its vectors in half precision
        np.testing.assert_allclose(array, expected[name], atol=0.01)


def test_answers_correct_the_share_out_of_scope():
    def fitted(origin, label):
        answers = pl.DataFrame({"text": OUTSIDE[:20], "label": label, "origin": origin})
        examples = pl.concat([KNOWN.with_columns(origin=pl.lit("given")), answers])
        return share(intentory.train(examples, method="fast", log=INSIDE + OUTSIDE[20:]))

    assert fitted("confirmed", "refund") < fitted("given", "refund")
    assert fitted("confirmed", "none") > fitted("given", "none")


def test_surprises_move_the_offset_and_agreement_narrows_it():
    def spread(posterior):
        return posterior @ (OFFSETS - posterior @ OFFSETS) ** 2

    prior = offset_posterior(np.zeros(0), np.zeros(0, bool), 1)
    assert offset_posterior(np.ones(20), np.zeros(20, bool), 1) @ OFFSETS < -1.5
    assert spread(offset_posterior(np.zeros(40), np.arange(40) < 20, 1)) < spread(prior) / 4


@pytest.mark.parametrize("cost", [0.25, 1, 4])
def test_no_threshold_has_a_better_expected_f_score(cost):
    chances = np.random.default_rng(0).beta(0.6, 0.8, (500, 1))
    decision = with_threshold(Decision(False, None, 0.5), chances, np.ones(500), cost)

    def f_score(threshold):
        right = chances[chances >= threshold].sum()
        wrong, missed = (chances >= threshold).sum() - right, chances.sum() - right
        return right / (right + (cost * wrong + missed) / (1 + cost))

    assert f_score(decision.threshold) >= max(map(f_score, np.linspace(0, 0.99, 100))) - 1e-4
    assert decision.expected.wrong == pytest.approx(
        1 - chances[chances >= decision.threshold].mean(), abs=0.01
    )


@pytest.mark.parametrize("method", ["fast", "boost"])
def test_a_dearer_wrong_answer_raises_the_threshold(method):
    low, usual, high = (intentory.train(KNOWN, method=method, wrong_cost=x) for x in (0.2, 1, 5))
    assert low.threshold < usual.threshold <= 0.5 < high.threshold


@pytest.mark.parametrize("cost", [0, -1, float("nan"), float("inf"), "2"])
def test_a_wrong_answer_costs_a_positive_number(cost):
    with pytest.raises(IntentoryError, match="wrong-cost"):
        intentory.train(KNOWN, method="fast", wrong_cost=cost)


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


def test_the_command_takes_a_log_and_says_which_intents_came_and_went(run, tmp_path):
    KNOWN.write_csv(tmp_path / "old.csv")
    labelled("refund", "opening_hours").write_csv(tmp_path / "new.csv")
    rows = {"text": INSIDE + OUTSIDE, "lang": ["en"] * len(INSIDE) + ["de"] * len(OUTSIDE)}
    pl.DataFrame(rows).write_csv(tmp_path / "log.csv")
    first = run("train", "old.csv", "--method", "fast", "-o", "model")
    assert "assumes that about 20%" in first.stderr and "New" not in first.stdout
    log = "--log", "log.csv", "--where", "lang=de", "--wrong-cost", "2"
    second = run("train", "new.csv", "--method", "fast", "-o", "model", *log)
    assert "New: opening_hours.\nGone: password, track_order." in second.stdout
    assert "Fitted to 56 queries" in second.stderr and "expected to answer" in second.stderr


def test_a_log_without_queries_is_an_error(tmp_path):
    (tmp_path / "log.csv").write_text("text\n")
    with pytest.raises(IntentoryError, match=r"log\.csv"):
        intentory.train(KNOWN, method="fast", log=tmp_path / "log.csv")


def test_a_fitted_model_keeps_its_answers_when_saved(tmp_path):
    model = intentory.train(KNOWN, method="fast", log=INSIDE + OUTSIDE)
    model.save(tmp_path / "model")
    assert intentory.load(tmp_path / "model").about == model.about


def test_without_a_scope_none_is_one_more_score_in_the_softmax():
    scores = np.random.default_rng(0).random((20, 4))
    odds = np.exp(9 * np.column_stack([scores, np.full(20, 0.6)]))
    expected = (odds / odds.sum(axis=1, keepdims=True))[:, :4]
    assert Decision(False, 9.0, 0.6, 0.5).probabilities(scores) == pytest.approx(expected)
