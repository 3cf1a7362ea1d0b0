"""What `discover` promises about its clusters, on made-up queries and a fake encoder."""

import numpy as np
import polars as pl
import pytest
from fakes import FakeEncoder, labelled

import intentory
from intentory import IntentoryError
from intentory.discovery.methods import METHODS


def topics(*names, size=40, seed=0):
    """text and label: each query has three of its topic's five words, and two of anything."""
    random = np.random.default_rng(seed)
    rows = [
        (" ".join([*(f"{name}{c}" for c in random.permutation(list("abcde"))[:3]), *noise]), name)
        for name in (name if len(name) > 1 else f"x{name}" for name in names)
        for noise in np.char.add("w", random.integers(500, size=(size, 2)).astype(str)).tolist()
    ]
    table = pl.DataFrame(rows, ["text", "label"], orient="row")
    return table.with_columns(pl.col("label").str.strip_prefix("x"))


@pytest.fixture
def discover(tmp_path):
    def discover(log, folder="work", **settings):
        if isinstance(log, pl.DataFrame) and "label" in log.columns:
            log = log["text"].to_list()
        return intentory.discover(log, tmp_path / folder, encoder=FakeEncoder(), **settings)

    return discover


def by_label(work, rows, column="cluster"):
    """The values of a column among the queries of each label."""
    placed = rows.join(work.queries, on="text").group_by("label").agg(column)
    return {label: set(values) for label, values in placed.rows()}


def assert_recovered(work, rows):
    homes = list(by_label(work, rows).values())
    assert [len(each) for each in homes] == [1] * len(homes)
    assert len(set().union(*homes)) == len(homes)


@pytest.mark.parametrize("count", [3, 12])
def test_the_number_of_intents_is_found(discover, count):
    rows = topics(*"abcdefghijkl"[:count], size=70)
    assert_recovered(discover(rows), rows)


def test_a_rare_intent_gets_its_own_cluster(discover):
    rows = pl.concat([topics(*"abcd", size=300), topics("rare", size=6)])
    assert_recovered(discover(rows), rows)


def test_a_huge_count_does_not_bend_the_clusters(discover):
    rows = topics(*"abcd")
    log = rows.select(query="text", count=pl.Series([1_000_000] + [1] * (len(rows) - 1)))
    assert_recovered(discover(log), rows)


def test_an_unseen_intent_is_not_covered_nor_an_unasked_one_found(discover):
    rows, known = topics(*"abcd"), topics("a", "b", "unasked", size=6, seed=1)
    extra = pl.DataFrame({"text": ["xaa xba xab xbb", "weather"], "label": ["a|b", "none"]})
    work = discover(rows, known=pl.concat([known, extra]))
    assert by_label(work, rows, "covered_by") == {"a": {"a"}, "b": {"b"}, "c": {None}, "d": {None}}


def test_an_intent_that_becomes_known_covers_its_old_cluster(discover):
    rows = topics(*"abc", seed=2)
    before = by_label(discover(rows), rows)
    work = discover(None, known=topics("c", size=6, seed=1))
    assert by_label(work, rows) == before
    assert by_label(work, rows, "covered_by") == {"a": {None}, "b": {None}, "c": {"c"}}


def test_a_later_log_opens_a_cluster_only_for_what_is_new(discover):
    first, second = topics(*"abcd"), topics(*"abcde", seed=1)
    before = discover(first).clusters.select("cluster", "suggested_name")
    work = discover(second)
    assert_recovered(work, pl.concat([first, second]))
    assert len(before.join(work.clusters, on=before.columns)) == 4


@pytest.mark.parametrize("method", METHODS)
def test_a_run_with_nothing_new_changes_nothing(discover, method):
    known = topics("a", "b", size=8, seed=1)
    before = discover(topics(*"abcd"), known=known, clusters=5, method=method).snapshot
    clusters, queries = before.clusters, before.sample.select("key", "cluster", "score")
    after = discover(None).snapshot
    assert after.clusters.equals(clusters)
    assert after.sample.select(queries.columns).equals(queries)


def test_row_order_does_not_matter(discover):
    rows = topics(*"abcde", size=150)
    one, other = discover(rows, "one"), discover(rows.reverse(), "other")
    assert one.queries.sort("key").equals(other.queries.sort("key"))
    assert one.clusters.equals(other.clusters)


