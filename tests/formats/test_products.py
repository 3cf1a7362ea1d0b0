"""Help desks', bots' and LLM apps' logs, in samples written from their documented shapes."""

import gzip
import json
import tracemalloc
import zipfile
from datetime import datetime
from email.message import EmailMessage

import polars as pl
import pytest
from log_rows import read

from intentory import IntentoryError, ReadOptions
from intentory.formats.examples import read_examples
from intentory.formats.logs import read_log
from intentory.formats.sources import each_source
from intentory.formats.tables.records.products import Product

AT, EPOCH = "2025-01-02T10:00:00Z", 1735812000


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def lex(text, missed):
    reply = [{"contentType": "PlainText", "content": "Which?"}]
    fields = {"timestamp": AT, "sessionId": "1", "messages": reply, "missedUtterance": missed}
    return fields | {"inputTranscript": text}


def cx(turn, text, match):
    result = {"text": text, "responseMessages": [{"text": {"text": ["Which?"]}}]}
    return {"conversation_name": "s/1", "turn_position": turn, "request_time": AT} | {
        "request": {"queryInput": {"text": {"text": text}}},
        "response": {"queryResult": result | {"match": {"matchType": match}}},
    }


def activity(role, text, **more):
    return {
        "type": "message",
        "timestamp": EPOCH,
        "from": {"id": "x", "role": role},
        "text": text,
    } | more


def chatwoot(kind, sender, text, **more):
    fields = {"content": text, "message_type": kind, "conversation_id": 2, "created_at": EPOCH}
    return fields | {"sender": {"type": sender}} | more


def freshdesk(text, incoming, private=False):
    fields = {"body": f"<div>{text}</div>", "ticket_id": 1, "created_at": AT}
    return fields | {"incoming": incoming, "private": private}


def intercom(author, text, **more):
    return {"body": f"<p>{text}</p>", "author": {"type": author}} | more


def node(role, text, parent):
    content = {"content_type": "text", "parts": [{"asset_pointer": "file"}, text]}
    return {"parent": parent, "message": {"author": {"role": role}, "content": content}}


def slack(text, ts, **more):
    return {"type": "message", "text": text, "ts": f"{EPOCH}.00{ts}", "user": "A"} | more


SYSTEM, FIRST, REPLY, SECOND = (
    {"role": role, "content": text}
    for role, text in zip(
        ("system", "user", "assistant", "user"),
        ("Be brief", "my card", "Which?", "visa"),
        strict=True,
    )
)
TOOL = [{"role": "assistant", "tool_calls": [{"id": "1"}]}, {"role": "tool", "content": "ok"}]
CALLS = [[SYSTEM, FIRST], [SYSTEM, FIRST, *TOOL], [SYSTEM, FIRST, *TOOL, REPLY, SECOND]]


def spans(attributes):
    each = [
        {"traceId": "aab"[n], "startTimeUnixNano": f"{EPOCH}00000000{n}"}
        | {
            "attributes": [
                {"key": k, "value": {"stringValue": v}} for k, v in attributes(call).items()
            ]
        }
        for n, call in enumerate(CALLS)
    ]
    return [{"resourceSpans": [{"scopeSpans": [{"spans": [{"traceId": "a"}, *each[::-1]]}]}]}]


def in_parts(call):
    parts = [
        {"role": m["role"], "parts": [{"type": "text", "content": m.get("content")}]} for m in call
    ]
    return {"gen_ai.input.messages": json.dumps(parts)}


def numbered(call):
    return {f"gen_ai.prompt.{n}.{k}": str(v) for n, m in enumerate(call) for k, v in m.items()}


def langfuse(id, given, **more):
    return {"id": id, "timestamp": AT, "sessionId": "s", "input": given, "output": "Which?"} | more


