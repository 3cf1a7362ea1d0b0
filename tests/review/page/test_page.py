"""The page's everyday work, from the keyboard unless a test says otherwise."""

import re
from pathlib import Path

import polars as pl
import pytest
from browsing import at, click, opened, press, question, refresh, settled, told
from fakes import labelled
from playwright.sync_api import expect

import intentory
from intentory.reports.alerts import alerts_of
from intentory.review.proposals import Findings, propose

SAMPLE = Path(__file__).parents[3] / "sample"


def test_naming_goes_on_without_waiting_and_undo_comes_back(page, work, ids):
    expect(page.locator("#handled")).to_have_text("30.0%")
    press(page, "Enter", ["track"], "Enter", "Enter", ["odd_sums"], "Enter", "Alt+x")
    expect(page.locator("#handled")).to_have_text("90.0%")
    expect(page.locator("#all-done")).to_be_visible()
    assert work.clusters["intent"].to_list() == ["track", None, "odd_sums", "-"]
    press(page, "Alt+u", "Alt+u")
    expect(page.locator("#handled")).to_have_text("70.0%")
    expect(page.locator("#facts")).to_contain_text(f"Cluster {ids[2]}")
    assert work.clusters["intent"].to_list() == ["track", None, None, None]


def test_a_refused_name_comes_back_with_the_reason(page, work):
    press(page, "Enter", ["a|b"], "Enter")
    expect(page.locator("#name-hint")).to_contain_text("joins several labels")
    expect(page.locator("#name")).to_have_value("a|b")
    press(page, ["<img src=x onerror=alert(1)>"], "Enter")
    expect(page.get_by_role("group", name="Decided")).to_contain_text(
        "<img src=x onerror=alert(1)>"
    )
    assert work.clusters["intent"][0].startswith("<img")


def test_merging_then_splitting(page, work, ids):
    press(page, "ArrowDown", "Alt+m", [str(ids[3])], "Enter")
    told(page, "Merged")
    expect(page.locator("#facts")).to_contain_text("60 distinct queries")
    press(page, "Alt+s")
    told(page, "by meaning")
    expect(page.locator("#facts")).to_contain_text("30 distinct queries")
    assert work.clusters["traffic"].to_list() == [120, 90, 60, 30]
    assert ids[2] not in work.clusters["cluster"]


def test_nearest_clusters_of_one_intent_are_told_apart(page, work, ids):
    work.decide(dict.fromkeys(ids[1:], "refund"))
    page.reload()
    nearest = page.locator("#nearest button")
    expect(nearest).to_contain_text(["refund"] * 3)
    for cluster, title in work.clusters["cluster", "title"].rows()[1:]:
        expect(nearest.filter(has_text=f"#{cluster}")).to_contain_text(title)


def test_moving_ticked_queries(page, work):
    first = page.locator("#cluster-tables .text").all_inner_texts()[:2]
    press(page, "Alt+q", " ", "ArrowDown", " ", "Alt+v", ["refund"], "Enter")
    told(page, "Moved 2 queries to “refund”")
    assert set(work.queries.filter(origin="confirmed", intent="refund")["text"]) == set(first)
    expect(page.locator("#cluster-tables")).not_to_contain_text(first[0])
    expect(page.locator("#name")).not_to_have_value("refund")


def test_searching_by_word_and_by_meaning(page, work):
    press(page, "Alt+f", ['"sunday"?'])
    expect(page.locator("#search-note")).to_contain_text("10 queries have")
    press(page, "Enter")
    expect(page.locator("#search-tables input").first).to_be_focused()
    press(page, "Alt+y", "Alt+v", ["周日营业"], "Enter")
    told(page, "Moved 10 queries to “周日营业”")
    assert len(work.queries.filter(intent="周日营业")) == 10
    press(page, "Alt+f", ["locked password login"], "Shift+Enter")
    expect(page).to_have_url(re.compile("by=meaning"))
    page.reload()
    expect(page.locator("#search-note")).to_contain_text("closest")
    expect(page.locator("#search-tables .text").first).to_have_text("login password locked")


def test_the_mouse_and_a_second_tab(page, work):
    other = page.context.new_page()
    other.goto(page.url)
    expect(other.locator("#handled")).to_have_text("30.0%")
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
    press(page, "Alt+t")
    click(page, "Train", "#train-view")
    expect(page.locator("#train-state")).to_contain_text("model of 2 intents")
    expect(page.locator("#train-notes")).to_contain_text("examples")
    page.get_by_label("Try a sentence").fill("where is my parcel delivery")
    expect(page.locator("#prediction strong")).to_have_text("track")
    assert sorted(intentory.load(work.path / "model").intents) == ["refund", "track"]


