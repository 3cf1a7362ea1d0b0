"""The page in real Chromium, from the keyboard unless a test says otherwise."""

import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import intentory

CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="the browser tests need chromium on PATH")
PATIENCE = 120_000  # milliseconds, for a busy machine
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def served(tmp_path_factory, made_with_folder, reviewing):
    path = shutil.copytree(made_with_folder, tmp_path_factory.mktemp("page") / "work")
    with reviewing(path) as (_, address), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        yield intentory.Workspace(path, report=False), address, browser


@pytest.fixture
def work(served):
    """One server does for all the tests, so each undoes what it decided."""
    work = served[0]
    yield work
    while len(work.history):
        work.undo()


@pytest.fixture
def page(served, work):
    _, address, browser = served
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        context.set_default_timeout(PATIENCE)
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        page.on("dialog", lambda dialog: (errors.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda r: r.url.startswith(address) or errors.append(r.url))
        page.goto(address)
        expect(page.locator("#cluster-tables")).to_contain_text("parcel")
        yield page
    assert not errors


def press(page, *keys):
    """A key's name, or text in a list to type."""
    for key in keys:
        page.keyboard.type(key[0]) if isinstance(key, list) else page.keyboard.press(key)


def told(page, text):
    expect(page.locator("#toast")).to_contain_text(text)


def test_naming_goes_on_without_waiting_and_undo_comes_back(page, work, ids):
    expect(page.locator("#handled")).to_have_text("30.0%")
    press(page, "Enter", ["track"], "Enter", "Enter", ["odd_sums"], "Enter", "d")
    expect(page.locator("#handled")).to_have_text("90.0%")
    expect(page.locator("#all-done")).to_be_visible()
    assert work.clusters["intent"].to_list() == ["track", None, "odd_sums", "-"]
    press(page, "u", "u")
    expect(page.locator("#handled")).to_have_text("70.0%")
    expect(page.locator("#facts")).to_contain_text(f"Cluster {ids[2]}")
    assert work.clusters["intent"].to_list() == ["track", None, None, None]


def test_a_refused_name_comes_back_with_the_reason(page, work):
    press(page, "Enter", ["a|b"], "Enter")
    expect(page.locator("#name-hint")).to_contain_text("joins several labels")
    expect(page.get_by_label("Intent name")).to_have_value("a|b")
    press(page, ["<img src=x onerror=alert(1)>"], "Enter")
    expect(page.get_by_role("group", name="Decided")).to_contain_text(
        "<img src=x onerror=alert(1)>"
    )
    assert work.clusters["intent"][0].startswith("<img")


def test_merging_then_splitting(page, work, ids):
    press(page, "j", "m", [str(ids[3])], "Enter")
    told(page, "Merged")
    expect(page.locator("#facts")).to_contain_text("60 distinct queries")
    press(page, "s")
    told(page, "by meaning")
    expect(page.locator("#facts")).to_contain_text("30 distinct queries")
    assert work.clusters["traffic"].to_list() == [120, 90, 60, 30]
    assert ids[2] not in work.clusters["cluster"]


def test_nearest_clusters_of_one_intent_are_told_apart(page, work, ids):
    work.decide(dict.fromkeys(ids[1:], "refund"))
    page.reload()
    nearest = page.locator("#nearest button")
    expect(nearest).to_contain_text(["refund"] * 3)
    for cluster, examples in work.clusters["cluster", "examples"].rows()[1:]:
        expect(nearest.filter(has_text=f"#{cluster}")).to_contain_text(examples[0])


def test_moving_ticked_queries(page, work):
    first = page.locator("#cluster-tables .text").all_inner_texts()[:2]
    press(page, "q", "x", "x", "v", ["refund"], "Enter")
    told(page, "Moved 2 queries to “refund”")
    assert set(work.queries.filter(origin="confirmed", intent="refund")["text"]) == set(first)
    expect(page.locator("#facts")).to_contain_text("28 distinct queries")


def test_searching_by_word_and_by_meaning(page, work):
    press(page, "/", ["sunday"])
    expect(page.locator("#search-note")).to_contain_text("10 queries have")
    press(page, "Enter")
    expect(page.locator("#search-tables input").first).to_be_focused()
    press(page, "*", "v", ["周日营业"], "Enter")
    told(page, "Moved 10 queries to “周日营业”")
    assert work.clusters.filter(intent="周日营业")["queries"].to_list() == [10]
    press(page, "/", ["locked password login"], "Shift+Enter")
    expect(page.locator("#search-note")).to_contain_text("closest")
    expect(page.locator("#search-tables .text").first).to_have_text("login password locked")


def test_the_mouse_and_a_second_tab(page, work):
    other = page.context.new_page()
    other.goto(page.url)
    other.get_by_role("button", name="Leave out of coverage").click()
    expect(other.locator("#handled")).to_have_text("50.0%")
    other.get_by_role("option", name=re.compile("^refund")).click()
    other.get_by_role("button", name="Out of scope").click()
    page.bring_to_front()
    expect(page.locator("#handled")).to_have_text("0.0%")
    assert work.history["kind"].to_list() == ["coverage", "name"]


def test_training_and_trying_a_sentence(page, work):
    press(page, "Enter", ["track"], "Enter")
    told(page, "Named")
    press(page, "t", "Enter")
    expect(page.locator("#train-state")).to_contain_text("A model of 2 intents")
    expect(page.locator("#train-notes")).to_contain_text("examples")
    page.get_by_label("Try a sentence").fill("where is my parcel delivery")
    expect(page.locator("#prediction strong")).to_have_text("track")
    assert sorted(intentory.load(work.path / "model").intents) == ["refund", "track"]


def test_queries_stay_text_in_the_page_and_the_report(served, reviewing, tmp_path, encoder):
    log = ["<script>alert(1)</script>", '"><img src=x onerror=alert(2)>', "=1+1 {{ 7 * 7 }}"]
    work = intentory.discover(log, tmp_path / "work", encoder=encoder, clusters=1)
    work.move(log, to="</style><b>bold")
    with reviewing(work.path) as (_, address), served[2].new_context() as context:
        page = context.new_page()
        for url in [address, (work.path / "report.html").as_uri()]:
            page.goto(url, timeout=PATIENCE)
            for text in [*log, "</style><b>bold"]:
                expect(page.locator("body")).to_contain_text(text)
            assert page.locator("img[src=x], body script").count() == 0
