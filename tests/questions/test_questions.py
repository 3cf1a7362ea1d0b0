"""Asking, and learning from the answers. The queries are model-written."""

import numpy as np
import polars as pl
import pytest
from fakes import ENDINGS, PHRASES, FakeEncoder, labelled

import intentory
from intentory import IntentoryError
from intentory.review.questions import estimate, questions, selection
from intentory.review.questions.labelling import labelling_of
from intentory.review.questions.pool import pool_of
from intentory.review.questions.regression import NOISE, radial
from intentory.review.questions.selection import most_informative, weighted_sample

LOG = labelled()
TRUTH = dict(LOG.iter_rows())


def discover(folder, log=LOG, **settings):
    if settings.get("method") != "cim":
        settings["encoder"] = FakeEncoder()
    log = None if log is None else log.drop("label", strict=False)
    return intentory.discover(log, folder / "work", **settings)


def answer(work, count, truth=TRUTH):
    asked = questions(work.state, count)["text"]
    work.answer({text: truth[text] for text in asked})
    return asked.to_list()


def inferred(work):
    return work.examples.filter(origin="inferred")


def test_the_first_questions_find_every_intent_and_suggest_new_names(tmp_path):
    asked = questions(discover(tmp_path).state, 6)
    assert {TRUTH[text] for text in asked["text"]} == set(PHRASES)
    assert asked["new"].all()
    assert asked["intent"].is_null().all()


@pytest.mark.parametrize("method", ["joint", "cim"])
def test_a_few_answers_label_the_log_and_train_a_model(tmp_path, method):
    work = discover(tmp_path, method=method, clusters=4)
    answer(work, 12)
    examples = inferred(work)
    assert len(examples) > 60
    assert examples["label"].to_list() == [TRUTH[text] for text in examples["text"]]
    following = questions(work.state, 10)
    assert following["suggestion"].to_list() == [TRUTH[text] for text in following["text"]]
    model = intentory.train(work, method="fast")
    assert model.predict(["my password is locked"])[0].intent == "password"


def test_one_answer_does_not_label_other_intents(tmp_path):
    work = discover(tmp_path)
    work.answer({"refund money back": "refund"})
    assert {TRUTH[text] for text in inferred(work)["text"]} == {"refund"}


def test_nothing_is_asked_twice_and_the_questions_run_out(tmp_path):
    work = discover(tmp_path)
    skipped, waiting = questions(work.state, 2)["text"]
    work.answer({skipped: None})
    assert waiting not in questions(work.state, 500, pending=[waiting])["text"]
    asked = answer(work, 20) + answer(work, 500)
    assert sorted([*asked, skipped]) == sorted(TRUTH)
    assert questions(work.state).is_empty()
    with pytest.raises(IntentoryError, match="--count"):
        questions(work.state, 0)


def test_heavy_traffic_is_asked_about_first(tmp_path):
    for intent in ["password", "refund"]:
        log = LOG.with_columns(count=pl.when(label=intent).then(50).otherwise(1))
        (first,) = questions(discover(tmp_path / intent, log).state, 1)["text"]
        assert TRUTH[first] == intent


def test_with_known_examples_the_unknown_comes_first_and_the_covered_is_audited(tmp_path):
    known = labelled("refund", "password", "track_order").gather_every(3)
    asked = questions(discover(tmp_path, known=known).state, 10)
    assert TRUTH[asked["text"][0]] == "opening_hours"
    (audit,) = asked.filter(why="audit").iter_rows(named=True)
    assert audit["suggestion"] == TRUTH[audit["text"]]
    assert not set(asked["text"]) & set(known["text"])


def test_no_new_name_is_suggested_in_a_cluster_that_has_an_intent(tmp_path, monkeypatch):
    work = discover(tmp_path, known=labelled("refund").gather_every(3))
    # As if the classifier had taken none of the covered cluster's queries.
    snapshot = work.snapshot
    blank = snapshot.sample.with_columns(
        pl.when(False).then(pl.col("covered_by", "guess", "guess_confidence"))
    )
    monkeypatch.setitem(vars(snapshot), "sample", blank)
    asked = questions(work.state, len(LOG))
    refunds = asked.filter(pl.col("text").replace_strict(TRUTH) == "refund")
    assert set(refunds["suggestion"]) == {"refund"}


