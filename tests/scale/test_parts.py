"""One path at any size: partitions change nothing, and every query can be found and decided on."""

import polars as pl
import pytest
from fakes import PHRASES, FakeEncoder
from large_logs import log_of, word

import intentory
from intentory.discovery.large.rare_intents import _wordings
from intentory.discovery.large.word_search import matching, word_weights
from intentory.reports.trends import trends
from intentory.review.search import search
from intentory.text.query_keys import query_ids
from intentory.workspace import counting, plan, run

OLD = ["refund", "password", "track_order"]


@pytest.fixture
def discover(monkeypatch, tmp_path):
    monkeypatch.setattr(counting, "ROWS_IN_PARTITION", 900)
    monkeypatch.setattr(plan, "_CHEAP", 500)
    monkeypatch.setattr(plan, "_CONTEXT", 150)

    def discover(log, folder="work", **options):
        options = {"encoder": FakeEncoder(), "sample": 600, "by": "topic"} | options
        return intentory.discover(log, tmp_path / folder, **options)

    return discover


@pytest.fixture
def spied(monkeypatch):
    """The logs that runs read again, and their tasks."""
    seen = {"logs": set(), "tasks": []}
    scatter, find = counting._scatter, run.find_clusters
    monkeypatch.setattr(counting, "_scatter", lambda w, x: seen["logs"].add(x[0]) or scatter(w, x))
    monkeypatch.setattr(run, "find_clusters", lambda task: seen["tasks"].append(task) or find(task))
    return seen


def purity(work, log):
    pairs = work.queries.join(log, on="text").group_by("cluster", "truth").len()
    return pairs.group_by("cluster").agg(pl.max("len"))["len"].sum() / len(log)


def assert_exact(work, *logs):
    rows = pl.concat(logs)
    totals = rows.group_by("text").agg(pl.sum("count")).sort("text")
    assert work.queries.select("text", "count").sort("text").equals(totals)
    clicks = work.snapshot.table.whole("clicks").collect()["clicks"].sum()
    assert clicks == work.coverage["traffic"].sum() == rows["count"].sum()
    rows = rows.join(work.queries.select("text", "cluster"), on="text")
    week = pl.col("date").str.to_date().dt.truncate("1w")
    weekly = rows.group_by(week, "cluster").agg(pl.sum("count")).filter(pl.col("count") > 0)
    found = trends(work.state).filter(pl.col("traffic") > 0, level="cluster")
    assert sorted(found["period", "cluster", "traffic"].rows()) == sorted(weekly.rows())
    sizes = work.queries.group_by("cluster").agg(pl.len(), pl.sum("count", "added"))
    assert sorted(work.clusters["cluster", "queries", "traffic", "added"].rows()) == sorted(
        sizes.rows()
    )


def test_ids_are_frozen():
    assert query_ids(pl.Series(["abc"])).item() == 0xBA7816BF8F01CFEA - 2**64  # FIPS 180's example


def test_the_labels_are_the_same_at_any_number_of_partitions(discover, monkeypatch):
    year, week = log_of(OLD, 2_000), log_of(PHRASES, 400, 10, 1_900)
    known = {"refund": year.filter(truth="refund")["text"][:40].to_list()}
    found = []
    for rows in (10_000, 450):
        monkeypatch.setattr(counting, "ROWS_IN_PARTITION", rows)
        first = discover(year, str(rows), known=known).queries
        work = discover(week, str(rows))
        assert work.snapshot.table.partitions == 2_400 // rows + 1
        found.append((first, work.queries, work.clusters))
    assert all(one.equals(other) for one, other in zip(*found, strict=True))
    covered = work.queries.filter(pl.col("text").is_in(known["refund"]))["covered_by"]
    assert covered.to_list() == ["refund"] * 40
    assert_exact(work, year, week)


