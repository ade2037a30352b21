import os
import shutil
import subprocess
import sys

import pytest

import rocteach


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


@pytest.fixture(scope="session")
def command():
    """Run `rocteach` as a user would, in a process of its own."""

    def run(*words, **settings):
        line = [sys.executable, "-P", "-m", "rocteach", *map(str, words)]
        return subprocess.run(line, capture_output=True, encoding="utf-8", check=False, **settings)

    return run


@pytest.fixture(scope="session")
def examples(tmp_path_factory):
    """The bundled reports, as HTML and PDF, by name."""
    written = rocteach.report(out=tmp_path_factory.mktemp("examples"), pdf=True)
    return {report.name: report for report in written}


@pytest.fixture
def scores_file(tmp_path):
    """A small file whose Az is 3/4."""
    path = tmp_path / "scores.csv"
    path.write_text("label,score\n0,0.2\n1,0.6\n0,0.65\n1,0.9\n")
    return path
