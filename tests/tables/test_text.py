"""Delimited text, as people and programs save it."""

import csv
import gzip
import io
import os
import random
from pathlib import Path

import numpy as np
import pytest

from rocteach.options import Options
from rocteach.tables.load import load_cases
from rocteach.tables.read import read_table, text

ROWS = "1,0.9 / 0,0.4 / 1,0.35 / 0,0.1"

SAME_CASES = {
    "plain": f"label,score / {ROWS}",
    "no header": ROWS,
    "title": f"Results, second run /  / label,score / {ROWS}",
    "details": f"Exported,2026-01-05 / rows,4 /  / outcome,marker / {ROWS}",
    "comments": "# made by a script / label,score / 1,0.9 / # half way / 0,0.4 / 1,0.35 / 0,0.1",
    "numpy": "# label score / 1.0e+00 9.0e-01 / 0.0e+00 4.0e-01 / 1.0e+00 3.5e-01 / 0.0e+00 1e-01",
    "aligned": "  label   score /   1   0.9  /   0\t0.4 /   1   0.35 /   0   0.1",
    "R names": '"label" "score" / "1" 1 0.9 / "2" 0 0.4 / "3" 1 0.35 / "4" 0 0.1',
    "R csv": '"","label","score" / "7",1,0.9 / "3",0,0.4 / "9",1,0.35 / "1",0,0.1',
    "pandas numbers": ",0,1 / 0,1,0.9 / 1,0,0.4 / 2,1,0.35 / 3,0,0.1",
    "pandas numbers, score first": ",0,1 / 0,0.9,1 / 1,0.4,0 / 2,0.35,1 / 3,0.1,0",
    "pandas numbers, no index": f"0,1 / {ROWS}",
    "decimal commas": "1;0,9 / 0;0,4 / 1;0,35 / 0;0,1",
    "quoted decimal commas": 'label,score / 1,"0,9" / 0,"0,4" / 1,"0,35" / 0,"0,1"',
    "percentages": "label;score / 1,0;90% / 0,0;40 % / 1,0;35,0% / 0,0;10%",
    "units": f"label,score / -,mg/L / {ROWS}",
    "totals": f"label,score / {ROWS} / Total,1.75 /  / Source: the laboratory",
    "mean": "id,label,score / a,1,0.9 / b,0,0.4 / c,1,0.35 / d,0,0.1 / Mean,0.5,0.44",
    "subtotals": "id,y,p / Total,2,1.75 / a,1,0.9 / b,0,0.4 / Subtotal,,1.3 / c,1,0.35 / d,0,0.1",
    "foreign totals": "id,y,p / P1,1,0.9 / P2,0,0.4 / P3,1,0.35 / P4,0,0.1 / Yhteensä,2,1.75",
    "totals as words": "op,y,p / total,1,0.9 / subtotal,0,0.4 / total,1,0.35 / subtotal,0,0.1",
    "a man called Max": "who,y,p / Al,1,0.9 / Bo,0,0.4 / Cy,1,0.35 / Max,0,0.1",
    "hashes in text": "text,y,p / # one,1,0.9 / two,0,0.4 / # three,1,0.35 / four,0,0.1",
    "stray quotes": 'text\ty\tp / "so\t1\t0.9 / ok\t0\t0.4 / end"\t1\t0.35 / no\t0\t0.1',
    "Orange": f"sick\tp / 0 1\tcontinuous / class\tmeta / {ROWS}".replace(",", "\t"),
    "Orange flags": f"cD#label,mC#score / {ROWS}",
    "vectors": 'y,prob / 1,"[0.1, 0.9]" / 0,"[0.6, 0.4]" / 1,"[0.65, 0.35]" / 0,"[0.9, 0.1]"',
    "vectors and a remark": "y,p / 1,[.1 .9] / 0,[.6 .4] / 1,[.65 .35] / 0,[.9 .1] / # the end",
    "numpy vectors": "y,p / 1,[0.1 0.9 ] / 0,[6e-01 4e-01] / 1,[0.65 0.35] / 0,[0.9  0.1]",
    "tabs and spaces": "y\tp\tnote / 1\t0.9\t3 of 4 / 0\t0.4\tx / 1\t0.35\tx / 0\t0.1\tx",
    "joined files": "label,score / 1,0.9 / 0,0.4 / label,score / 1,0.35 / 0,0.1",
    "blank rows": " / label,score /  / 1,0.9 / , / 0,0.4 /     / 1,0.35 / 0,0.1 / ,",
    "inches": 'label,score,note / 1,0.9,5" wide / 0,0.4, / 1,0.35,"a, b" / 0,0.1,2" long',
    "spaced quotes": 'score, label / 0.9, "1" / 0.4, "0" / 0.35, "1" / 0.1, "0"',
    "notes left off": "label,score,note / 1,0.9 / 0,0.4,late / 1,0.35 / 0,0.1",
    "trailing separators": "label,score / 1,0.9, / 0,0.4, / 1,0.35, / 0,0.1,",
    "tags": "label,score,tags / 1,0.9,a;b 1 2 / 0,0.4,a;c 3 4 / 1,0.35,b;c 1 2 / 0,0.1,a;d 5 6",
    "markdown": "|label|score| / |---|---| / | 1 | 0.9 | / |0|0.4| / |1|0.35| / |0|0.1|",
}


