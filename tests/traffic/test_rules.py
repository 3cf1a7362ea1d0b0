"""A row counts once only where the data proves a repeat. Otherwise it adds, or the run asks."""

import logging
import random
import zipfile
from collections import Counter
from datetime import date, datetime, timedelta
from pathlib import Path

import polars as pl
import pytest

from intentory import IntentoryError

TALLY, EVENTS = "date,query,count", "date,query"


def days(first, last, count=1):
    return [f"2026-03-{day:02},{query},{count}" for day in range(first, last + 1) for query in "ab"]


def turns(start, stop):
    """Part of a long undated log, in which every third row is the same."""
    return [f"query {number}" if number % 3 else "hello" for number in range(start, stop)]


def refused(traffic, logs):
    with pytest.raises(IntentoryError, match=r"Nothing was changed.*--source NAME.*--replace"):
        traffic.add(logs)


@pytest.mark.parametrize("name", ["one.csv", "two.csv"])
def test_a_timestamped_event_counts_once(traffic, name):
    a, b, c, d = "03-01 09:00,a", "03-01 18:00,b", "03-02 09:00,c", "03-03 09:00,d"
    traffic.add(traffic.write("one.csv", EVENTS, *(f"2026-{row}" for row in (a, b, c))))
    later = traffic.write(name, EVENTS, *(f"2026-{row}" for row in (b, c, d)))
    assert traffic.add(later) == dict.fromkeys("abcd", 1)


def test_the_same_words_at_another_time_are_another_event(traffic):
    for hour in (9, 10):
        counts = traffic.add(traffic.write("rejected.csv", EVENTS, f"2026-03-01 {hour}:00:00,hi"))
    assert counts == {"hi": 2}


@pytest.mark.parametrize("column", ["time", "day"])
def test_the_last_seven_days_taken_each_afternoon(traffic, column):
    sample = pl.read_csv(Path(__file__).parents[2] / "sample/log.csv", try_parse_dates=True)
    events = sample.select("query" if "query" in sample else "text", "date", "count")
    events = events.select(text=pl.first(), day="date").gather(
        [row for row, count in enumerate(events["count"]) for _ in range(count)]
    )
    minutes = pl.duration(minutes=pl.int_range(pl.len()) * 37 % 1440)
    events = events.with_columns(time=pl.col("day").cast(pl.Datetime) + minutes).sort("time")
    start = datetime.combine(events["day"].min(), datetime.min.time()) + timedelta(hours=17)
    for end in (start + timedelta(day) for day in range(15)):
        window = events.filter(pl.col("time").is_between(end - timedelta(7), end))
        window.select("text", date=column).write_csv(file := traffic.folder / "last-7-days.csv")
        counts = traffic.add(file)
    assert sum(counts.values()) == len(events.filter(pl.col("time") <= end)) > 1_000


@pytest.mark.parametrize(
    ("choice", "total"), [({"source": "shop 2"}, 170), ({"replace": True}, 70)]
)
def test_one_day_with_other_counts_is_the_users_choice(traffic, choice, total):
    def shop(number, count):
        rows = (f"2026-03-01,query {each},{count}" for each in range(10))
        return traffic.write(f"shop{number}.csv", TALLY, *rows)

    traffic.add(shop(1, 10))
    refused(traffic, shop(2, 7))
    assert sum(traffic.add(shop(2, 7), **choice).values()) == total


def test_a_file_overwritten_by_another_sites_log_adds(traffic):
    first = "2026-03-01,a,50", "2026-03-02,b,50"
    traffic.add(traffic.write("e.csv", TALLY, *first))
    both = traffic.add(traffic.write("e.csv", TALLY, "2026-03-01,x,1", "2026-03-02,y,1"))
    assert sum(both.values()) == 102
    assert traffic.add(traffic.write("e.csv", TALLY, *first)) == both


def test_a_lone_hi_does_not_make_two_logs_one(traffic):
    a = traffic.write("a.csv", TALLY, "2026-03-01,hi,1", "2026-03-02,refund,50")
    b = traffic.write("b.csv", TALLY, "2026-03-01,hi,1", "2026-03-02,invoice,7")
    assert traffic.add([a, b]) == {"hi": 2, "refund": 50, "invoice": 7}


