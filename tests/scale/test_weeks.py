"""A small log added to a large workspace: little is read or fitted, and every figure is exact."""

import polars as pl
import pytest
from fakes import PHRASES, FakeEncoder
from large_logs import log_of

import intentory
from intentory.reports.figures import figures_of
from intentory.reports.trends import trends
from intentory.review.search import search
from intentory.workspace import dealing, run, snapshot

OLD = ["refund", "password", "track_order"]


@pytest.fixture(params=["in memory", "in parts", "with a tail"])
def discover(request, monkeypatch, tmp_path):
    monkeypatch.setattr("intentory.workspace.increment._FEWEST", 150)
    monkeypatch.setattr(dealing, "ROWS_IN_PART", 900)
    if request.param != "in memory":
        monkeypatch.setattr("intentory.workspace.queries._MOST_QUERIES", 500)
    if request.param == "with a tail":
        monkeypatch.setattr("intentory.workspace.snapshot.MOST_IN_MEMORY", 1_000)

    def discover(log, **options):
        return intentory.discover(
            log, tmp_path / "work", encoder=FakeEncoder(), sample=800, by="topic", **options
        )

    return discover


@pytest.fixture
def spied(monkeypatch):
    """The logs that runs deal to parts, and their tasks."""
    seen = {"logs": set(), "tasks": []}
    deal, find = dealing._deal_traffic, run.find_clusters
    monkeypatch.setattr(
        dealing, "_deal_traffic", lambda p, x: seen["logs"].add(x[1][0].stem) or deal(p, x)
    )
    monkeypatch.setattr(run, "find_clusters", lambda task: seen["tasks"].append(task) or find(task))
    return seen


def assert_exact(work, *logs):
    rows = pl.concat(logs)
    totals = rows.group_by("text").agg(pl.sum("count")).sort("text")
    assert work.queries.select("text", "count").sort("text").equals(totals)
    rows = rows.join(work.queries.select("text", "cluster"), on="text")
    week = pl.col("date").str.to_date().dt.truncate("1w")
    weekly = rows.group_by(week, "cluster").agg(pl.sum("count"))
    sizes = work.queries.group_by("cluster").agg(pl.len(), pl.sum("count", "added"))
    for state in (work.state, work.overview):
        found = trends(state).filter(pl.col("traffic") > 0, level="cluster")
        assert sorted(found["period", "cluster", "traffic"].rows()) == sorted(weekly.rows())
        found = state.clusters["cluster", "queries", "traffic", "added"]
        assert sorted(found.rows()) == sorted(sizes.rows())
        assert figures_of(state).coverage.equals(figures_of(work.state).coverage)


def test_a_week_reads_and_fits_only_itself(discover, spied):
    year = log_of(OLD, 3_000)
    work = discover(year, clusters=3, known={"refund": PHRASES["refund"]})
    a, b = work.clusters.filter(status="open")["cluster"]
    work.merge(a, into=b)
    work.name(b, "both")
    before = work.queries.drop("count", "added")
    spied["logs"].clear()

    week = pl.concat([log_of(OLD, 200, 10, 2_840), log_of(["opening_hours"], 60, 10)])
    work = discover(week)
    task = spied["tasks"][-1]
    assert spied["logs"] <= {"2"} and len(task.queries) < 350 < sum(task.omitted.values())
    assert_exact(work, year, week)
    assert work.clusters["added"].sum() == week["count"].sum()
    after = work.queries.join(before, on="key", how="semi").select(before.columns)
    assert after.sort("key").equals(before.sort("key"))
    new = work.queries.join(before, on="key", how="anti").join(week, on="text")
    assert new.filter(truth="refund")["covered_by"].eq_missing("refund").mean() > 0.9
    assert (new.filter(truth="password")["cluster"] == b).mean() > 0.9
    assert not new.filter(truth="opening_hours")["cluster"].is_in(before["cluster"].implode()).any()
    found, _ = work.search("refund", "meaning", 2, FakeEncoder())["text"]
    assert found in year.filter(truth="refund")["text"].append(week["text"])


def test_a_week_that_is_replaced_and_then_removed(discover, spied):
    year = log_of(OLD, 3_000)
    year = year.with_columns(pl.when(pl.int_range(pl.len()) % 7 > 0).then("count").fill_null(0))
    discover(year, clusters=3)
    first, again = log_of(OLD, 600, 10, 2_850), log_of(OLD, 200, 10, 3_300)
    assert_exact(discover(first, source="app"), year, first)
    work = discover(again, source="app", replace=True)
    assert len(spied["tasks"][-1].queries) < 350
    assert_exact(work, year, again)
    assert_exact(intentory.remove_log(work, 3, encoder=FakeEncoder()), year, first)


