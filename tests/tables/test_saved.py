"""The Parquet file that is saved beside a report from memory."""

import io
from dataclasses import asdict, replace

import numpy as np
import polars as pl
import pytest

from rocteach.options import Options
from rocteach.tables.saved import parquet

Y = [1, 0, 1, 0, 1]
P = [0.30000000000000004, 0.3, 0.75, 0.125, 0.9]
PAIR = np.c_[P, P[::-1]]


@pytest.mark.parametrize(
    ("data", "options", "saved"),
    [
        ({"id": list("abcde"), "label": Y, "score": P, "age": Y[::-1]}, {}, ["label", "score"]),
        ({"y": Y, "proba": np.c_[np.subtract(1, P), P]}, {}, ["y", "proba_1"]),
        ({"y": list("abaab"), "p": PAIR}, {"score": "p_1", "positive": "b"}, ["y", "p_1"]),
        ({"y": np.eye(2)[Y], "logit": PAIR}, {}, ["y", "logit_1 − logit_0"]),
        (
            {"y": list("abcab"), "a": P, "b": P, "c": P[::-1]},
            {},
            ["y", *(f"model_{c}" for c in "abc")],
        ),
        ({"y": np.c_[Y, [1, 1, 0, 0, 1]], "p": PAIR}, {}, ["true_0", "true_1", "p_0", "p_1"]),
        (
            {
                "y": Y,
                "prediction_label": [1, 1, 0, 0, 1],
                "prediction_score": [0.6, 0.7, 0.8, 0.9, 1],
            },
            {},
            ["y", "prediction_score"],
        ),
        (
            {"y": [*Y[:4], None], "a": [None, *P[1:]], "b": [2**60 + i for i in (4, 0, 9, 1, 7)]},
            {"lower": "b"},
            ["y", "a", "b"],
        ),
        (
            {"y": Y, "p": P, "n": [1, 2, 3, 1, 1], "w": P, "at": [*"uvuv", None], "x": [*"aaaab"]},
            {"count": "n", "weight": "w", "by": "at", "fold": "at", "where": {"x": ["a", "b"]}},
            ["y", "p", "at", "n", "w"],
        ),
    ],
)
def test_it_keeps_only_what_is_used_and_gives_the_same_cases(data, options, saved, load, save):
    raw = parquet(load(data, **options), Options.of(options))
    assert pl.read_parquet(io.BytesIO(raw)).columns == saved

    def comparable(cases):
        models = tuple(
            replace(m, scores=tuple(s if m.usable is None else s[m.usable] for s in m.scores))
            for m in cases.models
        )
        return asdict(replace(cases, name="", checksum="", models=models))

    before, after = load(data, **options), load(save(raw, "data.parquet"), **options)
    np.testing.assert_equal(comparable(after), comparable(before))


def test_it_holds_no_identifier_and_reads_again_under_other_options(load, save):
    table = {
        "patient_id": [f"secret-{i // 2}" for i in range(120)],
        "split": ["train"] * 40 + ["test"] * 80,
        "label": Y * 24,
        "model_a": P * 24,
        "model_b": P[::-1] * 24,
    }
    path = save(parquet(load(table), Options()), "data.parquet")
    assert "secret" not in f"{pl.read_parquet(path).rows()}{pl.read_parquet_metadata(path)}"
    for options, names in (({}, ["model_a", "model_b"]), ({"score": "model_b"}, ["model_b"])):
        cases = load(path, **options)
        assert [model.name for model in cases.models] == names
        assert cases.cluster.codes.max() + 1 == len(cases.truth) / 2 == 40


@pytest.mark.parametrize(
    "change",
    [
        {"where": "site=b"},
        {"where": "site=b", "positive": 0},
        {"missing": 0.3},
        {"split": "site"},
        {"model": "site"},
        {"tune_on": "a"},
        {"truth": "other.csv"},
        {"baseline": "other.csv"},
    ],
    ids=str,
)
def test_another_choice_of_rows_is_refused(change, load, refusal, save, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    save("label,score / 1,0.5 / 0,0.25 / 1,0.1 / 0,0.7 / 1,0.3", "other.csv")
    table = {"label": Y * 2, "score": P * 2, "site": [*"ab"] * 5, "who": ["secret", "other"] * 5}
    options = {"by": "site", "where": "who=secret"}
    path = save(parquet(load(table, **options), Options.of(options)), "data.parquet")
    assert "secret" not in str(pl.read_parquet_metadata(path))
    assert len(load(path, **options).truth) == len(load(path, **options, positive=0).truth) == 5
    flag = next(iter(change)).replace("_", "-")
    assert f"To change --{flag}, start from the whole table" in refusal(path, **options | change)
