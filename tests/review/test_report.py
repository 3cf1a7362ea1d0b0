import errno
import json
import os
import re
from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest
from fakes import labelled

import intentory
from intentory.cli.findings import print_findings
from intentory.reports import charts
from intentory.reports.exports.tables import clusters_table
from intentory.web.review import views


def report(work):
    return (work.path / "report.html").read_text(encoding="utf-8")


def section(work, title):
    return report(work).partition(f"<h2>{title}</h2>")[2].partition("</section>")[0]


def test_it_follows_decisions_and_needs_no_other_file(work, ids):
    assert "cover 30.0%" in lead(work) and "Trends" not in report(work)
    work.decide({ids[0]: "where_is_it", ids[2]: "where_is_it", ids[3]: "-"})
    page = report(work)
    assert "where_is_it" in page and "another 60.0%" in lead(work) and "would add" not in page
    assert "opening" not in page
    assert not re.search(r"https?:|<script|url\(|src=|@import", page)


def test_text_stays_text_and_private_details_are_masked(tmp_path, encoder):
    log = ["<script>alert(1)</script>", "write to jo@example.com", "call 020 7946 0958"]
    work = intentory.discover(log, tmp_path / "work", encoder=encoder, clusters=1)
    work.move(log, to="<img src=x> 02079460958")
    work.set_kind(log, "request")
    page = report(work)
    assert "&lt;script&gt;alert" in page and "&lt;email&gt;" in page
    assert not re.search("<script|<img|example.com|7946", page)


def test_a_ticket_is_shown_on_one_line_with_its_subject_set_off(tmp_path, encoder, capsys):
    log = pl.DataFrame({"subject": ["Lost card"], "body": ["Where is it?\n\nI need it today."]})
    work = intentory.discover(log, tmp_path / "work", encoder=encoder, clusters=1)
    print_findings(work.state)
    for output in (report(work), capsys.readouterr().out):
        assert "Lost card — Where is it? I need it today." in output


def test_an_intent_that_only_answers_have_named_is_counted(work):
    work.answer(dict.fromkeys(labelled("password")["text"][:3], "login"))
    assert "<dd>1</dd><dt>New intents named" in report(work)


def test_only_requests_are_ranked_and_answers_are_never_shown(tmp_path, encoder):
    log = [*labelled("refund", "password")["text"], "thanks", "???", "moss lane leeds"]
    work = intentory.discover(log, tmp_path / "work", encoder=encoder, clusters=2)
    work.set_kind("moss lane leeds", "answer")
    work.move("moss lane leeds", to=work.clusters["cluster"][0])
    page = report(work)
    assert page.count("<b>50.0%</b>") == 4  # two clusters, in the top list and the full one
    assert "4.8% of all traffic (small talk 1.6%, answers 1.6%, junk 1.6%)" in page
    assert "moss" not in page


def test_the_terminal_the_page_and_the_report_agree(work, ids, capsys):
    work.leave_out(ids[0])
    work.name(ids[3], "refund")
    print_findings(work.state)
    assert "33.3%" in capsys.readouterr().out.partition("Examples")[2].partition("Already")[0]
    shares = {c["cluster"]: c["share"] for c in views.overview(work.state)["clusters"]}
    assert shares == pytest.approx(dict(zip(ids, [None, 1 / 2, 1 / 3, 1 / 6], strict=True)))
    new = section(work, "Top new intents")
    assert "<b>33.3%</b>" in new and "refund" not in new
    assert "<b>66.7%</b>" in section(work, "Already covered")


def dated(days):
    """`days` gives, for each day from a Monday on, each intent's count for each of its queries."""
    return pl.concat(
        labelled(intent).select("text", count=count, date=date(2026, 3, 2) + timedelta(day))
        for day, counts in enumerate(days)
        for intent, count in counts.items()
    )


def lead(work):
    return " ".join(re.sub("<.*?>", "", report(work).partition("<h1>")[2]).split())


def test_what_is_new_is_told_first_however_small(tmp_path, encoder):
    steady = {"refund": 10, "track_order": 9}
    log = dated([steady] * 28 + [steady | {"password": 3}] * 7)
    work = intentory.discover(log, tmp_path / "work", encoder=encoder, clusters=3)
    work.name(work.clusters["cluster"][-1], "login")
    assert "login is new: 13.6% of traffic since 30 March." in lead(work)
    assert "2 March 2026 to 5 April 2026" in report(work)
    alerts = section(work, "Alerts")
    assert all(f">{label}</text>" in alerts for label in ("15%", "0", "2 Mar", "30 Mar"))


def test_a_short_log_goes_by_days(tmp_path, encoder):
    log = dated([{"refund": 1, "password": 1}] * 9)
    work = intentory.discover(log, tmp_path / "work", encoder=encoder, clusters=2)
    assert "by day" in section(work, "Trends")
    assert "Nothing is clearly new or growing." in lead(work)