THREAD = {"thread_ts": f"{EPOCH}.001", "parent_user_id": "A"}
BOT = {"channelId": "web", "conversation": {"id": "c"}}
LOGS = {
    "Amazon Lex V2": [lex("my card", True), lex("visa", False)],
    "Dialogflow CX": [cx(1, "my card", "NO_MATCH"), cx(2, "visa", "INTENT")],
    "Copilot Studio": [
        {
            "content": {
                "activities": [
                    activity(1, "my card"),
                    {"type": "trace", "valueType": "UnknownIntent", "from": {"role": 0}},
                    activity(0, "Which?"),
                    activity(1, "visa"),
                ]
            }
        }
    ],
    "Bot Framework": [
        activity("user", "joined", type="event", **BOT),
        activity("user", "my card", **BOT),
        activity("bot", "Which?", **BOT),
        activity(None, "visa", recipient={"role": "bot"}, **BOT),
    ],
    "Chatwoot": [
        chatwoot(0, "contact", "my card"),
        chatwoot(1, "user", "Which?"),
        chatwoot(1, "user", "a note", private=True),
        chatwoot(2, None, "Assigned to Sam"),
        chatwoot("incoming", "contact", "visa"),
    ],
    "Freshdesk conversations": [
        freshdesk("my card", True),
        freshdesk("Which?", False),
        freshdesk("a note", True, True),
        freshdesk("visa", True),
    ],
    "Intercom": [
        {"id": "1", "created_at": EPOCH, "source": intercom("lead", "my card", subject="")}
        | {
            "conversation_parts": {
                "conversation_parts": [
                    intercom("bot", "Which?"),
                    intercom("admin", "a note", part_type="note"),
                    intercom("user", "visa"),
                ]
            }
        }
    ],
    "Slack": [
        slack("<@A> has joined the channel", 0, subtype="channel_join"),
        slack("<@B> my <https://a.com|card>", 1),
        slack("Which?", 2, user="B", **THREAD),
        slack("visa", 3, **THREAD),
        slack("Deployed", 4, bot_id="X"),
    ],
    "ChatGPT": [
        {"create_time": EPOCH, "current_node": "e"}
        | {
            "mapping": {
                "e": node("user", "visa", "c"),
                "d": node("user", "vsia", "c"),
                "c": node("assistant", "Which?", "b"),
                "b": node("user", "my card", "a"),
                "a": {"parent": None, "message": None},
            }
        }
    ],
    "OpenTelemetry, in parts": spans(in_parts),
    "OpenTelemetry, numbered": spans(numbered),
    "Langfuse": [langfuse("b", {"messages": CALLS[2]}), langfuse("a", CALLS[0])],
    "Langfuse observations": [
        {"traceId": "aab"[n], "type": "GENERATION", "startTime": AT, "input": json.dumps(call)}
        for n, call in enumerate(CALLS)
    ],
    "calls to a model": [{"timestamp": AT, "request": {"messages": call}} for call in CALLS],
}


def as_csv(records):
    cells = [{k: v if isinstance(v, str) else json.dumps(v) for k, v in r.items()} for r in records]
    return pl.DataFrame(cells).write_csv().replace("true,", "TRUE,")


@pytest.mark.parametrize("write", [json.dumps, lambda r: json.dumps({"data": r}), None, as_csv])
@pytest.mark.parametrize("product", LOGS)
def test_only_the_users_turns_are_read_and_each_once(product, write, file):
    records = LOGS[product]
    name = "a.csv" if write is as_csv else "a.json" if write else "a.jsonl"
    path = file(name, write(records) if write else lines(*records))
    assert read(path, "text", "prompt") == [("my card", None), ("visa", "Which?")]
    assert read(path, "time")[0].replace(microsecond=0) == datetime(2025, 1, 2, 10)
    assert read_log(path, ReadOptions()).columns.startswith(product.partition(",")[0])


@pytest.mark.parametrize("product", ["Amazon Lex V2", "Dialogflow CX", "Copilot Studio"])
def test_a_bots_own_fallback_is_an_outcome(product):
    assert read(LOGS[product], "failed") == [True, False]


def test_a_transcript_after_a_spreadsheet(file, caplog):
    header, row = as_csv(LOGS["Copilot Studio"]).splitlines()
    path = file("a.csv", f"{header.upper()}\n{row}\n".replace('role"": 1', 'role"": 1.0'))
    assert read(path, "text") == ["my card", "visa"]
    assert read(file("a.csv", f'{header}\n{row}\n{row[:36]}"\n'), "text") == ["my card", "visa"]
    assert "left unread in 1 row, the first at 3" in caplog.text


def test_numbers_for_roles_are_asked_about():
    with pytest.raises(IntentoryError, match="who speaks"):
        read([{"log": [{"from": {"role": n}, "text": "hi"} for n in (0, 1)]}])


def test_a_langfuse_trace():
    thumb = {"name": "user-feedback", "value": 0}
    template = [{"role": "user", "content": "Context: cards. Question: my card"}]
    calls = [{"type": "GENERATION", "input": call} for call in (CALLS[0], CALLS[1], template)]
    traces = [
        langfuse("a", "visa", scores=[thumb], observations=calls),
        langfuse("b", {"question": "visa"}, scores=[thumb | {"value": 1}]),
        {"trace": langfuse("c", None), "observations": calls},
    ]
    found = sorted(read(traces, "text", "failed"))
    assert found == [("my card", None), ("visa", False), ("visa", True)]


