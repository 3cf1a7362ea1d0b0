import polars as pl
import pytest
from fakes import labelled

import intentory
from intentory.reports import gaps
from intentory.reports.exports.tables import clusters_table
from intentory.reports.figures import Figures
from intentory.reports.topics import Topics
from intentory.review.search import conversations_with
from intentory.web.review import views
from intentory.workspace.snapshot import Snapshot
from intentory.workspace.state import State


def figures_with(work, queries=(), clusters=()):
    """The workspace's figures, had its run stored these columns."""
    snapshot, actions = Snapshot(work.snapshot.folder), work.state.decisions.actions
    snapshot.table.write(0, snapshot.table.scan(0).with_columns(**dict(queries)).collect())
    snapshot.sample = snapshot.sample.with_columns(**dict(queries))
    snapshot.clusters = snapshot.clusters.with_columns(**dict(clusters))
    return Figures(State.of(snapshot, actions))


def test_coverage_goes_by_query_and_a_gap_shows_inside_a_covered_cluster(work, ids):
    want = pl.col("text").str.starts_with("want")
    figures = figures_with(
        work,
        {
            "covered_by": pl.when(~want).then("covered_by"),
            "guess": pl.lit("refund"),
            "guess_confidence": pl.when(want).then(0.45).otherwise(0.01),
        },
    )
    assert figures.by_status["known"]["traffic_share"] == pytest.approx(0.2)
    assert [(gap["cluster"], gap["share"]) for gap in gaps.hidden(figures)] == [(ids[1], 0.1)]
    assert [(miss["name"], miss["share"]) for miss in gaps.missed(figures, 1)] == [("refund", 0.1)]
    assert figures.needs["share"].sum() == pytest.approx(1)


def test_mixed_clusters_come_last_and_groups_add_up(work, ids):
    group = pl.when(pl.col("cluster").is_in(ids[:2])).then(pl.lit("a")).otherwise(pl.lit("b"))
    figures = figures_with(work, clusters={"mixed": pl.col("cluster") == ids[0], "group": group})
    assert figures.clusters["cluster"].to_list() == [ids[2], ids[3], ids[0], ids[1]]
    assert clusters_table(figures.state)["cluster"][-1] == ids[0]
    assert figures.groups["group"].to_list() == ["a", "b"]
    assert figures.groups["share", "uncovered"].row(0) == pytest.approx((0.7, 0.4))


def test_the_largest_uncovered_cells_leave_out_what_has_an_intent(work, ids):
    work.name(ids[0], "track")
    topics = Topics(figures_with(work, {"topic": pl.col("text").str.extract(r"^(\w+)")}))
    cells = [(cell["topic"], cell["traffic"]) for cell in topics.uncovered(4)]
    assert cells == [("forgot", 20), ("login", 20), ("reset", 20), ("store", 20)]
    assert topics.by_need(1, 2)[0]["name"] == "track" and topics.by_need(1, 2)[0]["subjects"] == 3


def test_conversations_count_once_for_each_intent(tmp_path, encoder):
    refunds, passwords = labelled("refund")["text"], labelled("password")["text"]
    turns = [
        (f"c{n}", text)
        for n in range(40)
        for text in (["hello", refunds[n], refunds[n - 1]] if n < 30 else passwords[n - 30 :: 10])
    ]
    log = pl.DataFrame(turns, ["conversation_id", "text"], orient="row")
    work = intentory.discover(log, tmp_path / "work", encoder=encoder, known=labelled("refund"))
    assert Figures(work.state).conversation_shares["refund"] == 0.75
    around = conversations_with(work.state, refunds[5].upper(), count=1)
    assert around["text", "asked"].rows() == [
        ("hello", False),
        (refunds[5], True),
        (refunds[4], False),
    ]
    work.set_kind(refunds[4], "answer")
    shown = views.conversations(work.state, refunds[5])[0]
    assert [turn["text"] for turn in shown] == ["hello", refunds[5], None]
    assert "<th>Conversations" in (work.path / "report.html").read_text("utf-8")
