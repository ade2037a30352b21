"""The lesson pages, as a reader's browser runs them."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from rocteach.teaching.exercise import exercise_for
from rocteach.teaching.feedback import LEADS, check
from rocteach.teaching.lesson_module import module_of
from rocteach.teaching.syllabus import SYLLABUS

FIRST = "01-confusion-matrix"


def address(course, name):
    return (course / "site" / f"{name}.html").as_uri()


def answer(form, typed):
    form.get_by_role("textbox").fill(typed)
    form.get_by_role("textbox").press("Enter")
    return form.get_by_role("status").inner_text().strip()


def test_typed_answers_get_the_notebooks_feedback(course, page):
    page.goto(address(course, FIRST))
    exercise, form = exercise_for(module_of(FIRST).exercises[0], 0), page.locator("form").first
    a, c, share = exercise.given["a"], exercise.given["c"], exercise.answer
    forms = [f"{share:.2f}", f"{share:.3f}".replace(".", ","), f"{a} / {a + c}", f"{share:.1%}"]
    assert {answer(form, typed) for typed in forms} == {f"Right. It is {share:.3f}."}
    for value in [*exercise.slips.values(), share + 0.004, 0.999]:
        expected = check(exercise, round(value, 3))
        assert answer(form, f"{value:.3f}") == f"{LEADS[expected.verdict]} {expected.text}"
    for typed in ("", "<b>lots</b>", "1/0"):
        assert answer(form, typed).startswith("Not answered.")


def test_a_comma_may_mark_thousands(course, page):
    page.goto(address(course, "09-your-own-data"))
    cases = exercise_for(module_of("09-your-own-data").exercises[1], 0).answer
    assert cases >= 1000
    assert answer(page.locator("form").nth(1), f"{cases:,}").startswith("Right.")


def test_a_choice_and_its_solution_work_by_keyboard(course, page):
    page.goto(address(course, FIRST))
    exercise, form = exercise_for(module_of(FIRST).exercises[-1], 0), page.locator("form").last
    form.get_by_role("radio").first.focus()
    for option, key in enumerate(["Space", "ArrowRight", "ArrowRight", "ArrowRight"], start=1):
        page.keyboard.press(key)
        page.keyboard.press("Enter")
        expected = check(exercise, option)
        assert form.get_by_role("status").inner_text().split() == (
            f"{LEADS[expected.verdict]} {expected.text}".split()
        )
    worked = page.get_by_text("Answer: option")
    assert not worked.is_visible()
    for key in ("Tab", "Tab", "Tab", "Enter"):  # past the reason and the button
        page.keyboard.press(key)
    assert worked.is_visible()


def test_without_scripts_the_solution_still_unfolds(course, browser):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(address(course, FIRST))
        assert page.locator("form:visible").count() == 0
        page.locator("summary").first.click()
        assert page.get_by_text("names the denominator").is_visible()


@pytest.mark.parametrize(("place", "name"), list(enumerate([*SYLLABUS, "index", "glossary"])))
def test_a_page_is_offline_accessible_and_fits_a_phone(course, page, place, name):
    troubles, requests = [], []
    page.on("pageerror", lambda error: troubles.append(error))
    page.on("console", lambda message: troubles.append(message.text))
    page.on("request", lambda request: requests.append(request.url))
    page.set_viewport_size({"width": 390, "height": 800})
    page.emulate_media(color_scheme="dark" if place % 2 else "light")
    page.goto(address(course, name))
    page.evaluate("document.querySelectorAll('summary, button').forEach((part) => part.click())")
    assert troubles == []
    assert [url for url in requests if not url.startswith("data:")] == [address(course, name)]
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    found = Axe().run(page).response["violations"]
    assert [v["id"] for v in found if v["impact"] in ("serious", "critical")] == []
