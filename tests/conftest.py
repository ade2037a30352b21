import os
import shutil

import pytest


@pytest.fixture(scope="module")
def browser():
    """Headless Chromium. The scope is a module because Playwright holds the thread's event loop."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        stop = pytest.fail if os.environ.get("ROCTEACH_REQUIRE_BROWSER") else pytest.skip
        stop("the browser tests need chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        started = playwright.chromium.launch(executable_path=program)
        yield started
        started.close()


@pytest.fixture
def page(browser):
    context = browser.new_context()
    yield context.new_page()
    context.close()