def test_finer_and_coarser_spare_a_decided_cluster(discover):
    rows = topics(*"abcdef")
    work = discover(rows)
    (decided,) = by_label(work, rows)["a"]
    work.name(decided, "a")
    for step, wanted in ((1, range(7, 12)), (-3, range(2, 6))):
        work = discover(None, finer=step)
        assert len(work.clusters) in wanted
        assert set(work.queries.filter(cluster=decided)["text"]) == set(rows[:40]["text"])


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("asked", "step", "wanted"), [(20, 1, 30), (3, -1, 2)])
def test_a_step_starts_from_the_number_asked_for(discover, method, asked, step, wanted):
    discover(topics(*"abcdef"), clusters=asked, method=method)
    assert len(discover(None, finer=step).clusters) == wanted


@pytest.mark.parametrize("step", [2, -3])
def test_another_grain_does_not_change_what_is_covered(discover, step):
    rows = topics(*"abcdef")
    work = discover(rows, known=topics("a", "b", size=8, seed=1))
    covered, count = by_label(work, rows, "covered_by"), len(work.clusters)
    assert covered["a"] == {"a"} and covered["c"] == {None}
    work = discover(None, finer=step)
    assert by_label(work, rows, "covered_by") == covered
    assert (len(work.clusters) - count) * step > 0
    assert len(discover(None, regroup=True).clusters) == count


def test_clusters_from_a_tiny_first_log_can_be_formed_afresh(discover, caplog):
    caplog.set_level("INFO", "intentory")
    rows = topics(*"abcdef")
    first = set(discover(rows[::20], clusters=2).clusters["cluster"])
    work = discover(rows.filter(pl.int_range(pl.len()) % 20 > 0))
    assert first <= set(work.clusters["cluster"]) and "--regroup" in caplog.text
    assert_recovered(discover(None, regroup=True), rows)


def test_a_file_of_known_examples_can_be_dropped_even_when_it_is_gone(discover, tmp_path):
    for name in "ab":
        topics(name, size=8, seed=1).write_csv(tmp_path / f"{name}.csv")
        work = discover(topics(*"abc"), known=tmp_path / f"{name}.csv")
    assert work.intents == ["a", "b"]
    (tmp_path / "a.csv").unlink()
    work = discover(None, drop_known=tmp_path / "a.csv")
    assert set(work.clusters["covered_by"]) == {"b", None}
    with pytest.raises(IntentoryError, match=r"Its sources are: .*b\.csv"):
        discover(None, drop_known=tmp_path / "a.csv")


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("clusters", [1, 7, 120])
def test_the_number_asked_for_is_given(discover, method, clusters):
    assert len(discover(labelled(), clusters=clusters, method=method).clusters) == clusters


def test_a_number_that_cannot_be_given_is_refused(discover):
    with pytest.raises(IntentoryError, match="more than the 2 distinct queries"):
        discover(["refund", "login"], clusters=3)
    with pytest.raises(IntentoryError, match="must exceed the 4 known intents"):
        discover(labelled(), known=labelled(), clusters=4)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "log", [["hi"], ["refund", "login"], [f"word{c}" for c in "abcdefghij"], ["🙂", "🎉🎉", "?"]]
)
def test_tiny_logs_get_clusters(discover, method, log):
    work = discover(log, method=method)
    assert work.queries["score"].is_between(0, 1).all()
    assert work.clusters["suggested_name"].n_unique() == work.queries["cluster"].n_unique()
    assert len(discover(["one more"]).queries) == len(log) + 1


def test_junk_and_bare_entities_each_form_a_group_that_later_ones_join(discover):
    entities = pl.DataFrame({"name": ["red kettle", "blue mug", "teapot"], "type": "product"})
    discover([*topics(*"ab")["text"], "12345", "???", "red kettle", "blue mug"], entities=entities)
    work = discover(["asdfgh", "teapot"])
    named = work.queries.join(work.clusters, on="cluster")
    junk = named.filter(suggested_name="junk")
    assert set(junk["text"]) == {"12345", "???", "asdfgh"}
    assert junk["score"].max() < 0.1
    assert set(named.filter(suggested_name="entity_only")["text"]) == set(entities["name"])


def test_later_runs_keep_to_a_finer_step(discover):
    discover(topics(*"abcd"))
    assert len(discover(None, finer=1).clusters) == 6
    assert len(discover(topics(*"abcd", seed=1)).clusters) == 6
    assert len(discover(None, regroup=True).clusters) == 4
