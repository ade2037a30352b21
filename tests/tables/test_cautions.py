"""Doubts that a table raises without changing its numbers."""

import pytest

import rocteach

LABELS, SCORES = [0, 1, 0, 1, 0, 1], [0.2, 0.6, 0.65, 0.9, 0.1, 0.8]
TABLE = {"label": LABELS, "score": SCORES}


def codes(results):
    return {found["code"] for found in results["findings"]} - {"few-cases"}


@pytest.mark.parametrize(
    ("extra", "options", "expected"),
    [
        ({"Patient ID": list("aabbcc")}, {}, {"repeated-identifier"}),
        ({"Patient ID": list("aabbcc")}, {"cluster": "patient id"}, set()),
        ({"Patient ID": list("abcdef")}, {}, set()),
        ({"site_id": list("aabbcc")}, {}, set()),
        ({"split": ["Train"] * 4 + ["test"] * 2}, {}, {"training-rows"}),
        ({"split": ["Train"] * 4 + ["test"] * 2}, {"by": "split"}, set()),
    ],
)
def test_unused_columns_that_matter(extra, options, expected):
    assert codes(rocteach.evaluate(TABLE | extra, **options).to_dict()) == expected


def test_a_report_from_memory_still_speaks_of_the_columns_it_did_not_save(tmp_path):
    table = TABLE | {"patient": list("aabbcc"), "age": [51, 62, 43, 70, 38, 66]}
    [report] = rocteach.report(table, tmp_path)
    assert codes(report.results) == {"repeated-identifier"}
    assert 'Numeric columns not used: "age".' in report.results["data"]["assumptions"]


@pytest.mark.parametrize(
    ("ids", "answers", "expected"),
    [
        ([3, 1, 2, 6, 5, 4], "label\n0\n1\n0\n1\n0\n1\n", {"paired-by-row"}),
        (["P8", "P9", "P10", "P11", "P12", "P13"], "label\n0\n1\n0\n1\n0\n1\n", set()),
        ([1, 2, 3, 4, 5, 6], "id,label\n1,0\n2,1\n3,0\n4,1\n5,0\n6,1\n7,1\n", {"rows-dropped"}),
    ],
)
def test_a_doubtful_match_with_the_truth_file(tmp_path, ids, answers, expected):
    (tmp_path / "answers.csv").write_text(answers)
    results = rocteach.evaluate({"id": ids, "score": SCORES}, truth=tmp_path / "answers.csv")
    assert codes(results.to_dict()) == expected


@pytest.mark.parametrize(("first", "cases"), [("P1", 4), ("first", 5)])
def test_summary_statistics_below_numbered_cases_are_not_cases(tmp_path, first, cases):
    rows = f"name,label,score\n{first},0,0.2\nb,1,0.6\nc,0,0.65\nd,1,0.9\nMax,1,0.9\n"
    (tmp_path / "t.csv").write_text(rows)
    assert rocteach.evaluate(tmp_path / "t.csv").data.rows == cases