def test_an_undated_tally_overwritten_each_week_adds(traffic, caplog):
    caplog.set_level(logging.INFO, "intentory")
    for count in (10, 110):
        rare = [f"rare {number},1" for number in range(count // 2, count // 2 + 99)]
        counts = traffic.add(traffic.write("tally.csv", "query,count", f"refund,{count}", *rare))
    assert sum(counts.values()) == 318 and "give it again with --replace" in caplog.text
    assert sum(traffic.add(traffic.folder / "tally.csv", replace=True).values()) == 209


def test_a_folder_of_parts_given_again_with_one_more(traffic):
    traffic.write("logs/morning.csv", EVENTS, "2026-03-01,hi", "2026-03-01,a")
    traffic.add(traffic.folder / "logs", source="web")
    traffic.write("logs/afternoon.csv", EVENTS, "2026-03-01,hi", "2026-03-01,b")
    assert traffic.add(traffic.folder / "logs", source="web") == {"hi": 2, "a": 1, "b": 1}


def test_a_part_that_grows_leaves_the_other_parts(traffic):
    parts = [traffic.write(f"part-{n}.csv", TALLY, f"2026-03-01,a,{10**n}") for n in range(3)]
    traffic.add(parts, source="web")
    traffic.write("part-1.csv", TALLY, "2026-03-01,a,10", "2026-03-01,a,1000")
    assert traffic.add(parts, source="web") == {"a": 1111}


def test_large_parts_of_the_same_days_add_without_a_question(traffic):
    row = pl.int_range(9_000)
    rows = pl.select(
        date=pl.date(2026, 3, row.hash(1) % 3 + 1), query=(row.hash(2) % 900).cast(pl.String) + "x"
    )
    assert sum(traffic.add(list(rows.iter_slices(3_000))).values()) == 9_000


def search_console(traffic, name, first, length, impressions):
    period = (date(2026, 1, 1) + timedelta(first + day) for day in range(length))
    columns = "Clicks,Impressions,CTR,Position"
    with zipfile.ZipFile(path := traffic.folder / name, "w") as archive:
        archive.writestr("Queries.csv", f"Top queries,{columns}\nshoes,1,{impressions},1%,2")
        archive.writestr("Pages.csv", f"Top pages,{columns}\nhttps://a.example/,1,9,1%,2")
        archive.writestr(
            "Dates.csv", "\n".join([f"Date,{columns}", *(f"{d},1,11,1%,2" for d in period)])
        )
    return path


def test_search_console_exports_go_by_their_periods(traffic):
    traffic.add(search_console(traffic, "first.zip", 0, 90, 1_045))
    refused(traffic, later := search_console(traffic, "second.zip", 7, 90, 1_075))
    assert traffic.add(later, replace=True) == {"shoes": 1_075}
    assert traffic.add(search_console(traffic, "longer.zip", 7, 100, 1_200)) == {"shoes": 1_200}
    assert traffic.add(search_console(traffic, "next.zip", 107, 7, 80)) == {"shoes": 1_280}


@pytest.mark.parametrize("names", [("a.csv", "b.csv"), ("b.csv", "a.csv")])
@pytest.mark.parametrize("choice", [{"replace": True}, {"source": "web"}])
def test_an_export_that_ends_at_midday_beside_the_whole_day(traffic, names, choice):
    day = [f"2026-03-02,{query}" for query in "abcd"]
    traffic.write(f"logs/{names[0]}", EVENTS, "2026-03-01,a", *day[:2])
    traffic.write(f"logs/{names[1]}", EVENTS, *day)
    refused(traffic, traffic.folder / "logs")
    assert sum(traffic.add(traffic.folder / "logs", **choice).values()) == 5


def test_the_same_rows_add_nothing_in_any_order_under_any_name(traffic):
    traffic.add(traffic.write("log.csv", "query", *"aba"))
    assert traffic.add(traffic.write("copy.csv", "query", *"aab")) == {"a": 2, "b": 1}
    assert len(traffic.ledger.entries) == 1


@pytest.mark.parametrize("grown", ["abac", "caab"])
def test_a_file_that_has_grown_at_either_end(traffic, grown, caplog):
    caplog.set_level(logging.INFO, "intentory")
    traffic.add(traffic.write("log.csv", "query", *"ab"))
    assert traffic.add(traffic.write("log.csv", "query", *grown)) == {"a": 2, "b": 1, "c": 1}
    assert "Traffic: 2 added, 0 replaced, 2 counted before; 4 in all." in caplog.text
    assert traffic.add(traffic.write("log.csv", "query", *"ab")) == {"a": 2, "b": 1, "c": 1}


def test_undated_logs_joined_end_to_end(traffic):
    for name in "abc":
        traffic.add(traffic.write(f"{name}.csv", "query", name, "x"))
    assert traffic.add(traffic.write("all.csv", "query", *"axbxcxd")) == Counter("axbxcxd")


@pytest.mark.parametrize("order", [list, reversed])
@pytest.mark.parametrize("choice", [{"source": "web"}, {"replace": True}])
def test_undated_windows_count_once_on_the_users_word(traffic, order, choice):
    end = 0
    for window in [(0, 100), (50, 150), (50, 170), (98, 200), (0, 230), (210, 240)]:
        log, end = traffic.write("log.csv", "query", *order(turns(*window))), window[1]
        if window == (50, 150):
            refused(traffic, log)
        assert traffic.add(log, **choice) == Counter(turns(0, end)), window


def test_undated_logs_that_share_a_run_under_other_names_add(traffic):
    traffic.add(traffic.write("web.csv", "query", *turns(1, 30)))
    assert traffic.add(traffic.write("app.csv", "query", *turns(10, 40)))["query 20"] == 2


@pytest.mark.parametrize(("name", "count", "total"), [("other.csv", 1, 10), ("week.csv", 2, 16)])
def test_days_that_are_the_same_or_have_grown_in_place(traffic, name, count, total):
    traffic.add(traffic.write("week.csv", TALLY, *days(1, 7)))
    assert traffic.add(traffic.write(name, TALLY, *days(5, 10, count)))["a"] == total


@pytest.mark.parametrize("order", [list, sorted, reversed])
def test_a_month_after_its_weeks(traffic, order):
    for week in range(3):
        traffic.add(traffic.write(f"{week}.csv", TALLY, *days(7 * week + 1, 7 * week + 7)))
    assert traffic.add(traffic.write("march.csv", TALLY, *order(days(1, 28)))) == {"a": 28, "b": 28}


def test_a_named_source_needs_no_question(traffic):
    traffic.add(traffic.write("a.csv", TALLY, *days(1, 7)), source="web")
    assert traffic.add(traffic.write("b.csv", TALLY, *days(1, 7)), source="app")["a"] == 14
    assert traffic.add(traffic.write("c.csv", TALLY, *days(7, 7, 5)), source="app")["a"] == 18


def test_a_source_can_be_named_afterwards(traffic):
    traffic.add(first := traffic.write("web.csv", TALLY, *days(1, 7)))
    assert traffic.add(first, source="web")["a"] == 7
    assert traffic.add(traffic.write("next.csv", TALLY, *days(7, 8, 2)), source="web")["a"] == 10


def test_a_file_read_again_with_other_options_replaces_itself(traffic):
    traffic.add(traffic.write("log.csv", "query,lang", "a,en", "b,de"))
    assert traffic.add(traffic.folder / "log.csv", where={"lang": "en"}) == {"a": 1}


def test_removing_a_log_brings_back_what_it_replaced_or_repeated(traffic):
    traffic.add(traffic.write("1.csv", TALLY, *days(1, 7)))
    traffic.add(traffic.write("2.csv", TALLY, *days(5, 10)))
    assert traffic.add(traffic.write("3.csv", TALLY, *days(9, 12, 3)), replace=True)["a"] == 20
    assert traffic.remove(1)["a"] == 16
    assert traffic.remove(3)["a"] == 6
    with pytest.raises(IntentoryError, match=r"There is no log 3\. The workspace has: 2"):
        traffic.remove(3)
    with pytest.raises(IntentoryError, match="only one"):
        traffic.remove(2)


def test_a_rolling_log_leaves_another_source_alone(traffic):
    traffic.add(traffic.write("web.csv", TALLY, *days(1, 7)))
    traffic.add(traffic.write("app.csv", TALLY, *days(1, 7, 2)), source="app")
    assert traffic.add(traffic.write("web.csv", TALLY, *days(5, 10)))["a"] == 24
    assert traffic.add(traffic.write("web.csv", TALLY, "2026-03-07,a,4"), replace=True)["a"] == 27
    assert [entry.source for entry in traffic.ledger.entries] == [None, "app", None, None]


@pytest.mark.parametrize("choice", [{}, {"source": "web"}])
def test_weekly_logs_that_are_cut_within_a_day_add(traffic, choice):
    traffic.add(
        traffic.write("1.csv", EVENTS, "2026-03-01,a", "2026-03-07,hi", "2026-03-07,a"), **choice
    )
    later = traffic.write("2.csv", EVENTS, "2026-03-07,b", "2026-03-07,hi", "2026-03-14,a")
    assert traffic.add(later, **choice) == {"a": 3, "hi": 2, "b": 1}


def test_a_window_without_times_is_known_by_its_run_of_rows(traffic):
    rows = ["2026-03-01,a", "2026-03-01,b", "2026-03-02,c", "2026-03-03,d"]
    traffic.add(traffic.write("1.csv", EVENTS, *rows[:3]))
    assert traffic.add(traffic.write("2.csv", EVENTS, *rows[1:])) == dict.fromkeys("abcd", 1)


def test_a_quiet_morning_is_no_repeat_of_its_afternoon(traffic):
    traffic.write("logs/am.csv", EVENTS, *(f"2026-03-01,{query}" for query in "ab"))
    traffic.write("logs/pm.csv", EVENTS, *(f"2026-03-01,{query}" for query in "cbda"))
    assert sum(traffic.add(traffic.folder / "logs", source="web").values()) == 6


def test_two_search_console_exports_of_one_source_in_one_run(traffic):
    zips = [search_console(traffic, f"{first}.zip", first, 90, 1_000 + first) for first in (0, 7)]
    assert traffic.add(zips, source="site") == {"shoes": 1_007}


def test_parts_of_one_day_may_meet_in_a_common_row(traffic):
    for name in "ab":
        rows = [*["hi"] * 6, *(f"{name} {number}" for number in range(200)), "hi"]
        traffic.write(f"logs/{name}.csv", EVENTS, *(f"2026-03-01,{row}" for row in rows))
    assert traffic.add(traffic.folder / "logs")["hi"] == 14


def exported(time="2026-03-02 {hour:02}:{minute:02}:07,", more="", rows=range(60)):
    """One log of 60 events, as some tool exports it."""
    return [
        time.format(hour=8 + n // 12, minute=5 * (n % 12)) + f"query {n % 40}{more}" for n in rows
    ]


COPIES = {
    "another time zone": (EVENTS, *(row.replace(" 0", " 1", 1) for row in exported()[:24])),
    "no seconds": (EVENTS, *exported("2026-03-02 {hour:02}:{minute:02},")),
    "one more column": (f"{EVENTS},url", *exported(more=",https://shop.example/")),
    "no dates": ("query", *exported("")),
    "no dates, and a row deleted": ("query", *exported("", rows=[*range(30), *range(31, 60)])),
}


@pytest.mark.parametrize("copy", COPIES)
@pytest.mark.parametrize("together", [False, True])
def test_a_changed_export_of_the_same_traffic_is_asked_about(traffic, copy, together):
    rows = exported()[: len(COPIES[copy]) - 1 if "zone" in copy else 60]
    logs = [traffic.write("1.csv", EVENTS, *rows), traffic.write("2.csv", *COPIES[copy])]
    if not together:
        traffic.add(logs.pop(0))
    refused(traffic, logs)
    assert sum(traffic.add(logs, replace=True).values()) == len(rows)


def test_a_midday_tally_beside_the_days_is_asked_about(traffic):
    midday = traffic.write(
        "a.csv", TALLY, *(f"2026-03-02,query {n},{n % 4 + 1}" for n in range(20))
    )
    whole = traffic.write(
        "b.csv", TALLY, *(f"2026-03-02,query {n},{n % 7 + 5}" for n in range(2, 30))
    )
    refused(traffic, [midday, whole])


def test_another_log_of_the_same_time_and_queries_is_asked_about(traffic):
    traffic.add(traffic.write("web.csv", EVENTS, *exported()))
    app = exported("2026-03-02 {hour:02}:{minute:02}:40,", rows=range(20, 45))
    refused(traffic, app := traffic.write("app.csv", EVENTS, *app, *app))
    assert sum(traffic.add(app, source="app").values()) == 110


def test_a_log_given_again_with_outcomes_counts_once_and_has_them(traffic):
    log = traffic.write("log.csv", "query,mood", "a,sad", "b,glad")
    traffic.add(log)
    assert traffic.add(log, failed={"mood": "sad"}) == {"a": 1, "b": 1}
    assert traffic.ledger.counted().collect()["failed"].to_list() == [True, False]


@pytest.mark.parametrize("time", ["", "T09:{:02}"])
@pytest.mark.parametrize("order", [1, -1])
def test_a_rating_that_only_a_later_export_has_is_counted(traffic, time, order):
    def export(name, *ratings):
        rows = (f"2026-03-0{n + 1}{time.format(n)},q{n},{each}" for n, each in enumerate(ratings))
        return traffic.write(name, "date,query,feedback", *rows)

    logs = export("early.csv", "down", "", ""), export("late.csv", "down", "down", "up", "down")
    for log in logs[::order]:
        traffic.add(log)
    rows = traffic.ledger.counted().sort("key").collect()
    assert rows["failed"].to_list() == [True, True, False, True]


def stream(days, queries=30):
    """An event every 17 minutes, with a query that comes by chance."""
    start, number = datetime(2026, 3, 1), pl.int_range(days * 85)
    time = pl.lit(start) + pl.duration(seconds=number * 1_021)
    return pl.select(date=time, query=pl.format("query {}", number.hash(1) % queries))


@pytest.mark.parametrize(
    "change", [pl.col("date") - timedelta(hours=8), pl.col("date").dt.truncate("1m")]
)
@pytest.mark.parametrize("choice", [{"replace": True}, {"source": "web"}])
@pytest.mark.parametrize("window", [slice(0, 300), slice(500, 1_190)])
def test_a_window_on_another_clock_replaces_only_its_own_events(traffic, change, choice, window):
    events = stream(14).filter(pl.col("date").dt.second() > 0)
    traffic.add(events[:850], source=choice.get("source"))
    assert sum(traffic.add(events[window].with_columns(change), **choice).values()) == max(
        850, min(window.stop, len(events))
    )


def test_a_repeat_of_a_log_of_a_few_buttons_is_asked_about(traffic):
    traffic.add(events := stream(6, queries=8).select("query"))
    refused(traffic, pl.concat([events[:200], events[201:]]))


def test_weeks_whose_ends_overlap_by_minutes_add_up(traffic):
    """An export by conversation runs on a little into the next week."""

    chance = random.Random(0)

    def week(first):
        hours = [chance.uniform(1, 168) for _ in range(2_000)]
        hours += [end + chance.uniform(0, 0.3) for end in (0, 168) for _ in range(50)]
        times = (datetime(2026, 3, first) + timedelta(hours=hour) for hour in sorted(hours))
        rows = (f"{time:%F %T},question {chance.randrange(15)}" for time in times)
        return traffic.write(f"week {first}.csv", EVENTS, *rows)

    traffic.add(week(1))
    assert sum(traffic.add(week(8)).values()) == 2 * 2_100
