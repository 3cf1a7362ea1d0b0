import polars as pl
import pytest
from fakes import labelled

import intentory
from intentory import IntentoryError


@pytest.fixture(scope="module")
def models():
    rows = labelled().filter(~pl.col("text").str.contains("now|today|help"))
    old = rows.filter(pl.col("label") != "refund")
    return [intentory.train(each, method="fast") for each in (old, rows)]


def test_the_result_says_who_judged_and_no_reply_is_sent(models, work, server):
    work.set_kind("claim refund money now", "answer")
    result = intentory.compare(*models, work, llm=server.url, llm_model="big")
    assert result.to_dict()["judge"] == "the LLM big" and "the LLM big" in result.sentences()[0]
    assert result.to_dict()["fixed"] >= 8 and result.gain > 0.15
    assert "claim refund money today" in server.sent
    assert "claim refund money now" not in server.sent and "quill" not in server.sent


def test_a_judge_that_answers_nonsense_gives_no_verdict(models, server):
    server.label = lambda text: "refund"
    with pytest.raises(IntentoryError, match="cannot be used"):
        intentory.compare(*models, labelled().select("text"), llm=server.url, llm_model="big")


def test_conversations_need_their_workspace(models, server):
    log = labelled().select("text", conversation_id=pl.int_range(pl.len()) // 2)
    with pytest.raises(IntentoryError, match="Give its workspace"):
        intentory.compare(*models, log, llm=server.url, llm_model="big")
    assert not server.requests
