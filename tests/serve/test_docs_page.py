import json
import os
import shutil
import subprocess
import sys

import pytest
from fakes import labelled
from playwright.sync_api import expect, sync_playwright

import intentory

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="the browser tests need chromium on PATH")
SENTENCE = """I'd like a "refund" of my $money back, 退款 \\ `now`"""


@pytest.fixture
def page(serve):
    port = serve(intentory.train(labelled("refund", "password"), method="fast"), "se+cret")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_page(viewport={"width": 390, "height": 800})
        page.goto(f"http://127.0.0.1:{port}/?token=se+cret")
        yield page
        browser.close()


def test_the_token_is_asked_for_and_a_verdict_goes_with_its_sentence(page):
    page.goto(page.url.partition("?")[0])
    form = page.locator('[data-path="/predict/batch"]')
    form.locator("textarea").fill("refund money back\nlogin password")
    form.get_by_role("button", name="Send").click()
    expect(form.get_by_role("status")).to_contain_text("Give the token")
    page.locator("#token").fill("se+cret")
    form.get_by_role("button", name="Send").click()
    expect(form.get_by_role("status")).to_contain_text("login password → password (")
    form.locator("textarea").fill("another")
    expect(form.get_by_role("status", include_hidden=True)).to_be_empty()


def test_a_request_that_hangs_can_be_cancelled(page):
    form = page.locator('[data-path="/predict"]')
    page.route("**/predict", lambda route: None, times=1)
    form.locator("input").fill("refund money back")
    form.locator("input").press("Enter")
    form.get_by_role("button", name="Cancel").click()
    form.get_by_role("button", name="Send").click()
    expect(form.get_by_role("status")).to_contain_text("refund (")
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == 390


@pytest.mark.skipif(not shutil.which("curl") or os.name == "nt", reason="it needs sh and curl")
def test_the_requests_to_copy_run_as_they_are(page):
    form = page.locator('[data-path="/predict"]')
    form.locator("input").fill(SENTENCE)
    curl, python = (form.locator(kind).text_content() for kind in (".curl", ".python"))
    assert "cret" not in curl + python
    env = os.environ | {"INTENTORY_TOKEN": "se+cret", "no_proxy": "127.0.0.1"}
    answer = subprocess.check_output(["sh", "-c", curl], env=env)
    assert json.loads(answer)["text"] == SENTENCE
    same_calls = python.replace("import requests", "import httpx as requests")
    printed = subprocess.check_output([sys.executable, "-Xutf8", "-c", same_calls], env=env)
    assert repr(SENTENCE) in printed.decode()
