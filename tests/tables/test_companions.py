"""Tuning rows and baselines, from the same table or a second file. All data are simulated."""

import numpy as np
import polars as pl
import pytest

from rocteach.options import Options
from rocteach.tables.saved import parquet


@pytest.fixture
def loans():
    rng = np.random.default_rng(5)
    label = np.arange(90) // 3 % 2 ^ (rng.random(90) < 0.2)
    return pl.DataFrame(
        {
            "id": [f"L{i}" for i in range(90)],
            "label": label,
            "score": rng.normal(label, 1),
            "old": rng.normal(label, 2),
            "split": ["train", "valid", "test"] * 30,
        }
    )


@pytest.fixture
def file(tmp_path):
    def file(frame, name="old.csv"):
        frame.sample(fraction=1, shuffle=True, seed=len(name)).write_csv(tmp_path / name)
        return tmp_path / name

    return file


def champion(loans, *columns):
    return loans.select(*columns, score="old")


def rows(cases):
    """Each case's label and scores, with None for no score, in a fixed order."""
    usable = (True if model.usable is None else model.usable for model in cases.models)
    scores = (np.where(ok, m.scores[0], None) for ok, m in zip(usable, cases.models, strict=True))
    return sorted(zip(cases.truth.tolist(), *scores, strict=True), key=str)


def expected(loans, part, *scores):
    return sorted(loans.filter(split=part).select("label", *scores).rows(), key=str)


def test_the_validation_part_tunes_and_the_training_part_is_kept(load, loans):
    cases = load(loans)
    assert (cases.split.test, cases.split.tune) == ("test", "valid")
    for part, name in ((cases, "test"), (cases.tuning, "valid"), (cases.training, "train")):
        assert rows(part) == expected(loans, name, "score")
    assert rows(load(loans, tune_on="train").tuning) == expected(loans, "train", "score")
    assert load(loans, tune_on="none").tuning is load(loans, test_on="valid").tuning is None


def test_parts_without_scores_do_not_tune_unless_asked(load, refusal, loans):
    blank = loans.with_columns(score=pl.when(split="test").then("score"))
    assert load(blank).tuning is load(blank).split.tune is None
    assert "change --tune-on" in refusal(blank, tune_on="valid")
    assert "Change --tune-on" in refusal(loans, tune_on="test")


def test_stacked_models_are_tuned_on_their_own_rows(load, loans):
    stacked = loans.unpivot(["score", "old"], index=["id", "label", "split"], variable_name="model")
    cases = load(stacked.rename({"value": "score"}))
    assert rows(cases.tuning) == expected(loans, "valid", "old", "score")


def test_a_file_tunes_a_table_with_no_split(load, refusal, loans, file):
    test, valid = (loans.filter(split=part).drop("split") for part in ("test", "valid"))
    cases = load(test, tune_on=file(valid, "valid.csv"))
    assert rows(cases.tuning) == expected(loans, "valid", "score")
    assert cases.split.tune == "valid.csv"
    assert "no scores for" in refusal(test, tune_on=file(valid.drop("score")))
    assert "test cases" in refusal(file(test), tune_on=file(test))


@pytest.mark.parametrize(
    "columns", [["id"], ["id", "label"], ["id", "split"], ["id", "label", "split"]]
)
@pytest.mark.parametrize("with_truth", [False, True])
def test_a_baseline_file_is_matched_in_every_part(load, loans, file, columns, with_truth):
    truth = file(loans.select("id", "label"), "truth.csv") if with_truth else None
    new = file(loans.drop("old", *["label"] * with_truth), "new.csv")
    cases = load(new, baseline=file(champion(loans, *columns)), truth=truth)
    assert ([model.name for model in cases.models], cases.baseline) == (["new", "old"], "old")
    for part, name in ((cases, "test"), (cases.tuning, "valid"), (cases.training, "train")):
        assert rows(part) == expected(loans, name, "score", "old")


@pytest.mark.parametrize("with_truth", [False, True])
def test_cases_that_either_file_lacks_are_unscored(load, loans, file, with_truth):
    loans = loans.drop("split")
    truth = file(loans.select("id", "label"), "truth.csv") if with_truth else None
    old = file(champion(loans[:80], "id", "label"))
    cases = load(loans[7:].drop("old"), baseline=old, truth=truth)
    place = pl.int_range(90)
    holed = loans.select(
        "label", pl.when(place >= 7).then("score"), pl.when(place < 80).then("old")
    )
    assert rows(cases) == sorted(holed.rows(), key=str)


def test_a_baseline_that_cannot_be_trusted_stops(refusal, loans, file):
    new, flipped = loans.drop("old"), pl.col("label") ^ (pl.col("id") == "L5").cast(int)
    assert "disagree on 1 case" in refusal(new, baseline=file(champion(loans, "id", flipped)))
    others = champion(loans, pl.col("id") + "x", "label")
    assert "have no match" in refusal(new, baseline=file(others))
    assert "how they count" in refusal(new[9:], baseline=file(champion(loans, "id", "label")))
    assert "Add --score" in refusal(new, baseline=file(loans.rename({"old": "prob"})))
    assert "neither a file nor one of the models" in refusal(new, baseline="older.csv")
    assert "the only model" in refusal(new, baseline="score")


@pytest.mark.parametrize("score", [None, "score"])
def test_a_baseline_column_is_always_a_model(load, loans, score):
    cases = load(loans, baseline="OLD", score=score)
    assert (cases.baseline, rows(cases)) == ("old", expected(loans, "test", "score", "old"))


