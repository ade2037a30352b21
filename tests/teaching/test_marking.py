"""A class is handed its work, completes it in many ways, and is marked."""

import csv
import io
import json
import shutil
import zipfile
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from bs4 import BeautifulSoup

from rocteach.cli import run
from rocteach.errors import InputError
from rocteach.publish.batch import run_alone
from rocteach.publish.runs import notebook_file
from rocteach.publish.writing import write_all
from rocteach.teaching.exercise import coding
from rocteach.teaching.feedback import check, check_outcomes
from rocteach.teaching.marking import handed_in
from rocteach.teaching.marking.copies import marking_files, personal_exercises
from rocteach.teaching.marking.folders import folder_name
from rocteach.teaching.marking.key import Copy, Key, SetLesson
from rocteach.teaching.marking.mark_job import mark
from rocteach.teaching.marking.paper import Paper, Question, record
from rocteach.teaching.syllabus import bundled_lessons

from .students import completed, first_slip, right, slip_of
from .test_runs import Run

LESSONS = bundled_lessons()
FIRST = LESSONS[0]
MARKUP = "=1+1 <script>alert(1)</script> {{ 7*7 }}"
STUDENTS = ["Right", "Slips", "Blank", "Unrun", "Absent", MARKUP]
SECRET = "a secret"
RELEASED = Path(__file__).parents[1] / "released" / "frozen" / "marked"


@dataclass
class Class:
    out: Path

    def copy(self, student, lesson=FIRST):
        return self.out / "student" / folder_name(student) / lesson.path.name

    def work(self, student, how=right, lesson=FIRST, **settings):
        answer = how(exercises(student, lesson))
        return json.dumps(completed(self.copy(student, lesson), answer, **settings)).encode()

    def marked(self, folder, files):
        """The rows of marks.csv by student, after these files are handed in."""
        for name, content in files.items():
            (folder / "in" / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / "in" / name).write_bytes(content)
        mark(folder / "in", self.out / "teacher", folder / "marks")
        return rows(folder / "marks")


def exercises(student, lesson=FIRST):
    return list(personal_exercises(lesson, student, SECRET).values())