@pytest.mark.parametrize("kind", SAME_CASES)
def test_each_way_of_saving_gives_the_same_cases(kind, load):
    cases = load(SAME_CASES[kind])
    (model,) = cases.models
    assert cases.classes == ("0", "1")
    assert cases.truth.tolist() == [1, 0, 1, 0]
    assert cases.truth.dtype == np.int8
    assert model.scores[0].tolist() == [0.9, 0.4, 0.35, 0.1]
    assert model.usable is None


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (b"", "empty"),
        (" / ", "empty"),
        ("label,score", "no rows"),
        ("label,score / ,0.9 / ,0.2", "holds no labels"),
        ("y,p_a1,p_cat,p_dog / ant,.8,.1,.1 / cat,.1,.7,.2 / dog,.2,.2,.6", "class with no column"),
        (b"\x00\x01\x02\xff\x81", "not text"),
        (
            "label,score / yes,high / no,0.2 / yes,0.7 / no,0.1",
            'line 2: column "score" holds "high"',
        ),
        ("Title /  / label,score / 1,0.9 /  / 0,<0.1 / 1,0.5 / 0,0.2", "line 6"),
        ('label,note,score / 1,"a / b",0.9 / 0,c,? / 1,d,0.5 / 0,e,0.2', "line 4"),
        (f"label,score / {ROWS} / 1,0,75", "line 6 has 3 cells"),
        ("label,p,q / 1,0.9,0.8 / 0,0.3 / 1,0.5,0.6 / 0,0.2,0.1 / 1,0.7,0.1 / 0", "only 1 cell"),
        ("y,,p / 1,,0.9 / 0,,0.4 / 1, / 1,,0.3 / 0,,0.1", 'ends before column "p"'),
        (f"label,score / 1,0.5 / 0 / {ROWS}", "line 3 has only 1 cell"),
        (f'label,score / 1,"0.5 / {ROWS} / {ROWS}', "line 2"),
        (f'label,score / 1,"0.5 / {ROWS} / 1,0.5,x', "line 2 opens a quote"),
        ("id,y,p / a,1,0.9 / b,0,0.4 / Subtotal,1,1.3 / c,1,0.35 / d,0,0.1", "line 4 could be"),
        ("id,y,p / P1,1,0.9 / P2,0,0.4 / P3,1,0.3 / P4,0,0.1 / Högst,1,0.9", "line 6 could be"),
        ("who,y,p / a,1,0.9 / b,0,0.4 / c,1,0.3 / d,0,0.1 / Min,0,0.1 / Max,1,0.9", "line 6 and"),
        ("y,a,b / 1,0.9,0.8 / 0,0.3,0.2 / y,b,a / 1,0.5,0.6 / 0,0.2,0.1", "in another order"),
        ("who,y,p / Al, Jr,1,0.9 / b,0,0.4 / c,1,0.3 / d,0,0.1 / e,1,0.5", "line 2 has 4 cells"),
        ("y,p,note / 1,0.9, / 0,0.3, / 1,0,5, / 0,0.2,", "line 4 has 4 cells"),
        ("y p age / 1 0.9 40 / 0      51 / 1 0.5 62 / 0 0.2 47", "line 3 lacks a cell"),
        ("y;p / 1;1.250 / 0;990 / 1;2.100 / 0;40", "thousands mark"),
        (f"label,score / {ROWS} / 2,1.75", "line 6"),
        ('label,score / 1,"1,250" / 0,980 / 1,"2,100" / 0,40', "thousands mark"),
        ("label;score;dose / 1;1.250;0,5 / 0;980;0,25 / 1;2.100;1,5", "thousands mark"),
        ("label,score / 1,90% / 0,40 / 1,35% / 0,10%", "percentages"),
        ("0,1 / 1,3 / 0,2 / 1,1 / 0,1 / 1,4", "header or a case"),
    ],
)
def test_a_doubtful_file_is_refused_with_the_cause(content, says, refusal):
    message = refusal(content)
    assert message.startswith("trial.csv: ")
    assert says in message