def test_users_who_say_the_same_are_not_merged():
    calls = [CALLS[0], CALLS[0], CALLS[2], CALLS[2], CALLS[2]]
    traces = [langfuse(str(n), call, sessionId=None) for n, call in enumerate(calls)]
    assert sorted(read(traces, "text")) == ["my card"] * 3 + ["visa"] * 3
    again = [langfuse(str(n), [FIRST, REPLY] * n + [FIRST]) for n in range(3)]
    assert read(again, "text") == ["my card"] * 3


TICKETS = {
    "tickets": {"subject": "Card", "description": "It is lost", "requester_id": 7, "type": "x"}
    | {"url": "https://a.example/api/v2/tickets/2.json", "satisfaction_rating": {"score": "bad"}},
    "results": {"subject": "Card", "description": "<div>It is lost</div>", "requester_id": 7}
    | {"fr_escalated": False, "is_escalated": True, "type": "x"},
    "records": {"attributes": {"type": "Case"}, "Subject": "Card", "Description": "It is lost"}
    | {"IsEscalated": True, "Type": "x"},
}


@pytest.mark.parametrize("key", TICKETS)
def test_tickets(key, file):
    page = {key: [TICKETS[key]], "count": 9, "users": []}
    for path, n in (file("a.json", json.dumps(page)), 1), (file("a.jsonl", lines(page, page)), 2):
        assert (
            read(path, "text", "url", "count", "failed")
            == [("Card\n\nIt is lost", None, 1, True)] * n
        )
        examples = read_examples(path, ReadOptions(label_column="type"))
        assert examples.rows() == [("Card\n\nIt is lost", "x")] * n


def test_comments_that_do_not_say_who_the_customer_is():
    said = [(1, "my card", True), (2, "Which?", True), (1, "a note", False)]
    comments = [{"author_id": who, "body": text, "public": public} for who, text, public in said]
    with pytest.raises(IntentoryError, match=r"who speaks .*\(1, 2\)"):
        read(comments)
    for where in ({"role!": 2}, {"author_id": 1}):
        assert read(comments, "text", where=where) == ["my card"]


@pytest.mark.parametrize(
    "start", ["13/01/2025, 9:05 p. m. - ", "[13.01.25, 21:05:00] ", "1/13/25, 9:05\u202fPM - "]
)
def test_whatsapp(start, file, blocks):
    said = [
        "Ann joined",
        "Ann: my card:\nlost",
        "Shop: Which?",
        "Ann: <Media omitted>",
        "Ann: visa",
    ]
    path = file("chat.txt", "".join(f"{start}{each}\n" for each in said))
    with pytest.raises(IntentoryError, match=r"\(Ann, Shop\)"):
        read(path)
    at = datetime(2025, 1, 13, 21, 5)
    found = read(path, "text", "prompt", "time", where={"role!": "Shop"})
    assert found == [("my card:\nlost", None, at), ("visa", "Which?", at)]


def test_a_transcript_in_a_text_file(file):
    path = file("a.txt", "User: my card\nBot: Which?\nUser: visa\nBot: Done\n\nUser: hi\n")
    assert read(path, "text", "prompt") == [("my card", None), ("visa", "Which?"), ("hi", None)]
    assert len(read(path, layout="lines")) == 5
    assert len(read(file("a.txt", "user: not found\n2025-01-02 10:00 - hi\n"))) == 2


@pytest.mark.parametrize("failed", [None, {"feedback": "down"}])
def test_a_calls_rating_is_of_its_last_turn(failed):
    calls = [
        {"session_id": 1, "messages": CALLS[0], "feedback": "up"},
        {"session_id": 1, "messages": CALLS[2], "feedback": "down"},
    ]
    assert read(calls, "text", "failed", failed=failed) == [("my card", False), ("visa", True)]


def test_a_traced_row_with_a_text_of_its_own_is_a_row():
    assert read([{"text": "hi", "trace_id": "a", "attributes": {"b": 1}}], "text") == ["hi"]


def test_a_product_is_looked_for_only_at_the_start_of_a_long_page(file, monkeypatch):
    looked_at = set()
    monkeypatch.setattr(Product, "at", lambda _, key, record: looked_at.add(record.get("query")))
    path = file("a.json", json.dumps({"data": [{"query": f"q{n}"} for n in range(1000)]}))
    assert len(read(path)) == 1000
    assert "q0" in looked_at and "q999" not in looked_at


def test_slacks_export_is_one_log(file, tmp_path):
    with zipfile.ZipFile(tmp_path / "slack.zip", "w") as archive:
        for name in ("users.json", "help/2025-01-02.json", "random/2025-01-02.json"):
            content = json.dumps([slack("a &lt; b", 1)] if "/" in name else [{"name": "Ann"}])
            archive.write(file(f"slack/{name}", content), name)
    for name in ("slack", "slack.zip"):
        (source,) = each_source(tmp_path / name)
        assert read(source, "text") == ["a < b"] * 2
        assert read(source, "text", where={"channel": "help"}) == ["a < b"]


