"""Class lists, and the copies that are made from them."""

import csv
import io
import json

import openpyxl
import pytest

from rocteach.errors import InputError
from rocteach.publish.parameter_cell import declared, parameters_source
from rocteach.teaching.course import build_course
from rocteach.teaching.marking.copies import marking_files
from rocteach.teaching.marking.roster import read_roster
from rocteach.teaching.syllabus import bundled_lessons

AWKWARD = [
    "Student 1",
    "student 1",
    "../x",
    "..\\x",
    "=1+1",
    "学生一",
    "NA",
    "CON",
    "x" * 400,
    "'\"{a}",
]


def roster(tmp_path, text):
    (tmp_path / "roster.csv").write_text(text, encoding="utf-8")
    return read_roster(tmp_path / "roster.csv")


@pytest.mark.parametrize(
    ("text", "students"),
    [
        ("name\nStudent 1\n\n Student  2 \n", ["Student 1", "Student 2"]),
        ("Student name\nStudent A\nStudent B\n", ["Student A", "Student B"]),
        ("First name;Last name\nStudent;A\nStudent;Null\n", ["Student A", "Student Null"]),
        ("id,name\n1,A\n2,A\n3,NA\n", ["A (1)", "A (2)", "NA"]),
        ("Student ID\n007\n008\n", ["007", "008"]),
        ('name\n"One, Student"\n"Two, Student"\n', ["One, Student", "Two, Student"]),
        ("name,group\nStudent 1,a\nStudent 2,a\nMean,b\n", ["Student 1", "Student 2", "Mean"]),
        ("\ufeffname\r\nOne, Student\r\nOne, Other\r\n", ["One, Student", "One, Other"]),
        ("name,group\nStudent 1,a\nStudent 2,\n", ["Student 1", "Student 2"]),
        ("Students\nName\nA\nB\n", ["A", "B"]),
        ("Course,Stats\nName,Teacher 1\n\nUsername,Email\na,a@x\nb,b@x\n", ["a", "b"]),
        ("Student,\nFirst name,Last name\nA,B\nC,D\n", ["A B", "C D"]),
        ("Name,Username,Student ID\nA,a1,\nA,a2,\n", ["A (a1)", "A (a2)"]),
    ],
)
def test_class_lists_as_people_write_them(tmp_path, text, students):
    assert roster(tmp_path, text) == students


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name\nStudent 1\nStudent 1\n", "listed 2 times"),
        ("A\nB\n", 'no column is headed "name"'),
        ("Student 1\nStudent 2\n", 'no column is headed "name"'),
        ("name\n", "0 students"),
        ("", "is empty"),
        ('name\n"A\nB\n', "cannot be read"),
        ("name,group\n,a\nB,b\n", "has no name"),
        ("Name:,Stats\nTerm:,Spring\n\nName,Email\nA,a@x\n", "line 1 and line 4 could each"),
    ],
)
def test_a_list_that_could_lose_a_student_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        roster(tmp_path, text)