def test_a_column_may_be_named_after_one_of_its_values(load):
    cases = load("disease,crp / disease,5 / healthy,2 / disease,7 / healthy,6")
    assert (cases.label, cases.truth.tolist()) == ("disease", [1, 0, 1, 0])


def test_numbers_are_exact(load):
    floats = [0.30000000000000004, 0.3, 5e-324, -np.inf]
    whole = [2**62 + 1, 2**62, None, -(2**62)]
    rows = zip([1, 0, 1, 0], floats, whole, strict=True)
    lines = " / ".join(",".join(map(str, row)).replace("None", "NA") for row in rows)
    first, second = load(f"label,score_a,score_b / {lines}").models
    assert first.scores[0].tolist() == floats
    assert second.scores[0][second.usable].tolist() == [2**62 + 1, 2**62, -(2**62)]


def test_thousands_marks_are_read_when_they_are_plain(load):
    for rows in ('1,"1,520.5" / 0,310.25', "1;1.520,5 / 0;310,25", "1;1 520,5 / 0;310,25"):
        header = "label;score" if ";" in rows else "label,score"
        assert load(f"{header} / {rows}").models[0].scores[0].tolist() == [1520.5, 310.25]


def test_rows_with_missing_values_are_kept_but_not_usable(load):
    cases = load(f"label,score / {ROWS} / NA,NA / 1,#DIV/0! / ,0.5 / 0,. / 1,null")
    assert cases.models[0].usable.tolist() == [True] * 4 + [False] * 5
    assert cases.truth[4:].tolist() == [-1, 1, -1, 0, 1]


@pytest.mark.parametrize("word", ["average", "total"])
def test_a_label_that_reads_like_a_total_is_a_case(word, load):
    cases = load(f"grade,score / good,0.9 / {word},0.4 / good,0.7 / {word},0.5", positive="good")
    assert cases.truth.tolist() == [1, 0, 1, 0]


@pytest.mark.parametrize("label", ["yes", " yes", "Yes ", "YES"])
@pytest.mark.parametrize("others", ["a,yes,0.7 / b,no,0.1", "a,yes,0.7 / b,no,0.1 / c,no,0.2"])
def test_a_row_called_total_is_a_case_however_its_label_is_typed(label, others, load):
    cases = load(f"op,y,p / total,{label},0.5 / {others}")
    assert cases.truth[:3].tolist() == [1, 1, 0]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_flaws_far_down_a_file_are_handled(encoding, load, refusal, monkeypatch):
    monkeypatch.setattr(text, "_BLOCK", 1000)
    rows = "".join(f'{i % 2},{i},"a\nb"\n' for i in range(400))
    start = f"label,score,note\n{rows}1,0.25,café\n0,7\n{rows}"
    scores = load(start.encode(encoding), cluster="none").models[0].scores[0]
    assert scores.tolist() == [*range(400), 0.25, 7, *range(400)]
    assert "line 1604:" in refusal(f"{start}1,oops,x\n".encode(encoding))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_accents_are_decoded_as_written(encoding, load):
    text = "y,p\ndécédé,0.9\nguéri,0.4\ndécédé,0.5\nguéri,0.1\n"
    assert load(text.encode(encoding), positive="décédé").classes == ("guéri", "décédé")


