"""Requests are told from small talk, answers and junk. The conversations are model-written."""

from itertools import cycle

import polars as pl
import pytest
from fakes import FakeEncoder, labelled

import intentory
from intentory.text.kinds import Prompt, prompt_codes

ENGLISH = {
    "hello": ["hi", "Hello there!", "hiii", "good morning sir", "hey Priya"],
    "request": [
        *("i want to cancel my order", "where is my parcel", "my card was stolen"),
        *("track order 558812", "the app keeps freezing", "can you resend the invoice"),
        *("hi, my name is Anna and i need a refund", "my order 99812 never arrived"),
    ],
    "answer": [
        *(
            "john smith",
            "my name is Zoltan Vexley",
            "4821",
            "it is 12 elm street",
            "ann@example.com",
        ),
        *("order number AB-77120", "kavinraj", "23rd june", "five five five one two"),
    ],
    "bye": ["ok thanks", "no that's all", "yes please", "thank you so much for your help", "okbye"],
}
CHINESE = {
    "hello": ["你好", "您好，在吗", "哈喽", "在嗎？"],
    "request": [
        *("我要退货", "快递怎么还没到", "帮我查一下订单", "发票可以开吗"),
        *("订单558812还没发货", "你好，我想修改收货地址", "会员自动续费太坑了"),
    ],
    "answer": [
        *("张伟", "我叫欧阳晓明", "13800138000", "订单号是20260301887", "北京市朝阳区建国路88号"),
        *("尾号六六二八", "李娜", "明天下午三点"),
    ],
    "bye": ["好的，谢谢", "没有了", "嗯嗯", "謝謝您的幫助", "再见", "好的"],
}


def chat(script):
    """conversation_id, text and kind."""
    kinds = {"hello": "small_talk", "bye": "small_talk"}
    lines = {part: cycle(texts) for part, texts in script.items()}
    rows = [
        (f"c{number}", next(lines[part]), kinds.get(part, part))
        for number in range(24)
        for part in ("hello", "request", "answer", "answer", "bye")
    ]
    return pl.DataFrame(rows, ["conversation_id", "text", "kind"], orient="row")


@pytest.fixture
def discover(tmp_path):
    return lambda log, **more: intentory.discover(
        log, tmp_path / "w", encoder=FakeEncoder(), **more
    )


def kinds_in(work):
    return dict(work.queries.select("text", "kind").rows())


@pytest.mark.parametrize("script", [ENGLISH, CHINESE], ids=["english", "chinese"])
@pytest.mark.parametrize("columns", [["text"], ["conversation_id", "text"]], ids=["flat", "ids"])
def test_each_turn_of_a_chat_gets_its_kind(discover, script, columns):
    log = chat(script)
    work = discover(log.select(columns))
    assert kinds_in(work) == dict(log.select("text", "kind").rows())
    own = work.queries.join(work.clusters.select("cluster", main="kind"), on="cluster")
    assert (own["kind"] == own["main"]).all()


def test_searches_are_requests_however_short(discover):
    searches = ["shoes", "paris", "sarah", "iphone 15", "ps5", "nice", "hello kitty", "no sugar"]
    searches += [
        "thank you cards",
        "invoice 2024",
        "张家界",
        "高血压",
        "姓名测试",
        "help",
        "rtx 4090",
    ]
    assert set(kinds_in(discover(searches)).values()) == {"request"}


def test_the_agents_question_makes_a_word_an_answer(discover):
    def conversation(*turns):
        roles = cycle(["assistant", "user"])
        return {"messages": [{"role": next(roles), "content": turn} for turn in turns]}

    log = [
        conversation("How can I help?", "shoes", "Which colour would you like?", "navy blue"),
        conversation("How can I help?", "boots", "What size?", "can i talk to a human"),
        conversation("How can I help?", "coats", "Anything else?", "gift cards"),
    ]
    kinds = kinds_in(discover(pl.DataFrame(log)))
    assert [text for text, kind in kinds.items() if kind != "request"] == ["navy blue"]


@pytest.mark.parametrize(("opens_so", "kind"), [(False, "answer"), (True, "request")])
def test_a_late_wish_with_a_number_follows_up_unless_conversations_open_so(
    discover, opens_so, kind
):
    openers = [*ENGLISH["request"], *["i need 3 new tyres"] * 8 * opens_so]
    log = chat(ENGLISH | {"request": openers, "bye": [*ENGLISH["bye"], "i need 20 blue mugs"]})
    assert kinds_in(discover(log.drop("kind")))["i need 20 blue mugs"] == kind


def test_what_only_ever_follows_a_request_is_an_answer_unless_it_asks(discover):
    sizes = [f"{start}{size} gb data" for start in ("", "i want ") for size in (5, 10, 20)]
    plans, later = [*sizes, "the unlimited data plan"], "can i talk to a human"
    log = chat(ENGLISH | {"answer": [*ENGLISH["answer"][:4], *plans], "bye": ["thanks", later]})
    kinds = kinds_in(discover(log.drop("kind")))
    assert {kinds[text] for text in plans} == {"answer"}
    assert {kinds[text] for text in [*ENGLISH["request"], later]} == {"request"}


def test_a_correction_outlasts_later_runs_and_frees_the_query(discover):
    work = discover(chat(ENGLISH).select("text"))
    work.set_kind(["kavinraj"], "request")
    work = discover(["hi again"])
    query = work.queries.filter(text="kavinraj")
    assert query["kind"].item() == "request"
    assert work.clusters.filter(cluster=query["cluster"].item())["kind"].item() == "request"


def test_answers_outside_the_sample_are_no_requests(discover):
    requests = labelled("refund", "password")["text"].to_list()
    answers = [f"my account number is {number}" for number in range(7_001, 7_400)]
    queries = discover([*requests, *answers, "hi"], sample=100).queries
    assert queries.filter(kind="answer")["cluster"].n_unique() == 1
    assert set(queries.filter(kind="request")["text"]) == set(requests)
    assert queries.filter(kind="request")["cluster"].n_unique() >= 2


def test_with_a_number_of_clusters_small_talk_takes_one(discover):
    clusters = discover(chat(ENGLISH).select("text"), clusters=5).clusters
    assert sorted(clusters["kind"]) == ["answer", "request", "request", "request", "small_talk"]


def test_an_agents_turn_is_coded_by_its_last_question():
    turns = {
        None: Prompt.NONE,
        "Hi, I'm Sam. How may I help you today?": Prompt.REQUEST,
        "Done! Is there anything else?": Prompt.REQUEST,
        "请问有什么可以帮您？": Prompt.REQUEST,
        "I can help with that. What is your order number?": Prompt.VALUE,
        "Please enter your PIN.": Prompt.VALUE,
        "Window or aisle?": Prompt.VALUE,
        "请提供您的手机号": Prompt.VALUE,
        "Shall I cancel it?": Prompt.YES_OR_NO,
        "Your parcel is on its way.": Prompt.NOTHING,
    }
    codes = prompt_codes(pl.Series(list(turns)))
    assert codes.dtype == pl.UInt8
    assert dict(zip(turns, codes, strict=True)) == turns
