"""Rows that are not independent test cases are handled, or the command stops. All simulated."""

from datetime import date, timedelta

import numpy as np
import pytest

RNG = np.random.default_rng(5)
Y = RNG.integers(0, 2, 48).tolist()
A, B = (np.round(1 / (1 + np.exp(RNG.normal(size=48) - Y)), 4).tolist() for _ in "ab")
IDS = [f"S-{i:02}" for i in range(48)]
TABLE = {"label": Y, "score": A}
STACKED = {"label": Y * 2, "score": A + B}


def thirds(*words):
    return [word for word in words for _ in range(48 // len(words))]


def scores(cases):
    found = ((m.name, m.scores[0], m.usable) for m in cases.models)
    return {name: (s if usable is None else s[usable]).tolist() for name, s, usable in found}


@pytest.mark.parametrize(
    ("name", "values", "options"),
    [
        ("phase", thirds("Train", "Valid", "Test"), {}),
        ("set", thirds("training", "dev", "hold-out"), {}),
        ("partition", thirds("derivation", "tuning", "external validation"), {}),
        ("is_train", thirds(1, 1, 0), {}),
        ("is_test", thirds(False, False, True), {}),
        ("usage", thirds("train", "train", "val"), {}),
        ("fold", thirds("train", "train", "test"), {}),
        ("split", thirds("train", "val", "test"), {"by": "split"}),
        ("cohort", thirds("derivation", "derivation", "validation"), {"split": "cohort"}),
        ("wave", thirds(1, 2, 3), {"split": "wave", "test_on": 3}),
        ("split", thirds("train", "test", "val"), {"test_on": "VAL"}),
    ],
)
def test_only_the_test_part_counts(name, values, options, load):
    cases = load(TABLE | {name: values}, **options)
    assert scores(cases) == {"score": A[32:]}
    assert (cases.split.column, cases.split.rows_left_out) == (name, 32)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("split", thirds(0, 1, 2)),
        ("part", thirds("train", "calibration", "test")),
        ("part", thirds("train", "test", "holdout")),
        ("part", thirds("train", "test_a", "test_b")),
        ("part", thirds("train", "train", "eval")),
        ("part", thirds("train", "train", None)),
        ("sample", thirds("development", "validation")),
        ("holdout", thirds(0, 1)),
    ],
)
def test_an_uncertain_split_stops(name, values, load, refusal):
    assert f"--split {name} with --test-on" in refusal(TABLE | {name: values})
    assert scores(load(TABLE | {name: values}, split="none")) == {"score": A}


@pytest.mark.parametrize("words", [("train", "ferry", "tram"), ("test", "control"), ("test",)])
def test_other_words_are_no_split(words, load):
    assert load(TABLE | {"kind": thirds(*words)}).split is None


@pytest.mark.parametrize(
    "path",
    [
        "{part}/a{i}.png",
        "/data/training/{kind}/{part}2017/{i}.png",
        "C:\\scans\\{part}\\{kind}\\x{i}.dcm",
        "{root}{part}/{i}.jpg",
        "images/{part}_{i}.png",
        "{part}_images/{i}.png",
        "img_{i}_{part}.png",
        "split={part}/{i}.jpg",
        "{part}A/{i}.jpg",
    ],
)
def test_a_split_that_shows_only_in_paths_stops(path, load, refusal):
    cells = zip(thirds("train", "val", "test"), ["cat", "train"] * 24, strict=True)
    paths = [
        path.format(part=part, kind=kind, i=i, root="disk/" * (i % 3))
        for i, (part, kind) in enumerate(cells)
    ]
    table = TABLE | {"file": paths}
    assert "add a column split that says train or test" in refusal(table)
    assert scores(load(table | {"split": thirds("train", "val", "test")})) == {"score": A[32:]}
    assert scores(load(table | {"split": ["test"] * 48})) == {"score": A}
    assert "--split none" in refusal(table | {"file": ["", *paths[1:]]})
    assert "--split none" in refusal(table | {"file": ["extra/5.png", *paths[1:]]})
    assert scores(load(table | {"fold": [1, 2, 3] * 16})) == {"score": A}
    assert scores(load(table, split="none")) == {"score": A}


@pytest.mark.parametrize("folders", [("trainset", "testset"), ("trainval", "testdata")])
def test_paths_know_the_same_words_as_a_column_of_parts(folders, refusal):
    paths = [f"{folder}/{i}.png" for i, folder in enumerate(thirds(*folders))]
    assert "names training rows" in refusal(TABLE | {"file": paths})


def test_a_test_part_in_shards_can_be_kept_whole(load, refusal):
    table = TABLE | {"source": thirds("train-0", "train-1", "test-0", "test-1")}
    assert "give each to --where" in refusal(table)
    assert scores(load(table, where=["source=test-0", "source=test-1"])) == {"score": A[24:]}


