"""The threshold explorer in Chromium, on a phone, in JupyterLab and in Firefox."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time

import nbformat
import numpy as np
import pandas as pd
import pytest

import rocteach
from rocteach.evaluation.cut_off import CutOff
from rocteach.publish.outline import Page
from rocteach.publish.pages import to_html
from rocteach.views import report
from rocteach.views.equations import EQUATIONS
from rocteach.views.explorer import MOST_SCORES, Explored
from rocteach.wording import amount, decimal

SITES = pd.read_csv(rocteach.dataset("simulated_sites"))
READOUT = "[data-rule], [data-count], [data-rate]"


def opened(page, path):
    page.goto(path.as_uri())
    page.locator("[type=range]:enabled").wait_for()
    return page


def explore(page, tmp_path, table, **options):
    """Open the explorer for a table, on a page that no kernel had to make."""
    section = report.thresholds(rocteach.evaluate(table, **options))
    output = nbformat.v4.new_output("display_data", section._repr_mimebundle_())
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(outputs=[output])])
    (path := tmp_path / "page.html").write_bytes(to_html(notebook, Page("Explorer")))
    return opened(page, path)


def expected(curve, rule):
    matrix = curve.point(0) if rule.startswith("nothing") else curve.at(float(rule.split()[-1]))
    counts = [amount(count) for count in (matrix.tp, matrix.fn, matrix.fp, matrix.tn)]
    return matrix, counts + [decimal(getattr(matrix, rate)) for rate in EQUATIONS]


def checked_rule(page, curve):
    """The rule on show, once its counts, rates and dot are seen to be the library's."""
    rule, *texts = page.locator(READOUT).all_inner_texts()
    matrix, right = expected(curve, rule)
    assert texts == right
    dot = page.locator(".dot").get_attribute("transform")[len("translate(") : -1].split(",")
    assert [*map(float, dot)] == pytest.approx([100 * matrix.fpr, 100 * matrix.fnr], abs=0.01)
    return rule


def on_track(page, share):
    page.locator(".scores").scroll_into_view_if_needed()
    box = page.locator(".track").bounding_box()
    return box["x"] + share * box["width"], box["y"] + 120


def on_slider(page, share):
    page.wait_for_timeout(600)  # until an earlier swipe has stopped gliding
    page.locator("[type=range]").evaluate("slider => slider.scrollIntoView({block: 'center'})")
    box = page.locator("[type=range]").bounding_box()
    return box["x"] + share * box["width"], box["y"] + box["height"] / 2


def test_mouse_keys_menu_and_the_way_back(page, examples):
    curve = rocteach.roc(SITES.label, SITES.model_a)
    home = checked_rule(opened(page, examples["simulated_sites"].html), curve)
    assert (
        home == examples["simulated_sites"].results["models"][0]["operating_point"]["description"]
    )
    mark = page.locator(".scores .home").bounding_box()["x"]
    page.mouse.move(*on_track(page, 0.02))
    page.mouse.down()
    for share in (0.1, 0.9, 0.4):
        page.mouse.move(*on_track(page, share))
        assert float(checked_rule(page, curve).split()[-1]) == pytest.approx(share, abs=0.02)
    page.mouse.up()
    rules = {checked_rule(page, curve)}
    for key in ("ArrowLeft", "Home", "End"):  # with no click on the slider first
        page.keyboard.press(key)
        rules.add(checked_rule(page, curve))
    assert len(rules) == 4
    assert page.locator(".scores .home").bounding_box()["x"] == mark
    page.get_by_role("button").click()
    assert checked_rule(page, curve) == home
    page.get_by_role("combobox").select_option("model_c")
    assert checked_rule(page, rocteach.roc(SITES.label, SITES.model_c)).startswith("model_c ≥")


