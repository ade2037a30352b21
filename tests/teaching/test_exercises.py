"""Every exercise, as many readers would get it."""

import math
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from rocteach.publish.markdown import markdown_html
from rocteach.teaching.exercise import Exercise, coding, exercise_for
from rocteach.teaching.feedback import Feedback, check, check_outcomes
from rocteach.teaching.lesson_module import module_of
from rocteach.teaching.solution import solution
from rocteach.teaching.syllabus import SYLLABUS

MAKERS = [maker for lesson in SYLLABUS for maker in module_of(lesson).exercises]
trusting_an_alarm, _, a_fairer_accuracy, _ = module_of(SYLLABUS[0]).exercises
READERS = ["", *(f"Student {k}" for k in range(1, 25))]
SEVENTHS = Exercise("a share", "What is 2/7?", 2 / 7, "Divide.", {"Upside down.": 7 / 2})
each_maker = pytest.mark.parametrize("maker", MAKERS, ids=lambda maker: maker.__name__)


@pytest.mark.parametrize("lesson", SYLLABUS)
def test_a_lesson_mixes_calculation_code_and_explanation(lesson):
    dealt = [exercise_for(maker, 0) for maker in module_of(lesson).exercises]
    kinds = {"code" if e.trials else "explain" if e.options else "calculate" for e in dealt}
    assert kinds == {"code", "explain", "calculate"}


@each_maker
def test_the_answer_passes_and_each_slip_gets_its_own_feedback(maker):
    for exercise in (exercise_for(maker, 0, reader) for reader in READERS):
        assert exercise.unambiguous
        for places in {exercise.places, max(exercise.places - 1, 0), 12}:
            assert check(exercise, f"{exercise.answer:.{places}f}").verdict == "right"
            for text, value in exercise.slips.items():
                assert check(exercise, f"{value:.{places}f}") == Feedback("wrong", text)
        assert check(exercise, exercise.answer).verdict == "right"
        if trials := exercise.trials:
            assert check(exercise, exercise.function).verdict == "right"
            assert trials.slips.keys() == exercise.slips.keys()
            for text, results in trials.slips.items():
                assert check_outcomes(trials, exercise.places, results) == Feedback("wrong", text)


@each_maker
def test_students_get_their_own_numbers_and_keep_them(maker):
    public, *own = (exercise_for(maker, 0, reader) for reader in READERS)
    assert exercise_for(maker, 0, READERS[1]).asked("1") == own[0].asked("1")
    assert len({exercise.asked("1") for exercise in own}) > 20
    for exercise in own:
        assert exercise.question != public.question
        assert exercise.options or check(exercise, public.answer).verdict != "right"


@each_maker
def test_the_text_has_no_stray_digits_or_dollars(maker):
    for exercise in (exercise_for(maker, 0, reader) for reader in READERS[:8]):
        text = f"{exercise.asked('1')}\n\n{solution(exercise, '1').worked}"
        assert not any(flaw in text for flaw in ("00000", "99999", "np.int", "np.float"))
        assert "$" not in markdown_html(text)


@pytest.mark.parametrize(
    "answer",
    [
        0.286,
        0.285,
        0.29,
        28.6,
        "2/7",
        "28.6%",
        Fraction(2, 7),
        Decimal("0.2857"),
        np.array([2 / 7]),
    ],
)
def test_a_right_answer_may_take_many_forms(answer):
    assert check(SEVENTHS, answer).verdict == "right"


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        *((blank, "unanswered") for blank in (..., None, "", "lots", "1/0", [1, 2], np.zeros(2))),
        *((near, "close") for near in (0.28, "0.3", 0.289, 0.287, 0.284)),
        *((wrong, "wrong") for wrong in (0.5, 15 / 50, -2 / 7, float("nan"), float("inf"))),
    ],
)
def test_other_answers(answer, verdict):
    assert check(SEVENTHS, answer).verdict == verdict


@pytest.mark.parametrize(
    ("answer", "lead"),
    [(0.286, "Right."), (0.28, "Close."), (3.5, "Not yet."), (..., "Not answered.")],
)
def test_feedback_opens_with_its_verdict(answer, lead):
    assert check(SEVENTHS, answer)._repr_mimebundle_()["text/plain"].startswith(lead)


