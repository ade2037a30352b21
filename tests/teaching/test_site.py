"""The site on localhost: what it keeps, its figures and its glossary."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

import rocteach
from rocteach.errors import InputError
from rocteach.teaching import draw
from rocteach.teaching.exercise import exercise_for
from rocteach.teaching.glossary import linked
from rocteach.teaching.lesson_module import module_of
from rocteach.teaching.syllabus import SYLLABUS
from rocteach.views.distributions import histogram

FIRST = "01-confusion-matrix"
SHARE, _, _, CHOICE = (exercise_for(maker, 0) for maker in module_of(FIRST).exercises)
RIGHT = f"{SHARE.answer:.3f}"
REASON = "<img src=x onerror=alert(1)> b = c hides it"


@pytest.fixture(scope="module")
def site(course, serve):
    return f"{serve(course)}/site"


def work(page):
    """Get exercise 1 right, leave 2 unchecked, and choose the right option of 4 by its text."""
    first, second, _, last = map(page.locator("form").nth, range(4))
    first.get_by_role("textbox").fill(RIGHT)
    first.get_by_role("button").click()
    second.get_by_role("textbox").fill("0.5")
    page.get_by_text(CHOICE.options[int(CHOICE.answer) - 1]).filter(visible=True).click()
    last.get_by_role("button").click()
    last.get_by_role("textbox").fill(REASON)


def expect_the_work(page):
    first, second, _, last = map(page.locator("form").nth, range(4))
    expect(first.get_by_role("textbox")).to_have_value(RIGHT)
    expect(first.get_by_role("status")).to_contain_text("Right.")
    expect(second.get_by_role("textbox")).to_have_value("0.5")
    expect(second.get_by_role("status")).to_have_text("")
    expect(last.get_by_role("radio").nth(int(CHOICE.answer) - 1)).to_be_checked()
    expect(last.get_by_role("textbox")).to_have_value(REASON)
    expect(last.get_by_role("status")).to_contain_text("Right.")
    expect(page.get_by_text("Exercises right: 2 of 4.")).to_be_visible()


def test_work_survives_a_reload_and_back(site, page):
    page.goto(f"{site}/{FIRST}.html")
    work(page)
    page.reload()
    expect_the_work(page)
    page.get_by_role("link", name="Next").first.click()
    expect(page.locator("form").first.get_by_role("textbox")).to_have_value("")
    page.go_back()
    expect_the_work(page)


def test_a_verdict_goes_when_its_answer_changes(site, page):
    page.goto(f"{site}/{FIRST}.html")
    work(page)
    page.locator("form").first.get_by_role("textbox").press_sequentially("9")
    page.get_by_role("radio").nth(int(CHOICE.answer) % 4).check()
    for _ in ("now", "after a reload"):
        expect(page.locator("form").get_by_role("status")).to_have_text([""] * 4)
        expect(page.get_by_text("Exercises right: 0 of 4.")).to_be_visible()
        page.reload()


def test_the_index_shows_the_work_and_clears_only_this_course(site, page):
    page.goto(f"{site}/")
    page.evaluate("localStorage.setItem('rocteach /another/ x/y', '{}')")
    page.get_by_role("link", name="The confusion matrix").click()
    work(page)
    page.go_back()
    lesson = page.get_by_role("listitem").first
    expect(lesson).to_contain_text("2 of 4 right")
    expect(page.get_by_role("link", name="Continue with lesson 1")).to_be_visible()
    lesson.get_by_text("Your work").click()
    for text in (f"Answer: {RIGHT}", "(not checked)", f"Reason: {REASON}"):
        expect(lesson.get_by_text(text)).to_be_visible()

    other_tab = page.context.new_page()
    other_tab.goto(f"{site}/{FIRST}.html")
    page.once("dialog", lambda dialog: dialog.dismiss())
    page.get_by_role("button", name="Clear all").click()
    expect_the_work(other_tab)
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Clear all").click()
    expect(lesson).to_contain_text("Not started")
    expect(other_tab.locator("form").first.get_by_role("textbox")).to_have_value("")
    assert page.evaluate("Object.keys(localStorage)") == ["rocteach /another/ x/y"]


def test_a_browser_that_keeps_nothing_still_checks_and_says_so(site, page):
    refuse = "Object.defineProperty(window, 'localStorage', {get() { throw new Error(); }})"
    page.add_init_script(refuse)
    page.goto(f"{site}/{FIRST}.html")
    work(page)
    expect_the_work(page)
    expect(page.get_by_text("will not keep your work")).to_be_visible()


def test_without_live_a_page_says_why_its_code_cannot_run(site, page):
    page.goto(f"{site}/{FIRST}.html")
    expect(page.get_by_text("built without Python")).to_be_visible()
    expect(page.get_by_role("button", name="Run")).to_have_count(0)


@pytest.mark.parametrize("name", SYLLABUS[:8])
def test_each_slider_moves_its_figure_and_every_figure_is_described(site, page, name):
    page.goto(f"{site}/{name}.html")
    sliders = page.locator("figure input[type=range]").all()
    assert sliders
    for slider in sliders:
        panels, drawn = slider.locator("xpath=ancestor::figure").locator("svg"), set()
        for key in ("End", "Home", "ArrowRight"):
            slider.press(key)
            drawn.add(panels.evaluate_all("(all) => all.map((svg) => svg.innerHTML).join()"))
        assert len(drawn) == 3
    described = page.locator("figure:has([role=img], img)").evaluate_all(
        """(figures) => figures.map((figure) => {
            const image = figure.querySelector("[role=img], img");
            return [figure.querySelector("figcaption").textContent, image.alt ?? image.ariaLabel];
        })"""
    )
    assert described
    for caption, alt in described:
        assert len(alt) > 40
        assert alt not in caption


def test_formulas_fit_their_boxes_from_top_to_bottom(site, page):
    page.goto(f"{site}/05-area.html")
    spare = "boxes => boxes.map(box => box.scrollHeight - box.clientHeight)"
    assert set(page.locator(".formula").evaluate_all(spare)) == {0}


def test_two_sliders_find_their_frame(site, page):
    page.goto(f"{site}/{FIRST}.html")
    page.get_by_role("slider", name="Tornadoes").fill("3")
    page.get_by_role("slider", name="False alarms").press("End")
    figure = page.locator("figure.movable")
    expect(figure).to_contain_text("Right on 3 of 100 days")
    expect(figure).to_contain_text("precision is 3 out of 93")
    expect(figure.locator(".frame").first.locator("text")).to_have_text(
        ["a = 3", "b = 7", "c = 90", "d = 0"]
    )


def test_a_figure_moves_in_a_notebooks_output_too(page):
    page.set_content(draw.moving_cases("Days.")._repr_mimebundle_()["text/html"])
    page.get_by_role("slider", name="Tornadoes").fill("3")
    image = page.locator("img").first
    assert "a%20%3D%203" in image.get_attribute("src")
    assert image.evaluate("(image) => image.decode().then(() => image.naturalWidth)") > 0


def test_a_mark_lands_where_matplotlib_would_put_it_and_its_words_stay_text():
    def background(ax):
        ax.set(xlim=(0, 10), ylim=(5, -5), aspect="equal")
        ax.plot([2, 7], [-3, 4], color="#123456")

    stage = draw.Stage(background, 4, 2.5)
    stage.line([2, 7], [-3, 4], "#654321")
    stage.text(1, 1, "<b>&")
    theirs, ours = (
        re.findall(r"[\d.]+", re.search(f' d="([^"]*)"[^>]*{colour}', stage.drawn())[1])
        for colour in ("#123456", "#654321")
    )
    assert np.array(ours, float) == pytest.approx(np.array(theirs, float), abs=0.06)
    assert "&lt;b&gt;&amp;" in stage.drawn()


def test_too_many_frames_are_refused():
    with pytest.raises(InputError, match="over 1,000 frames"):
        draw.movable("x", "", "", [], [draw.Slider("n", range(40), 0)] * 2, lambda *_: "")


def test_heaps_of_whole_scores_that_are_far_apart_do_not_touch():
    bins = histogram(rocteach.roc([0, 0, 1, 1], [0, 1, 9, 10]))
    assert np.flatnonzero(bins.positives + bins.negatives).tolist() == [0, 1, 9, 10]


def test_each_glossary_entry_and_its_term_link_to_each_other(course):
    glossary = (course / "site" / "glossary.html").read_text("utf-8")
    links = re.findall(r'href="([^"#]+)#(term-[^"]+)"', glossary)
    assert len(links) == glossary.count('<b class="term"') > 30
    for address, anchor in links:
        assert f'id="{anchor}"' in glossary
        lesson = (course / "site" / address).read_text("utf-8")
        assert f'id="{anchor}" href="glossary.html#{anchor}"' in lesson


def test_a_term_is_linked_where_it_is_defined_and_never_inside_markup():
    start = '<p title="tie"><code>tie</code> untie</p><details><p><em>tie</em></p></details>'
    link = '<a class="term" id="term-tie" href="g#term-tie">Ties</a>'
    assert linked(start, "Tie", "g") == start
    assert linked(f"{start}<p>Ties, tie</p>", "Tie", "g") == f"{start}<p>{link}, tie</p>"
    assert linked("<p>tie <em>Ties</em></p>", "Tie", "g") == f"<p>tie <em>{link}</em></p>"
