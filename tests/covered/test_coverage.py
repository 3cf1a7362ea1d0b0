"""`covered_by` for each query. The texts are model-written."""

from itertools import product

import polars as pl
import pytest
from fakes import FakeEncoder, labelled

import intentory
from intentory.discovery.known import coverage
from intentory.reports.figures import Figures

KNOWN = labelled("refund", "password").gather_every(3)


def found(tmp_path, rows, known=KNOWN, **settings):
    work = intentory.discover(
        rows["text"].to_list(), tmp_path / "work", known=known, encoder=FakeEncoder(), **settings
    )
    return work.queries.join(rows, on="text"), work.clusters


def expected(known=("refund", "password")):
    return pl.when(pl.col("label").is_in(known)).then("label")


def mistakes(queries, *known):
    return queries.filter(pl.col("covered_by").ne_missing(expected(*known)))["text"].to_list()


def test_each_query_is_judged_on_its_own_inside_a_mixed_cluster(tmp_path):
    known = labelled("refund").gather_every(3)
    queries, _ = found(tmp_path, labelled(), known, clusters=2)
    assert queries.group_by("cluster").agg(pl.n_unique("label"))["label"].max() > 1
    assert mistakes(queries, ["refund"]) == []
    assert (queries["covered_by"].is_not_null() == (queries["guess_confidence"] >= 0.5)).all()
    assert set(queries["guess"]) == {"refund"}


def test_queries_outside_the_sample_are_judged_too(tmp_path):
    rows = pl.concat(labelled().with_columns(pl.col("text") + f" {w}") for w in ("sir", "a", "b"))
    queries, clusters = found(tmp_path, rows, sample=150)
    assert len(queries) == 360
    assert mistakes(queries) == []
    assert set(clusters["covered_by"]) == {"refund", "password", None}


def test_none_examples_take_queries_from_the_intent_that_they_resemble(tmp_path):
    near = labelled("refund").select(pl.col("text") + " tax office", label=pl.lit("none"))
    rows = pl.concat([labelled("refund", "password"), near])
    assert mistakes(found(tmp_path / "without", rows)[0])
    assert mistakes(found(tmp_path / "with", rows, pl.concat([KNOWN, near[::3]]))[0]) == []


def test_a_known_example_covers_its_query_even_if_it_was_not_fitted(tmp_path, monkeypatch):
    monkeypatch.setattr(coverage, "_EXAMPLES", 4)
    odd = labelled("opening_hours").head(6).with_columns(label=pl.lit("refund"))
    queries, _ = found(tmp_path, labelled(), pl.concat([KNOWN, odd]))
    assert set(queries.join(odd, on="text")["covered_by"]) == {"refund"}


@pytest.mark.parametrize("method", ["joint", "cim"])
def test_an_intent_does_not_cover_its_opposite(tmp_path, method):
    verbs = {"raise": ["raise", "increase"], "lower": ["lower", "reduce"]}
    starts = ["", "i want to", "how do i", "can you", "help me"]
    things = ["my limit", "the daily limit", "my spending limit", "the card limit"]
    rows = [
        (f"{start} {verb} {thing}".strip(), label)
        for label in verbs
        for start, verb, thing in product(starts, verbs[label], things)
    ]
    rows = pl.concat([pl.DataFrame(rows, ["text", "label"], orient="row"), labelled("refund")])
    known = rows.filter(pl.col("label") != "lower").gather_every(3)
    queries, _ = found(tmp_path, rows, known, method=method)
    assert mistakes(queries, ["raise", "refund"]) == []


@pytest.mark.parametrize("label", ["None", "opening_hours | refund"])
def test_queries_outside_the_sample_are_covered_only_by_intents(tmp_path, label):
    hours = labelled("opening_hours").with_columns(label=pl.lit(label))
    rows = pl.concat(labelled().with_columns(pl.col("text") + f" {w}") for w in ("sir", "a", "b"))
    queries, _ = found(tmp_path, rows, pl.concat([KNOWN, hours]), sample=100)
    assert set(queries["guess"]) <= {"refund", "password", "opening_hours"}


def test_answers_that_deny_the_coverage_lower_its_estimate(tmp_path):
    near = labelled("refund").select(pl.col("text") + " tax office")["text"]
    log = [*labelled("password", "opening_hours")["text"], *near]
    work = intentory.discover(log, tmp_path / "work", known=KNOWN, encoder=FakeEncoder())
    before = Figures(work.state).covered
    work.answer(dict.fromkeys(near[::3], "none"))
    after = Figures(work.state).covered
    assert after.estimate < before.estimate - 15 / 90  # more than the answered queries themselves
    assert after.low < 1 / 3 < after.high


def test_two_requests_in_one_message_count_for_both_intents(tmp_path):
    both = pl.DataFrame({"text": ["refund money back. reset login password"], "label": ["both"]})
    queries, _ = found(tmp_path, pl.concat([labelled(), both]))
    assert queries.filter(label="both")["covered_by"].item() == "password|refund"
