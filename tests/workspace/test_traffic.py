"""Nothing is counted twice, and the run says how it counted."""

import logging
import zipfile
from collections import Counter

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


def test_the_same_rows_add_nothing_in_any_order_under_any_name(add):
    add("log.csv", "a", "b", "a")
    counts, said = add("copy.csv", "a", "a", "b")
    assert counts == {"a": 2, "b": 1}
    assert "adds nothing" in said


@pytest.mark.parametrize("grown", [("a", "b", "a", "c"), ("c", "a", "a", "b")])
def test_a_file_that_has_grown_at_either_end_adds_only_its_new_rows(add, grown):
    add("log.csv", "a", "b")
    counts, said = add("log.csv", *grown)
    assert counts == {"a": 2, "b": 1, "c": 1}
    assert "2 new rows" in said
    assert add("log.csv", "a", "b")[0] == counts


def turns(start, stop):
    """Part of a long undated log, in which every third row is the same."""
    return [f"query {number}" if number % 3 else "hello" for number in range(start, stop)]


@pytest.mark.parametrize("order", [list, reversed])
@pytest.mark.parametrize("name", ["log.csv", "next.csv"])
@pytest.mark.parametrize("shift", [2, 60])
def test_a_rolling_window_adds_its_new_rows_and_keeps_those_it_dropped(
    add, monkeypatch, order, name, shift
):
    monkeypatch.setattr("intentory.formats.files.BLOCK", 200)
    add("log.csv", *order(turns(0, 100)))
    counts, said = add(name, *order(turns(shift, 100 + shift)))
    assert counts == Counter(turns(0, 100 + shift))
    assert f"only its {shift} new rows" in said
    assert "both versions" not in said


def test_windows_count_each_row_once_when_they_grow_come_again_or_are_joined(add):
    end = 0
    for window in [(0, 100), (50, 150), (50, 170), (98, 200), (50, 150), (0, 230), (210, 240)]:
        end = max(end, window[1])
        assert add("log.csv", *turns(*window))[0] == Counter(turns(0, end)), window


def test_logs_that_meet_by_chance_or_have_other_sources_are_no_window(add):
    add("log.csv", "a", *["hello"] * 9, source="web")
    assert add("log.csv", *["hello"] * 9, "b", source="web")[0]["hello"] == 18
    add("web.csv", *turns(1, 30), source="web")
    assert add("app.csv", *turns(10, 40), source="app")[0]["query 20"] == 2


def test_a_file_overwritten_with_the_next_week_adds_up(add):
    add("log.csv", "a", "b")
    assert add("log.csv", "b", "c", "d")[0] == {"a": 1, "b": 2, "c": 1, "d": 1}


@pytest.mark.parametrize(
    ("name", "count", "expected"),
    [
        ("week1.csv", 2, 4 + 2 * 6),  # the same path
        ("other.csv", 1, 10),  # the same rows on the shared days
        ("week2.csv", 2, 4 + 2 * 6),  # the next export, with revised counts
    ],
)
def test_overlapping_days_of_one_source_are_replaced(add, name, count, expected):
    add("week1.csv", *days(1, 7), header=DATED)
    counts, said = add(name, *days(5, 10, count), header=DATED)
    assert counts == {"a": expected, "b": expected}
    assert "3 of its days replace" in said


def test_two_sources_on_the_same_days_both_count(add):
    add("web.csv", *days(1, 7), header=DATED)
    counts, said = add("app.csv", *days(1, 7, 2), header=DATED)
    assert counts["a"] == 21
    assert "both count" in said


def test_a_named_source_settles_it_either_way(add):
    add("a.csv", *days(1, 7), header=DATED, source="web")
    assert add("b.csv", *days(1, 7), header=DATED, source="app")[0]["a"] == 14
    assert add("c.csv", *days(7, 7, 5), header=DATED, source="app")[0]["a"] == 18


def test_parts_given_together_all_count(tmp_path):
    parts = [pl.DataFrame({"date": ["2026-03-01"], "query": ["a"], "count": [n]}) for n in (1, 2)]
    work = intentory.discover(parts, tmp_path / "work", method="cim")
    assert work.queries["count"].to_list() == [3]


def test_a_filter_is_kept_and_a_new_one_replaces_the_rows(add):
    rows = "a,en", "b,de", "c,en", "d,fr"
    add("log.csv", *rows, header="query,lang", where={"lang": "en"})
    assert set(add("more.csv", "e,en", "f,de", header="query,lang")[0]) == {"a", "c", "e"}
    assert set(add("log.csv", *rows, header="query,lang", where={"lang": "de"})[0]) == {"b", "e"}


