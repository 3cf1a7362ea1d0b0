"""What fails, and what is new, growing or failing more."""

import json
from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest
from fakes import PHRASES, FakeEncoder
from scipy.stats import binomtest

import intentory
from intentory.cli.findings import print_findings
from intentory.reports.changes import rises
from intentory.reports.figures import figures_of
from intentory.workspace import plan

STEADY = dict.fromkeys(PHRASES, 60)
WORDS = {name: " ".join(phrases).split() for name, phrases in PHRASES.items()} | {
    "battery": ["battery", "charge", "flat", "range"],
    # So like `track_order` that a classifier of the known intents takes it.
    "redirect": ["parcel", "delivery", "redirect"],
}
FILLERS = [a + b + c for a in "bdklmnpst" for b in "aeiou" for c in "bdgkmp"]


def month(number, sizes, dated=True, failing=None):
    """Messages in their own words, of which a tenth fail, or as many as `failing` says."""
    random, rows = np.random.default_rng(number), []
    for intent, size in sizes.items():
        for place in range(size):
            words = [*random.permutation(sorted({*WORDS[intent]}))[:5], *random.choice(FILLERS, 2)]
            failed = random.random() < (failing or {}).get(intent, 0.1)
            day = date(2026, number, 1) + timedelta(place % 28)
            rows.append((" ".join(words), intent, day, "yes" if failed else "no"))
    log = pl.DataFrame(rows, ["text", "truth", "date", "escalated"], orient="row")
    return log if dated else log.drop("date")


@pytest.fixture
def add(tmp_path):
    def add(log, **options):
        log = log if log is None else log.drop("truth")
        return intentory.discover(log, tmp_path / "work", encoder=FakeEncoder(), **options)

    return add


@pytest.fixture
def known():
    return month(12, dict.fromkeys(PHRASES, 15)).select("text", label="truth")


def told(work):
    return work.alerts.select("kind", "intent").rows()


@pytest.mark.parametrize("dated", [True, False])
@pytest.mark.parametrize("only_new", [False, True])
def test_each_change_is_told_in_its_month_and_not_in_the_next(
    add, known, monkeypatch, dated, only_new
):
    if only_new:
        monkeypatch.setattr(plan, "_CHEAP", 0)
        monkeypatch.setattr(plan, "_GROWTH", 9)
    assert told(add(month(1, STEADY, dated), known=known)) == []
    changed, failing = STEADY | {"battery": 30, "refund": 170}, {"password": 0.7}
    work = add(month(2, changed, dated, failing))
    assert told(work) == [("new", None), ("growing", "refund"), ("failing", "password")]
    new = work.alerts.row(0, named=True)
    assert new["traffic"] == 30 and all("battery" in text for text in new["examples"])
    assert new["since"] == (date(2026, 2, 1) if dated else None)
    assert told(add(month(3, changed, dated, failing))) == []


def test_an_absorbed_intent_gets_a_cluster_and_a_name_of_its_own(add, known):
    add(month(1, STEADY), known=known)
    work = add(month(2, STEADY | {"redirect": 30}))
    (alert,) = work.alerts.to_dicts()
    assert (alert["kind"], alert["intent"]) == ("new", "track_order")
    assert "redirect" in alert["name"] and "taken by track_order" in alert["summary"]
    members = work.queries.filter(cluster=alert["cluster"])["text"]
    assert len(members) >= 25 and members.str.contains("redirect").mean() > 0.9

    work.name(alert["cluster"], "new_address")
    assert told(work) == told(add(None, regroup=True)) == [("new", "new_address")]
    work.name(alert["cluster"], "track_order")
    assert "new" not in work.alerts["kind"]


def test_named_clusters_neither_hide_a_new_intent_nor_make_one_up(add):
    work = add(first := month(1, STEADY, dated=False))
    truth = work.queries.join(first, on="text").group_by("cluster").agg(pl.first("truth"))
    work.decide(dict(truth.rows()))
    assert told(add(month(2, STEADY, dated=False))) == []
    (alert,) = add(month(3, STEADY | {"redirect": 30}, dated=False)).alerts.to_dicts()
    assert alert["kind"] == "new" and all("redirect" in text for text in alert["examples"])


