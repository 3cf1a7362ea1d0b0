"""A log in parts on disk gives the figures of one in memory. The limits are set low."""

import polars as pl
import pytest
from fakes import PHRASES, FakeEncoder
from large_logs import log_of, word

import intentory
from intentory.discovery.large.second_look import _wordings
from intentory.discovery.word_search import matching, word_weights
from intentory.reports.trends import trends


@pytest.fixture(params=["in memory", "with a tail"])
def discover(request, monkeypatch, tmp_path):
    monkeypatch.setattr("intentory.workspace.queries._MOST_QUERIES", 500)
    monkeypatch.setattr("intentory.workspace.dealing.ROWS_IN_PART", 900)
    if request.param == "with a tail":
        monkeypatch.setattr("intentory.workspace.snapshot.MOST_IN_MEMORY", 1_000)

    def discover(log, **options):
        work = intentory.discover(
            log, tmp_path / "work", encoder=FakeEncoder(), sample=400, by="topic", **options
        )
        assert bool(work.snapshot.tail) == (request.param == "with a tail")
        assert not (work.snapshot.folder / "parts").exists()
        return work

    return discover


def purity(work, log):
    pairs = work.queries.join(log, on="text").group_by("cluster", "truth").len()
    return pairs.group_by("cluster").agg(pl.max("len"))["len"].sum() / len(log)


def test_every_query_is_counted_clustered_and_exported(discover, tmp_path):
    log = log_of(PHRASES, 3_000)
    work = discover(log, clusters=4, known={"refund": PHRASES["refund"]})
    assert (
        work.queries.select("text", "count").sort("text").equals(log["text", "count"].sort("text"))
    )
    assert purity(work, log) > 0.99
    traffic = log["count"].sum()
    assert work.clusters["traffic"].sum() == work.coverage["traffic"].sum() == traffic
    assert work.coverage["queries"].sum() == 3_000
    assert work.coverage.filter(status="known")["traffic_share"].item() == pytest.approx(
        0.25, abs=0.05
    )
    assert trends(work.state).filter(level="cluster")["traffic"].sum() == traffic
    intentory.export(work, "queries", tmp_path / "queries.parquet")
    assert pl.read_parquet(tmp_path / "queries.parquet")["count"].sum() == traffic


def test_an_intents_traffic_is_that_of_all_its_queries(discover, tmp_path):
    work = discover(log_of(PHRASES, 3_000), clusters=4)
    cluster, traffic, queries = work.clusters["cluster", "traffic", "queries"].row(0)
    work.name(cluster, "largest")
    assert work.intent_table["intent", "traffic", "queries"].rows() == [
        ("largest", traffic, queries)
    ]
    intentory.export(work, "rdf", tmp_path / "intents.ttl")
    turtle = (tmp_path / "intents.ttl").read_text("utf-8")
    assert f"intentory:traffic {traffic} " in turtle and f"intentory:queries {queries} " in turtle


def test_decisions_and_ids_last_from_week_to_week(discover, caplog):
    first = log_of(["refund", "password", "track_order"], 2_000)
    work = discover(first, clusters=3)
    a, b, _ = work.clusters["cluster"]
    sizes = work.clusters["cluster", "queries", "traffic"]
    work.merge(a, into=b)
    assert work.clusters["queries"][0] == sizes["queries"][:2].sum()
    work.undo()
    assert work.clusters["cluster", "queries", "traffic"].equals(sizes)
    work.merge(a, into=b)
    work.name(b, "both")
    before = work.queries.select("text", "cluster", "intent").sort("text")

    second = log_of(["refund", "opening_hours"], 1_000, day=10, start=1_900)
    work = discover(second)
    after = work.queries.join(before, on="text", how="semi").select(before.columns)
    assert after.sort("text").equals(before)
    assert work.clusters["added"].sum() == second["count"].sum()
    hours = work.queries.filter(pl.col("text").str.contains("hours"))
    assert hours["cluster"].is_in([a, b]).mean() < 0.02

    with caplog.at_level("INFO", "intentory"):
        intentory.remove_log(work, 2, encoder=FakeEncoder())
    only_theirs = second.join(first, on="text", how="anti")
    assert f"{len(only_theirs):,} queries that only it had" in caplog.text
    assert work.queries.select(before.columns).sort("text").equals(before)


def test_an_intent_that_the_sample_all_but_misses_is_found(discover, monkeypatch):
    # Fewer are in doubt than are planted, so the search by words has to bring the others.
    monkeypatch.setattr("intentory.workspace.completion._SECOND_LOOK", 0.06)
    rare = [f"recycle old batteries safely {word(n)}" for n in range(40)]
    work = discover([*log_of(PHRASES, 9_000)["text"], *rare])
    clusters = work.queries.filter(pl.col("text").is_in(rare))["cluster"]
    found = work.clusters.filter(cluster=clusters.mode()[0]).row(0, named=True)
    planted = (clusters == found["cluster"]).sum()
    assert planted >= max(38, 0.9 * found["queries"]) and "batteries" in found["top_terms"]
    assert found["queries"] == len(work.queries.filter(cluster=found["cluster"]))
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
    assert matching(pl.DataFrame({"key": [unwanted, wanted]}), weights)["key"].to_list() == [wanted]
    assert matching(group.select("key"), weights.clear()).is_empty()


def test_a_site_that_only_an_outlier_clicks_spoils_no_query(monkeypatch, tmp_path):
    monkeypatch.setattr("intentory.workspace.queries._MOST_QUERIES", 500)
    url = pl.format("https://s{}.example/", pl.int_range(pl.len()) // 5)
    log = log_of(PHRASES, 3_000).with_columns(url=url, clicks=1)
    options = {"encoder": FakeEncoder(), "sample": 800, "by": "topic", "clusters": 4}
    assert not intentory.discover(log, tmp_path, **options).queries["score"].is_nan().any()


def test_one_sentence_with_many_names_is_one_wording():
    named = [f"is {word(number)} showing tonight" for number in range(40)]
    assert _wordings(pl.Series(named)) == 1
    assert _wordings(pl.Series([*named, *(text.replace("is", "was", 1) for text in named)])) == 2
