"""Reports and chats as other tools export them."""

import json
from pathlib import Path

import polars as pl
import pytest
from log_rows import read

from intentory import IntentoryError
from intentory.formats.sources import each_source

CASES = Path(__file__).parent / "cases"


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("google_ads.csv", [("red shoes", 10)]),
        ("ga4_site_search.csv", [("red shoes", 50), ("hat", 10)]),
        ("search_console_ja.csv", [("赤い靴", 290), ("帽子", 37)]),
        ("matomo.csv", [("red shoes", 50), ("hat", 5)]),
        ("ubi.ndjson", [("red shoes", 1)]),
        ("chat_messages.jsonl", [("where is my order", 1), ("cancel it", 1)]),
        ("rasa_tracker.json", [("hello there", 1)]),
    ],
)
def test_exports_go_in_unedited(name, rows, blocks):
    assert read(CASES / name, "text", "count") == rows


@pytest.mark.parametrize(
    ("rows", "kept"),
    [
        ("Total,12\na,7\nb,5", "a b"),
        ("Total,90\na,7\nb,5", "a b"),
        ("a,7\nb,5\nGrand total,9", "a b"),
        ("a,7\nb,5\n总计：帐号,90\nTotal: Other,1", "a b"),
        ("Total,9\na,7\nb,5", "Total a b"),
        ("total,90\na,7\ntotal cost,97", "total a total cost"),
        ("a,7\nTotal: recall,1\nb,5", "a Total: recall b"),
        ("(not set),90\na,1", "a"),
    ],
)
def test_totals_go_and_queries_like_them_stay(rows, kept, file, blocks):
    assert " ".join(read(file("log.csv", f"query,count\n{rows}\n"), "text")) == kept


@pytest.mark.parametrize("name", ["hits", "Sessions", "Anzahl", "Number of uses", "user_count"])
def test_a_tally_with_an_unknown_count_column_is_ambiguous(name, file):
    path = file("log.csv", f'query,{name}\na,"1,200"\nb,3\n')
    with pytest.raises(IntentoryError, match=f"--count-column '{name}'"):
        read(path)
    assert read(path, "count", count_column=name) == [1200, 3]
    assert read(path, "count", count_column="none") == [1, 1]


@pytest.mark.parametrize(
    "table",
    [
        "query,hits\na,9\na,9",
        "userId,query\n71,a\n9,b",
        "account,query\n71,a\n9,b",
        ",query\n1,a\n2,b",
        "query,label\na,7\nb,3",
        "query,hits,timestamp\na,9,2024-03-01 10:00\nb,4,2024-03-01 10:05",
        "text,time\na,31000\nb,45000",
        "text,time\na,12\nb,0.4",
    ],
)
def test_other_numbers_are_not_counts_or_dates(table, file):
    assert read(file("log.csv", table), "count") == [1, 1]
    assert "timestamp" in table or read(file("log.csv", table), "day") == [None, None]


def test_a_slash_starts_a_payload_in_a_chat_and_a_search_elsewhere(file):
    rows = '\n/sil\n/session_start\n/affirm\n/a{"b":1}\n'
    assert read(file("log.csv", "query" + rows), "text") == ["/sil"]
    assert read(file("log.csv", "message" + rows), "text") == []


@pytest.mark.parametrize(
    ("column", "user", "bot", "advice"),
    [
        ("speaker_role", "Customer", "Agent", "speaker_role=Customer"),
        ("authorRole", "customer", "agent", "authorRole=customer"),
        ("participant", "END_USER", "AUTOMATED_AGENT", "participant=END_USER"),
        ("is_user", "True", "False", "is_user=True"),
        ("is_bot", "0", "1", "is_bot=0"),
        ("author", "Ann Talbot", "Bot", "'author!=Bot'"),
        ("from", "ann", "ShopBot", "'from!=ShopBot'"),
        ("wer", "user", "bot", "wer=user"),
    ],
)
def test_speakers_are_known_by_name_or_by_value(column, user, bot, advice, file):
    path = file("chat.csv", f"{column},text\n{bot},Welcome\n{user},hi\n")
    with pytest.raises(IntentoryError, match=f"--where {advice},"):
        read(path)
    assert read(path, "text", where={column: [user]}) == ["hi"]


def test_a_user_called_admin_is_no_bot(file):
    assert len(read(file("log.csv", "user,query\nadmin,hat\n" + "ann,cap\n" * 30))) == 31


def test_a_folder_of_several_reports_is_not_one_export(file, tmp_path):
    for name, query in (("a.csv", "Hat"), ("b.csv", "cap")):
        file(name, f"Query,Clicks,Impressions,CTR,Position\n{query},1,4,25%,1\n")
    assert len(each_source(tmp_path)) == 2


def test_a_log_of_users_alone_needs_no_filter(file):
    assert read(file("chat.csv", "role,text\nuser,hi\n"), "text") == ["hi"]


TURNS = [
    {"role": "system", "content": "Be brief"},
    {"role": "user", "content": [{"type": "text", "text": "my card"}, {"type": "image_url"}]},
    {"role": "assistant", "content": "Your name?", "meta": {"a": 1}},
    {"role": "tool", "content": "{}", "meta": [1]},
    {"role": "user", "content": "ann"},
    {"role": "user", "content": "hello?"},
]
SAID = [("my card", None), ("ann", "Your name?"), ("hello?", None)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", lines({"messages": TURNS}, {"messages": TURNS})),
        ("a.jsonl", lines(TURNS, TURNS)),
        ("a.json", json.dumps([{"id": 1, "tags": [], "data": {"verlauf": TURNS}}] * 2)),
        ("a.json", json.dumps({"count": 2, "chats": [{"turns": TURNS}] * 2})),
        ("a.json", json.dumps({"x": {"log": TURNS}, "y": {"log": TURNS}})),
    ],
)
@pytest.mark.parametrize("where", [{}, {"role": "user"}])
def test_nested_conversations(name, content, where, file, blocks):
    path = file(name, content)
    assert read(path, "text", "prompt", where=where) == SAID * 2
    assert read(path, "conversation", where=where) == ["1"] * 3 + ["2"] * 3


