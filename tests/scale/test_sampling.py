import logging

import polars as pl
import pytest
from fakes import labelled

import intentory


def long_log(*intents):
    rows = labelled(*intents).join(
        pl.DataFrame({"tail": [f"w{n}" for n in range(10)]}), how="cross"
    )
    return rows.select("label", query=pl.col("text") + " " + pl.col("tail"), count=1)


def purity(work, log):
    rows = work.queries.join(log, left_on="text", right_on="query")
    return rows.group_by("cluster", "label").len().group_by("cluster").max()["len"].sum() / len(
        rows
    )


@pytest.mark.parametrize("method", ["joint", "cim"])
def test_the_rest_follow_the_sample(tmp_path, encoder, caplog, method):
    caplog.set_level(logging.INFO, "intentory")
    log = long_log()
    log[777, "count"] = 1_000
    work = intentory.discover(log, tmp_path, method=method, encoder=encoder, sample=200)
    assert "1,200 distinct queries. Fitting a sample of 200" in caplog.text
    assert len(encoder.seen) <= 401  # the sample, as many in doubt, and the encoder's probe
    assert log["query"][777] in work.snapshot.sample["text"]
    assert work.queries["cluster"].null_count() == 0
    assert purity(work, log) > 0.95


def test_a_later_log_is_sampled_for_what_is_new(tmp_path, encoder):
    first, second = long_log("refund", "password", "track_order"), long_log("opening_hours")
    before = intentory.discover(first, tmp_path, encoder=encoder, sample=200).queries["cluster"]
    work = intentory.discover(second, tmp_path, encoder=encoder, sample=200)
    assert set(work.queries["cluster"].tail(len(second))).isdisjoint(before)
    assert purity(work, pl.concat([first, second])) > 0.95


def test_clicks_place_the_queries_that_words_cannot(tmp_path, encoder):
    log = long_log("refund", "password").with_columns(url=pl.col("label") + ".example", count=9)
    mute = pl.DataFrame(
        {"label": ["refund", "password"] * 10, "query": list("αβγδεζηθικλμνξοπρστυ")}
    ).with_columns(count=1, url=pl.col("label") + ".example")
    work = intentory.discover(
        pl.concat([log, mute]), tmp_path, method="cim", clusters=2, sample=200
    )
    assert purity(work, pl.concat([log, mute])) == 1


def test_junk_outside_the_sample_joins_the_junk_with_a_low_score(tmp_path, encoder):
    numbers = [str(1000 + n) for n in range(300)]
    work = intentory.discover(
        [*long_log()["query"], *numbers], tmp_path, encoder=encoder, sample=200
    )
    junk = work.queries.filter(pl.col("text").is_in(numbers))
    assert junk["score"].max() < 0.1
    assert len(work.queries.filter(cluster=junk["cluster"].unique().item())) == len(numbers)
