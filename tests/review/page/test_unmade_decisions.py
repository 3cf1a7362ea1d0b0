"""The page saves no decision that nobody made, and loses none that somebody did."""

import shutil

import pytest
from browsing import at, click, opened, press, settled, told
from playwright.sync_api import expect

import intentory


@pytest.mark.parametrize("name", ["Accept", "Discard", "Split"])
def test_a_double_click_decides_once(page, work, name):
    page.get_by_role("button", name=name, exact=True).dblclick()
    settled(page)
    assert len(work.history) == 1


def test_a_typed_name_outlasts_other_decisions(page, work):
    page.locator("#name").fill("typed")
    page.locator("#cluster-tables input").first.check()
    click(page, "Confirm")
    told(page, "Confirmed")
    click(page, "Accept")
    settled(page)
    assert work.clusters["intent"][0] == "typed"


def test_keys_meant_for_a_vanished_cluster_reach_no_other(page, work, ids):
    press(page, "Enter", ["half"])
    work.merge(ids[0], into=ids[2])
    expect(page.locator("#gone")).to_be_visible()
    press(page, ["_done"], "Enter")
    told(page, "gone")
    assert work.history["kind"].to_list() == ["merge"]


def test_a_name_from_elsewhere_is_told_and_not_overwritten_unseen(page, work, ids):
    press(page, "Enter", ["mine"])
    work.name(ids[0], "theirs")
    expect(page.locator("#notice")).to_contain_text("named “theirs” in another tab")
    press(page, "Enter")
    expect(page.locator("#name-hint")).to_contain_text("Not saved")
    assert work.clusters["intent"][0] == "theirs"
    click(page, "Accept")
    told(page, "“mine”")


def test_undo_asks_before_taking_back_what_was_decided_elsewhere(page, work, ids):
    press(page, "a")
    told(page, "Named")
    work.name(ids[3], "theirs")
    press(page, "u")
    expect(page.locator("#sheet")).to_contain_text("“theirs”")
    assert len(work.history) == 2
    click(page, "Undo it")
    told(page, "Undone")
    assert len(work.history) == 1


@pytest.mark.parametrize(
    ("word", "by_mouse"),
    [("sound", True), ("security_question", False), ("ssn", False), ("s3 track", False)],
)
def test_a_word_typed_outside_the_field_is_a_name(page, work, ids, word, by_mouse):
    press(page, "a")
    at(page, ids[2])
    if by_mouse:
        page.locator(f"#cluster-{ids[2]}").click()
    page.keyboard.type(word, delay=400 * by_mouse)  # after a click, however slowly
    expect(page.locator("#name")).to_have_value(word)
    settled(page)
    assert work.history["kind"].to_list() == ["name"]


def test_discard_takes_only_the_ticked_queries(page, work, ids):
    press(page, "q", "x", "x")
    click(page, "Discard 2 queries")
    told(page, "Moved 2 queries to discarded")
    assert work.clusters.filter(cluster=ids[0])["intent", "queries"].row(0) == (None, 28)


def test_waiting_decisions_outlast_a_reload_and_none_is_made_twice(page, work, ids):
    # The first decision reaches the server, and its answer never comes.
    page.evaluate("""() => {
        const real = fetch;
        window.fetch = (url, options) =>
            real(url, options).then((answer) => (options ? new Promise(() => {}) : answer));
    }""")
    press(page, "s", "ArrowDown", "Enter", ["second"], "Enter", "Enter", ["third"], "Enter")
    page.reload()
    expect(page.locator("#cluster-list")).to_contain_text("third")
    assert work.history["kind"].to_list() == ["split", "name", "name"]


def test_a_restart_of_the_server(browser, reviewing, made_with_folder, tmp_path):
    work = intentory.Workspace(shutil.copytree(made_with_folder, tmp_path / "work"), report=False)
    ids = work.clusters["cluster"].to_list()
    work.name(ids[3], "hours")
    with reviewing(work.path) as (process, address), opened(browser, address) as page:
        at(page, ids[0])
        press(page, "t")
        page.locator("#method").select_option("fast")
        click(page, "Train", "#train-view")
        expect(page.locator("#train-state")).to_contain_text("A model of 2 intents")
        press(page, "Escape", "Enter", ["track"])
        # It stops just as the person decides, before the page can know.
        page.evaluate(
            "Object.defineProperty(document, 'hidden', {value: true, configurable: true})"
        )
        process.kill()
        process.wait()
        press(page, "Enter")
        expect(page.locator("#offline")).to_contain_text("1 decision will be saved")
        at(page, ids[2])
        expect(page.locator("#cluster-tables .query")).to_have_count(0)
        press(page, "d")
        told(page, "Nothing can be decided")
        with reviewing(work.path, address.split(":")[-1].strip("/")):
            expect(page.locator("#cluster-tables")).to_contain_text("password")
            settled(page)
            assert work.clusters["intent"].to_list() == ["track", None, None, "hours"]
            press(page, "t")
            expect(page.locator("#train-state")).to_contain_text("train again")
