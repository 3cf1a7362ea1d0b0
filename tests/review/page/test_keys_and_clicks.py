"""No key and no click decides what the person did not mean."""

import re

import pytest
from browsing import click, compose, press, question, settled
from playwright.sync_api import expect

IN_EVERY_BROWSER = True


@pytest.mark.parametrize("name", ["Discard", "Split"])
def test_a_double_click_decides_once(page, work, name):
    page.get_by_role("button", name=name, exact=True).dblclick()
    settled(page)
    assert len(work.history) == 1


def test_typed_words_decide_nothing_in_any_view(page, work):
    words = "2fa undo_kids"
    for view, field in [("Clusters", "#name"), ("Questions", "#answer"), ("Search", "#search")]:
        question(page) if view == "Questions" else click(page, view, "nav")
        page.evaluate("document.activeElement.blur()")
        press(page, [words])
        expect(page.locator(field)).to_have_value(words)
    for view in ["Intents", "Findings", "Train"]:
        click(page, view, "nav")
        press(page, [words], "Enter")
    settled(page)
    assert work.history.is_empty()
    expect(page.locator("#progress")).to_be_hidden()


def test_an_input_method_keeps_its_keys(page, work):
    compose(page, "chaxun", "查询")
    expect(page.locator("#name")).to_have_value("查询")
    press(page, "Alt+q", "Alt+v")
    compose(page, "yidong", "移动")
    press(page, "Escape")
    text = question(page)
    compose(page, "tuikuan", "退款")
    settled(page)
    assert work.history.is_empty()
    press(page, "Enter")
    settled(page)
    assert work.queries.filter(intent="退款")["text"].to_list() == [text]


def test_discard_takes_the_query_under_the_cursor(page, work, ids):
    press(page, "Alt+q")
    expect(page.locator("#scope")).to_have_text("1 query:")
    press(page, "Alt+x")
    settled(page)
    assert work.clusters.filter(cluster=ids[0])["intent"].item() is None
    assert len(work.queries.filter(intent="-")) == 1


def test_a_double_click_in_a_picker_chooses_nothing_beneath(page):
    press(page, "Alt+q", " ", "Alt+v")
    page.get_by_role("option", name="Out of scope").dblclick()
    settled(page)
    expect(page.locator("#cluster-queries .chosen")).not_to_contain_text("chosen")


def test_a_reload_keeps_what_is_typed_and_undo_asks_again(page, work):
    press(page, ["half"])
    page.reload()
    expect(page.locator("#name")).to_have_value("half")
    first = question(page)
    press(page, "Alt+o", ["also half"])
    second = question(page)
    settled(page)
    expect(page).to_have_url(re.compile("questions"))
    page.reload()
    assert question(page) == second
    expect(page.locator("#answer")).to_have_value("also half")
    press(page, "Alt+u")
    expect(page.locator("#question-text")).to_have_text(first)
    expect(page.locator("#answer")).to_have_value("")
