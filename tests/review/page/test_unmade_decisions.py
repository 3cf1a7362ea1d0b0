"""The page saves no decision that nobody made, and loses none that somebody did."""

import shutil

import pytest
from browsing import at, click, opened, press, question, refresh, settled, told
from playwright.sync_api import expect

import intentory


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
    refresh(page)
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
    press(page, "Alt+a")
    told(page, "Named")
    work.name(ids[3], "theirs")
    press(page, "Alt+u")
    expect(page.locator("#sheet")).to_contain_text("“theirs”")
    assert len(work.history) == 2
    click(page, "Undo it")
    told(page, "Undone")
    assert len(work.history) == 1


def test_enter_takes_what_was_typed_in_full(page, work, ids):
    suggested = work.clusters["suggested_name"][3]
    work.decide({ids[2]: "cancel_order", ids[3]: "none"})
    page.reload()
    at(page, ids[0])
    press(page, "Alt+m", ["order"], "Enter", "Escape")
    for name in ["order", suggested]:
        text = page.locator("#cluster-tables .text").first.inner_text()
        press(page, "Escape", "Alt+q", [name], "Enter")
        settled(page)
        assert work.queries.filter(text=text)["intent"].item() == name
        page.reload()
        at(page, ids[0])
    question(page)
    press(page, ["t"], "Enter")
    settled(page)
    assert len(work.history) == 3


@pytest.mark.parametrize("what", ["Confirm", "Move", "Delete", "Answer"])
def test_a_decision_from_elsewhere_is_not_overruled_unseen(page, work, ids, what):
    if what == "Answer":
        work.answer({question(page): "theirs"})
    elif what == "Delete":
        click(page, "Intents")
        expect(page.locator("#rename")).to_have_value("refund")
        work.name(ids[2], "refund")
    else:
        press(page, "Alt+q", " ")
        work.move([page.locator("#cluster-tables .text").first.inner_text()], to="theirs")
    refresh(page)
    expect(page.locator("[data-command=undo]")).to_be_enabled()  # the page has the new version
    if what == "Delete":
        click(page, "Delete")
        click(page, "Delete it")
    else:
        press(page, *{"Confirm": ["Alt+c"], "Move": [["mine"], "Enter"], "Answer": ["Alt+o"]}[what])
    expect(page.locator("#notice")).to_contain_text("Not saved")
    assert len(work.history) == 1


def test_later_queries_of_a_discarded_cluster_are_discarded_too(
    browser, reviewing, made_with_folder, tmp_path
):
    work = intentory.Workspace(shutil.copytree(made_with_folder, tmp_path / "work"), report=False)
    cluster = work.clusters["cluster"][0]
    work.decide({cluster: "-"})
    intentory.discover(
        [f"{text}!" for text in work.queries.filter(cluster=cluster)["text"]], work.path
    )
    assert work.state.unreviewed(cluster)
    with reviewing(work.path) as (_, address), opened(browser, address) as page:
        page.locator(f"#cluster-{cluster}").click()
        press(page, "Alt+a")
        click(page, "Discard them too")
        told(page, "later queries")
    assert work.intents == ["refund"]
    assert len(work.history) == 2


def test_waiting_decisions_outlast_a_reload_and_none_is_made_twice(page, work, ids):
    # The first decision reaches the server, and its answer never comes.
    page.evaluate("""() => {
        const real = fetch;
        window.fetch = (url, options) =>
            real(url, options).then((answer) => (options ? new Promise(() => {}) : answer));
    }""")
    press(page, "Alt+s", "ArrowDown", "Enter", ["second"], "Enter", "Enter", ["third"], "Enter")
    page.reload()
    expect(page.locator("#cluster-list")).to_contain_text("third")
    assert work.history["kind"].to_list() == ["split", "name", "name"]


def test_a_restart_of_the_server(browser, reviewing, made_with_folder, tmp_path):
    work = intentory.Workspace(shutil.copytree(made_with_folder, tmp_path / "work"), report=False)
    ids = work.clusters["cluster"].to_list()
    work.name(ids[3], "hours")
    with reviewing(work.path) as (process, address), opened(browser, address) as page:
        at(page, ids[0])
        press(page, "Alt+t")
        page.locator("#method").select_option("fast")
        click(page, "Train", "#train-view")
        expect(page.locator("#train-state")).to_contain_text("model of 2 intents")
        press(page, "Escape", "Enter", ["track"])

        def stop_as_the_person_decides(route):
            process.kill()
            process.wait()
            route.continue_()

        page.route("**/api/name?*", stop_as_the_person_decides, times=1)
        press(page, "Enter")
        expect(page.locator("#offline")).to_contain_text("1 decision will be saved")
        at(page, ids[2])
        expect(page.locator("#cluster-tables .query")).to_have_count(0)
        press(page, "Alt+x")
        told(page, "Nothing can be decided")
        with reviewing(work.path, address.split(":")[-1].strip("/")):
            expect(page.locator("#cluster-tables")).to_contain_text("password")
            settled(page)
            assert work.clusters["intent"].to_list() == ["track", None, None, "hours"]
            press(page, "Alt+t")
            expect(page.locator("#train-state")).to_contain_text("train again")