def test_any_query_can_be_found_and_decided_on(discover):
    year = log_of(OLD, 3_000)
    work = discover(year, clusters=3)
    a, b, _ = work.clusters["cluster"]
    moved, answered, junk = work.queries.filter(cluster=a).sort("fitted")["text"][:3]
    assert work.search(moved)["text"].to_list() == [moved]
    assert search(work.state, "", "words", 5)[1] == 3_000
    sizes = work.clusters["cluster", "queries", "traffic"]
    work.move(moved, b)
    work.undo()
    assert work.clusters["cluster", "queries", "traffic"].equals(sizes)

    work.move(moved, b)
    work.answer({answered: "other"})
    work.set_kind(junk, "junk")
    for seen in (work, intentory.Workspace(work.path)):
        assert seen.search(moved)["cluster"].to_list() == [b]
        assert seen.clusters.filter(cluster=b)["queries"].item() == sizes["queries"][1] + 1
        assert seen.intent_table["intent", "queries"].rows() == [("other", 1)]
        assert seen.coverage.filter(status="junk")["queries"].item() == 1
        assert len(seen.queries) == seen.coverage["queries"].sum() == 3_000
        assert answered in seen.examples["text"]
    week = log_of(OLD, 100, 10, 2_950)
    work = discover(week)
    assert work.queries.filter(text=moved)["cluster"].item() == b
    assert_exact(work, year, week)


def test_a_split_holds_in_the_next_week(discover):
    year, week = log_of(OLD, 3_000), log_of(OLD, 100, 10, 2_950)
    work = discover(year, clusters=2)
    part = work.split(work.clusters["cluster"][0])[1]
    members = work.queries.filter(cluster=part)["text"]
    work = discover(week)
    assert members.is_in(work.queries.filter(cluster=part)["text"].implode()).all()
    assert work.clusters.filter(cluster=part)["queries"].item() > 900
    assert_exact(work, year, week)


@pytest.mark.parametrize("discover", ["in parts"], indirect=True)
def test_only_a_review_loads_the_tail(discover, monkeypatch):
    loaded, migrate = [], snapshot.migrated_table
    monkeypatch.setattr(
        snapshot, "migrated_table", lambda t, schema: loaded.append(len(t)) or migrate(t, schema)
    )
    discover(log_of(OLD, 3_000), clusters=3)
    discover(log_of(OLD, 100, 10, 2_950))
    work = discover(None, regroup=True)
    assert max(loaded) < 1_200  # the sample and the second look
    assert len(work.state.queries) == 3_050


def test_a_kind_that_is_undone_after_a_run_is_gone_in_the_next(discover):
    work = discover(log_of(OLD, 3_000), clusters=3)
    work.set_kind(work.clusters["cluster"][0], "junk")
    discover(log_of(OLD, 100, 10, 2_950))
    discover(None)
    work.undo()
    assert set(discover(log_of(OLD, 100, 17, 3_000)).queries["kind"]) == {"request"}


def test_a_week_does_not_keep_where_an_earlier_run_took_a_query_from(discover):
    work = discover(log_of(OLD, 3_000), clusters=3)
    work.name(old := work.clusters["cluster"][0], "first")
    work.name(old, None)
    discover(None, regroup=True)
    work.undo()
    year, week = log_of(OLD, 3_000), log_of(OLD, 100, 10, 2_950)
    before = work.queries["key", "cluster"]
    work = discover(week)
    assert before.join(work.queries, on=["key", "cluster"], how="anti").is_empty()
    assert_exact(work, year, week)


@pytest.mark.parametrize("discover", ["in memory"], indirect=True)
def test_a_new_turn_is_judged_in_its_whole_conversation(discover, spied):
    year = log_of(OLD, 3_000).drop("count").with_row_index("conversation_id")
    discover(year, clusters=3)
    openers, replies = (
        log_of(OLD, 50, 10, start).drop("count").with_row_index("conversation_id", 5_000)
        for start in (0, 4_000)
    )
    discover(pl.concat([openers, replies]).sort("conversation_id", maintain_order=True))
    task = spied["tasks"][-1]
    assert task.omitted and task.turns["position"].sum() == 50
    starts = task.turns.group_by("conversation").agg(pl.min("position"))
    assert starts["position"].max() == 0


@pytest.mark.parametrize("discover", ["with a tail"], indirect=True)
def test_a_small_cluster_stays_in_the_sample_of_many_parts(discover, monkeypatch):
    monkeypatch.setattr(dealing, "ROWS_IN_PART", 500)
    work = discover(log_of(PHRASES, 1_500), clusters=4)
    sample = work.state.queries.filter("fitted")["text"]
    for _ in range(12):
        work.split(work.clusters["cluster"][0], 4)
    sizes = work.state.queries.filter("fitted")["cluster"].value_counts(name="queries")
    work = discover(log_of(PHRASES, 4_500, 10, 1_500))
    kept = work.state.queries.filter(pl.col("text").is_in(sample.implode()))["cluster"]
    sizes = sizes.join(kept.value_counts(), on="cluster", how="left").fill_null(0)
    assert (sizes["count"] >= sizes["queries"].clip(upper_bound=10)).all()