def test_a_sentence_shows_its_entities(page, work):
    marked = labelled().with_columns(pl.col("text").str.replace("sunday", "[sunday](day)"))
    intentory.train(marked, method="fast").save(work.path / "model")
    press(page, "Alt+t")
    expect(page.locator("#train-state")).to_contain_text("may lack the latest decisions")
    page.get_by_label("Try a sentence").fill("🙂 store hours sunday please")
    expect(page.locator("#prediction mark")).to_have_text(re.compile("^sundayday"))


def test_findings_lead_to_their_queries_and_clusters(browser, reviewing, tmp_path, encoder):
    work = intentory.discover(SAMPLE / "log.csv", tmp_path / "work", encoder=encoder)
    group = work.clusters["group"][0]
    with reviewing(work.path) as (_, address), opened(browser, address) as page:
        expect(page.locator("#cluster-list .option")).to_have_count(len(work.clusters))
        click(page, "Findings")
        alert = alerts_of(work.state)[0]
        page.get_by_role("region", name="Alerts").get_by_text(alert.summary).click()
        at(page, alert.cluster)
        click(page, "Findings")
        failing = page.get_by_role("region", name="Failing, with no intent").locator("li").first
        failed = int(failing.locator(".number").inner_text())
        failing.click()
        expect(page.locator("#search-note")).to_contain_text("Failed in")
        rows = page.locator("#search-tables .error").all_inner_texts()
        assert sum(int(row.split()[0]) for row in rows) == failed
        click(page, "Findings")
        page.get_by_role("region", name="Groups").get_by_text(group, exact=True).click()
        options = page.locator("#cluster-list .option")
        expect(options).to_have_count(len(work.clusters.filter(group=group)))


def test_judging_a_comparison_gives_a_gain(page, work, ids):
    work.name(ids[0], "track")
    work.remove_example(work.queries.filter(cluster=ids[0])["text"][::2].to_list())
    press(page, "Alt+t")
    page.locator("#method").select_option("fast")
    click(page, "Train", "#train-view")
    expect(page.locator("#train-state")).to_contain_text("model of 2 intents")
    click(page, "Compare")
    expect(page.locator("#comparison-state")).to_contain_text("1 new intent takes")
    click(page, re.compile("^Judge"))
    expect(page.locator("#estimate")).to_contain_text("0 of")
    text = page.locator("#question-text").inner_text()
    page.locator("#answers b", has_text="track").click()
    expect(page.locator("#question-text")).not_to_have_text(text)
    click(page, "See the gain")
    expect(page.locator("#comparison-state")).to_contain_text("1 became right and 0 became wrong")
    page.goto(page.locator("#comparison-report").evaluate("link => link.href"))
    expect(page.locator("body")).to_contain_text("accuracy changes by +")


def test_queries_stay_text_in_the_page_and_the_report(browser, reviewing, tmp_path, encoder):
    log = [
        "<script>alert(1)</script>",
        '"><img src=x onerror=alert(2)>',
        "=1+1 and {{ 7 * 7 }} are sums",
    ]
    work = intentory.discover(log, tmp_path / "work", encoder=encoder, clusters=1)
    work.move(log, to="</style><b>bold")
    with reviewing(work.path) as (_, address), browser.new_context() as context:
        page = context.new_page()
        # The report masks rare words, such as `onerror`.
        shown = {address: log, (work.path / "report.html").as_uri(): [log[0], "=alert(2)>", log[2]]}
        for url, texts in shown.items():
            page.goto(url)
            for text in [*texts, "</style><b>bold"]:
                expect(page.locator("body")).to_contain_text(text)
            assert page.locator("img[src=x], body script").count() == 0


def test_ticks_outlast_a_search_and_stay_in_sight(page, work):
    press(page, "Alt+f", ["sunday"], "Enter")
    expect(page.locator("#search-tables input").first).to_be_focused()
    press(page, " ", "Alt+f", ["locked"], "Enter")
    expect(page.locator("#search-tables .query")).to_have_count(11)
    expect(page.locator("#search-tables .query:has(:checked)")).to_contain_text("sunday")
    expect(page.locator("#search-queries .chosen")).to_have_text("1 query chosen")


def test_a_search_goes_on_past_a_hundred(page):
    press(page, "Alt+f", ["parcel"], "Shift+Enter")
    expect(page.locator("#search-tables .query")).to_have_count(100)
    click(page, "Load more")
    expect(page.locator("#search-tables .query")).to_have_count(120)


def test_the_mouse_closes_dialogs_and_reads_a_query_whole(page, work):
    click(page, "Merge")
    click(page, "Cancel")
    expect(page.locator("#picker")).to_be_hidden()
    page.get_by_role("button", name="Read it whole").first.click()
    expect(page.locator("#sheet .whole")).to_contain_text("parcel")
    page.mouse.click(5, 700)
    expect(page.locator("#sheet")).to_be_hidden()
    assert work.history.is_empty()