def test_a_function_may_change_its_arguments():
    def by_popping(scores):
        return sum(scores.pop() for _ in range(len(scores)))

    exercise = coding("total", "Add them.", "Use sum.", sum, {}, [([1, 2],), ([3, 4],)])
    assert check(exercise, by_popping).verdict == "right"


def test_a_slip_that_gives_the_right_answer_is_right_and_is_not_listed():
    lucky = replace(SEVENTHS, slips={"That is recall.": 2 / 7})
    assert not lucky.unambiguous
    assert check(lucky, 0.286).verdict == "right"
    assert solution(lucky, "1").slips == []


def test_recall_is_recognised_from_the_students_own_counts():
    exercise = exercise_for(trusting_an_alarm, 0, "Student 1")
    a, b = exercise.given["a"], exercise.given["b"]
    assert check(exercise, a / (a + b)).text.startswith("That is recall")


def test_functions_that_are_blank_broken_or_fixed_on_one_case():
    exercise = exercise_for(a_fairer_accuracy, 0)
    assert check(exercise, lambda *_: ...).verdict == "unanswered"
    assert "returns nothing" in check(exercise, lambda *_: None).text
    assert "ZeroDivisionError" in check(exercise, lambda *_: 1 / 0).text
    assert str(exercise.trials.inputs[1]) in check(exercise, lambda *_: exercise.answer).text


@pytest.mark.parametrize(
    ("lesson", "nearly"),
    [
        ("03-chance-diagonal", lambda a, b, c, d: abs(a * d - b * c) / (a + b + c + d)),
        ("04-threshold-sweep", lambda y, s, w: sorted(np.compress(y, s))[-int(w * sum(y))]),
        ("06-c1-vs-c2", lambda f, t, most: t[f.index(max(x for x in f if x <= most))]),
        ("07-iris", lambda t, y: np.mean([y[k][i] < 0.5 for i, k in enumerate(t)])),
    ],
)
def test_a_function_that_is_only_usually_right_fails_a_trial(lesson, nearly):
    for seed in range(5):
        assert check(exercise_for(module_of(lesson).exercises[2], seed), nearly).verdict == "wrong"


@pytest.mark.parametrize(
    ("lesson", "number", "typed", "named"),
    [
        ("01-confusion-matrix", 2, "34/453", "true negatives alone"),
        ("07-iris", 1, "15/75", "every mistake"),
        ("07-iris", 1, "0.2", "every mistake"),
        ("08-choosing-a-threshold", 2, "35/55", "left out 1 − p"),
    ],
)
def test_a_wrong_method_that_lands_near_the_answer_is_named(lesson, number, typed, named):
    feedback = check(exercise_for(module_of(lesson).exercises[number - 1], 0), typed)
    assert feedback.verdict == "wrong"
    assert named in feedback.text


def test_a_function_must_return_the_number_itself():
    exercise = exercise_for(a_fairer_accuracy, 0)
    right = exercise.function
    assert "returns text" in check(exercise, lambda *x: f"about {right(*x):.1%}").text
    assert check(exercise, lambda *x: round(right(*x), 2)).verdict == "wrong"
    assert check(exercise, lambda *x: f"{right(*x):.3f}").verdict == "right"


def test_an_option_may_be_given_by_its_text():
    exercise = exercise_for(module_of("01-confusion-matrix").exercises[3], 0)
    for number, text in enumerate(exercise.options, start=1):
        assert check(exercise, text) == check(exercise, number)


@pytest.mark.parametrize("edge", [math.nan, math.inf])
def test_a_trial_whose_right_result_is_not_finite_can_be_passed(edge):
    def precision(a, c):
        return a / (a + c) if a + c else edge

    exercise = coding("precision", "Write it.", "By C.7.", precision, {}, [(1, 3), (0, 0)])
    assert check(exercise, precision).verdict == "right"
    assert check(exercise, lambda a, c: a / (a + c or 1)).verdict == "wrong"