@pytest.mark.parametrize(
    "folders",
    [
        ("test",),
        ("train",),
        ("test/train", "test/bus", "test/car"),
        ("test_tube", "trainer"),
        ("dev-a", "test-b", "prod-c"),
        ("train", "test", "blog"),
    ],
)
def test_other_paths_are_no_split(folders, load):
    paths = [f"{folder}/{i}.png" for i, folder in enumerate(thirds(*folders))]
    assert scores(load(TABLE | {"file": paths})) == {"score": A}


@pytest.mark.parametrize("options", [{}, {"where": "set=test"}])
def test_a_column_of_parts_outranks_the_folders(options, load):
    paths = [f"{folder}/{i}.png" for i, folder in enumerate(["train", "test"] * 24)]
    table = TABLE | {"file": paths, "set": thirds("train", "test")}
    assert scores(load(table, **options)) == {"score": A[24:]}


def test_where_keeps_rows(load, refusal):
    table = TABLE | {"site": thirds("Oslo", "Rome", "Bern"), "v=1": thirds(1.0, 2.0)}
    assert scores(load(table, where=["site=oslo", "site=Rome", "v=1=2"])) == {"score": A[24:32]}
    assert scores(load(table, where={"site": "Bern"})) == {"score": A[32:]}
    assert 'Did you mean "Rome"?' in refusal(table, where="site=Roma")
    assert "COL=VALUE" in refusal(table, where="site")


@pytest.mark.parametrize("name", ["patient", "SubjectID", "mrn", "customer_id"])
def test_a_repeated_identifier_marks_clusters(name, load):
    table = {name: IDS * 2, "label": Y + Y[::-1], "score": A + B, "visit_id": [1] * 48 + [2] * 48}
    assert load(table).cluster.codes.tolist() == [*range(48)] * 2
    assert load(table, cluster="none").cluster is None


@pytest.mark.parametrize(
    ("extra", "name"),
    [
        ({"patient_id": list(range(8)) * 12}, "patient_id"),
        ({"animal": IDS * 2}, "animal"),
        ({"tag": list(range(900, 948)) * 2}, "tag"),
        ({"user_id": IDS * 2, "item_id": [i % 25 for i in range(96)]}, "user_id"),
    ],
)
def test_what_may_be_clusters_stops(extra, name, load, refusal):
    assert f"--cluster {name}" in refusal(STACKED | extra)
    assert load(STACKED | extra, cluster=name).cluster.column == name


GRADED = np.digitize(A, [0.3, 0.5, 0.7]).tolist()


@pytest.mark.parametrize("copies", [2, 3, 4])
@pytest.mark.parametrize(("values", "shuffled"), [(A, False), (A, True), (GRADED, False)])
def test_a_table_appended_to_itself_stops(values, shuffled, copies, load, refusal):
    rows = np.tile(np.arange(48), copies)
    rows = np.random.default_rng(0).permutation(rows) if shuffled else rows
    table = {"row": range(len(rows)), "label": np.take(Y, rows), "score": np.take(values, rows)}
    assert f"each case {copies} times" in refusal(table)
    assert len(load(table, cluster="none").truth) == len(rows)


@pytest.mark.parametrize(
    "rows", [np.r_[:48, 1:48], np.r_[:5, :48, :48], np.r_[:48, 10:48]], ids=["cut", "rerun", "lap"]
)
def test_a_large_part_of_a_table_again_stops(rows, load, refusal):
    table = {"row": range(len(rows)), "label": np.take(Y, rows), "score": np.take(A, rows)}
    assert "come again from" in refusal(table)
    assert "come again from" in refusal(table, cluster="row")
    assert load(table | {"case": rows}, cluster="case").cluster.codes.max() == 47


def test_the_same_ranks_in_many_searches_are_no_copies(load):
    ranks = np.tile(np.arange(1, 51), 40)
    found = np.random.default_rng(0).random(len(ranks)) < 0.5 / ranks**2
    assert len(load({"label": found, "score": 1 / ranks}).truth) == 2000


def test_a_table_of_counts_for_each_stratum_stops_and_so_does_its_copy(load, refusal):
    twice = {name: [*cells, *cells] for name, cells in COUNTED.items()}
    strata = twice | {"n": [*TALLY, *TALLY[::-1]]}
    assert "--count n" in refusal(strata)
    assert load(strata, count="n").counts.sum() == 2 * sum(TALLY)
    assert "each case 2 times" in refusal(twice | {"n": [*TALLY, *TALLY]}, count="n")