def rows(out):
    with (out / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def page(path):
    return BeautifulSoup(path.read_bytes(), "html.parser")


def feedback(folder, student):
    return page(folder / "marks" / "feedback" / f"{folder_name(student)}.html")


def listed(folder):
    """The text under each heading of the teacher's page."""
    sections = page(folder / "marks" / "summary.html").select("details")
    return {part.summary.text.partition(" (")[0]: part.text for part in sections}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


@pytest.fixture(scope="module")
def group(tmp_path_factory):
    out = tmp_path_factory.mktemp("class")
    write_all(marking_files(LESSONS, STUDENTS, out, SECRET, False))
    return Class(out)


@pytest.fixture(scope="module")
def good(group):
    return group.work("Right")


def test_a_class_completes_every_lesson_and_is_marked(group, tmp_path):
    files = {}
    for lesson in LESSONS:
        work = {
            "Right": group.work("Right", right, lesson, reason="Because of the denominator."),
            "Slips": group.work("Slips", first_slip, lesson),
            "Blank": group.work("Blank", lambda _: lambda _: "...", lesson),
            "Unrun": group.copy("Unrun", lesson).read_bytes(),
        }
        files |= {f"{folder_name(who)}/{lesson.path.name}": data for who, data in work.items()}
    (tmp_path / "in.zip").write_bytes(zipped(files))
    words = ["mark", tmp_path / "in.zip", "--key", group.out / "teacher", "-o", tmp_path / "marks"]
    assert run(list(map(str, words))) == 0
    table, out_of = rows(tmp_path / "marks"), str(4 * len(LESSONS))
    assert [row["total"] for row in table.values()] == [out_of, "0", "0", "0", "0", "0"]
    assert {row["out_of"] for row in table.values()} == {out_of}
    assert [table[who]["2.3"] for who in STUDENTS[:5]] == ["1", "0", "0", "0", ""]
    kinds = [row["notes"].partition(":")[0] for row in table.values()]
    assert kinds == ["", "", "", "Unrun", "Missing", "Missing"]
    told, summary = feedback(tmp_path, "Slips").text, page(tmp_path / "marks" / "summary.html").text
    for exercise in (e for lesson in LESSONS for e in exercises("Slips", lesson)):
        assert slip_of(exercise) in told
        assert slip_of(exercise) in summary
    assert summary.count("Because of the denominator.") == len(LESSONS)
    assert "Double-click" not in summary
    assert feedback(tmp_path, "Blank").text.count("left blank") == int(out_of)


@pytest.mark.parametrize(
    "code",
    [
        "{right}",
        "round({right}, 2)",
        "round({right}, 1)",
        "'{right:.1%}'",
        "'precision = {right:.3f}'",
        "__import__('fractions').Fraction(ex1.a, ex1.a + ex1.c)",
        "__import__('numpy').array([{right}])",
        "ex1.a / (ex1.a + ex1.b)",
        "float('nan')",
        "10**400",
        "'1e999999999'",
        "[{right}]",
        "len",
        "True",
    ],
)
def test_an_answer_is_judged_as_a_practice_notebook_judges_it(group, tmp_path, code):
    exercise = exercises("Right")[0]
    code = code.format(right=exercise.answer)
    work = group.work("Right", lambda _: lambda number: code if number == 1 else "...")
    expected = check(exercise, eval(code, {"ex1": type("Given", (), dict(exercise.given))}))
    row = group.marked(tmp_path, {FIRST.path.name: work})["Right"]
    assert row["1.1"] == str(int(expected.verdict == "right"))
    assert expected.text in feedback(tmp_path, "Right").select("h3 + p")[0].text


@pytest.mark.parametrize(
    ("body", "told"),
    [
        ("(a / (a + b) + d / (c + d)) / 2", "passed all"),
        ("a / 0", "raised ZeroDivisionError on line 2: division by zero"),
        ("None", "returns nothing"),
        ("[a]", "returned a list"),
        ("{first}", "Work that case out by hand"),
    ],
)
def test_a_function_is_judged_on_its_recorded_trials(group, tmp_path, body, told):
    body = body.format(first=exercises("Right")[2].answer)
    work = group.work("Right", lambda _: lambda number: body if number == 3 else "...")
    row = group.marked(tmp_path, {FIRST.path.name: work})["Right"]
    assert row["total"] == str(int(told == "passed all"))
    assert told in feedback(tmp_path, "Right").select("h3 + p")[2].text


def test_editing_the_seed_and_the_name_cannot_part_a_copy_from_its_key(group, tmp_path):
    def change(notebook):
        for cell in notebook["cells"]:
            cell["source"] = cell["source"].replace("seed = 0", "seed = 5")
            cell["source"] = cell["source"].replace("student = 'Right'", "student = 'Slips'")
            cell.pop("id")
        notebook["metadata"] = {}

    table = group.marked(tmp_path, {"mine.txt": group.work("Right", change=change)})
    assert (table["Right"]["total"], table["Slips"]["total"]) == ("4", "0")
    assert "mine.txt" in listed(tmp_path)["Renamed notebooks"]


def test_a_copy_holds_neither_the_secret_nor_any_answer(group):
    for lesson in LESSONS:
        text = group.copy("Right", lesson).read_text("utf-8")
        assert "This is marked work" in text
        assert SECRET not in text
        by_name = personal_exercises(lesson, "Right", "").values()
        assert [e.question for e in by_name] != [e.question for e in exercises("Right", lesson)]
        for exercise in exercises("Right", lesson):
            assert not any(slip in text for slip in exercise.slips)
            assert not set(exercise.given) & {"answer", "right", "solution"}
    worked = page(group.out / "teacher" / "solutions" / f"{folder_name('Right')}.html").text
    assert f"Answer: {exercises('Right')[0].answer:.3f}" in worked
    assert worked.count("Answer:") == 4 * len(LESSONS)


BROKEN = {
    "empty.ipynb": b"",
    "binary.ipynb": bytes(range(256)),
    "cut.ipynb": b'{"cells": [{"cell_type": "code", "sour',
    "list.ipynb": b"[1, 2]",
    "shape.ipynb": b'{"cells": [{"cell_type": "code", "source": 7}, null]}',
    "deep.ipynb": b"[" * 100_000,
    "huge.ipynb": b'{"cells": [], "x": "' + b"x" * 1_000_000 + b'"}',
    "not-a.zip": b"PK\x03\x04 and no more",
    "bzip.zip": zipped({"x.ipynb": b"{}"}, zipfile.ZIP_BZIP2),
    "large.zip": zipped({"x.ipynb": b" " * 1_000_001}),
    "many.zip": zipped({f"{k}/": b"" for k in range(3000)} | {"x.ipynb": b"{}"}),
    "nested.zip": zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({})})})}),
}


