"""Renaming, merging and deleting whole intents, and answering single queries."""

import polars as pl
import pytest
from fakes import FakeEncoder

import intentory
from intentory import IntentoryError


def labels(work):
    return set(work.examples["label"])


def test_a_known_intent_is_renamed_everywhere_and_stays_so(work, ids):
    work.name(ids[3], "refund")
    work.answer({"login password locked": "refund"})
    work.leave_out("refund")
    work.rename_intent("refund", "money_back")
    for _ in range(2):
        assert work.intents == ["money_back"] and labels(work) == {"money_back"}
        assert set(work.queries["covered_by"].drop_nulls()) == {"money_back"}
        assert work.intent_table.select("known", "left_out").row(0) == (True, True)
        intentory.discover(None, work.path, encoder=FakeEncoder())
    work.undo()
    assert labels(work) == {"refund"} == set(work.queries["covered_by"].drop_nulls())


def test_intents_merge_and_go(work, ids):
    work.decide({ids[0]: "track", ids[2]: "login", ids[3]: "track"})
    with pytest.raises(IntentoryError, match="merge them"):
        work.rename_intent("login", "Track")
    work.merge_intents("login", "refund", into="track")
    assert work.intent_table.select("intent", "queries").rows() == [("track", 120)]
    work.delete_intent("track")
    assert work.intents == [] and set(work.clusters["status"]) == {"open"}
    work.undo()
    work.undo()
    assert work.intents == ["login", "refund", "track"]


def test_a_removed_example_is_not_trained_on(work, ids):
    work.name(ids[0], "track")
    texts = work.examples.unique("origin")["text"]
    work.remove_example(texts)
    assert len(texts) == 2 and not set(texts) & set(work.examples["text"])
    with pytest.raises(IntentoryError, match="no example"):
        work.remove_example("never said")


def test_an_intent_cannot_vanish_into_a_discarded_cluster(work, ids):
    work.decide({ids[0]: "track", ids[2]: "-"})
    with pytest.raises(IntentoryError, match="is discarded"):
        work.merge(ids[0], into=ids[2])


def test_a_new_name_keeps_a_cluster_left_out(work, ids):
    work.name(ids[0], "track")
    work.leave_out("track")
    work.name(ids[0], "parcel")
    assert work.clusters.filter(cluster=ids[0])["left_out"].item()


def test_a_table_of_texts_gives_confirmed_examples(work, caplog):
    rows = {"text": ["Reset login password", "not in any log", "store hours sunday"]}
    assert work.apply(pl.DataFrame(rows | {"intent": ["login", "login", None]})) == 2
    assert "No log has 1" in caplog.text
    confirmed = work.examples.filter(origin="confirmed")
    assert set(confirmed["text"]) == {"reset login password", "not in any log"}
    with pytest.raises(IntentoryError, match="'b' here and 'a' above"):
        work.apply(pl.DataFrame({"text": ["x", "X"], "intent": ["a", "b"]}))


def test_a_corrected_kind_outlasts_a_run(work, ids):
    work.set_kind(ids[3], "small_talk")
    work.set_kind("login password locked", "answer")
    intentory.discover(None, work.path, encoder=FakeEncoder(), regroup=True)
    assert dict(work.queries["kind"].value_counts().rows()) == {
        "request": 89,
        "small_talk": 30,
        "answer": 1,
    }
