import re
from datetime import date, timedelta

import polars as pl
from fakes import labelled

import intentory


def report(work):
    return (work.path / "report.html").read_text(encoding="utf-8")


def test_it_follows_decisions_and_needs_no_other_file(work, ids):
    assert "cover <b>30.0%</b>" in report(work) and "Trends" not in report(work)
    work.decide({ids[0]: "where_is_it", ids[2]: "where_is_it", ids[3]: "-"})
    page = report(work)
    assert "where_is_it" in page and "add <b>60.0%</b>" in page
    assert "opening" not in page
    assert not re.search(r"https?:|<script|url\(|src=|@import", page)


def test_text_stays_text_and_private_details_are_masked(tmp_path, encoder):
    log = ["<script>alert(1)</script>", "write to jo@example.com", "call 020 7946 0958"]
    work = intentory.discover(log, tmp_path / "work", encoder=encoder, clusters=1)
    work.move(log, to="<img src=x> 02079460958")
    page = report(work)
    assert "&lt;script&gt;alert" in page and "&lt;email&gt;" in page
    assert not re.search("<script|<img|example.com|7946", page)


def test_junk_is_not_offered_as_a_new_intent(tmp_path, encoder):
    log = [*labelled("refund")["text"], *map(str, range(100, 140))]
    work = intentory.discover(log, tmp_path / "work", encoder=encoder)
    assert work.clusters["suggested_name"][0] == "junk"
    assert "junk" not in report(work).partition("<details>")[0]


def test_dates_give_trends_with_partial_periods_marked(tmp_path, encoder):
    monday = date(2026, 3, 2)
    days = [(monday, ["refund"]), (monday + timedelta(8), ["refund", "password"])]
    log = pl.concat(labelled(*intents).select("text", date=day) for day, intents in days)
    page = report(intentory.discover(log, tmp_path / "work", encoder=encoder, clusters=2))
    assert "0.0% → 50.0%" in page and "100.0% → 50.0%" in page
    assert page.count('class="partial"') == 2
    assert "Map of the clusters" in page