def test_every_query_is_counted_clustered_and_exported(discover, tmp_path):
    log = log_of(PHRASES, 3_000)
    work = discover(log, clusters=4, known={"refund": PHRASES["refund"]})
    assert purity(work, log) > 0.99
    assert_exact(work, log)
    known = work.coverage.filter(status="known")["traffic_share"].item()
    assert known == pytest.approx(0.25, abs=0.05)
    intentory.export(work, "queries", tmp_path / "queries.parquet")
    assert pl.read_parquet(tmp_path / "queries.parquet")["text"].equals(log["text"])

    cluster, traffic, queries = work.clusters.filter(status="open")[
        "cluster", "traffic", "queries"
    ].row(0)
    work.name(cluster, "largest")
    assert work.intent_table.filter(intent="largest")["traffic", "queries"].row(0) == (
        traffic,
        queries,
    )
    intentory.export(work, "rdf", tmp_path / "intents.ttl")
    turtle = (tmp_path / "intents.ttl").read_text("utf-8")
    assert f"intentory:traffic {traffic} " in turtle and f"intentory:queries {queries} " in turtle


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
    assert spied["logs"] == {2} and len(spied["tasks"][-1].queries) < 300
    assert_exact(work, year, week)
    assert work.clusters["added"].sum() == week["count"].sum()
    assert work.queries.select(before.columns).head(len(before)).equals(before)
    new = work.queries.join(before, on="key", how="anti").join(week, on="text")
    assert new.filter(truth="refund")["covered_by"].eq_missing("refund").mean() > 0.9
    assert (new.filter(truth="password")["cluster"] == b).mean() > 0.9
    assert not new.filter(truth="opening_hours")["cluster"].is_in(before["cluster"].implode()).any()
    found, _ = work.search("refund", "meaning", 2, FakeEncoder())["text"]
    assert found in year.filter(truth="refund")["text"].append(week["text"])


def test_undecided_clusters_are_formed_again_once_the_log_has_grown(discover, spied):
    logs = [log_of(OLD, 2_000), log_of(OLD, 200, 10, 2_000), log_of(PHRASES, 600, 17, 2_200)]
    work = discover(logs[0])
    work.name(named := work.clusters["cluster"][0], "first")
    before = work.queries.filter(cluster=named)["key"]
    for log in logs[1:]:
        work = discover(log)
    assert [len(task.earlier) == 1 for task in spied["tasks"][1:]] == [False, True]
    assert before.is_in(work.queries.filter(cluster=named, intent="first")["key"].implode()).all()
    assert purity(work, pl.concat(logs)) > 0.97


def test_a_week_in_a_large_cim_workspace(discover):
    year, week = log_of(OLD, 1_000), log_of(OLD, 60, 10, 1_000)
    discover(year, method="cim")
    assert_exact(discover(week), year, week)


def test_a_week_that_is_replaced_and_then_removed(discover):
    year = log_of(OLD, 2_000)
    year = year.with_columns(pl.when(pl.int_range(pl.len()) % 7 > 0).then("count").fill_null(0))
    discover(year, clusters=3)
    first, again = log_of(OLD, 600, 10, 1_850), log_of(OLD, 200, 10, 2_300)
    assert_exact(discover(first, source="app"), year, first)
    assert_exact(work := discover(again, source="app", replace=True), year, again)
    assert_exact(intentory.remove_log(work, 3, encoder=FakeEncoder()), year, first)


def test_any_query_can_be_found_and_decided_on(discover):
    year = log_of(OLD, 3_000)
    work = discover(year, clusters=3)
    a, b, _ = work.clusters["cluster"]
    unsampled = work.queries.join(work.snapshot.sample, on="key", how="anti")
    moved, answered, junk = unsampled.filter(cluster=a)["text"][:3]
    assert search(work.state, "", "words", 5)[1] == 3_000
    sizes = work.clusters["cluster", "queries", "traffic"]
    work.move(moved, b)
    work.answer({answered: "other"})
    work.set_kind(junk, "junk")
    for seen in (work, intentory.Workspace(work.path)):
        assert seen.search(moved)["text", "cluster"].rows() == [(moved, b)]
        assert seen.clusters.filter(cluster=b)["queries"].item() == sizes["queries"][1] + 1
        assert seen.intent_table["intent", "queries"].rows() == [("other", 1)]
        assert seen.coverage.filter(status="junk")["queries"].item() == 1
        assert answered in seen.examples["text"]
        assert_exact(seen, year)
    work = discover(week := log_of(OLD, 100, 10, 2_950))
    assert work.queries.filter(text=moved)["cluster"].item() == b
    assert_exact(work, year, week)


