"""What the tests of the review page share. They run in real Chromium and real Firefox."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

BROWSERS = {
    "chromium": (["chromium", "chromium-browser", "google-chrome"], None),
    "firefox": (["firefox-esr", "firefox"], "moz-firefox"),  # a stock Firefox, over WebDriver BiDi
}
PATIENCE = 60_000  # milliseconds, for a busy machine
_NOTE_CLICKS = """window.clickedAt = -Infinity;
    addEventListener("click", () => (window.clickedAt = performance.now()), true)"""
expect.set_options(timeout=PATIENCE)


def launch(playwright, name):
    commands, channel = BROWSERS[name]
    if not (program := next(filter(None, map(shutil.which, commands)), None)):
        pytest.skip(f"needs {name} on PATH")
    return getattr(playwright, name).launch(executable_path=program, channel=channel)


@contextmanager
def opened(browser, address, width=1366):
    """The page, which may raise no error, show no alert and reach no other address."""
    with browser.new_context(viewport={"width": width, "height": 768}) as context:
        context.set_default_timeout(PATIENCE)
        context.add_init_script(_NOTE_CLICKS)
        page, faults = context.new_page(), []

        def on_dialog(dialog):
            if dialog.type != "beforeunload":
                faults.append(dialog.message)
            dialog.accept()

        page.on("pageerror", lambda error: faults.append(f"{error} {error.stack}"))
        page.on("dialog", on_dialog)
        page.on("request", lambda r: r.url.startswith((address, "data:")) or faults.append(r.url))
        page.goto(address)
        yield page
    assert not faults, faults


def press(page, *keys):
    """A key's name, or text in a list to type."""
    for key in keys:
        page.keyboard.type(key[0]) if isinstance(key, list) else page.keyboard.press(key)


def compose(page, letters, characters):
    """As an input method does: the letters, then keys that choose and finish the characters."""
    page.evaluate(
        """([letters, characters]) => {
            const field = document.activeElement;
            const before = field.value.slice(0, field.selectionStart);
            const write = (text) => {
                field.value = before + text;
                field.dispatchEvent(new InputEvent("input", { bubbles: true, isComposing: true }));
            };
            const key = (key, how) => field.dispatchEvent(
                new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true, ...how }));
            field.dispatchEvent(new CompositionEvent("compositionstart", { bubbles: true }));
            write(letters);
            for (const each of ["ArrowDown", "Escape", "1", "Enter"])
                key(each, { isComposing: true });
            write(characters);
            field.dispatchEvent(new CompositionEvent("compositionend", { bubbles: true }));
            key("Enter", { keyCode: 229 }); // Safari sends this one after the end
        }""",
        [letters, characters],
    )


def question(page):
    """Go to Questions, and give the text of the one on show."""
    if not page.locator("#questions-view").is_visible():
        click(page, "Questions")
    expect(page.locator("#question-facts")).to_contain_text("Asked")
    return page.locator("#question-text").inner_text()


def told(page, text):
    expect(page.locator("#toast")).to_contain_text(text)


def at(page, cluster):
    expect(page.locator("#facts")).to_contain_text(f"Cluster {cluster} ")
    expect(page.locator("#cluster-queries")).to_have_attribute("aria-busy", "false")


def settled(page):
    """Wait until every decision is answered."""
    while page.evaluate("JSON.parse(sessionStorage.tab ?? '{}').waiting?.length"):
        page.wait_for_timeout(50)


def refresh(page):
    """Have the page look for decisions made elsewhere now, and not at its next poll."""
    page.evaluate("dispatchEvent(new Event('focus'))")


def click(page, name, within="body", role="button"):
    # Any sooner, and it may be the second half of a double tap.
    page.wait_for_timeout(page.evaluate("Math.max(0, clickedAt + 260 - performance.now())"))
    page.locator(within).get_by_role(role, name=name, exact=isinstance(name, str)).click()
