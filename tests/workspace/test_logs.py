"""Listing a workspace's logs, and taking one out."""

import polars as pl
import pytest
from fakes import FakeEncoder, labelled

import intentory

SECRET = ["zanzibar ferry timetable", "zanzibar ferry prices", "zanzibar ferry luggage"]


def stored_bytes(folder):
    def content(file):
        return (
            str(pl.read_parquet(file).rows()).encode()
            if file.suffix == ".parquet"
            else file.read_bytes()
        )

    return b"".join(content(file) for file in folder.rglob("*") if file.is_file()).lower()


@pytest.fixture
def work(tmp_path):
    options = {"workspace": tmp_path / "work", "encoder": FakeEncoder()}
    intentory.discover([*SECRET, "REFUND Money Back"], **options)
    return intentory.discover(labelled().select("text"), regroup=True, clusters=5, **options)


def cluster_of(work, text):
    return work.queries.filter(key=text)["cluster"].item()


def test_a_removed_log_leaves_no_text_or_vector_and_decisions_stay(work):
    refund = cluster_of(work, "refund money back")
    work.merge(cluster_of(work, SECRET[0]), into=refund)
    work.name(refund, "refund")
    work.answer({SECRET[1]: "ferry"})
    assert b"zanzibar" in stored_bytes(work.path)
    vectors = next(work.snapshot.folder.glob("vectors.npy")).stat().st_size

    intentory.remove_log(work, 1, encoder=FakeEncoder())
    assert b"zanzibar" not in stored_bytes(work.path)
    assert next(work.snapshot.folder.glob("vectors.npy")).stat().st_size < vectors
    assert work.logs["id"].to_list() == [2] and work.clusters["traffic"].sum() == 120
    shared = work.queries.filter(key="refund money back")
    assert shared.select("text", "count", "intent").row(0) == ("refund money back", 1, "refund")
    assert len(work.history) == 3 and "ferry" not in work.examples["label"]

    intentory.discover(SECRET, work.path, encoder=FakeEncoder())
    assert work.queries.filter(key=SECRET[1])["intent"].item() == "ferry"
    assert work.logs["id"].to_list() == [2, 3]
    for _ in range(3):
        work.undo()


def test_the_command_lists_refuses_and_removes(tmp_path, run):
    for name, count in [("north.csv", 10), ("south.csv", 7)]:
        rows = f"2026-03-01,red shoes,{count}\n2026-03-02,blue hats,{count}"
        (tmp_path / name).write_text(f"date,query,count\n{rows}")
    assert (
        "20 added, 0 replaced" in run("discover", "north.csv", "-o", "w", "--method", "cim").stderr
    )
    before = (tmp_path / "w/intentory.json").read_bytes()
    assert "--replace" in run("discover", "south.csv", "-o", "w", status=2).stderr
    assert (tmp_path / "w/intentory.json").read_bytes() == before
    run("discover", "south.csv", "-o", "w", "--source", "south")
    listed = run("logs", "w").stdout
    assert "2026-03-01 to 2026-03-02" in listed and " south " in listed
    assert "14 in all" in run("logs", "w", "--remove", 1).stderr


@pytest.mark.parametrize(
    "following", [intentory.Workspace, lambda path: intentory.train(path, method="fast")]
)
def test_the_next_command_finishes_an_erasure_that_was_cut_short(work, monkeypatch, following):
    work.answer(
        {SECRET[1]: "ferry", "refund money back": "refund", "reset login password": "login"}
    )
    with monkeypatch.context() as killed:
        killed.setattr("intentory.commands.workspace.finish_erasure", lambda *_: None)
        intentory.remove_log(work, 1, encoder=FakeEncoder())
    assert b"zanzibar" in stored_bytes(work.path)
    following(work.path)
    assert b"zanzibar" not in stored_bytes(work.path) and (work.path / "report.html").exists()
