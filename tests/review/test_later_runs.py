"""Decisions and their undoing, across runs of `discover`."""

import polars as pl
from fakes import FakeEncoder, labelled

import intentory


def members(work, cluster):
    return set(work.queries.filter(cluster=cluster)["text"])


def again(work, log=None, encoder=None, **options):
    intentory.discover(log, work.path, encoder=encoder or FakeEncoder(), **options)


def test_a_split_is_kept_grows_and_can_still_be_undone(work, ids):
    work.merge(ids[3], into=ids[0])
    _, part = work.split(ids[0])
    again(work, ["store opening hours closing", "track my parcel delivery late"], clusters=4)
    assert members(work, part) == {
        *labelled("opening_hours")["text"],
        "store opening hours closing",
    }
    work.undo()
    assert part not in work.clusters["cluster"] and len(members(work, ids[0])) == 62


def test_a_merge_and_a_move_outlast_regrouping_and_can_be_undone(work, ids):
    hours = work.clusters.filter(cluster=ids[3])
    work.merge(ids[3], into=ids[0])
    work.move("login password locked", to=ids[0])
    again(work, seed=1, clusters=3)
    again(work, seed=2, clusters=3)
    assert len(members(work, ids[0])) == 61
    assert work.queries.filter(origin="confirmed")["text"].to_list() == ["login password locked"]
    work.undo()
    work.undo()
    assert members(work, ids[2]) == set(labelled("password")["text"])
    assert members(work, ids[3]) == set(labelled("opening_hours")["text"])
    assert work.clusters.filter(cluster=ids[3])["examples"].equals(hours["examples"])


def test_a_query_whose_move_is_undone_is_grouped_with_its_like_again(work, ids):
    work.name(ids[0], "track")
    work.move("login password locked", to=ids[0])
    work.undo()
    again(work, seed=1, clusters=4)
    assert members(work, ids[2]) == set(labelled("password")["text"])


def test_decisions_made_during_a_regrouping_run_are_kept(work, ids):
    class Interrupted(FakeEncoder):
        def encode(self, texts):
            if "login password locked twice" in texts and work.history.is_empty():
                work.name(ids[0], "track")
                work.merge(ids[3], into=ids[2])
            return super().encode(texts)

    again(work, ["login password locked twice"], Interrupted(), seed=1)
    assert len(work.history) == 2
    for _ in range(2):
        assert set(work.queries.filter(intent="track")["text"]) >= set(
            labelled("track_order")["text"]
        )
        assert members(work, ids[2]) >= set(labelled("password", "opening_hours")["text"])
        assert work.clusters.filter(pl.col("suggested_name").is_null()).is_empty()
        again(work, seed=2)


def test_a_moved_query_that_leaves_the_logs_and_returns_keeps_its_intent(work, ids, tmp_path):
    text, log = "login password locked twice", tmp_path / "more.csv"
    log.write_text(f"query,channel\n{text},app\nrefund please,web\n")
    again(work, log)
    work.move(text, to=ids[3])
    work.name(ids[0], "track")
    work.merge(ids[3], into=ids[0])
    again(work, log, where={"channel": "web"})
    assert work.queries.filter(text=text).is_empty()
    again(work, log, where={})
    assert work.queries.filter(text=text).select("intent", "origin").row(0) == (
        "track",
        "confirmed",
    )