@pytest.mark.parametrize("name", ["~x.csv", os.fsdecode(b"caf\xe9.csv")])
def test_odd_file_names(name, save, tmp_path, monkeypatch):
    save(f"label,score / {ROWS}", name)
    monkeypatch.chdir(tmp_path)
    assert load_cases(name, Options()).name.isprintable()


def test_standard_input_may_be_gzipped(monkeypatch):
    packed = gzip.compress(b"label\tscore\n1\t0.9\n0\t0.2\n")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(packed)))
    assert load_cases("-", Options()).truth.tolist() == [1, 0]


def test_a_name_with_brackets_is_not_a_pattern(load, save):
    save("label,score / 0,0.9 / 1,0.1", "a1.csv")
    assert load(save(f"label,score / {ROWS}", "a[1].csv")).name == "a[1].csv"


def test_a_list_of_people_is_one_column(save):
    table = read_table(save("Full name / Student One / Student 2 / Third Student"), Options())
    (column,) = table.columns
    assert column.name == "Full name"
    assert column.cells.to_list() == ["Student One", "Student 2", "Third Student"]


def _random_file(rng: random.Random, folder: Path) -> tuple[Path, list[int], list[float | None]]:
    truth = [0, 1, 0, 1] + [rng.randrange(2) for _ in range(rng.choice([2, 9, 300]))]
    digits, scale = rng.choice([1, 2, 17]), rng.choice([1, 1, 5000, -3])
    scores: list[float | None] = [round(rng.random() * scale, digits) for _ in truth]
    if rng.random() < 0.4:
        scores[rng.randrange(4, len(truth))] = None
    separator = rng.choice(",;\t| ")
    mark = rng.choice(".,") if separator in ";\t" else "."
    words = rng.choice([("0", "1"), ("-1", "1"), ("no", "yes"), ("FALSE", "TRUE")])
    missing = rng.choice(["NA", "nan", "#N/A"] + [""] * (separator != " "))
    columns = {
        rng.choice(["label", "Outcome", "y_true"]): [
            rng.choice([str.upper, str.lower])(words[t]) for t in truth
        ],
        rng.choice(["score", "PROB", "marqué"]): [
            missing if s is None else repr(s).replace(".", mark) for s in scores
        ],
    }
    header = rng.random() < 0.85
    if header and rng.random() < 0.5:
        columns["site"] = [
            rng.choice(["Zürich", "St. Gallen, east", 'the "old" one']) for _ in truth
        ]
    names = rng.sample(list(columns), len(columns))
    rows = [list(row) for row in zip(*(columns[name] for name in names), strict=True)]
    if header and rng.random() < 0.3:
        names = [rng.choice(["id", ""]) if separator != " " else "id", *names]
        rows = [[str(i), *row] for i, row in enumerate(rows)]
    if rng.random() < 0.3:
        rows.insert(rng.randrange(len(rows)), [])
    titles = [["Results of the trial"], []] if header and rng.random() < 0.3 else []

    file = io.StringIO()
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    ending = rng.choice(["\n", "\r\n", "\r"])
    writer = csv.writer(file, delimiter=separator, quoting=quoting, lineterminator=ending)
    writer.writerows(titles + [names] * header + rows)
    raw = file.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    path = folder / rng.choice(["a.csv", "a.txt", "a.csv.gz"])
    path.write_bytes(gzip.compress(raw) if path.suffix == ".gz" else raw)
    return path, truth, scores


@pytest.mark.parametrize("seed", range(200))
def test_random_tables_in_random_dialects_come_back_exactly(seed, load, tmp_path):
    path, truth, scores = _random_file(random.Random(seed), tmp_path)
    cases = load(path)
    (model,) = cases.models
    usable = [True] * len(truth) if model.usable is None else model.usable
    assert cases.truth.tolist() == truth
    assert [s if ok else None for s, ok in zip(model.scores[0], usable, strict=True)] == scores
