"""What `train` says of new intents beside known ones. The queries are model-written."""

import polars as pl
from fakes import FakeEncoder, labelled

import intentory
from intentory.review.collisions import collision_notes, collisions


def workspace(folder):
    log = labelled("refund", "password", "opening_hours")["text"].to_list()
    known = labelled("refund", "password").gather_every(4)
    return intentory.discover(log, folder / "work", known=known, encoder=FakeEncoder())


def name(work, words, intent):
    clusters = work.queries.filter(pl.col("text").str.contains(words))["cluster"]
    work.decide(dict.fromkeys(clusters, intent))


def notes(work):
    return list(collision_notes(work.state, intentory.train(work, method="fast")))


def test_a_distinct_new_intent_collides_with_nothing(tmp_path):
    name(work := workspace(tmp_path), "hours", "opening_hours")
    assert notes(work) == []


def test_a_new_intent_that_takes_known_traffic_is_named(tmp_path):
    work = workspace(tmp_path)
    wanted = work.queries.filter(pl.col("text").str.starts_with("want money"))["text"]
    work.answer(dict.fromkeys(wanted[:6], "money_back"))
    found = collisions(work.state, intentory.train(work, method="fast"))
    assert found["new", "known"].rows() == [("money_back", "refund")]
    assert "money_back takes" in notes(work)[0]


def test_a_new_name_for_a_known_intent_is_not_lost_in_silence(tmp_path):
    name(work := workspace(tmp_path), "refund", "money_back")
    assert "money_back" in "".join(notes(work))
