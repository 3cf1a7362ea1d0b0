import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import polars as pl
import pytest
from fakes import labelled
from polars.testing import assert_frame_equal

import intentory
from intentory import IntentoryError, Workspace


def query(work, text):
    return work.queries.filter(text=text).row(0, named=True)


def texts_in(work, cluster):
    return set(work.queries.filter(cluster=cluster)["text"])


def test_each_kind_of_name_gives_its_status(work, ids):
    work.decide(dict(zip(ids, ["track", "refund", "NONE", "-"], strict=True)))
    assert work.clusters["status"].to_list() == ["named", "known", "out_of_scope", "discarded"]
    assert query(work, "store opening hours")["origin"] == "inferred"
    assert work.intents == ["refund", "track"]
    work.name(np.int64(ids[0]), None)
    assert work.clusters["status"][0] == "open"


def test_an_intent_has_one_spelling_but_can_be_respelled(work, ids):
    work.decide({ids[0]: " Refund ", ids[2]: "Login"})
    work.name(ids[2], "login")
    assert work.intents == ["login", "refund"]


def test_an_underscore_in_a_name_is_a_space(work, ids):
    work.name(ids[0], "Track order")
    work.answer({labelled("track_order")["text"][0]: "track_order"})
    assert work.intents == ["Track order", "refund"]
    work.rename_intent("Track order", "track_order")
    assert work.intents == ["refund", "track_order"]


@pytest.mark.parametrize(
    ("name", "reason"),
    [("a|b", "joins several"), (" ", "blank"), ("a\nb", "line break"), ("x" * 101, "longer")],
)
def test_a_bad_name_is_refused_with_the_reason(work, ids, name, reason):
    with pytest.raises(IntentoryError, match=reason):
        work.decide({ids[0]: "fine", ids[2]: name})
    assert work.history.is_empty()


def test_merging_takes_the_name_that_one_side_has(work, ids):
    work.name(ids[2], "account")
    work.merge(ids[2], into=ids[3])
    merged = work.clusters.filter(cluster=ids[3]).row(0, named=True)
    assert (merged["intent"], merged["queries"], merged["traffic"]) == ("account", 60, 90)
    assert {"password", "store"} <= set(" ".join(merged["examples"]).split())
    with pytest.raises(IntentoryError, match=f"no cluster {ids[2]}"):
        work.name(ids[2], "gone")


def test_a_split_finds_the_two_things_in_a_cluster(work, ids):
    work.merge(ids[3], into=ids[0])
    work.name(ids[0], "track")
    kept, new = work.split(ids[0])
    assert kept == ids[0] and new > max(ids)
    assert texts_in(work, new) == set(labelled("opening_hours")["text"])
    part = work.clusters.filter(cluster=new).row(0, named=True)
    assert (part["intent"], part["nearest"][0]) == (None, kept)
    assert "store" in part["top_terms"]


def test_queries_without_vectors_follow_a_split(tmp_path, encoder):
    pairs = labelled("refund", "password")
    log = pl.concat(pairs.select(pl.col("text") + f" {word}", "label") for word in "abcde")
    work = intentory.discover(
        log["text"].to_list(), tmp_path / "w", encoder=encoder, clusters=1, sample=100
    )
    _, new = work.split(work.clusters["cluster"][0])
    assert log.filter(pl.col("text").is_in(texts_in(work, new)))["label"].value_counts()[
        "count"
    ].to_list() == [150]


def test_without_vectors_a_split_says_that_it_went_by_words(tmp_path):
    log = labelled("refund", "password")["text"].to_list()
    work = intentory.discover(log, tmp_path / "w", method="cim", clusters=1)
    _, new = work.split(work.clusters["cluster"][0])
    assert len({"money" in text for text in texts_in(work, new)}) == 1
    assert work.history["summary"][0].endswith("by words")
    with pytest.raises(IntentoryError, match="makes no sentence vectors"):
        work.search("money", by="meaning")


