"""Which members of decided clusters become examples. The queries are model-written."""

import polars as pl
import pytest
from fakes import ENDINGS, FakeEncoder, labelled

import intentory
from intentory.review.questions import questions


def discover(folder, texts, **settings):
    return intentory.discover(list(texts), folder / "work", encoder=FakeEncoder(), **settings)


def cluster_of(work, text):
    return work.queries.filter(text=text)["cluster"].item()


def test_the_junk_cluster_trains_as_none(tmp_path):
    junk = ["????", "asdfasdf", "!!!", "zxcvzxcv"]
    work = discover(tmp_path, [*labelled()["text"], *junk])
    work.name(cluster_of(work, "asdfasdf"), "none")
    assert set(work.examples["label"]) == {"none"}
    assert {"asdfasdf", "zxcvzxcv"} <= set(work.examples["text"])


def test_a_later_query_is_an_example_only_through_a_later_decision(tmp_path):
    work = discover(tmp_path, labelled()["text"].gather_every(5), clusters=4)
    cluster = cluster_of(work, "refund money back")
    work.name(cluster, "refund")
    later = [f"refund money back {end}" for end in ENDINGS[1:4]]
    discover(tmp_path, later, source="later")
    assert cluster_of(work, later[0]) == cluster
    assert not set(work.examples["text"]) & set(later)
    work.name(cluster, "refund")
    assert set(work.examples["text"]) & set(later)


def test_a_removed_text_is_no_example_of_any_origin(tmp_path):
    work = discover(tmp_path, labelled("refund", "password")["text"], known=labelled("track_order"))
    work.answer({"refund money back": "refund"})
    work.name(cluster_of(work, "reset login password"), "password")
    texts = work.examples.unique("origin")["text"].to_list()
    assert len(texts) == 3
    work.remove_example(texts)
    assert not set(work.examples["text"]) & set(texts)


def test_what_a_known_intent_claims_is_left_out_and_asked_about(tmp_path):
    claimed = "parcel delivery late today please"
    log = [*labelled("refund")["text"], claimed]
    work = discover(tmp_path, log, known=labelled("track_order", "password"))
    first, *others = work.clusters["cluster"]
    work.decide(dict.fromkeys([first, *others], "refund"))
    if others:
        work.merge(*others, into=first)
    assert claimed not in work.examples["text"]
    (asked,) = questions(work.state, 4).filter(why="claimed").iter_rows(named=True)
    assert asked["text"] == claimed
    assert {asked["suggestion"], *asked["alternatives"]} >= {"refund", "track_order"}
    work.answer({claimed: "refund"})
    assert work.examples.filter(pl.col("text") == claimed)["label"].to_list() == ["refund"]


@pytest.mark.parametrize("label", ["money_back", "none"])
def test_a_person_can_overrule_a_known_intent_on_a_whole_cluster(tmp_path, label):
    log = labelled("refund", "password")
    work = discover(tmp_path, log["text"], known=log.gather_every(4))
    cluster = cluster_of(work, "refund money back please")
    assert work.state.label(cluster) == "refund"
    work.name(cluster, label)
    assert 0 < len(work.examples.filter(label=label)) <= 8


@pytest.mark.parametrize(
    ("wanted", "opposite"),
    [
        ("cancel my big order", "do not cancel my big order"),
        ("do not cancel my big order", "cancel my big order"),
        ("lock my new bank card", "unlock my new bank card"),
    ],
)
def test_an_answer_does_not_spread_to_its_opposite(tmp_path, wanted, opposite):
    alike = [f"{wanted} {end}" for end in ENDINGS[1:]]
    work = discover(tmp_path, [*labelled()["text"], wanted, *alike, opposite])
    work.answer({wanted: "wanted"})
    texts = set(work.examples["text"])
    assert texts & set(alike)
    assert opposite not in texts


def test_one_answer_brings_only_its_rewordings_and_none_brings_nothing(tmp_path):
    near = labelled("refund").select(pl.col("text") + " tax office")["text"]
    work = discover(tmp_path, [*labelled()["text"], *near])
    work.answer({"refund money back": "refund", "reset login password": "none"})
    inferred = work.examples.filter(origin="inferred")
    assert set(inferred["label"]) == {"refund"}
    assert set(inferred["text"]) <= set(labelled("refund")["text"])