def test_reload_and_back_keep_the_place(page, ids):
    press(page, "ArrowDown")
    expect(page).to_have_url(re.compile(f"cluster={ids[2]}"))
    press(page, "Alt+f", ["sunday"])
    expect(page).to_have_url(re.compile("sunday"))
    page.reload()
    expect(page.locator("#search-note")).to_contain_text("10 queries have")
    page.evaluate("history.back()")
    expect(page.locator("#cluster")).to_be_visible()
    at(page, ids[2])


def test_correcting_the_kind_of_a_cluster(page, work, ids):
    press(page, "Alt+r")
    click(page, re.compile("^Small talk"), "#sheet")
    expect(page.locator("#handled")).to_have_text("50.0%")
    expect(page.locator("#not-requests")).to_contain_text("small talk 40.0%")
    expect(page.get_by_role("group", name="Not requests").get_by_role("option")).to_have_count(1)


def test_renaming_merging_and_deleting_whole_intents(page, work, ids):
    work.decide({ids[0]: "track", ids[2]: "track", ids[3]: "hours"})
    refresh(page)
    expect(page.locator("#handled")).to_have_text("100.0%")
    click(page, "Intents")
    expect(page.locator("#rename")).to_have_value("track")
    expect(page.locator("#intent-clusters li")).to_have_count(2)
    page.locator("#rename").fill("where")
    press(page, "Enter")
    expect(page.locator("#intent-list")).to_contain_text("where")
    assert work.intents == ["hours", "refund", "where"]
    page.locator("#description").fill("Where a parcel is")
    press(page, "Enter")
    told(page, "Described “where”")

    click(page, re.compile("^refund"), "#intent-list", "option")
    example = page.get_by_role("region", name="Examples").locator(".query").first
    text = example.locator(".text").inner_text()
    example.get_by_role("button").click()
    told(page, "Removed 1 example")
    assert text not in work.examples["text"]
    click(page, "Merge", "#intent")
    press(page, ["hours"], "Enter")
    expect(page.locator("#rename")).to_have_value("hours")
    click(page, "Delete", "#intent")
    click(page, "Delete it")
    expect(page.locator("#intent-list .option")).to_have_count(1)
    assert work.intents == ["where"]


def test_questions_by_number_by_name_and_with_two_intents_by_mouse(page, work):
    expected = {}
    for keys, intent in [([["0"]], "none"), ([["brand_new"]], "brand_new"), ([], None)]:
        text = question(page)
        expected[text] = intent or page.locator("#answers b").first.inner_text()
        press(page, *keys, "Enter")
        told(page, f"“{text}”")
        expect(page.locator("#answers")).to_contain_text(expected[text])
        expect(page.locator("#nearest-answered")).to_contain_text(text)
        expect(page.locator("#estimate-note")).to_contain_text(f"{len(expected)} answer")
    expected[question(page)] = "refund|other"
    page.get_by_role("option", name=re.compile("^refund")).get_by_role("button").click()
    press(page, ["other"])
    click(page, re.compile(r"^refund \+ other"), role="option")
    settled(page)
    answers = work.queries.filter(origin="confirmed")["text", "intent"].rows()
    assert {text: set(intent.split("|")) for text, intent in answers} == {
        text: set(intent.split("|")) for text, intent in expected.items()
    }


def test_proposals_are_accepted_one_by_one_or_all_at_once(page, work, ids):
    names = {ids[0]: "track", ids[2]: "<b>login", ids[3]: "hours"}
    members = work.state.members(names, "id", "cluster").rows()
    found = Findings("big", {id: names[cluster] for id, cluster in members}, {"track": "Where"}, {})
    work.do(lambda state: propose(state, found))
    refresh(page)
    expect(page.locator("#proposals")).to_contain_text("3 intents")
    click(page, "Look at them")
    expect(page.locator("#description")).to_have_value("Where")
    click(page, "Accept", "#intent")
    expect(page.locator("#rename")).to_have_value("<b>login")
    assert work.clusters["intent"].to_list() == ["track", None, None, None]
    click(page, "Accept all")
    expect(page.locator("#proposals")).to_be_hidden()
    assert work.clusters["intent"].to_list() == ["track", None, "<b>login", "hours"]


@pytest.mark.parametrize("width", [390, 800])
def test_every_view_fits_a_narrow_screen(browser, served, ids, width):
    with opened(browser, served[1], width) as page:
        at(page, ids[0])
        page.evaluate("document.querySelector('#cluster').scrollTop = 500")
        press(page, "ArrowDown")
        expect(page.locator("#name")).to_be_in_viewport()
        for view in ["questions", "intents", "findings", "search", "train", "clusters"]:
            page.locator(f"[data-view={view}]").click()
            main = page.locator(f"#{view}-view")
            expect(main).to_be_visible()
            assert main.evaluate("main => main.scrollWidth") <= width
            page.wait_for_timeout(260)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