def test_long_runs_under_one_code_stop_unless_it_names_a_place(load, refusal):
    rng, clip = np.random.default_rng(3), np.repeat(np.arange(40), 30)
    label = (rng.normal(rng.normal(size=40)[clip], 0.7) > 0).astype(int)
    table = {"label": label, "score": rng.normal(label + rng.normal(size=40)[clip], 0.8)}
    names = [f"clip_{k}.mp4" if k else "unknown" for k in clip]
    assert "--cluster video" in refusal(table | {"video": names})
    assert load(table | {"store code": [f"S{k}" for k in clip]}).cluster is None
    assert load(table | {"week": clip + 1}).cluster is None


def test_ages_beside_evenly_spread_ratings_are_no_counts(load):
    twice = {name: [*cells, *cells] for name, cells in COUNTED.items()}
    assert load(twice | {"age": [*range(40, 72, 4), *range(71, 39, -4)]}).counts is None


def test_round_counts_of_a_few_grades_are_no_copies(load):
    table = {name: np.repeat(cells, np.multiply(TALLY, 10)) for name, cells in COUNTED.items()}
    assert len(load(table).truth) == 10 * sum(TALLY)


@pytest.mark.parametrize("spell", [int, "S-{}".format])
@pytest.mark.parametrize("shuffled", [False, True])
def test_an_identifier_under_any_name_shows_in_the_scores(spell, shuffled, load, refusal):
    rng = np.random.default_rng(3)
    patient = np.repeat(np.arange(80), rng.integers(1, 6, 80))
    patient = rng.permutation(patient) if shuffled else patient
    label = (rng.normal(rng.normal(size=80)[patient], 0.7) > 0).astype(int)
    score = rng.normal(label + rng.normal(size=80)[patient], 0.8)
    table = {"Study No": list(map(spell, patient + 1001)), "label": label, "score": score}
    assert "--cluster 'Study No'" in refusal(table)
    assert load(table, cluster="Study No").cluster.codes.max() == 79
    table["Hospital No"] = table.pop("Study No")
    assert "--cluster 'Hospital No'" in refusal(table)


@pytest.mark.parametrize("layout", ["%Y-%m-%d", "%d-%b-%Y", "%d/%m/%Y", None])
def test_days_that_differ_are_no_identifier(layout, load, refusal):
    rng = np.random.default_rng(3)
    day = np.repeat(np.arange(150), 4)
    label = (rng.normal(rng.normal(size=150)[day], 0.7) > 0).astype(int)
    table = {"label": label, "score": rng.normal(label + rng.normal(size=150)[day], 0.8)}
    dates = [date(2026, 1, 1) + timedelta(int(k)) for k in day]
    assert "--cluster when" in refusal(table | {"when": day + 1001})
    assert load(table | {"when": [f"{d:{layout}}" if layout else d for d in dates]}).cluster is None


@pytest.mark.parametrize("leaves", [(0, 0.03, 0.946), (0.02, 0.96, 0.99), (0.01, 0.02, 0.5)])
def test_a_trees_far_leaf_is_no_missing_code(leaves, load):
    table = {"label": Y, "score": list(leaves) * 16}
    assert scores(load(table)) == {"score": table["score"]}


