import os
import shutil

import pytest
from browsing import BROWSERS, at, launch, opened
from playwright.sync_api import sync_playwright

import intentory


def pytest_generate_tests(metafunc):
    """Keys, focus and clicks differ between browsers. The other tests run in Firefox on request."""
    everywhere = getattr(metafunc.module, "IN_EVERY_BROWSER", os.environ.get("EVERY_BROWSER"))
    names = list(BROWSERS) if everywhere else ["chromium"]
    metafunc.parametrize("browser", names, indirect=True, scope="module")


@pytest.fixture(scope="module")
def browser(request):
    with sync_playwright() as playwright:
        yield launch(playwright, request.param)


@pytest.fixture(scope="session")
def served(tmp_path_factory, made_with_folder, reviewing):
    path = shutil.copytree(made_with_folder, tmp_path_factory.mktemp("page") / "work")
    with reviewing(path) as (_, address):
        yield intentory.Workspace(path, report=False), address


@pytest.fixture
def work(served):
    """One server does for all the tests, so each undoes what it decided."""
    work = served[0]
    yield work
    while len(work.history):
        work.undo()


@pytest.fixture
def page(browser, served, ids):
    with opened(browser, served[1]) as page:
        at(page, ids[0])
        yield page