def test_classes_are_matched_by_name(load, file):
    rng, classes = np.random.default_rng(1), ["cat", "dog", "fox"]
    scores = {f"prob_{name}": rng.random(30) for name in classes}
    new = pl.DataFrame({"id": [f"a{i}" for i in range(30)], "label": classes * 10, **scores})
    cases = load(new, baseline=file(new.select(new.columns[::-1])))
    np.testing.assert_array_equal(*(model.scores for model in cases.models))


@pytest.mark.parametrize("later", [{}, {"fold": "none"}])
def test_saved_cases_keep_their_parts_and_baseline(load, save, loans, file, later):
    old = file(champion(loans, "id", "label"))
    first = load(loans.drop("old"), baseline=old)
    stored = save(parquet(first, Options.of({"baseline": old})), "saved.parquet")
    old.unlink()
    again = load(stored, baseline=old, **later)
    assert again.baseline == "old"
    for part in ("tuning", "training"):
        assert rows(getattr(again, part)) == rows(getattr(first, part))
    assert rows(again) == rows(first)


def test_class_columns_in_another_order_keep_their_meaning(load, file):
    shares = np.random.default_rng(2).dirichlet([1, 1, 1], 30)
    new = pl.DataFrame(shares, ["cat", "dog", "fox"]).with_columns(
        id=pl.format("a{}", pl.int_range(30)), label=pl.int_range(30) % 3
    )
    cases = load(new, baseline=file(new.select("id", "label", "fox", "cat", "dog")))
    np.testing.assert_array_equal(*(model.scores for model in cases.models))


def test_the_files_must_agree_on_how_cases_were_sampled(refusal, loans, file):
    new = loans.drop("old", "split")
    assert "--split none" in refusal(new, baseline=file(champion(loans, "id", "label", "split")))
    old = champion(loans, "id", "label").with_columns(patient_id=pl.int_range(90) // 3)
    assert "--cluster none" in refusal(new, baseline=file(old))
    old = champion(loans, "id", "label").with_columns(n=1)
    new = new.with_columns(n=pl.int_range(90) % 7)
    assert "another count" in refusal(new, baseline=file(old), count="n")


def test_labels_may_be_spelled_otherwise_in_the_second_file(load, loans, file):
    old = champion(loans, "id", pl.col("label").replace_strict({0: "no", 1: "yes"}))
    cases = load(loans.drop("old"), baseline=file(old))
    assert rows(cases) == expected(loans, "test", "score", "old")


def test_test_cases_never_tune(load, refusal, loans, file):
    test = loans.filter(split="test").drop("split")
    assert "test cases" in refusal(test, tune_on=file(loans.drop("split")))
    assert rows(load(test, tune_on=file(loans)).tuning) == expected(loans, "valid", "score")


def test_hard_cases_cannot_be_moved_out_of_the_test_part(refusal, loans, file):
    old = file(champion(loans, "id", "label").with_columns(split=pl.lit("test")))
    assert "disagree on 60 test cases" in refusal(loans.drop("old"), baseline=old)


def test_cases_that_only_the_baseline_has_keep_their_weights(load, refusal, loans, file):
    loans = loans.drop("split").with_columns(w=pl.int_range(90) + 1.5)
    new, old = loans[10:].drop("old"), champion(loans, "id", "label", "w")
    assert sorted(load(new, baseline=file(old), weight="w").weights) == loans["w"].to_list()
    assert 'no column "w"' in refusal(new, baseline=file(old.drop("w")), weight="w")


def test_patients_on_both_sides_of_a_split_are_pointed_out(load, loans):
    cases = load(loans.with_columns(patient=pl.int_range(90) // 3), cluster="patient")
    assert [code for code, _ in cases.findings] == ["shared-clusters"] * 2
    assert not load(loans.with_columns(patient=pl.int_range(90) % 45), cluster="patient").findings


def test_a_split_under_another_name_must_agree_too(load, refusal, loans, file):
    new, old = loans.drop("old"), champion(loans, "id", "label", "split").rename({"split": "set"})
    assert rows(load(new, baseline=file(old))) == expected(loans, "test", "score", "old")
    moved = new.with_columns(split=pl.when(id="L2").then(pl.lit("train")).otherwise("split"))
    assert "disagree on 1 test case" in refusal(moved, baseline=file(old))


def test_a_second_files_paths_never_choose_its_rows(load, refusal, loans, file):
    filed = loans.with_columns(id=pl.format("{}/{}.png", "split", "id"))
    new, old = filed.drop("old", "split"), file(champion(filed, "id", "label"))
    right = expected(loans, "test", "score", "old")
    assert "--split none" in refusal(new[2::3], baseline=old)
    assert "--split none" in refusal(new[2::3], tune_on=file(new.filter(loans["split"] != "test")))
    afresh = loans.with_columns(id=pl.format("{}/{}.png", pl.col("split").shuffle(1), "id"))
    assert rows(load(afresh.drop("old"), baseline=file(champion(afresh, "id", "label")))) == right


def test_a_tuning_file_names_the_part_that_it_used(load, loans, file):
    first = loans.filter(split="test").drop("split", "old").with_columns(id="x" + pl.col("id"))
    cases = load(first, tune_on=file(loans.drop("old")))
    [note] = [note for note in cases.assumptions if "Used the rows" in note]
    assert '"test"' not in note and f'"{loans["split"][1]}"' in note