def workbook(tmp_path, rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(tmp_path / "class.xlsx")
    return read_roster(tmp_path / "class.xlsx")


def test_a_workbook_is_a_class_list_too(tmp_path):
    rows = [["Name", "Group"], ["Student A", "x"], ["Student B", "y"]]
    assert workbook(tmp_path, rows) == ["Student A", "Student B"]


@pytest.mark.parametrize("titles", [[], [["Class 7"], []]])
@pytest.mark.parametrize("short", range(4))
def test_a_student_with_only_a_name_is_kept_in_any_row(tmp_path, titles, short):
    rows = [[name, k + 1, 2] if k != short else [name] for k, name in enumerate("ABCD")]
    rows = [*titles, ["name", "id", "year"], *rows]
    assert workbook(tmp_path, rows) == list("ABCD")
    assert roster(tmp_path, "\n".join(",".join(map(str, r)) + "," for r in rows)) == list("ABCD")


@pytest.mark.parametrize(
    "above",
    [
        [["Students"]],
        [["Course", "Stats 101", "autumn"], []],
        [["Name", "Stats 101"], ["Term", "autumn"]],
        [["Class list"], ["Students:", 2]],
        [["Student", None, "Marks"]],
    ],
)
def test_titles_and_repeated_headings_are_no_students(tmp_path, above, capsys):
    header = ["First name", "Last name", "Group"]
    rows = [*above, header, ["A", "B", 1], header, ["C", "D", 2]]
    assert workbook(tmp_path, rows) == ["A B", "C D"]
    assert capsys.readouterr().err == 'class.xlsx: 2 students, "A B" to "C D".\n'
    text = "\n".join(";".join(str(cell or "") for cell in row) for row in [["Title"], *rows])
    assert roster(tmp_path, text) == ["A B", "C D"]


@pytest.mark.parametrize(
    "rows",
    [
        [["Name", "Group"], ["A", 1], ["B", 1], [], ["Name", "Group", "Year"], ["C", 2, 1]],
        [["Surname"], ["Last"], ["A"], ["B"], ["C"]],
        [["Name"], ["A"], ["B", "student"], ["C", "guest"]],
        [["Surname"], ["A"], ["Last"], ["B"], ["C"]],
    ],
)
def test_a_heading_word_further_down_loses_no_student(tmp_path, rows):
    text = "\n".join(",".join(map(str, [*row, ""])) for row in rows)
    for found in (workbook(tmp_path, rows), roster(tmp_path, text)):
        assert {"A", "B", "C"} <= set(found)
        assert ("Last" in found) == (["Last"] in rows)


def test_two_sheets_are_refused_without_an_option_that_a_course_lacks(tmp_path):
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet()):
        sheet.append(["Name"])
    book.save(tmp_path / "class.xlsx")
    with pytest.raises(InputError, match=r"Keep one, or merge them\.$"):
        read_roster(tmp_path / "class.xlsx")


def test_two_lists_side_by_side_are_refused(tmp_path):
    with pytest.raises(InputError, match="one list"):
        roster(tmp_path, "Name,ID,,Name,ID\nA,1,,C,3\nB,2,,D,4")


@pytest.mark.parametrize("late", ["", ",late"])
def test_a_student_is_no_header(tmp_path, late):
    year = "2" if late else "First"
    assert roster(tmp_path, f"name,role,year\nA,Student,{year}{late}\nB,Student,2") == ["A", "B"]


def test_namesakes_in_a_workbook_keep_the_names_that_seeded_their_released_numbers(tmp_path):
    assert workbook(tmp_path, [["name", "id"], ["A", 1], ["A", 2]]) == ["A (1.0)", "A (2.0)"]


@pytest.mark.parametrize(
    ("name", "text"), [("class.dat", "name,id\nA,1\nB,2\nC\n"), ("class.xlsx", "PK, damaged")]
)
def test_another_file_that_could_lose_a_student_is_refused(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match="Save it as CSV"):
        read_roster(tmp_path / name)


def test_awkward_names_stay_text_and_stay_apart(tmp_path):
    text = io.StringIO()
    csv.writer(text).writerows([name] for name in ["name", *AWKWARD])
    assert roster(tmp_path, text.getvalue()) == AWKWARD
    first, answers = bundled_lessons()[:1], tmp_path / "teacher" / "answers.csv"
    files = marking_files(first, AWKWARD, tmp_path, "a secret", False)
    notebooks = [path for path in files if path.suffix == ".ipynb"]
    assert {path.resolve().parent.parent for path in notebooks} == {
        (tmp_path / "student").resolve()
    }
    assert len({path.parent.name.casefold() for path in notebooks}) == len(AWKWARD)
    assert max(len(path.parent.name.encode()) for path in notebooks) < 255
    sources = (parameters_source(json.loads(files[path])) for path in notebooks)
    assert [declared(source)["student"].default for source in sources] == AWKWARD
    rows = list(csv.DictReader(files[answers].decode("utf-8-sig").splitlines()))
    assert {row["student"] for row in rows} == {*AWKWARD, "'=1+1"} - {"=1+1"}
    assert len({tuple(r["answer"] for r in rows[k : k + 4]) for k in range(0, 40, 4)}) == 10
    alone = marking_files(first, AWKWARD[-1:], tmp_path, "a secret", False)
    assert all(
        files[path] == content for path, content in alone.items() if path.parent != answers.parent
    )


def test_a_users_file_stops_the_build_before_it_starts(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "index.html").write_text("mine")
    with pytest.raises(InputError, match="not written by rocteach"):
        build_course(tmp_path, False, None, 1)
    assert [path.name for path in tmp_path.rglob("*")] == ["site", "index.html"]
