"""Formats other than text, data in memory, and the files in a folder."""

import gzip
import hashlib
import json
import pickle
import struct
import subprocess
import sys
from datetime import timedelta

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyreadstat
import pytest
import xlwt
from scipy.io import savemat

from rocteach.options import Options
from rocteach.tables import origin
from rocteach.tables.files import data_files
from rocteach.tables.read import read_table

Y = [1, 0, 1, 0, 1]
P = [0.30000000000000004, 0.3, 0.75, 0.125, 0.9]
FRAME = pd.DataFrame({"label": Y, "score": P})
RECORDS = FRAME.to_dict("records")

ARFF = "% a comment\n@RELATION t\n@attribute 'the note' string\n@attribute class {0,1}\n"
ARFF += "@attribute p real\n@data\n" + "".join(
    f"'é, \\'x',{y},{p}\n" for y, p in zip(Y, P, strict=True)
)


def write_xls(path):
    sheet = (book := xlwt.Workbook()).add_sheet("cases")
    for row, cells in enumerate([("label", "score"), *zip(Y, P, strict=True)]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    book.save(path)


WRITERS = {
    "a.xls": write_xls,
    "a.ods": lambda path: FRAME.to_excel(path, index=False, engine="odf"),
    "a.parquet": lambda path: pl.DataFrame(RECORDS).write_parquet(path),
    "records.json": lambda path: path.write_text(json.dumps(RECORDS, indent=1)),
    "wrapped.json": lambda path: path.write_text(json.dumps({"run": 3, "results": RECORDS})),
    "lists.json": lambda path: path.write_text(json.dumps(FRAME.to_dict("list"))),
    "pandas.json": lambda path: path.write_text(json.dumps(FRAME.to_dict())),
    "index.json": lambda path: path.write_text(json.dumps(FRAME.to_dict("index"))),
    "rows.json": lambda path: path.write_text(json.dumps({"rows": FRAME.to_numpy().tolist()})),
    "split.json": lambda path: path.write_text(json.dumps(FRAME.to_dict("split"))),
    "a.jsonl": lambda path: path.write_text("\n\n".join(map(json.dumps, RECORDS))),
    "a.sav": lambda path: pyreadstat.write_sav(FRAME, path),
    "a.dta": lambda path: pyreadstat.write_dta(FRAME, path),
    "a.xpt": lambda path: pyreadstat.write_xport(FRAME, path),
    "a.arff": lambda path: path.write_text(ARFF),
    "a.npz": lambda path: np.savez(path, y_true=Y, y_score=P, seed=3, classes=["a", "b"]),
    "unnamed.npz": lambda path: np.savez(path, Y, P),
    "a.npy": lambda path: np.save(path, np.c_[Y, P]),
    "records.npy": lambda path: np.save(path, FRAME.to_records(index=False)),
    "a.mat": lambda path: savemat(path, {"targets": [Y], "outputs": [P]}),
    "letters.mat": lambda path: savemat(path, {"T": [Y], "Y": [P]}),
}


@pytest.mark.parametrize("name", WRITERS)
def test_each_format_gives_exact_values(name, load, tmp_path):
    WRITERS[name](path := tmp_path / name)
    cases = load(path)
    assert cases.truth.tolist() == Y
    assert [model.scores[0].tolist() for model in cases.models] == [P]
    assert (cases.name, cases.checksum) == (name, hashlib.sha256(path.read_bytes()).hexdigest())


@pytest.mark.parametrize(
    "name", [name for name in WRITERS if not name.endswith(("jsonl", "xpt", "arff", "dta"))]
)
def test_a_file_cut_short_is_refused(name, refusal, tmp_path):
    WRITERS[name](path := tmp_path / name)
    path.write_bytes(path.read_bytes()[:-25])
    assert refusal(path).startswith(f"{name}: ")


@pytest.mark.parametrize("names", [("targets", "outputs"), ("t", "y")])
def test_matlab_keeps_a_case_in_each_column(names, load, tmp_path):
    outputs = np.random.default_rng(0).random((3, 5))
    arrays = dict(zip(names, [np.eye(3)[:, [0, 2, 1, 0, 2]], outputs], strict=True))
    savemat(tmp_path / "net.mat", arrays | {"x": outputs[:2] * 9})
    cases = load(tmp_path / "net.mat")
    assert (cases.classes, cases.truth.tolist()) == (("1", "2", "3"), [0, 2, 1, 0, 2])
    assert np.array_equal(cases.models[0].scores, outputs)


def test_workbooks(load, refusal, tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "trial.xlsx"
    book.active.append(["About this study"])
    sheet = book.create_sheet("Week 1")
    rows = [[True, 0.1234567890123], [False, "0.25"], [], [True, "#N/A"], [False, 1], ["Total", 2]]
    for row in [["Results"], [], ["Outcome", "Marker"], *rows]:
        sheet.append([None, *row])
    book.save(path)
    (model,) = load(path).models
    assert model.scores[0][model.usable].tolist() == [0.1234567890123, 0.25, 1]
    assert model.usable.tolist() == [True, True, False, True]

    book.copy_worksheet(sheet)["C5"] = "high"
    book.save(path)
    assert "--sheet" in refusal(path)
    assert "row 5" in refusal(path, sheet="week 1 copy")
    assert '"Week 1"' in refusal(path, sheet="Week 2")


def workbook(path, rows, change=lambda sheet: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save(path)
    return path


SHEET = [["label", "score"], [1, 0.9], [None, 0.7], [0, 0.4], [None, 0.2]]


def test_merged_cells_are_filled_and_hidden_rows_counted(load, tmp_path):
    def change(sheet):
        sheet.merge_cells("A2:A3")
        sheet.merge_cells("A4:A5")
        sheet.row_dimensions[3].hidden = True

    cases = load(workbook(tmp_path / "a.xlsx", SHEET, change))
    assert cases.truth.tolist() == [1, 1, 0, 0]
    assert "1 hidden row" in cases.assumptions[0]


def test_formulas_with_no_saved_values_are_named(load, refusal, tmp_path):
    rows = [["label", "crp", "ratio"], *([y, p, "=B2/2"] for y, p in zip(Y, P, strict=True))]
    path = workbook(tmp_path / "a.xlsx", rows)
    assert 'column "ratio" holds formulas with no saved values' in refusal(path)
    assert load(path, label="label", score="crp").truth.tolist() == Y


@pytest.mark.parametrize("place", ["Z1048576", "XFD1048576"])
def test_a_far_cell_is_refused_before_the_sheet_is_built(place, refusal, tmp_path):
    path = workbook(tmp_path / "a.xlsx", SHEET, lambda sheet: sheet.__setitem__(place, "x"))
    assert f"reaches {place}" in refusal(path)


def test_a_sheet_of_numbers_stored_as_text_is_a_table(refusal, tmp_path):
    def change(sheet):
        pasted = sheet.parent.create_sheet("Pasted in")
        for row in [["label", "score"], *zip(map(str, Y), map(str, P), strict=True)]:
            pasted.append(row)

    assert "--sheet 'Pasted in'" in refusal(workbook(tmp_path / "a.xlsx", SHEET, change))


@pytest.mark.parametrize("write", [pyreadstat.write_sav, pyreadstat.write_dta])
def test_value_labels_name_classes_and_groups_and_leave_scores_numbers(write, load, tmp_path):
    table = pd.DataFrame({"dx": [1, 2, 1, 2, 1], "rating": [3, 1, 2, 2, 3], "arm": [5, 5, 6, 6, 6]})
    labels = {"dx": {1: "Malignant", 2: "Benign"}, "rating": {1: "low", 3: "high"}}
    path = tmp_path / ("a.sav" if write is pyreadstat.write_sav else "a.dta")
    write(table, path, variable_value_labels=labels | {"arm": {5: "Old", 6: "New"}})
    cases = load(path, by="arm")
    assert (cases.classes, cases.by[0].levels) == (("Benign", "Malignant"), ("Old", "New"))
    assert cases.models[0].scores[0].tolist() == [3, 1, 2, 2, 3]
    assert load(path, label="dx", positive=2).classes == ("Malignant", "Benign")


def test_declared_missing_codes_are_missing(load, tmp_path):
    table = FRAME.assign(score=[*P[:4], 77])
    pyreadstat.write_sav(table, tmp_path / "a.sav", missing_ranges={"score": [77]})
    assert load(tmp_path / "a.sav").models[0].usable.tolist() == [True] * 4 + [False]


def pairs(p, flip):
    return [{"label": "yes", "score": p}, {"label": "no", "score": 1 - p}][:: -1 if flip else 1]


WORDS = ["yes" if y else "no" for y in Y]
PACKED = {
    "Spark": {
        "label": Y,
        "features": [{"type": 0, "size": 9, "indices": [i], "values": [1.5]} for i in range(5)],
        "rawPrediction": [{"type": 1, "indices": None, "values": [-p, p]} for p in P],
        "probability": [{"type": 1, "indices": None, "values": [1 - p, p]} for p in P],
    },
    "pairs": {"gold": WORDS, "out": [pairs(p, p < 0.5) for p in P]},
    "pairs as text": {"gold": WORDS, "output": [str(pairs(p, p < 0.5)) for p in P]},
    "by name": {"gold": WORDS, "p": [{"yes": p, "no": 1 - p} for p in P]},
    "bytes": {"label": [word.encode() for word in WORDS], "score": P},
    "unused": {
        "label": Y,
        "score": P,
        "image": [b"\xff\x89"] * 5,
        "wait": [timedelta(seconds=i) for i in range(5)],
        "tokens": [["a"] * i for i in range(5)],
        "boxes": [[{"x": i, "y": 0.5}] * i for i in range(5)],
        "grid": [[[1, 2], [3]]] * 5,
    },
}


@pytest.mark.parametrize("kind", PACKED)
def test_scores_are_found_however_they_are_packed(kind, load, tmp_path):
    pl.DataFrame(PACKED[kind]).write_parquet(tmp_path / "a.parquet")
    for data in (tmp_path / "a.parquet", PACKED[kind]):
        cases = load(data)
        assert (cases.truth.tolist(), [m.scores[0].tolist() for m in cases.models]) == (Y, [P])


def test_a_matrix_in_each_cell_is_not_taken_for_its_first_row(refusal):
    matrices = [[[1 - p, p], [p, 1 - p]] for p in P]
    for cells in (matrices, list(map(str, matrices))):
        assert "not a number" in refusal({"label": Y, "score": cells}, score="score")


def test_a_matlab_string_beside_the_arrays_is_passed_over(load, tmp_path):
    def element(kind, data):
        return struct.pack("<II", kind, len(data)) + data + bytes(-len(data) % 8)

    def matrix(kind, *parts):
        return element(14, element(6, struct.pack("<II", kind, 0)) + b"".join(parts))

    ids = matrix(13, element(5, struct.pack("<ii", 1, 1)), element(1, b""), element(6, bytes(4)))
    string = matrix(17, *(element(1, text) for text in (b"note", b"MCOS", b"string")), ids)
    savemat(path := tmp_path / "a.mat", {"targets": [Y], "outputs": [P]}, do_compression=True)
    path.write_bytes(path.read_bytes() + string)
    assert load(path).truth.tolist() == Y


def test_json_is_decoded_as_utf_8(load, save):
    records = [record | {"age": "≥65"} for record in RECORDS]
    path = save(json.dumps(records, ensure_ascii=False), "a.json")
    assert load(path, by="age").by[0].levels == ("≥65",)


def test_lists_of_records_are_the_parts_of_a_split(load, save):
    path = save(json.dumps({"train": RECORDS[::-1], "test": RECORDS[:4]}), "a.json")
    assert load(path).truth.tolist() == Y[:4]


def test_a_spark_folder_is_one_dataset(load, tmp_path):
    folder = tmp_path / "scores.parquet"
    for site in ("north", "south"):
        (part := folder / f"site={site}").mkdir(parents=True)
        pl.DataFrame(RECORDS).write_parquet(part / "part-0.snappy.parquet")
        (part / ".part-0.snappy.parquet.crc").write_bytes(b"crc")
    (folder / "_SUCCESS").touch()
    for name in ("b.CSV", "a.tsv.gz", ".a.csv", "~$a.xlsx", "b.report.json", "index.html"):
        (tmp_path / name).touch()
    assert [path.name for path in data_files(tmp_path)] == ["a.tsv.gz", "b.CSV", "scores.parquet"]
    assert data_files(folder) == [folder]
    cases = load(folder, by="site")
    assert (cases.truth.tolist(), cases.by[0].levels) == (Y + Y, ("north", "south"))


def test_listing_files_imports_nothing_heavy():
    code = "import sys, rocteach.tables.files; sys.exit('polars' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_nothing_is_unpickled(refusal, save, tmp_path):
    np.savez(tmp_path / "a.npz", label=np.array(Y, dtype=object), score=P)
    for path in (tmp_path / "a.npz", save(pickle.dumps(RECORDS), "a.csv"), save(b"x", "a.pkl")):
        assert "pickle" in refusal(path)


def test_other_paths_are_refused_by_name(refusal, save, tmp_path):
    assert "an R data file" in refusal(save(b"RDX3", "trial.rds"))
    assert "SPSS" in refusal(save(b"$FL2", "trial.sav"))
    assert 'Did you mean "trial.sav"?' in refusal(tmp_path / "trail.sav")
    assert "folder" in refusal(tmp_path)
    assert "line 2" in refusal(save('{"label": 1} / {"label": }', "a.jsonl"))


def test_unpacked_size_is_limited(refusal, save, monkeypatch, tmp_path):
    monkeypatch.setattr(origin, "_ALWAYS_UNPACKED", 10**6)
    np.savez_compressed(tmp_path / "a.npz", label=np.zeros(10**6))
    for path in (tmp_path / "a.npz", save(gzip.compress(b"0,0\n" * 10**6), "a.csv.gz")):
        assert "unpacks to more than" in refusal(path)


@pytest.mark.parametrize(
    "data",
    [
        FRAME.astype({"label": "category"}),
        FRAME.astype({"label": "boolean", "score": "Float64"}),
        FRAME.astype({"label": "str", "score": object}),
        FRAME.set_axis([0, 1], axis=1),
        pl.DataFrame(RECORDS).cast({"label": pl.String}).cast({"label": pl.Categorical}).lazy(),
        {"label": np.array(Y, ">i4"), "score": np.array(P)[:, None]},
        {"label": tuple(np.array(Y)), "score": FRAME.score, "image": [object()] * 5},
        {"label": Y, "score": list(map(np.array, P))},
        FRAME.assign(image=[np.eye(2)] * 5, box=[[[1, 2], [3, 4]]] * 5),
        RECORDS,
    ],
)
def test_data_in_memory(data, load):
    cases = load(data)
    assert (cases.name, cases.checksum, cases.truth.tolist()) == ("data", None, Y)
    assert cases.models[0].scores[0].tolist() == P


def test_missing_values_in_memory_leave_numbers_as_they_are(load):
    whole = pd.array([2**60 + 1, 2**60, None, 1, 2], dtype="Int64")
    masked = np.ma.array(P, mask=[0, 0, 0, 0, 1])
    data = {"label": Y, "score_a": whole, "score_b": masked, "score_c": np.float32(P)}
    a, b, c = load(data).models
    assert a.scores[0][a.usable].tolist() == [2**60 + 1, 2**60, 1, 2]
    assert b.usable.tolist() == [True] * 4 + [False]
    assert c.scores[0].dtype == np.float32


@pytest.mark.parametrize("first", [1, 0.5, "0.5", True, None])
@pytest.mark.parametrize(
    "later",
    [{"score": value} for value in (2, 1.5, "7", "n/a", None, False, float("nan"), 2**63, [1])]
    + [{}, {"other": 3}, {"score": 2, "other": 3}],
    ids=str,
)
def test_json_lines_read_as_the_same_records_in_an_array_do(save, first, later):
    records = [{"label": 0, "score": first}, {"label": 1, "score": 3}, {"label": 1} | later]
    lines, array = "\n".join(map(json.dumps, records)), json.dumps(records)
    one, two = (read_table(save(text, "a.json"), Options()).columns for text in (lines, array))
    assert [c.name for c in one] == [c.name for c in two]
    for a, b in zip(one, two, strict=True):
        assert a.numbers.values.to_list() == b.numbers.values.to_list()
        assert a.numbers.strays == b.numbers.strays
