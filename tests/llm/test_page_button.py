"""The review page's button for an LLM, from the click to accepted proposals."""

import subprocess
import sys

from browsing import click, launch, opened, question
from fakes import PHRASES
from playwright.sync_api import expect, sync_playwright


def test_a_failed_review_says_why_and_the_next_brings_proposals(work, server):
    command = [sys.executable, "-m", "intentory", "review", work.path, "--port", "0"]
    command += ["--llm", server.url, "--llm-model", "big", "--llm-answers", "40"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().split()[-1]
            with sync_playwright() as tool, opened(launch(tool, "chromium"), address) as page:
                question(page)
                assert not server.requests
                server.fault = lambda body: (401, {})
                click(page, "Start", "#llm")
                expect(page.locator("#llm .error")).to_contain_text("401")
                server.fault = lambda body: None
                click(page, "Start", "#llm")
                expect(page.locator("#llm")).to_contain_text("proposed 4 intents")
                click(page, "Accept all")
                expect(page.locator("#proposals")).to_be_hidden()
        finally:
            process.kill()
    assert set(work.clusters["intent"]) == set(PHRASES)
