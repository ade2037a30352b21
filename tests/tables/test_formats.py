"""Formats other than text, data in memory, and the files in a folder."""

import gzip
import hashlib
import io
import json
import pickle
import subprocess
import sys

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest
from scipy.io import savemat

from rocteach.options import Options
from rocteach.tables import origin
from rocteach.tables.files import data_files
from rocteach.tables.load import snapshot

Y = [1, 0, 1, 0, 1]
P = [0.30000000000000004, 0.3, 0.75, 0.125, 0.9]
FRAME = pd.DataFrame({"label": Y, "score": P})
RECORDS = FRAME.to_dict("records")

WRITERS = {
    "a.parquet": lambda path: pl.DataFrame(RECORDS).write_parquet(path),
    "records.json": lambda path: path.write_text(json.dumps(RECORDS, indent=1)),
    "wrapped.json": lambda path: path.write_text(json.dumps({"run": 3, "results": RECORDS})),
    "lists.json": lambda path: path.write_text(json.dumps(FRAME.to_dict("list"))),
    "pandas.json": lambda path: path.write_text(json.dumps(FRAME.to_dict())),
    "split.json": lambda path: path.write_text(json.dumps(FRAME.to_dict("split"))),
    "a.jsonl": lambda path: path.write_text("\n\n".join(map(json.dumps, RECORDS))),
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


@pytest.mark.parametrize("name", [name for name in WRITERS if not name.endswith("jsonl")])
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
    assert (cases.truth.tolist(), cases.by.levels) == (Y + Y, ("north", "south"))


def test_listing_files_imports_nothing_heavy():
    code = "import sys, rocteach.tables.files; sys.exit('polars' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_nothing_is_unpickled(refusal, save, tmp_path):
    np.savez(tmp_path / "a.npz", label=np.array(Y, dtype=object), score=P)
    for path in (tmp_path / "a.npz", save(pickle.dumps(RECORDS), "a.csv"), save(b"x", "a.pkl")):
        assert "pickle" in refusal(path)


def test_other_paths_are_refused_by_name(refusal, save, tmp_path):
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


@pytest.mark.parametrize(
    ("data", "options", "saved"),
    [
        ({"id": list("abcde"), "label": Y, "score": P, "age": Y[::-1]}, {}, ["label", "score"]),
        ({"y": Y, "proba": np.c_[np.subtract(1, P), P]}, {}, ["y", "proba"]),
        (
            {"y": list("abaab"), "proba": np.c_[P, P[::-1]]},
            {"score": "proba_1", "positive": "b"},
            ["y", "proba_1"],
        ),
        ({"y": np.eye(2)[Y], "logits": np.c_[P, P[::-1]]}, {}, ["y", "logits"]),
        (
            {"y": Y, "pred": [1, 1, 0, 0, 1], "conf": [0.6, 0.7, 0.8, 0.9, 1]},
            {},
            ["y", "pred", "conf"],
        ),
    ],
)
def test_a_snapshot_keeps_only_what_is_used(data, options, saved, load, save):
    raw = snapshot(data, Options.of(options))
    assert pl.read_parquet(io.BytesIO(raw)).columns == saved
    before, after = load(data, **options), load(save(raw, "data.parquet"), **options)
    assert (before.classes, before.truth.tolist()) == (after.classes, after.truth.tolist())
    assert np.array_equal(before.models[0].scores, after.models[0].scores)