def test_a_query_moves_to_a_cluster_an_intent_or_a_new_name(work, ids):
    work.move("Store  Opening Hours", to=ids[1])
    work.move("store hours sunday", to="refund")
    work.move(["parcel delivery late", "login password locked"], to="complaint")
    for text, cluster in {"store opening hours": ids[1], "store hours sunday": ids[3]}.items():
        moved = query(work, text)
        assert (moved["cluster"], moved["intent"]) == (cluster, "refund")
        assert moved["origin"] == "confirmed"
    assert query(work, "refund money back")["intent"] is None
    assert work.intent_table.filter(intent="complaint")["traffic"].to_list() == [6]
    with pytest.raises(IntentoryError, match="no query 'never asked'"):
        work.move(["store hours sunday ok", "never asked"], to=ids[0])


def test_a_moved_query_changes_the_next_model(work, ids):
    work.decide({ids[0]: "track", ids[2]: "password"})
    text = "parcel delivery late asap"
    assert intentory.train(work, method="fast").predict([text])[0].best_guess == "track"
    work.move(text, to="refund")
    assert intentory.train(work, method="fast").predict([text])[0].best_guess == "refund"


def test_undo_walks_back_through_every_kind_of_decision(work, ids):
    steps = [
        lambda: work.name(ids[0], "track"),
        lambda: work.move(work.clusters["examples"][0].to_list(), to="other"),
        lambda: work.merge(ids[2], ids[3], into=ids[1]),
        lambda: work.split(ids[1], 3),
        lambda: work.leave_out("track", ids[1]),
    ]
    before = []
    for step in steps:
        before.append((work.queries, work.clusters))
        step()
    for queries, clusters in reversed(before):
        work.undo()
        for view in (work, Workspace(work.path)):
            assert_frame_equal(view.queries, queries)
            assert_frame_equal(view.clusters, clusters)
    assert work.state.settled == set()
    with pytest.raises(IntentoryError, match="nothing to undo"):
        work.undo()


def test_coverage_leaves_out_intents_and_clusters(work, ids):
    def shares(status):
        return work.coverage.filter(status=status).select("traffic_share", "query_share").row(0)

    assert shares("known") == pytest.approx((90 / 300, 1 / 4))
    work.name(ids[0], "hello")
    work.leave_out("hello", ids[3])
    assert shares("known") == pytest.approx((90 / 150, 1 / 2))
    assert shares("named") == (0, 0)
    work.count_in("hello")
    assert shares("named") == pytest.approx((120 / 270, 1 / 3))
    with pytest.raises(IntentoryError, match="no intent 'helo'"):
        work.leave_out("helo")


def test_search_by_words_and_by_meaning(work, encoder):
    assert work.search("SUNDAY plea")["text"].to_list() == ["store hours sunday please"]
    assert work.search("unday").is_empty() and work.search("(.*").is_empty()
    assert work.search("please", limit=4)["count"].to_list() == [4, 4, 4, 3]
    assert (
        work.search("sunday store hours", "meaning", encoder=encoder)["text"][0]
        == "store hours sunday"
    )
    with pytest.raises(IntentoryError, match="encoder object"):
        work.search("sunday", "meaning")


def test_two_writers_lose_nothing(work, ids):
    texts = labelled("password")["text"].to_list()[:12]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda text: Workspace(work.path, report=False).move(text, "locked"), texts))
    assert work.intent_table.filter(intent="locked")["queries"].to_list() == [12]


def test_a_missing_damaged_or_newer_journal_is_refused(work):
    journal = work.path / "decisions.sqlite"
    with closing(sqlite3.connect(journal)) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(IntentoryError, match="Upgrade"):
        Workspace(work.path).undo()
    journal.write_bytes(b"not a database, but long enough to be read as one" * 9)
    with pytest.raises(IntentoryError, match="Cannot use"):
        Workspace(work.path).undo()
    journal.unlink()
    with pytest.raises(IntentoryError, match="is missing"):
        Workspace(work.path)


@pytest.mark.parametrize("asked", ["天气", "天氣"])
def test_a_word_is_found_in_either_chinese_script(tmp_path, asked):
    work = intentory.discover(["今天天氣", "明天天气", "天空"], tmp_path / "zh", method="cim")
    assert set(work.search(asked)["text"]) == {"今天天氣", "明天天气"}