@pytest.mark.parametrize("order", [list, sorted, lambda rows: rows[::-1]])
def test_a_month_after_its_weeks_counts_each_day_once(add, order):
    for week in range(3):
        add(f"week{week}.csv", *days(7 * week + 1, 7 * week + 7), header=DATED)
    assert add("march.csv", *order(days(1, 28)), header=DATED)[0] == {"a": 28, "b": 28}


def test_undated_logs_joined_end_to_end_add_only_the_new_rows(add):
    for name in "abc":
        add(f"{name}.csv", name, "x")
    counts, said = add("all.csv", *"axbxcxd")
    assert counts == {"a": 1, "b": 1, "c": 1, "d": 1, "x": 3}
    assert "1 new rows" in said


def test_a_file_read_again_with_other_options_replaces_itself(add):
    header = "when_,query,n_"
    add("log.csv", *days(1, 7, 2), header=header)
    options = ReadOptions(date_column="when_", count_column="n_")
    counts, said = add("log.csv", *days(1, 8, 2), header=header, options=options)
    assert counts["a"] == 16
    assert "These replace those" in said


def test_a_filter_can_be_widened_and_narrowed_again(add):
    for lang, expected in [("en", "a"), ("*", "ab"), ("en", "a")]:
        counts, _ = add("log.csv", "a,en", "b,de", header="query,lang", where={"lang": lang})
        assert counts == dict.fromkeys(expected, 1)


def test_a_log_rotated_within_a_day_keeps_both_parts_of_it(add):
    add("chat.csv", "2026-03-01,a,1", "2026-03-02,morning,1", header=DATED)
    counts, said = add("chat.csv", "2026-03-02,evening,1", header=DATED)
    assert counts == {"a": 1, "morning": 1, "evening": 1}
    assert "both count" in said
    grown = add("chat.csv", "2026-03-02,evening,1", "2026-03-03,a,1", header=DATED)[0]
    assert grown == counts | {"a": 2}
    whole_day = add("chat.csv", "2026-03-02,morning,2", "2026-03-02,evening,2", header=DATED)[0]
    assert whole_day == {"a": 2, "morning": 2, "evening": 2}


def test_two_tables_of_one_file_both_count(tmp_path):
    with zipfile.ZipFile(log := tmp_path / "log.zip", "w") as archive:
        for sheet in ("web", "app"):
            archive.writestr(f"{sheet}.csv", f"{DATED}\n2026-03-01,{sheet},1\n2026-03-02,{sheet},1")
    for sheet in ("web", "app"):
        options = ReadOptions(sheet=sheet)
        work = intentory.discover(log, tmp_path / "work", method="cim", options=options)
    assert work.queries["count"].to_list() == [2, 2]


def test_a_lightly_edited_file_replaces_itself(add):
    rows = [f"query {letter}" for letter in "abcdefghijklmnopqrst"]
    add("log.csv", *rows)
    assert add("log.csv", *rows[:9], *rows[10:])[0] == dict.fromkeys(rows[:9] + rows[10:], 1)


def test_naming_the_source_afterwards_counts_nothing_twice(add):
    add("web.csv", *days(1, 7), header=DATED)
    add("export.csv", *days(7, 8, 2), header=DATED)
    assert add("web.csv", *days(1, 7), header=DATED, source="web")[0]["a"] == 11
    assert add("export.csv", *days(7, 8, 2), header=DATED, source="web")[0]["a"] == 10


def test_two_frames_on_the_same_days_both_count(tmp_path):
    for query in "ab":
        frame = pl.DataFrame({"date": ["2026-03-01"], "query": [query]})
        work = intentory.discover(frame, tmp_path / "work", method="cim")
    assert work.queries["count"].to_list() == [1, 1]


def test_a_part_that_grows_leaves_the_other_parts_of_its_source(tmp_path):
    parts = [tmp_path / f"part-{number}.csv" for number in range(3)]
    for number, part in enumerate(parts):
        part.write_text(f"{DATED}\n2026-03-01,a,{10**number}\n")
    intentory.discover(parts, tmp_path / "work", method="cim", source="web")
    parts[1].write_text(parts[1].read_text() + "2026-03-01,a,1000\n")
    work = intentory.discover(parts, tmp_path / "work", method="cim", source="web")
    assert work.queries["count"].to_list() == [1111]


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