def mail(sender, to, body, subtype="plain", **headers):
    message = EmailMessage()
    given = {"From": sender, "To": to, "Subject": "卡", "Date": "Thu, 2 Jan 2025 10:00:00 +0800"}
    for name, value in (given | headers).items():
        message[name.replace("_", "-")] = value
    message.set_content(body, subtype, charset="gb18030")
    message.add_attachment(b"\0", "image", "png")
    return b"From x Thu Jan  2 10:00:00 2025\n" + bytes(message) + b"\n"


def test_a_mailbox(file, blocks):
    ann, desk, reply = "Ann <ann@a.example>", "help@b.example", {"In_Reply_To": "<1>"}
    box = mail(ann, desk, "<p>丢了</p>", "html", Message_ID="<1>")
    box += mail("sam@b.example", ann, "Which?", **reply) + mail(ann, desk, "visa", **reply)
    box += mail(desk, ann, "Done", **reply) + mail(ann, desk, "Away", Auto_Submitted="auto-replied")
    for path in file("a.mbox", box), file("a.mbox.gz", gzip.compress(box)), file("mbox", box):
        assert read(path, "text", "prompt") == [("卡\n\n丢了", None), ("卡\n\nvisa", "Which?")]
        assert read(path, "time")[0] == datetime(2025, 1, 2, 10)


UNKNOWN = [
    {
        "ask": {"words": "my card", "标签": ["a", "b"]},
        "messages": [{"content": "Sorry, say again?"}],
    },
    {"ask": {"words": "visa"}, "marks": [{"name": "thumb", "value": 0}], "n": {"times": 3}},
]


@pytest.mark.parametrize(("name", "write"), [("a.json", json.dumps), ("a.csv", as_csv)])
def test_texts_are_never_taken_on_a_guess_and_paths_name_them(name, write, file):
    path = file(name, write(UNKNOWN))
    with pytest.raises(IntentoryError, match=r"--text-column.*`ask\.words`"):
        read(path)
    named = {"text_column": "ask.words", "count_column": "n.times"}
    failed = {"marks[?name=='thumb'].value": 0}
    found = read(path, "text", "count", "failed", failed=failed, **named)
    assert found == [("my card", 1, None), ("visa", 3, True)]
    assert read(path, "text", where={"ask.标签": "b"}, **named) == ["my card"]
    with pytest.raises(IntentoryError, match=r"no `ask\.word`"):
        read(path, text_column="ask.word")


def test_a_cell_of_json_is_no_query_unless_a_user_pasted_it(file):
    with pytest.raises(IntentoryError, match=r"--text-column.* `message\.said`"):
        read(file("a.csv", as_csv([{"message": {"said": "my card"}}])))
    texts = ["my card", '{"text": 1, "b": 2}', "visa", '{"a": 1}', "hi"]
    assert read(pl.DataFrame({"message": texts}), "text") == texts


def test_a_path_through_a_list_gives_a_row_for_each_item():
    records = [
        {"log": [{"said": "my card", "k": 1}, {"said": "Which?", "k": 2}, {"said": "visa", "k": 1}]}
    ]
    for options in (
        {"text_column": "log[].said", "where": {"log[].k": 1}},
        {"text_column": "log[?k==`1`].said"},
    ):
        assert read(records, "text", **options) == ["my card", "visa"]
    assert read(records, "text", text_column="log[-1].said") == ["visa"]
    assert read([{"asked": ["a", "b"]}], "text", text_column="asked[]") == ["a", "b"]
    with pytest.raises(IntentoryError, match="who speaks"):
        read([{"log": [FIRST, REPLY | {"role": "Sam"}]}], text_column="log[].content")


@pytest.mark.parametrize("wrapped", [False, True])
def test_a_large_json_file_streams(wrapped, file, monkeypatch):
    monkeypatch.setattr("intentory.formats.files.BLOCK", 20_000)
    monkeypatch.setattr("intentory.formats.tables.records.json_files._WHOLE", 20_000)
    records = [{"messages": [SYSTEM | {"tools": {"a": [{"b": "x" * 5000}]}}, FIRST, REPLY]}] * 2000
    text = json.dumps({"data": records, "more": False} if wrapped else records, indent=1)
    path = file("a.json", text)
    tracemalloc.start()
    log = read_log(path, ReadOptions())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(log.kept.collect()) == 2000 and peak < len(text) / 2
    with pytest.raises(IntentoryError, match=f"line {text[:-9].count(chr(10)) + 1:,}, is not JSON"):
        read(file("a.json", text[:-9]))