def test_a_later_query_needs_a_later_answer(tmp_path):
    work = discover(tmp_path)
    answer(work, 12)
    later = [f"refund money back {end} sir" for end in ENDINGS[1:]]
    discover(tmp_path, pl.DataFrame({"text": later}), source="later")
    assert not set(work.examples["text"]) & set(later)
    work.answer({later[0]: "refund"})
    assert set(work.examples["text"]) & set(later[1:])


def test_a_large_log_is_asked_about_through_its_sample(tmp_path):
    work = discover(tmp_path, sample=100)
    pool = pool_of(work.snapshot)
    assert len(pool) < len(LOG)
    assert pool.traffic.sum() == pytest.approx(len(LOG))
    outside = work.queries.join(work.snapshot.sample, on="key", how="anti")["text"][0]
    work.answer({outside: TRUTH[outside], "a text from elsewhere": "none"})
    answer(work, 12)
    assert set(inferred(work)["label"]) == set(PHRASES)
    assert {outside, "a text from elsewhere"} <= set(
        work.examples.filter(origin="confirmed")["text"]
    )


def test_the_estimate_waits_for_answers_and_falls_when_they_are_random(tmp_path):
    work = discover(tmp_path / "true")
    assert estimate(work.state) is None
    answer(work, 40)
    true = estimate(work.state)
    assert 0.85 < true.low < true.share < true.high <= 1
    assert true.low < 0.96  # 40 answers cannot show that the other 80 queries are all right
    work = discover(tmp_path / "random")
    names = np.random.default_rng(0).choice(list(PHRASES), len(TRUTH)).tolist()
    answer(work, 40, dict(zip(TRUTH, names, strict=True)))
    assert estimate(work.state).high < true.low


def test_choices_equal_those_of_the_plain_formula():
    random = np.random.default_rng(0)
    points = random.normal(size=(60, 5)).astype(np.float32)
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    weights, chosen = random.random(60), []
    covariance = radial(points, points, selection._GAMMA).astype(float)
    for _ in range(8):
        gain = covariance**2 @ weights / (np.diag(covariance) + NOISE)
        gain[chosen] = -1
        chosen.append(best := gain.argmax())
        covariance -= np.outer(covariance[best], covariance[best]) / (
            covariance[best, best] + NOISE
        )
    assert most_informative(points, weights, points[:0], 8) == chosen


def test_a_weighted_sample_keeps_heavy_rows_and_the_total():
    weights = np.array([500.0, 0, *np.ones(1_000)])
    draws = [weighted_sample(weights, 100, np.random.default_rng(seed)) for seed in range(100)]
    assert all(rows[0] == 0 and 1 not in rows for rows, _ in draws)
    assert np.mean([each.sum() for _, each in draws]) == pytest.approx(1_500, rel=0.03)


def test_a_slip_does_not_take_its_neighbours_with_it(tmp_path):
    work = discover(tmp_path)
    right = [phrase for phrases in PHRASES.values() for phrase in phrases]
    work.answer({text: TRUTH[text] for text in right})
    work.answer({"refund money back today": "password"})
    examples = inferred(work)
    assert examples["label"].to_list() == [TRUTH[text] for text in examples["text"]]
    labelling = labelling_of(work.state)
    suspects = labelling.queries[labelling.regression.answered[labelling.suspect]]
    assert suspects["text"].to_list() == ["refund money back today"]


@pytest.mark.parametrize(
    ("texts", "asked"),
    [(["refund money back"], 1), (["refund money", "store hours"], 2), (["????", "asdfasdf"], 0)],
)
def test_a_tiny_log_can_be_reviewed(tmp_path, texts, asked):
    work = discover(tmp_path, pl.DataFrame({"text": texts}))
    assert len(questions(work.state)) == asked
    work.name(work.clusters["cluster"][0], "named")
    work.answer({texts[0]: "answered"})
    assert "answered" in work.examples["label"]
    assert len(questions(work.state)) == max(asked - 1, 0)
    assert estimate(work.state) is None


@pytest.mark.parametrize("failing", ["refund", "password"])
def test_failed_traffic_is_asked_about_first(tmp_path, failing):
    log = LOG.with_columns(
        outcome=pl.when(label=failing).then(pl.lit("bad")).otherwise(pl.lit("ok"))
    )
    work = discover(tmp_path, log, options=intentory.ReadOptions(failed={"outcome": "bad"}))
    assert TRUTH[questions(work.state, 1)["text"].item()] == failing
