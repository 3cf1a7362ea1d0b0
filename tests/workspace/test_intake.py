"""What a run takes in from logs and known examples, and what it keeps for the next."""

import logging
import zipfile

import polars as pl
import pytest

import intentory
from intentory.formats.options import ReadOptions
from intentory.reports.trends import trends


@pytest.fixture
def add(tmp_path, caplog):
    """Write a log, discover it, and give each query's count and what the run said."""
    caplog.set_level(logging.INFO, "intentory")

    def add(name, *lines, header="query", **options):
        (tmp_path / name).write_text("\n".join([header, *lines]))
        caplog.clear()
        work = intentory.discover(tmp_path / name, tmp_path / "work", method="cim", **options)
        return dict(work.queries.select("text", "count").iter_rows()), caplog.text

    return add


def days(first, last, count=1):
    return [f"2026-03-{day:02},{query},{count}" for day in range(first, last + 1) for query in "ab"]


DATED = "date,query,count"


def test_spellings_of_one_query_add_up_under_the_first(add):
    counts, _ = add("log.csv", "Track  Order", "ｔｒａｃｋ order", "refund", "TRACK ORDER")
    assert counts == {"Track  Order": 3, "refund": 1}


def test_a_filter_is_kept_and_a_new_one_replaces_the_rows(add):
    rows = "a,en", "b,de", "c,en", "d,fr"
    add("log.csv", *rows, header="query,lang", where={"lang": "en"})
    assert set(add("more.csv", "e,en", "f,de", header="query,lang")[0]) == {"a", "c", "e"}
    assert set(add("log.csv", *rows, header="query,lang", where={"lang": "de"})[0]) == {"b", "e"}


def test_a_filter_can_be_widened_and_narrowed_again(add):
    for lang, expected in [("en", "a"), ("*", "ab"), ("en", "a")]:
        counts, _ = add("log.csv", "a,en", "b,de", header="query,lang", where={"lang": lang})
        assert counts == dict.fromkeys(expected, 1)


def test_two_tables_of_one_file_both_count(tmp_path):
    with zipfile.ZipFile(log := tmp_path / "log.zip", "w") as archive:
        for sheet in ("web", "app"):
            archive.writestr(f"{sheet}.csv", f"{DATED}\n2026-03-01,{sheet},1\n2026-03-02,{sheet},1")
    for sheet in ("web", "app"):
        options = ReadOptions(sheet=sheet)
        work = intentory.discover(log, tmp_path / "work", method="cim", options=options)
    assert work.queries["count"].to_list() == [2, 2]


def test_unused_columns_and_url_parameters_are_never_stored(add, tmp_path):
    add("log.csv", "a,https://x.example/p?session=secret,secret", header="query,url,user")
    stored = [pl.read_parquet(file) for file in (tmp_path / "work").rglob("*.parquet")]
    assert "x.example/p" in str([table.rows() for table in stored])
    assert "secret" not in str([table.rows() for table in stored])


def test_trends_sum_by_week_and_mark_partial_periods(add, tmp_path):
    add("log.csv", *days(2, 10), header=DATED)  # a Monday to the next week's Tuesday
    work = intentory.Workspace(tmp_path / "work")
    work.decide(dict.fromkeys(work.clusters["cluster"], "letters"))
    weeks = trends(work.state).filter(level="intent").select("partial", "traffic", "share")
    assert weeks.rows() == [(False, 14, 1.0), (True, 4, 1.0)]
    assert trends(work.state, "month").filter(level="cluster")["traffic"].sum() == 18


def test_known_examples_that_have_moved_replace_their_earlier_copy(add, tmp_path):
    (old := tmp_path / "old").mkdir()
    (old / "known.csv").write_text("text,label\na,first\n")
    add("log.csv", "a", "b", known=old / "known.csv")
    known = old.rename(tmp_path / "new") / "known.csv"
    known.write_text("text,label\na,renamed\n")
    add("log.csv", "a", "b", known=known)
    assert intentory.Workspace(tmp_path / "work").intents == ["renamed"]


def test_lifting_a_filter_for_one_log_keeps_it_for_the_next(add, tmp_path):
    add("one.csv", "a,user", "sorry,bot", header="query,role", where={"role": "user"})
    add("rejected.csv", "b", where={"role": "*"})
    counts, said = add("two.csv", "c,user", "sorry,bot", header="query,role")
    assert set(counts) == {"a", "b", "c"} and "--where role=user" in said
    intentory.discover(None, tmp_path / "work", where={"role": "*"})
    assert "sorry" in add("three.csv", "d,user", "sorry,bot", header="query,role")[0]


def test_a_filter_on_another_column_joins_the_kept_one(add):
    header = "query,who,lang"
    add("one.csv", "a,user,en", "sorry,bot,en", header=header, where={"who": "user"})
    add("two.csv", "b,user,en", "oops,bot,en", "x,user,de", header=header, where={"lang": "en"})
    counts, _ = add("three.csv", "c,user,en", "well,bot,en", "y,user,de", header=header)
    assert set(counts) == {"a", "b", "c"}


def test_a_run_that_forgets_the_failures_says_so(add):
    options, header = ReadOptions(failed={"mood": "meh"}), "query,mood"
    assert "--failed" not in add("march.csv", "a,meh", "b,ok", header=header, options=options)[1]
    assert "--failed" in add("april.csv", "c,meh", "d,ok", header=header)[1]
    assert "--failed" not in add("april.csv", "c,meh", "d,ok", header=header, options=options)[1]