def test_a_tracker_in_which_only_the_bot_spoke(file):
    assert read(file("a.jsonl", lines({"events": [{"event": "bot", "text": "Hi!"}]}))) == []


def test_a_turn_in_each_line_may_nest_its_text_and_its_speaker(file):
    turns = [{"author": {"role": each["role"]}, "content": each["content"]} for each in TURNS]
    path = file("a.jsonl", lines(*turns))
    with pytest.raises(IntentoryError, match=r"--where author\.role=user"):
        read(path)
    assert read(path, "text", where={"author_role": "user"}) == [text for text, _ in SAID]


def test_a_date_that_is_an_object_is_named(file):
    with pytest.raises(IntentoryError, match=r"`time` .* not text"):
        read(file("a.jsonl", lines({"text": "hi", "time": {"ms": 4}})))


def test_rows_in_a_wrapper_are_no_conversation(file):
    path = file("a.json", '{"result": {"items": [{"query": "NaN", "count": 3}]}}')
    assert read(path, "text", "count", "conversation") == [("NaN", 3, None)]


def test_conversations_in_memory_and_in_parquet(tmp_path):
    records = [{"messages": TURNS[-2:]}]
    pl.DataFrame(records).write_parquet(path := tmp_path / "a.parquet")
    assert read(records, "text") == read(path, "text") == ["ann", "hello?"]


def test_nested_speakers_that_are_not_known_are_asked_about(file):
    turns = [{"speaker": "A", "text": "hi"}, {"speaker": "B", "text": "hello"}]
    with pytest.raises(IntentoryError, match="--where speaker=VALUE"):
        read(file("a.jsonl", lines({"turns": turns})))


def test_flat_conversations_may_be_shuffled(file, blocks):
    path = file(
        "chat.csv",
        "conversation_id,turn,role,text\nx,10,user,ann\ny,1,user,hi\nx,9,bot,Name?\ny,2,bot,Yes?\n",
    )
    found = read(path, "conversation", "turn", "text", "prompt", where={"role": "user"})
    assert found == [("x", 10, "ann", "Name?"), ("y", 1, "hi", None)]


def test_turn_numbers_as_pandas_writes_them(file):
    path = file("chat.csv", "conversation_id,turn,text\nx,2.0,b\nx,1.0,a\n")
    assert read(path, "turn") == [2, 1]


@pytest.mark.parametrize("gap", ["", "n/a", "NaN", "#N/A"])
def test_a_turn_without_a_number_follows_the_row_above(gap, file):
    rows = f"x,20,user,ann\nx,10,user,hi\nx,{gap},bot,Name?\n"
    path = file("chat.csv", f"conversation_id,turn,role,text\n{rows}")
    assert read(path, "text", "prompt", where={"role": "user"}) == [("ann", "Name?"), ("hi", None)]


def test_fields_of_turns_may_come_late_change_type_or_hold_half_a_character(monkeypatch):
    monkeypatch.setattr("intentory.formats.tables.records.spooling._BATCH", 1)
    extras = [{}, {"tags": "a"}, {"tags": ["b", "a"], "\ud83d": 1}, {"tags": []}]
    turns = [{"role": "user", "content": f"{n}\ud83d"} | each for n, each in enumerate(extras)]
    assert read([{"messages": turns}], "text", where={"tags": "a"}) == ["1?", "2?"]


def test_a_reply_beside_its_query_prompts_the_next(file):
    path = file("chat.csv", "session_id,query,response\n7,my card,Name?\n8,hi,Hello\n7,ann,Done\n")
    assert read(path, "turn", "prompt") == [(0, None), (1, None), (2, "Name?")]


def test_a_search_session_is_no_conversation(file):
    assert read(file("log.csv", "session_id,query\n7,hat\n"), "conversation") == [None]


def test_an_unused_field_of_mixed_types_stops_nothing(file, blocks):
    values = [3, {"a": 1}, ["a"], None, "x", [{"b": 2}], {"a": [1]}, True, [[1], 2], float("nan")]
    for some in (values, values[::-1], values[1:3], values[2:6:3], values[1:7:5]):
        records = [{"text": "hi", "count": 2, "extra": value} for value in some]
        for path in (file("a.jsonl", lines(*records)), file("a.json", json.dumps(records))):
            assert read(path, "text", "count") == [("hi", 2)] * len(some)


@pytest.mark.parametrize("apart", [True, False])
def test_ubi_searches_get_their_clicks(apart, file, tmp_path):
    def event(action, target):
        attributes = {"object": {"object_id": target}}
        return {"action_name": action, "query_id": "1", "user_query": "hat"} | {
            "event_attributes": attributes
        }

    action = {"index": {"_index": "ubi"}}
    searches = lines(
        *(action, {"query_id": "1", "user_query": "hat", "query": {"match": {}}}),
        *(action, {"query_id": "2", "user_query": "cap", "query": "{}"}),
    )
    events = lines(action, event("impression", "A"), event("click", "B"), event("item_click", "C"))
    file("queries.ndjson", searches if apart else events + searches)
    if apart:
        file("events.ndjson", events)
    (source,) = each_source(tmp_path)
    assert read(source) == [("hat", "B", 1, 1), ("hat", "C", 0, 1), ("cap", None, 1, 0)]
