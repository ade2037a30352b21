"""The notebooks run to their end, and what they say follows their parameters."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from rocteach.errors import InputError
from rocteach.publish import runs
from rocteach.publish.batch import run_jobs
from rocteach.resources import NOTEBOOKS
from rocteach.teaching.lesson_module import module_of
from rocteach.teaching.syllabus import SYLLABUS

NAMES = dict(enumerate(SYLLABUS, start=1))

# The published and hand-worked values that the default lessons must show.
DEFAULTS = {
    1: [
        "John Finley",
        "more accurate**, with 98.2% against 96.6%",
        "28 out of 100, which is 0.280",
    ],
    2: ["miswired gauge FPR 1.0 TPR 0.0", "finds 0% of the setosa and flags 100%"],
    3: ["formula 0.132"],
    4: ["11 abnormal and 11 normal"],
    5: ["so Az is exactly the same"],
    6: ["C2's true curve dominates", "find 10% of the positives, against Bold's 57%", "is 0.011"],
    7: ["belongs to setosa", "only 0.509", "versicolor and virginica."],
    8: ["**8.3%** chance of illness, so most alarms are false"],
    9: ["569 rows", "separated perfectly"],
    10: [
        "Az 0.775, SE 0.173 SE 0.173",
        "plain 1.000 (1.000 to 1.000)",
        "about 148.3 positives 149",
    ],
}

ODD = [
    (
        1,
        {"tp": 0, "fn": 3, "fp": 0, "tn": 1},
        ["Imagine", "exactly as acc", "0, which is undefined"],
    ),
    (1, {"tp": 40, "fp": 5, "student": "<b>{a}"}, ["less accurate", "Recall is the lower"]),
    (
        1,
        {"tp": 10, "fn": 160, "fp": 11, "tn": 999_819},
        ["more accurate**, with 99.9830% against 99.9829%"],
    ),
    (1, {"tp": 9000, "fn": 1000, "fp": 1001}, ["is 0.9000. Precision", "0.8999. Precision is the"]),
    (2, {"positives": 1, "negatives": 3}, ["1 faulty part ", "0.750"]),
    (3, {"rates": "0,1", "positives": 1, "negatives": 1}, ["down, is 0.000", "gives 0.500"]),
    (4, {"separation": 10, "rounding": 0}, ["has 0 sloping pieces"]),
    (4, {"dataset": "breast_cancer", "rounding": 0}, ["already made these scores into calls"]),
    (4, {"dataset": "ratings"}, ["109 CT images", "has 5 sloping pieces"]),
    (
        5,
        {"dataset": "ratings", "transform": "negate"},
        ["before 0.893171, after 0.106829", "1 minus"],
    ),
    (6, {"scenario": "equal", "positives": 5, "max_fpr": 1}, ["are the same", "true gap is 0.000"]),
    (6, {"scenario": "crossing", "positives": 900, "negatives": 900}, ["that C1 has the larger"]),
    (
        7,
        {"hidden_units": 1, "features": "sepal_width", "test_share": 0.9},
        ["15 flowers to train", "`patternnet(1)`"],
    ),
    (8, {"miss_cost": 0.01, "prevalence": 0.001}, ["lowest cost 8.25e-06 cost 8.25e-06 at"]),
    (8, {"prevalence": 0.1, "alarm_cost": 1e6}, ["half of the alarms", "touches the same point"]),
    (9, {"min_specificity": 0.9, "score": ["random_forest"]}, ["min_specificity = 0.9"]),
    (10, {"true_az": 0.95, "positives": 10, "negatives": 1000}, ["--ratio 100 --width"]),
    (9, {"data": "iris_scores"}, ["150 rows", "macro mean"]),
    (9, {"data": "simulated_markers", "seed": 7}, ['Lower values of "albumin"']),
]

BAD = [
    ({"tpp": 3}, r'no parameter "tpp"\. Did you mean "tp"'),
    ({"tp": -1}, "tp must be a whole number from 0"),
    ({"tp": 0, "fn": 0, "fp": 0, "tn": 0}, "all 0"),
]


@dataclass
class Run:
    path: Path
    values: dict = field(default_factory=dict)
    modules: Path | None = None
    large = False

    def __call__(self, kernel):
        notebook = runs.read_notebook(self.path)
        kept = self.path.with_suffix(".failed.ipynb")
        folder, name = self.path.parent, self.path.name
        return runs.run(notebook, self.values, kernel, folder, name, kept, self.modules)


def said(notebook):
    """All that a run showed, on one line. A warning is a failure."""
    if isinstance(notebook, Exception):
        raise notebook
    outputs = [output for cell in notebook["cells"] for output in cell.get("outputs", [])]
    assert [output for output in outputs if output.get("name") == "stderr"] == []
    shown = (
        o.get("text") or o["data"].get("text/markdown") or o["data"]["text/plain"] for o in outputs
    )
    return " ".join(" ".join("".join(text) for text in shown).split())


@pytest.fixture(scope="module")
def outcomes(course):
    """Every run that these tests need, on one warm kernel."""
    jobs = {("odd", k): Run(NOTEBOOKS / f"{NAMES[n]}.ipynb", v) for k, (n, v, _) in enumerate(ODD)}
    jobs |= {("bad", k): Run(NOTEBOOKS / f"{NAMES[1]}.ipynb", v) for k, (v, _) in enumerate(BAD)}
    jobs |= {("student", n): Run(course / "student" / f"{name}.ipynb") for n, name in NAMES.items()}
    [marked] = course.glob(f"student/Student-1-*/{NAMES[1]}.ipynb")
    jobs["marked", 0] = Run(marked)
    return dict(run_jobs(jobs, "notebook", 1))


@pytest.mark.parametrize("number", NAMES)
def test_the_default_lesson_shows_known_values_and_its_solutions_pass(course, number):
    text = said(json.loads((course / "teacher" / f"{NAMES[number]}.ipynb").read_bytes()))
    assert [phrase for phrase in DEFAULTS[number] if phrase not in text] == []
    assert text.count("Right.") == len(module_of(NAMES[number]).exercises)


@pytest.mark.parametrize("index", range(len(ODD)))
def test_sentences_follow_odd_parameters(outcomes, index):
    number, _, phrases = ODD[index]
    text = said(outcomes["odd", index])
    assert [phrase for phrase in phrases if phrase not in text] == []
    assert text.count("Right.") == len(module_of(NAMES[number]).exercises)


@pytest.mark.parametrize("index", range(len(BAD)))
def test_the_notebook_itself_refuses_what_papermill_lets_through(outcomes, index):
    assert isinstance(outcomes["bad", index], InputError)
    assert re.search(BAD[index][1], str(outcomes["bad", index]))


@pytest.mark.parametrize("number", NAMES)
def test_an_unanswered_student_edition_runs_to_its_end(outcomes, number):
    text = said(outcomes["student", number])
    assert text.count("Not answered.") == len(module_of(NAMES[number]).exercises)
    assert "Answer:" not in text


def test_a_marking_copy_asks_what_the_students_sheet_asks(course, outcomes):
    text = said(outcomes["marked", 0])
    question = re.search(r"A spam filter blocked .*? delivered \d+", text)[0]
    [sheet] = course.glob("student/Student-1-*/exercises.html")
    assert question in sheet.read_text("utf-8")
    assert question not in said(outcomes["student", 1])
    assert text.count("Not answered.") == 4