def test_broken_files_are_listed_and_cost_nobody_else(group, good, tmp_path, monkeypatch):
    monkeypatch.setattr(handed_in, "LARGEST_NOTEBOOK", 1_000_000)
    files = {f"{folder_name('Blank')}/{name}": content for name, content in BROKEN.items()}
    files["z.zip"] = zipped({"../../up/" + FIRST.path.name: good, "__MACOSX/._x.ipynb": b"?"})
    table = group.marked(tmp_path, files | {"essay.pdf": b"%PDF"})
    assert (table["Right"]["total"], table["Right"]["notes"]) == ("4", "")
    assert table["Blank"]["notes"].startswith("Broken")
    problems = listed(tmp_path)
    assert f"({len(BROKEN)})" in problems["Broken files"]
    assert [name for name in BROKEN if name not in problems["Broken files"]] == []
    assert "essay.pdf" in problems["Other files"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in", "marks"]


@pytest.mark.parametrize(
    "values", [[], "text", [["number", "x"]], [[1, {}]], [["error", "\0: \ud800"]] * 4, [[1]], None]
)
def test_a_damaged_record_earns_nothing(group, good, tmp_path, values):
    notebook = json.loads(good)
    for output in (output for cell in notebook["cells"] for output in cell.get("outputs", [])):
        output["data"].get(handed_in.ANSWER_MIME, {})["values"] = values
    assert (
        group.marked(tmp_path, {"x.ipynb": json.dumps(notebook).encode()})["Right"]["total"] == "0"
    )


def test_handing_in_anothers_notebook_takes_nothing_from_them_and_earns_nothing(
    group, good, tmp_path
):
    spoilt = group.work("Right", first_slip)
    files = {"a.ipynb": spoilt, "b.ipynb": good, f"{folder_name('Slips')}/c.ipynb": good}
    table = group.marked(tmp_path, files | {".ipynb_checkpoints/d.ipynb": spoilt})
    assert (table["Right"]["total"], table["Slips"]["total"]) == ("4", "0")
    duplicates = listed(tmp_path)["Duplicate notebooks"]
    assert [f"{name}.ipynb" in duplicates for name in "abcd"] == [True, False, True, False]


def test_cells_pasted_with_their_outputs_do_not_count(group, good, tmp_path):
    notebook = json.loads(group.copy("Blank").read_bytes())
    notebook["cells"] += [c for c in json.loads(good)["cells"] if ".record(" in c["source"]]
    table = group.marked(tmp_path, {FIRST.path.name: json.dumps(notebook).encode()})
    assert {row["total"] for row in table.values()} == {"0"}
    assert "another notebook" in table["Blank"]["notes"]


def test_nothing_is_run_and_an_edit_after_the_last_run_is_listed(group, good, tmp_path):
    notebook = json.loads(good)
    for cell in (cell for cell in notebook["cells"] if ".record(2" in cell["source"]):
        cell["source"] += f"\nopen({str(tmp_path / 'ran')!r}, 'w')"
    row = group.marked(tmp_path, {FIRST.path.name: json.dumps(notebook).encode()})["Right"]
    assert (row["total"], row["notes"][:27]) == ("4", "Edited: The last run of 1.2")
    assert not (tmp_path / "ran").exists()


def test_students_text_stays_text(group, tmp_path):
    work = group.work(MARKUP, lambda _: lambda k: repr(MARKUP if k < 4 else 1), reason=MARKUP)
    table = group.marked(tmp_path, {"=<img src=x>.ipynb": work, "<img>\x1b.ipynb": b""})
    assert not any(cell.startswith("=") for row in table.values() for cell in row.values())
    for shown in (feedback(tmp_path, MARKUP), page(tmp_path / "marks" / "summary.html")):
        assert not shown.select("script, img")
        assert shown.main.text.count(MARKUP) >= 2


def test_notebooks_that_were_not_handed_out_say_why(group, tmp_path):
    [(_, stranger)] = (
        item
        for item in marking_files([FIRST], ["Right"], tmp_path, "other", False).items()
        if item[0].suffix == ".ipynb"
    )
    files = {"old.ipynb": (RELEASED / FIRST.path.name).read_bytes(), "other.ipynb": stranger}
    group.marked(tmp_path, files | {"practice.ipynb": FIRST.path.read_bytes()})
    text = listed(tmp_path)["Notebooks that this key cannot mark"]
    assert all(why in text for why in ("from answers.csv", "not from this key", "not one of"))


def test_marks_that_a_teacher_has_edited_are_kept(group, good, tmp_path):
    group.marked(tmp_path, {"a.ipynb": good})
    group.marked(tmp_path, {"b.ipynb": group.work("Right", right, LESSONS[1])})
    table = tmp_path / "marks" / "marks.csv"
    assert list(table.parent.glob("*.csv")) == [table]
    table.write_bytes(edited := table.read_bytes().replace(b",8,8,", b",7.5,8,"))
    assert group.marked(tmp_path, {})["Right"]["total"] == "8"
    assert [path.read_bytes() for path in table.parent.glob("marks-earlier-*")] == [edited]


def test_work_from_before_new_numbers_is_still_marked(group, good, tmp_path):
    later = Class(shutil.copytree(group.out, tmp_path / "course"))
    write_all(marking_files([FIRST], ["Slips"], later.out, "a new secret", False))
    table = later.marked(tmp_path, {"a.ipynb": good})
    assert {student: row["total"] for student, row in table.items()} == {"Slips": "0", "Right": "4"}


def test_a_wrong_path_is_refused_and_nothing_is_written(group, tmp_path):
    (tmp_path / "notes.txt").write_text("no zip")
    for work, key, message in [
        (tmp_path / "absent", group.out, "no such folder"),
        (tmp_path / "notes.txt", group.out, "not a folder or a zip"),
        (tmp_path, group.out, "holds no notebooks"),
        (tmp_path, tmp_path, "has no key.json"),
        (tmp_path, RELEASED, "Mark that work from answers.csv"),
    ]:
        with pytest.raises(InputError, match=message):
            mark(work, key, tmp_path / "marks")
    assert not (tmp_path / "marks").exists()


@pytest.mark.parametrize("lost", ["lines", "student", "exercises", "answer", "inputs", FIRST.name])
def test_a_damaged_key_is_refused(group, good, tmp_path, lost):
    key = (group.out / "teacher" / "key.json").read_text()
    (tmp_path / "key.json").write_text(key.replace(f'"{lost}":', '"x":', 1))
    (tmp_path / "work.ipynb").write_bytes(good)
    with pytest.raises(InputError, match="is damaged"):
        mark(tmp_path / "work.ipynb", tmp_path, tmp_path / "marks")


def test_a_stored_key_judges_and_quotes_as_its_exercise_does(tmp_path):
    inputs = [({(0, 1): 2}, np.array([1, 2]), (3,))]
    exercise = coding("Title", "Write it.", "So.", lambda *_: Fraction(1, 3), {}, inputs)
    exercise = replace(exercise, rarer_slips={"Halved.": Fraction(1, 6)})
    key = Key([], {"a": SetLesson(1, "A", [])}, {"x": Copy("Right", "a", [exercise.key])})
    (tmp_path / "key.json").write_bytes(key.file())
    [stored] = Key.read(tmp_path / "key.json").copies["x"].exercises
    assert check(stored, 0.167).text == "Halved."
    told = check_outcomes(stored.trials, stored.places, [0])
    assert told == check(exercise, lambda *_: 0)
    assert repr(inputs[0]) in told.text


def test_one_faulty_answer_does_not_stop_a_real_run_from_recording_the_rest(group, tmp_path):
    text = group.copy("Right").read_text("utf-8").replace("answer = ...", "answer = 1 / 0", 1)
    text = text.replace("answer = ...", f"answer = {exercises('Right')[1].answer}", 1)
    text = text.replace("answer = ...", f"answer = {exercises('Right')[3].answer}", 1)
    (path := tmp_path / FIRST.path.name).write_text(
        text.replace("balanced_accuracy)", "0.5)"), "utf-8"
    )
    done = notebook_file(run_alone(Run(path)))
    assert b"marked on your function" in done
    row = group.marked(tmp_path, {path.name: done})["Right"]
    assert row["total"] == "2"
    assert "1.1 (ZeroDivisionError) and 1.3 (InputError)" in row["notes"]


def with_copy_of_first_answer(answer):
    """A change that puts a second cell for exercise 1 below the first."""

    def change(notebook):
        place = next(k for k, cell in enumerate(notebook["cells"]) if ".record(1" in cell["source"])
        source = f"answer = {answer}\nlesson.record(1, answer)"
        notebook["cells"].insert(place + 1, notebook["cells"][place] | {"source": source})

    return change


@pytest.mark.parametrize(("below", "earned", "note"), [("...", "1", ""), ("7", "0", "Repeated")])
def test_of_two_cells_for_one_exercise_the_last_answer_counts(group, tmp_path, below, earned, note):
    work = group.work("Right", change=with_copy_of_first_answer(below))
    row = group.marked(tmp_path, {FIRST.path.name: work})["Right"]
    assert (row["1.1"], row["notes"].partition(":")[0]) == (earned, note)


def test_one_students_other_lessons_do_not_change_what_the_marks_are_out_of(group, good, tmp_path):
    files = {path.name: path.read_bytes() for path in group.copy("Unrun").parent.iterdir()}
    row = group.marked(tmp_path, files | {f"x/{FIRST.path.name}": good})["Right"]
    assert (row["total"], row["out_of"], row["notes"]) == ("4", "4", "")
    assert LESSONS[1].name in listed(tmp_path)["Notebooks for lessons that do not count"]
    assert (
        group.marked(tmp_path, {"y": group.work("Slips", right, LESSONS[1])})["Right"]["out_of"]
        == "8"
    )
    words = ["mark", tmp_path / "in", "--key", group.out, "-o", tmp_path / "marks", "--lesson"]
    assert run([*map(str, words), "01"]) == 0
    assert rows(tmp_path / "marks")["Right"]["out_of"] == "4"
    assert run([*map(str, words), "99"]) == 2


def test_a_platforms_folder_names_show_whose_notebook_was_handed_in(group, good, tmp_path):
    files = {
        f"{who}_6_assignsubmission_file_/{FIRST.path.name}": good for who in ("right", "Slips")
    }
    table = group.marked(tmp_path, files)
    assert table["Right"]["total"] == "4"
    assert "was made for another student" in table["Slips"]["notes"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("or two.*", "or two.* They are equal."),
        ("lesson.record(4", 'reason = "They are equal."\nlesson.record(4'),
        ("lesson.record(4", "# They are equal.\nlesson.record(4"),
    ],
)
def test_a_reason_is_found_wherever_it_is_written(group, tmp_path, old, new):
    def change(notebook):
        for cell in notebook["cells"]:
            cell["source"] = cell["source"].replace(old, new)

    group.marked(tmp_path, {FIRST.path.name: group.work("Right", change=change)})
    assert feedback(tmp_path, "Right").select(".aside")[-1].text == "Your reason: They are equal."


def test_a_student_is_told_at_once_of_an_answer_that_cannot_be_marked():
    paper = Paper("x", [Question("", {}), Question("", {}, options=4)])
    for value in (float("nan"), "lots", [1]):
        assert "cannot be read" in record(paper, 1, value, "")._repr_mimebundle_()["text/plain"]
    for value in (1e-7, -3, 1e22, "3/8"):
        assert "Save" in record(paper, 1, value, "")._repr_mimebundle_()["text/plain"]
    with pytest.raises(InputError, match="from 1 to 4"):
        record(paper, 2, 7, "")