@pytest.mark.parametrize("kind", ["plain", "lower", "float32", "weights", "counts"])
def test_counts_are_exact_at_any_typed_value(page, tmp_path, kind):
    rng = np.random.default_rng(0)
    label = rng.integers(2, size=3000)
    score = rng.normal(label, 1)
    score = score.round(1).astype(np.float32) if kind == "float32" else score
    amounts = {"weights": rng.random(3000) * 3, "counts": rng.integers(1, 10**7, 3000)}
    extra = {kind: amounts[kind]} if kind in amounts else {}
    options = {kind[:-1]: kind} if extra else {"lower": "score"} if kind == "lower" else {}
    explore(page, tmp_path, {"label": label, "score": score, **extra}, **options)
    curve = rocteach.roc(label, score, lower=kind == "lower", **extra)
    exact = [repr(float(one)) for one in (score[0], np.nextafter(score[0], 9), np.sort(score)[9])]
    for typed in [*exact, "0.7", "-0.3", "1e-3", "99", "-99"]:
        page.locator("[type=text]").fill(typed)
        assert checked_rule(page, curve).split()[-1] == typed
        assert page.locator("[data-note]").inner_text() == ""
    for typed, read in (("0,125", " 0.125"), ("1,250", " 1250")):
        page.locator("[type=text]").fill(typed)
        assert checked_rule(page, curve).endswith(read)
    page.locator("[type=text]").fill("high")
    assert "Type a number" in page.locator("[data-note]").inner_text()


def test_past_the_limit_it_says_which_threshold_is_shown(page, tmp_path):
    rng = np.random.default_rng(0)
    label = rng.integers(2, size=MOST_SCORES + 1)
    score = rng.normal(label, 1)
    explore(page, tmp_path, {"label": label, "score": score}).locator("[type=text]").fill(
        "0.123456"
    )
    shown = float(checked_rule(page, rocteach.roc(label, score)).split()[-1])
    assert 0 < abs(shown - 0.123456) < 0.02
    assert "nearest to 0.123456" in page.locator("[data-note]").inner_text()
    page.locator("[type=text]").fill("50")
    assert checked_rule(page, rocteach.roc(label, score)) == "score ≥ 50"