@pytest.mark.parametrize("stray", [date(1970, 1, 1), date(2026, 4, 8), date(2099, 1, 1)])
def test_a_stray_date_changes_no_trend(tmp_path, encoder, stray):
    log = dated([{"refund": 3, "password": 1}] * 14 + [{"refund": 2, "password": 2}] * 21)
    log = pl.concat([log, log.tail(1).with_columns(date=stray)])
    work = intentory.discover(log, tmp_path / "work", encoder=encoder, clusters=2)
    assert "from 25.0% to 50.0% of traffic since 16 March" in lead(work)
    assert section(work, "Alerts").count("<circle") == 5
    assert not re.search("1970|2099", report(work))


def described(work, change):
    """The workspace, as if its run had described the clusters otherwise."""
    work = intentory.Workspace(work.path)
    work.snapshot.clusters = change(work.snapshot.clusters)
    return work


def test_groups_lead_with_their_gaps_and_say_what_each_colour_is(work, ids):
    groups = pl.DataFrame({"cluster": ids, "group": ["orders", "orders", "shop", "shop"]})
    work = described(work, lambda clusters: clusters.update(groups, on="cluster"))
    work.decide({ids[0]: "parcel", ids[3]: "hours"})
    shop, orders = section(work, "Groups").partition("</table>")[0].split("<tr>")[2:]
    assert "shop" in shop and "<b>30.0%</b><td>66.7%" in shop and 'class="known"' not in shop
    assert "<b>70.0%</b><td>0.0%" in orders and "Newly named" in section(work, "Groups")


def test_a_large_mixed_cluster_is_in_the_first_lines(work, ids):
    described(
        work, lambda rows: rows.with_columns(mixed=pl.col("cluster") == ids[0])
    ).write_report()
    assert re.search(r"40.0% is in \w+: mixed", lead(work))


@pytest.mark.parametrize("size", [(760, 440), (330, 420)])
def test_the_maps_large_circles_have_labels_and_no_other_label_lies_on_a_circle(size):
    random = np.random.default_rng(0)
    clusters = pl.DataFrame({"x": random.random(60), "y": random.random(60)}).with_columns(
        name=pl.format("intent_name_{}", pl.int_range(60)),
        status=pl.lit("open"),
        traffic=1000 // (1 + pl.int_range(60)),
    )
    drawn = charts.cluster_map(clusters, *size)
    large = {circle["name"] for circle in drawn["circles"] if circle["r"] >= 12}
    assert len(large) >= 5 and large < {label["text"] for label in drawn["labels"]}
    for label in (each for each in drawn["labels"] if each["text"] not in large):
        xs = label["x"] + np.linspace(-3, 3) * len(label["text"])
        for circle in (c for c in drawn["circles"] if c["name"] != label["text"]):
            assert np.hypot(xs - circle["x"], label["y"] - 4 - circle["y"]).min() > circle["r"]


def test_a_title_that_a_person_calls_an_answer_is_shown_nowhere(work):
    title = work.clusters["title"][0]
    assert f">{title}<" in report(work)
    work.set_kind(title, "answer")
    assert f">{title}<" not in report(work)
    first = clusters_table(work.state).row(0, named=True)
    assert first["title"] is None and title not in first["examples"].split(" | ")


def test_a_log_with_no_request_in_any_share(work, ids, capsys):
    work.leave_out(*ids[1:])
    work.set_kind(ids[0], "junk")
    print_findings(work.state)
    assert "junk 40.0%" in capsys.readouterr().out and "junk 40.0%" in report(work)
    assert json.dumps([views.overview(work.state), views.findings(work.state)], allow_nan=False)


def test_a_number_in_a_name_that_a_person_gave_stays(work):
    work.rename_intent("refund", "100_NIGHT_TRIAL_OFFER")
    assert "100_NIGHT_TRIAL_OFFER" in section(work, "Already covered")


def test_a_full_disk_for_the_report_does_not_fail_a_saved_decision(work, ids, monkeypatch, caplog):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    work.name(ids[0], "parcel")
    assert "parcel" in work.intents and "The decisions are saved" in caplog.text


def test_it_says_that_an_answer_covers_only_its_own_query(work):
    assert "its own query only" not in report(work)
    work.answer({labelled("password")["text"][0]: "password"})
    assert "its own query only" in section(work, "Coverage")


def test_a_cluster_whose_requests_all_have_answers_is_not_undecided(work, ids):
    work.answer(dict.fromkeys(labelled("password")["text"], "login"))
    assert work.coverage.filter(status="open")["clusters"].item() == 2
    (shown,) = (c for c in views.overview(work.state)["clusters"] if c["cluster"] == ids[2])
    assert (shown["section"], shown["name"], shown["share"]) == ("decided", "login", 0.2)
