"""Reports in headless Chromium, and the explorer in JupyterLab."""

import json
import os
import secrets
import subprocess
import sys
import time

import nbformat
import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe

import rocteach
from rocteach.resources import EXAMPLES


def open_page(page, path):
    troubles = []
    page.on(
        "request", lambda r: r.url.startswith(("data:", path.as_uri())) or troubles.append(r.url)
    )
    page.on("pageerror", lambda error: troubles.append(error))
    page.on("console", lambda line: line.type == "error" and troubles.append(line.text))
    page.goto(path.as_uri())
    return troubles


def readout(page):
    return page.locator(".explorer [data-text]").all_inner_texts()


def assert_agrees_with_library(page, labels, scores, lower=False):
    rule, *texts = readout(page)
    curve = rocteach.roc(labels, scores, lower=lower)
    m = curve.point(0) if rule.startswith("nothing") else curve.at(float(rule.split()[-1]))
    assert [int(text.replace(",", "")) for text in texts[:4]] == [m.tp, m.fn, m.fp, m.tn]
    shown = [float(text.replace("undefined", "nan")) for text in texts[4:]]
    rates = [m.accuracy, m.tpr, m.tnr, m.fpr, m.fnr, m.precision]
    assert shown == pytest.approx(rates, abs=0.00051, nan_ok=True)
    dot = [float(page.locator(".dot").get_attribute(name)) for name in ("cx", "cy")]
    assert dot == pytest.approx([100 * m.fpr, 100 - 100 * m.tpr], abs=0.01)
    return rule


@pytest.mark.parametrize("name", [*EXAMPLES, "index"])
def test_a_page_loads_nothing_and_fits_a_phone(page, examples, name):
    index = examples["iris_scores"].html.with_name("index.html")
    page.set_viewport_size({"width": 390, "height": 800})
    assert open_page(page, index if name == "index" else examples[name].html) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


@pytest.mark.parametrize(
    ("name", "media", "scheme"),
    [
        ("simulated_sites", "screen", "light"),
        ("simulated_sites", "screen", "dark"),
        ("iris_scores", "print", "dark"),
    ],
)
def test_axe_finds_no_serious_fault(page, examples, name, media, scheme):
    page.emulate_media(media=media, color_scheme=scheme)
    open_page(page, examples[name].html)
    faults = Axe().run(page).response["violations"]
    assert [fault["id"] for fault in faults if fault["impact"] in ("serious", "critical")] == []
    ink = page.evaluate("getComputedStyle(document.querySelector('main')).color")
    axis_label = page.locator("svg text", has_text="False positive rate").first
    assert axis_label.evaluate("text => getComputedStyle(text).fill") == ink


def test_the_explorer_shows_the_librarys_numbers_by_mouse_and_keyboard(page, examples):
    table = pd.read_csv(rocteach.dataset("simulated_sites"))
    troubles = open_page(page, examples["simulated_sites"].html)
    rules = {assert_agrees_with_library(page, table.label, table.model_a)}
    page.locator(".explorer").scroll_into_view_if_needed()
    box = page.locator(".track").bounding_box()
    page.mouse.move(box["x"] + 5, box["y"] + 50)
    page.mouse.down()
    for share in (0.1, 0.4, 0.9):
        page.mouse.move(box["x"] + share * box["width"], box["y"] + 50)
        rule = assert_agrees_with_library(page, table.label, table.model_a)
        assert float(rule.split()[-1]) == pytest.approx(share, abs=0.03)
    page.mouse.up()
    for key in ("ArrowLeft", "Home", "End"):
        page.locator(".explorer input").press(key)
        rules.add(assert_agrees_with_library(page, table.label, table.model_a))
    assert len(rules) == 4
    assert int(page.locator(".explorer input").get_attribute("max")) <= 201
    assert troubles == []


def test_the_explorer_works_by_touch_when_lower_is_positive(browser, tmp_path):
    path = rocteach.dataset("simulated_markers")
    [report] = rocteach.report(path, tmp_path, score="albumin", lower="albumin")
    table = pd.read_csv(path).dropna(subset="albumin")
    with browser.new_context(has_touch=True, viewport={"width": 390, "height": 800}) as phone:
        page = phone.new_page()
        open_page(page, report.html)
        page.locator(".scores").scroll_into_view_if_needed()
        box, cuts = page.locator(".track").bounding_box(), []
        for share in (0.2, 0.8):
            page.touchscreen.tap(box["x"] + share * box["width"], box["y"] + 50)
            cuts.append(assert_agrees_with_library(page, table.died, table.albumin, lower=True))
    assert all(cut.startswith("albumin ≤") for cut in cuts)
    assert cuts[0] < cuts[1]


def test_the_content_is_there_with_scripts_off(browser, examples):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(examples["hanley_mcneil_ratings"].html.as_uri())
        assert readout(page)[:5] == ["rating ≥ 4", "44", "7", "13", "45"]
        assert page.locator(".explorer input").is_disabled()
        assert page.locator("math").first.is_visible()


@pytest.fixture
def lab(tmp_path):
    """The address of a JupyterLab on loopback that serves `tmp_path`."""
    home, token = tmp_path / "home", secrets.token_hex()
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    line = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
    line += [f"--IdentityProvider.token={token}", "--LabApp.expose_app_in_browser=True"]
    line += ["--LabApp.news_url=", "--LabApp.extension_manager=readonly"]
    line += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    environment = os.environ | dict.fromkeys(folders, str(home))
    with subprocess.Popen(line, cwd=tmp_path, env=environment, stderr=subprocess.DEVNULL) as server:
        while not (started := list(home.glob("jpserver-*-open.html"))) and server.poll() is None:
            time.sleep(0.1)
        about = json.loads(next(started[0].parent.glob("jpserver-*.json")).read_text())
        yield f"{about['url']}lab/tree/{{}}?token={token}"
        server.terminate()


def test_the_explorer_and_a_report_work_in_jupyterlab(page, lab, tmp_path):
    code = (
        "import rocteach\nfrom rocteach.views.explorer import explorer\n"
        "rocteach.report({'label': [0, 1, 0, 1], 'score': [0.2, 0.6, 0.65, 0.9]})\n"
        "explorer(rocteach.roc([0, 1, 0, 1], [2, 6, 7, 9]), '$x$')"
    )
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, tmp_path / "try.ipynb")
    page.set_default_timeout(90_000)
    page.goto(lab.format("try.ipynb"))
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
    )
    page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    slider = page.locator(".explorer input:enabled")
    slider.wait_for()
    assert assert_agrees_with_library(page, [0, 1, 0, 1], [2, 6, 7, 9]) == "$x$ ≥ 9"
    slider.press("ArrowLeft")
    assert assert_agrees_with_library(page, [0, 1, 0, 1], [2, 6, 7, 9]) == "$x$ ≥ 7"
    assert (tmp_path / "reports" / "data.report.html").exists()