def test_the_largest_exact_page_is_under_600_kb(tmp_path):
    rng = np.random.default_rng(0)
    label = rng.integers(2, size=(rows := MOST_SCORES // 5))
    table = {f"model_{i}": rng.beta(2 + label, 2) for i in range(5)}
    table |= {"label": label, "w": rng.random(rows), "site": rng.choice([*"abcdefgh"], rows)}
    table["date"] = [f"2025-{month:02}-15" for month in rng.integers(1, 13, rows)]
    [written] = rocteach.report(table, tmp_path, weight="w", by="site", time="date")
    assert written.html.stat().st_size < 600_000


def test_stops_cover_the_strict_end_when_positives_are_rare():
    rng = np.random.default_rng(0)
    label = rng.random(200_000) < 0.001
    curve = rocteach.roc(label, rng.normal(label, 1))
    false_alarms = curve.fp[Explored(curve, CutOff("score")).stops(400)]
    assert min(np.histogram(false_alarms, [1, 10, 100, 1000, 10_000])[0]) >= 8


def test_it_opens_at_the_threshold_that_was_given(page, tmp_path):
    table = {"label": [0, 0, 1, 1], "score": [90, 101, 99, 120]}
    explore(page, tmp_path, table, threshold=100)
    assert checked_rule(page, rocteach.roc(*table.values())) == "score ≥ 100"
    assert page.locator("[type=text]").input_value() == "100"


@pytest.mark.parametrize("move", ["reload", "back"])
def test_the_controls_and_the_figure_agree_after_leaving(page, examples, move):
    opened(page, examples["simulated_sites"].html).get_by_role("combobox").select_option("model_b")
    page.locator("[type=range]").fill("7")
    if move == "back":
        page.goto(examples["iris_scores"].html.as_uri())
    page.go_back() if move == "back" else page.reload()
    slider = page.locator("[type=range]:enabled")
    slider.wait_for()
    page.wait_for_load_state("networkidle")  # a browser restores controls late
    name = page.get_by_role("combobox").input_value()
    rule = checked_rule(page, curve := rocteach.roc(SITES.label, SITES[name]))
    assert rule == f"{name} ≥ {page.locator('[type=text]').input_value()}"
    slider.dispatch_event("input")
    assert checked_rule(page, curve) == rule


def test_a_finger_taps_and_drags_but_a_scroll_moves_nothing(browser, tmp_path):
    table = pd.read_csv(rocteach.dataset("simulated_markers")).dropna(subset="albumin")
    curve = rocteach.roc(table.died, table.albumin, lower=True)
    size = {"width": 390, "height": 400}
    with browser.new_context(has_touch=True, is_mobile=True, viewport=size) as phone:
        page = explore(phone.new_page(), tmp_path, table, score="albumin", lower="albumin")
        screen = phone.new_cdp_session(page)

        def swipe(share, across, down, start=on_track):
            x, y = start(page, share)
            for step, kind in enumerate(["touchStart", *["touchMove"] * 10]):
                finger = {"x": x + across * step / 10, "y": y + down * step / 10}
                screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
            screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
            return float(checked_rule(page, curve).removeprefix("albumin ≤"))

        tapped, dragged = swipe(0.2, 0, 0), swipe(0.2, 150, 0)
        assert tapped < dragged
        top = page.evaluate("scrollY")
        assert swipe(0.1, 4, -100) == dragged
        page.wait_for_function(f"scrollY > {top}")
        assert swipe(0.1, 2, 100, on_slider) == dragged
        assert swipe(0.5, -120, 0, on_slider) < dragged


def test_the_content_is_there_with_scripts_off(browser, examples):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(examples["hanley_mcneil_ratings"].html.as_uri())
        assert page.locator(READOUT).all_inner_texts()[:5] == ["rating ≥ 4", "44", "7", "13", "45"]
        assert page.locator("[type=range]").is_disabled()
        assert page.locator("math").first.is_visible()


def test_a_report_works_in_firefox(examples):
    programs = [shutil.which(name) for name in ("firefox", "geckodriver")]
    if not all(programs):
        stop = pytest.fail if os.environ.get("ROCTEACH_REQUIRE_FIREFOX") else pytest.skip
        stop("this test needs firefox and geckodriver on PATH")
    from selenium import webdriver
    from selenium.webdriver.support.wait import WebDriverWait

    options = webdriver.FirefoxOptions()
    options.add_argument("--headless")
    service = webdriver.FirefoxService(programs[1])
    # geckodriver refuses this request, and Selenium leaves the refusal unclosed.
    service.send_remote_shutdown_command = lambda: None
    with webdriver.Firefox(options, service) as firefox:
        firefox.get(examples["simulated_sites"].html.as_uri())
        find = firefox.find_elements
        [box] = WebDriverWait(firefox, 30).until(lambda _: find("css selector", ":enabled[size]"))
        find("css selector", "option")[1].click()
        box.clear()
        box.send_keys("0.3217")
        rule, *texts = (cell.text for cell in find("css selector", READOUT))
        assert rule == "model_b ≥ 0.3217"
        assert texts == expected(rocteach.roc(SITES.label, SITES.model_b), rule)[1]
        top, bottom = (half.rect for half in find("css selector", "mfrac > *")[:2])
        assert top["y"] + top["height"] <= bottom["y"]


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
    code = [
        "import rocteach\nfrom rocteach.views.explorer import explorer\n"
        "rocteach.report({'label': [0, 1, 0, 1], 'score': [0.2, 0.6, 0.65, 0.9]})",
        "explorer(rocteach.roc([0, 1, 0, 1], [2, 6, 7, 9]), '$x$')",
    ]
    cells = [nbformat.v4.new_code_cell(source) for source in code]
    notebook = nbformat.v4.new_notebook(cells=cells)
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, tmp_path / "try.ipynb")
    page.set_default_timeout(90_000)
    page.goto(lab.format("try.ipynb"))
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
    )
    page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    slider, curve = page.locator("[type=range]:enabled"), rocteach.roc([0, 1, 0, 1], [2, 6, 7, 9])
    for runs, control in enumerate((slider, page.locator(".explorer [type=text]")), start=3):
        slider.wait_for()
        assert checked_rule(page, curve) == "$x$ ≥ 9"
        slider.press("ArrowDown")
        assert checked_rule(page, curve) == "$x$ ≥ 7"
        control.press("Shift+Enter")
        page.locator(".jp-InputPrompt", has_text=f"[{runs}]").wait_for(timeout=15_000)

    page.evaluate(
        "void jupyterapp.commands.execute('docmanager:open', {path: 'reports/data.report.ipynb'})"
    )
    page.locator(".rocteach h1").wait_for()
    outputs = page.evaluate(
        """jupyterapp.shell.currentWidget.content.widgets.map(cell => {
            cell.inViewport = true;
            return [cell.model.trusted, cell.outputArea?.node.textContent ?? ""];
        })"""
    )
    untrusted = " ".join(text for trusted, text in outputs if not trusted)
    assert "a / (a+b)=1 / (1+1)" in untrusted
    assert "False positive rate (C.5)" not in untrusted  # an axis title, from a stripped drawing