@pytest.mark.parametrize("seed", range(30))
def test_what_a_score_depends_on_is_no_identifier(seed, load):
    rng = np.random.default_rng(seed)
    label, age, job = rng.integers(0, 2, 200), rng.integers(20, 90, 200), rng.integers(0, 26, 200)
    score = rng.normal(5 + label + age / 15 + rng.normal(size=26)[job])
    table = {"label": label, "score": score.round(seed % 3), "age": age}
    table |= {"job": np.array([chr(97 + k) * 3 for k in job]), "tray": np.arange(200) // 4}
    rows = np.argsort(table[("tray", "age", "job")[seed // 10]])
    assert load({name: cells[rows] for name, cells in table.items()}).cluster is None


def test_an_identifier_is_found_among_guessed_markers(refusal):
    assert "--cluster tag" in refusal({"label": Y * 2, "crp": A + B, "tag": [*range(48)] * 2})


def test_a_sites_identifier_is_no_cluster(load):
    assert load(TABLE | {"site_id": thirds(7, 8, 9)}).cluster is None


WHICH = ["old"] * 48 + ["new"] * 48


@pytest.mark.parametrize(
    ("extra", "options"),
    [
        ({"model": WHICH}, {}),
        ({"classifier": WHICH, "id": IDS * 2}, {}),
        ({".config": WHICH, ".row": [*range(48)] * 2}, {}),
        ({"model": WHICH, "slide": IDS * 2}, {}),
        ({"run": WHICH}, {"model": "run"}),
        ({"run": WHICH, "k": IDS * 2}, {"model": "run", "id": "k"}),
    ],
)
def test_stacked_models_are_paired(extra, options, load):
    cases = load(STACKED | extra, **options)
    assert (cases.truth.tolist(), scores(cases), cases.cluster) == (Y, {"old": A, "new": B}, None)


def test_stacked_models_may_be_in_any_order_and_lack_cases(load):
    table = STACKED | {"model": WHICH, "id": IDS * 2}
    cases = load({name: cells[:48] + cells[:48:-1] for name, cells in table.items()})
    assert scores(cases) == {"old": A, "new": B[1:]}


@pytest.mark.parametrize("ids", [{}, {"id": IDS * 2}])
@pytest.mark.parametrize("which", [WHICH, [1] * 48 + [2] * 48, [0.1] * 48 + [0.5] * 48])
def test_the_same_cases_under_another_column_stop(ids, which, refusal):
    message = refusal(STACKED | ids | {"setting": which})
    assert "--model setting" in message
    assert ("--cluster id" in message) == bool(ids)


def test_stacked_rows_that_cannot_be_paired_stop(load, refusal):
    table = {"label": Y + Y[::-1], "score": A + B, "model": WHICH}
    assert "--where model=new" in refusal(table)
    assert "cannot be matched" in refusal(table | {"id": IDS * 2})
    assert len(load(table, model="none").truth) == 96
    assert "--fold none" in refusal(STACKED | {"model": WHICH, "fold": [i % 5 for i in range(96)]})


def test_a_model_of_car_is_no_model(load):
    assert scores(load(TABLE | {"model": thirds("Golf", "Polo"), "id": IDS})) == {"score": A}


COUNTED = {"grade": [1, 2, 3, 4] * 2, "label": [0] * 4 + [1] * 4}
TALLY = [31, 12, 7, 2, 3, 5, 11, 24]


@pytest.mark.parametrize(
    ("table", "name"),
    [
        (COUNTED | {"women": TALLY}, "women"),
        ({"grade": [1, 2, 3, 4], "label": [0, 0, 1, 1], "Freq": TALLY[:4]}, "Freq"),
        (
            {k: v * 2 for k, v in COUNTED.items()}
            | {"at": [*"u" * 8, *"v" * 8], "n": TALLY + TALLY[::-1]},
            "n",
        ),
    ],
)
def test_a_table_of_counts_stops(table, name, load, refusal):
    assert f"--count {name}" in refusal(table)
    assert load(table, count=name).counts.tolist() == table[name]
    assert load(table, count="none").counts is None


def test_sampling_weights_stop_and_a_patients_weight_does_not(load, refusal):
    assert "--weight survey_weight" in refusal(TABLE | {"survey_weight": B})
    assert load(TABLE | {"weight": [60 + i % 9 for i in range(48)]}).weights is None


GRADES = [1, 2, 3, 4, 5] * 9


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ([*A[:45], -1, -1, -1], ["-1"]),
        ([*A[:47], -999], ["-999"]),
        ([*GRADES, 9, 9, 9], ["9"]),
        ([*GRADES, 97, 98, 99], ["97", "98", "99"]),
        ([*GRADES, -9, 888, 999], ["-9", "888", "999"]),
        ([*np.subtract(A[:46], 0.5), -99, -99], ["-99"]),
        ([*A[:46], 500, 500], ["500"]),
        (np.float32([*A[:46], 99.9, 99.9]), ["99.9"]),
    ],
)
def test_codes_for_missing_scores_stop(values, codes, load, refusal):
    table = {"label": Y, "score": values}
    assert " ".join(f"--missing {code}" for code in codes) + "." in refusal(table)
    (model,) = load(table, missing=codes).models
    assert model.usable.tolist() == [f"{value:g}" not in codes for value in values]
    assert load(table, missing="none").models[0].usable is None


@pytest.mark.parametrize(
    "values",
    [
        [*range(1, 10)] * 5 + [1, 2, 3],
        [*range(52, 100)],
        [-2, -1, 0, 1] * 12,
        [*np.divide(A[:46], 100), 1, 1],
        [*A[:46], np.inf, np.inf],
        [*A[:47], 500],
        [np.inf, -np.inf] * 24,
    ],
)
def test_real_extremes_are_scores(values, load):
    assert load({"label": Y, "score": values}).models[0].usable is None


def test_missing_codes_may_be_words_and_labels(load):
    cases = load("y,p / 1,0.9 / 0,n.d. / 9,0.5 / 0,0.1 / 1,0.3", missing=["N.D.", 9])
    assert scores(cases) == {"p": [0.9, 0.1, 0.3]}


def test_independent_doubts_come_in_one_stop(refusal):
    table = {"label": [y + 1 for y in Y], "score": [*A[:47], -999], "sample_weight": B}
    message = refusal(table)
    assert all(option in message for option in ("--missing -999", "--weight", "--positive 2"))