def test_a_split_divides_every_query_at_once_and_holds_in_the_next_week(discover):
    year, week = log_of(OLD, 3_000), log_of(OLD, 100, 10, 2_950)
    work = discover(year, clusters=2)
    before = work.queries["cluster"]
    part = work.split(work.clusters["cluster"][0])[1]
    assert purity(work, year) > 0.99
    members = work.queries.filter(cluster=part)["text"]
    assert_exact(work := discover(week), year, week)
    assert members.is_in(work.queries.filter(cluster=part)["text"].implode()).all()
    work.undo()
    assert work.queries["cluster"].head(len(before)).equals(before) and len(work.clusters) == 2


def test_a_new_turn_is_judged_in_its_whole_conversation(discover, spied):
    discover(log_of(OLD, 3_000).drop("count").with_row_index("conversation_id"), clusters=3)
    openers, replies = (
        log_of(OLD, 50, 10, start).drop("count").with_row_index("conversation_id", 5_000)
        for start in (0, 4_000)
    )
    discover(pl.concat([openers, replies]).sort("conversation_id", maintain_order=True))
    turns = spied["tasks"][-1].turns
    assert turns["position"].sum() == 50
    assert turns.group_by("conversation").agg(pl.min("position"))["position"].max() == 0


def test_an_intent_that_the_sample_all_but_misses_is_found(discover, monkeypatch):
    # Fewer are in doubt than are planted, so the search by words has to bring the others.
    monkeypatch.setattr("intentory.workspace.labelling._MOST_IN_DOUBT", 0.06)
    rare = [f"recycle old batteries safely {word(n)}" for n in range(40)]
    work = discover([*log_of(PHRASES, 9_000)["text"], *rare], sample=400)
    clusters = work.queries.filter(pl.col("text").is_in(rare))["cluster"]
    found = work.clusters.filter(cluster=clusters.mode()[0]).row(0, named=True)
    planted = (clusters == found["cluster"]).sum()
    assert planted >= max(38, 0.9 * found["queries"]) and "batteries" in found["top_terms"]
    assert work.queries["key"].n_unique() == work.clusters["queries"].sum() == 9_040


@pytest.mark.parametrize(
    ("members", "usual", "wanted", "unwanted"),
    [
        ("give my book a star", "where is my card", "five stars", "restart my card"),
        ("我想回收电池", "我想查询余额", "旧电池怎么办", "我想查询账单"),
    ],
)
def test_a_groups_own_words_find_its_like(members, usual, wanted, unwanted):
    group = pl.DataFrame({"key": [members] * 3, "group": 0})
    weights = word_weights(group, pl.Series([usual] * 100)).with_columns(most=5)
    queries = pl.DataFrame({"key": [unwanted, wanted], "id": [0, 1]})
    assert matching(queries, weights)["key"].to_list() == [wanted]
    assert matching(queries, weights.clear()).is_empty()


def test_a_site_that_only_an_outlier_clicks_spoils_no_query(discover):
    url = pl.format("https://s{}.example/", pl.int_range(pl.len()) // 5)
    log = log_of(PHRASES, 3_000).with_columns(url=url, clicks=1)
    assert not discover(log, clusters=4).queries["score"].is_nan().any()


def test_one_sentence_with_many_names_is_one_wording():
    named = [f"is {word(number)} showing tonight" for number in range(40)]
    assert _wordings(pl.Series(named)) == 1
    assert _wordings(pl.Series([*named, *(text.replace("is", "was", 1) for text in named)])) == 2