def test_a_longer_export_is_compared_with_the_one_that_it_replaces(add, known):
    add(first := pl.concat([month(1, STEADY), month(2, STEADY | {"battery": 30})]), known=known)
    work = add(pl.concat([first, month(3, STEADY | {"battery": 30, "refund": 170})]))
    assert told(work) == [("growing", "refund")]


def test_a_discarded_cluster_is_in_no_alert(add, known):
    add(month(1, STEADY), known=known)
    work = add(month(2, STEADY | {"battery": 30}))
    work.discard(work.alerts["cluster"].item())
    assert work.alerts.is_empty()


@pytest.mark.parametrize(
    ("counts", "start"),
    [
        ([5] * 10 + [15] * 20, 10),
        ([5] * 10 + [400] + [5] * 19, None),  # a spike that has passed
        ([15] * 10 + [5] * 20, None),
    ],
)
def test_a_rise_is_found_where_it_began(counts, start):
    hits = np.array([counts, *[[100] * 30] * 5], float)
    found = rises(hits, hits * 0 + hits.sum(axis=0), np.arange(1, 30), 0, shares=True)
    assert [rise.start for rise in found if rise.is_clear] == ([start] if start else [])


def test_shares_that_rise_only_because_another_fell_have_not_grown():
    hits = np.array([[5000, 0], *[[1000, 1000]] * 5], float)
    found = rises(hits, hits * 0 + hits.sum(axis=0), np.array([1]), 1, True)
    assert not any(rise.is_clear for rise in found)


def test_failed_traffic_leads_and_a_small_cluster_does_not(add, known, capsys):
    sizes = {"refund": 60, "password": 60, "track_order": 150, "battery": 40, "opening_hours": 4}
    failing = {"password": 0.6, "battery": 0.8, "opening_hours": 1, "track_order": 0.02}
    log = month(1, sizes, dated=False, failing=failing)
    work = add(log, known=known.filter(pl.col("label").is_in(["refund", "password"])), clusters=5)
    print_findings(work.state)
    page = (work.path / "report.html").read_text(encoding="utf-8").partition("Top new")[2]
    battery = work.clusters.row(by_predicate=pl.col("traffic") == 40, named=True)
    for text, border in (capsys.readouterr().out, "Known intents"), (page, "A known intent"):
        unhandled, _, handled = text.partition(border)
        assert unhandled.index(battery["suggested_name"]) < unhandled.index("100% (51-100%)")
        assert "password" not in unhandled and handled.index("password") < handled.index("refund")
    interval = binomtest(battery["failed"], 40).proportion_ci(method="wilson")
    assert (battery["failure_low"], battery["failure_high"]) == pytest.approx(interval, abs=1e-4)


def test_a_few_thumbs_do_not_put_a_small_cluster_first(add):
    log = month(1, {"refund": 150, "password": 100, "battery": 8}, dated=False)
    thumbs = pl.when(pl.int_range(pl.len()) == pl.len() - 1).then(pl.lit("down"))
    work = add(log.select("text", "truth", feedback=thumbs), clusters=3)
    assert figures_of(work.state).needs["traffic", "failed"].rows() == [(150, 0), (100, 0), (8, 1)]


def test_json(run_here, tmp_path, known, tiny_encoder):
    known.write_csv(tmp_path / "known.csv")
    log = pl.concat([month(1, STEADY), month(2, STEADY, failing={"refund": 0.9})])
    log.drop("truth").write_csv(tmp_path / "log.csv")
    given = "--known", tmp_path / "known.csv", "--encoder", tiny_encoder, "-o", tmp_path / "work"
    found = json.loads(run_here("discover", tmp_path / "log.csv", *given, "--json").stdout)
    assert 0 <= found["covered_range"][0] <= found["covered"] <= found["covered_range"][1] <= 1
    (alert,) = found["alerts"]
    assert (alert["kind"], alert["intent"], alert["since"]) == ("failing", "refund", "2026-02-01")
    assert alert["traffic"] > 50 and alert["examples"] and alert["cluster"]
