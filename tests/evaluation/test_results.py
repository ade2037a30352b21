"""The shape of the JSON, parts that are undefined, and inputs at the edge."""

import json
import math
import pickle
import re
import statistics
import traceback

import numpy as np
import pytest
from pytest import approx

import rocteach
from rocteach import InputError
from rocteach.core import shape
from rocteach.tables.cases import Factor, Split
from rocteach.views import report

ESTIMATE = {"value", "low", "high"}
RATES = ("accuracy", "tpr", "tnr", "fpr", "fnr", "precision")


def strict(evaluation):
    return json.loads(evaluation.to_json(), parse_constant=pytest.fail)


def test_the_json_for_two_classes(run, table):
    data = table()
    data["c"] = np.where(np.arange(120) < 9, np.nan, data["a"] * data["b"])
    found = run(data, by="site", fold="part", max_fpr=0.1)
    results = strict(found)
    assert results == found.to_dict() and results["schema"] == 1
    described = {"rows": 120, "label": "label", "positive": "1", "class_sizes": {"0": 80, "1": 40}}
    assert results["data"].items() >= described.items() and "name" in results["data"]
    rows = [(model["name"], model["rows"], model["dropped"]) for model in results["models"]]
    assert rows == [("a", 120, 0), ("b", 120, 0), ("c", 111, 9)]
    for model in results["models"]:
        assert set(model["auc"]) == ESTIMATE | {"se"}
        assert set(model["partial_auc"]) == {"raw", "standardised", "low", "high"}
        assert set(model["operating_point"]["out_of_sample"]) == {"tpr", "tnr"}
        assert not {"classes", "hand_till"} & set(model)
        for point in (part["operating_point"] for part in (model, *model["groups"])):
            assert set(point) >= {"rule", "threshold", "tp", "fn", "fp", "tn"}
            assert all(set(point[rate]) == ESTIMATE for rate in RATES)
        parts = model["groups"] + model["folds"]
        assert [part["name"] for part in parts] == ["north", "south", "west", "1", "2", "3"]
        assert all(set(part["auc"]) >= ESTIMATE for part in parts)
    assert [pair["a"] + pair["b"] for pair in results["comparisons"]] == ["ab", "ac", "bc"]
    assert set(results["comparisons"][0]) == {"a", "b", "difference", "z", "p", "p_adjusted"}
    assert {tuple(finding) for finding in results["findings"]} == {("code", "text")}


def test_the_json_leaves_out_what_does_not_apply(run, three_classes):
    results = strict(run(three_classes()))
    (model,) = results["models"]
    assert "comparisons" not in results
    assert not {"operating_point", "partial_auc", "groups", "folds"} & set(model)
    assert [part["name"] for part in model["classes"]] == ["x", "y", "z"]
    assert set(model["hand_till"]) >= ESTIMATE


@pytest.mark.parametrize(
    ("scores", "options", "threshold"),
    [
        ([0, 1, math.inf, math.inf], {}, "inf"),
        ([0, 1, -math.inf, 2], {"min_sensitivity": 1}, "-inf"),
        ([9, 1, 2, 3], {"min_specificity": 1}, None),
        ([2**62, 2**62 + 1, 2**62 + 2, 2**62 + 3], {}, 2**62 + 2),
    ],
)
def test_unusual_thresholds_in_json(run, scores, options, threshold):
    point = strict(run({"label": [0, 0, 1, 1], "a": scores}, **options))["models"][0]
    assert point["operating_point"]["threshold"] == threshold
    assert (point["operating_point"]["precision"]["value"] is None) == (threshold is None)


def test_pairs_use_the_rows_that_both_models_have(run, table):
    data = table()
    data["a"][:10], data["b"][-10:] = np.nan, np.nan
    found = run(data)
    shared = rocteach.compare(data["label"][10:-10], {k: data[k][10:-10] for k in "ab"}).pairs[0]
    assert vars(found.comparisons[0].difference) == approx(vars(shared.difference))
    assert found.models[0].auc.value == rocteach.auc(data["label"][10:], data["a"][10:])


def test_models_with_no_rows_in_common_are_not_compared(run, table):
    data = table()
    data["a"][:60], data["b"][60:] = np.nan, np.nan
    assert strict(run(data))["comparisons"][0]["p_adjusted"] is None


def test_models_of_several_classes_are_compared_by_their_means(three_classes):
    data = three_classes()
    table = {"label": data["label"]}
    for model, roll in (("good", 0), ("poor", 1)):
        table |= {f"{model}_{k}": np.roll(data[f"prob_{k}"], roll) for k in "xyz"}
    found = rocteach.evaluate(table)
    (good, poor), (pair,) = found.models, found.comparisons
    assert pair.difference.value == approx(good.auc.value - poor.auc.value)
    assert pair.difference.se == approx(math.hypot(good.auc.se, poor.auc.se), rel=0.25)


def test_a_group_or_fold_of_one_class_is_undefined_and_left_out(run, table):
    data = table()
    data["part"][np.flatnonzero(data["label"] == 0)[:5]] = 9
    areas = [rocteach.auc(*(data[c][data["part"] == k] for c in ("label", "a"))) for k in (1, 2, 3)]
    folded = strict(run(data, fold="part"))["models"][0]
    grouped = strict(run(data, by="part"))["models"][0]
    for parts in (folded["folds"], grouped["groups"]):
        assert [part["auc"]["value"] for part in parts] == [*areas, None]
    spread = {"mean": statistics.mean(areas), "sd": statistics.stdev(areas)}
    assert folded["fold_spread"] == approx(spread)
    assert folded["auc"]["value"] == rocteach.auc(data["label"], data["a"])
    point = grouped["groups"][-1]["operating_point"]
    assert point["tpr"]["value"] is None and point["tnr"]["value"] is not None


EDGES = {
    "one positive": lambda d: {"label": (np.arange(30) == 3) * 1},
    "constant": lambda d: {"a": np.full(30, 0.5)},
    "identical": lambda d: {"a": d["b"]},
    "perfect and wrong": lambda d: {"a": d["label"] + d["a"] / 2, "b": -d["label"] + d["b"] / 2},
    "infinite": lambda d: {
        "a": np.where(d["a"] > 0.4, np.inf, -np.inf),
        "b": (d["b"] - 0.5) * 1e308,
    },
    "huge integers": lambda d: {"a": 2**63 - 1 - (100 * d["a"]).astype(int)},
    "zero weights": lambda d: {"w": d["w"] * (d["site"] != "west"), "times": d["times"] - 1},
    "one heavy weight": lambda d: {"w": np.r_[1e30, d["w"][1:]]},
    "two clusters": lambda d: {"patient": d["label"]},
    "a group a row": lambda d: {"site": np.arange(30)},
    "a group with no scores": lambda d: {"a": np.where(d["site"] == "west", np.nan, d["a"])},
}


@pytest.mark.parametrize("edge", EDGES)
@pytest.mark.parametrize(
    "options",
    [
        {"min_specificity": 1, "min_sensitivity": 1, "prevalence": 0.1},
        {"weight": "w", "count": "times", "cost_ratio": 0.5, "interval": "delong"},
        {"cluster": "patient", "weight": "w", "min_sensitivity": 0.9},
    ],
    ids=["plain", "weights", "clusters"],
)
def test_edge_cases_give_numbers_in_range(run, table, leaves, edge, options):
    data = table(30)
    found = run(
        data | EDGES[edge](data), by="site", fold="part", max_fpr=0.5, smooth=True, **options
    )
    assert "nan" not in " ".join(strict(found)["answer"] + [f.text for f in found.findings]).split()
    numbers = leaves(found, ["lr_positive", "lr_negative"])
    for stem in (path.removesuffix("value") for path in numbers if path.endswith("/value")):
        known = [x for end in ("low", "value", "high") if (x := numbers[stem + end]) is not None]
        ordered = [-1 if "difference" in stem else 0, *known, 1]
        if stem.endswith(("slope/", "intercept/", "observed_expected/")):
            ordered = known
        assert ordered == sorted(ordered), stem


@pytest.mark.parametrize(
    "options",
    [
        {"threshold": 0.5, "min_specificity": 0.9},
        {"min_sensitivity": 0.9, "cost_ratio": 2},
        {"min_sensitivity": 95},
        {"threshold": math.nan},
        {"cost_ratio": 0},
        {"prevalence": 1},
        {"max_fpr": 0},
        {"confidence": 95},
        {"interval": "bootstrap"},
        {"seed": -1},
        {"count": "w"},
        {"weight": "label"},
        {"weight": "negatives"},
    ],
    ids=str,
)
def test_bad_options(run, table, options):
    data = table()
    name, value = next(iter(options.items()))
    with pytest.raises(InputError, match=f"{name.replace('_', '-')}|{value}"):
        run(data | {"negatives": 2.5 * (1 - data["label"])}, **options)


@pytest.mark.parametrize("option", ["threshold", "max_fpr", "prevalence"])
def test_options_that_need_a_positive_class(run, three_classes, option):
    with pytest.raises(InputError, match="--positive"):
        run(three_classes(), **{option: 0.5})


def test_the_part_of_a_split_is_named_first(by_hand):
    found = by_hand("binary", [0, 1, 0, 1], {"m": [1, 2, 3, 4]}, split=Split("part", "test", 1200))
    assert strict(found)["data"]["split"] == {
        "column": "part",
        "test": "test",
        "rows_left_out": 1200,
    }
    sentence = 'Only the "test" part of "part" is reported, which leaves out 1,200 rows.'
    assert sentence in report.answer(found).data()[0]["subtitle"]
    assert sentence in " ".join(str(found).split("\n\n")[0].split())
    assert "split" not in strict(by_hand("binary", [0, 1], {"m": [1, 2]}))["data"]


def test_the_sampling_is_that_of_the_cases_and_not_of_the_options(by_hand, table):
    data, none = table(), dict.fromkeys(["cluster", "weight", "count", "fold"], "none")
    plain = by_hand("binary", data["label"], {"m": data["a"]}, none)
    cluster = Factor("patient", (), data["patient"] // 2)
    unaided = by_hand("binary", data["label"], {"m": data["a"]}, cluster=cluster)
    assert plain.independent and plain.models[0].band
    assert not unaided.independent and not unaided.models[0].band
    assert strict(unaided)["data"].items() >= {"cluster": "patient", "clusters": 20}.items()
    assert "clusters. Trust" in unaided.findings[0].text
    assert '20 clusters by "patient"' in " ".join(str(report.data(unaided)).split())
    assert not {"none", '"none"'} & set(str(report.data(plain)).replace(",", " ").split())


@pytest.mark.parametrize(
    ("options", "shown"),
    [
        ({"truth": "/home/ann/labels.csv"}, "labels.csv"),
        ({"truth": r"C:\Users\ann\labels.csv"}, "labels.csv"),
        ({"where": "file=/home/ann/scans"}, ["file=…/scans"]),
        ({"where": "file=ann/scans.csv"}, ["file=…/scans.csv"]),
        ({"id": "~/ann/key=key"}, ["…/key=key"]),
        ({"where": ["dose=1/2", "site=N/A", "a/b=1/2.5"]}, ["dose=1/2", "site=N/A", "a/b=1/2.5"]),
    ],
)
def test_options_are_shown_without_folders(by_hand, options, shown):
    found = by_hand("binary", [0, 1], {"m": [1, 2]}, options)
    assert list(strict(found)["options"].values()) == [shown]
    assert "ann" not in str(report.methods(found))


@pytest.mark.parametrize(
    ("options", "said"), [({}, "with no options"), ({"max_fpr": 0.2}, "with --max-fpr 0.2")]
)
def test_methods_say_which_options_made_the_report(by_hand, options, said):
    found = by_hand("binary", [0, 1], {"m": [1, 2]}, options)
    assert said in " ".join(str(report.methods(found)).split())


def test_the_json_holds_the_band_and_calibration(run, table):
    found = run(table())
    model = strict(found)["models"][0]
    fpr, low, high = (model["band"][key] for key in ("fpr", "low", "high"))
    np.testing.assert_array_equal((low, high), shape.band(found.models[0].curve, fpr, 0.95))
    assert [set(part) for part in model["calibration"]["bins"]] == [{"expected", "observed"}] * 4


@pytest.mark.parametrize(
    ("options", "cited"),
    [
        ({"score": "a"}, "Cox DeLong Simel Wilson Youden"),
        ({"score": "a", "threshold": 0.5, "max_fpr": 0.1}, "Cox DeLong McClish Simel Wilson"),
        (
            {"cluster": "patient", "cost_ratio": 2, "interval": "delong"},
            "Cox DeLong Obuchowski Wilson",
        ),
        (
            {"score": ["a", "b", "w"], "min_sensitivity": 0.9},
            "Cox DeLong Holm Newcombe Simel Wilson",
        ),
        ({"score": ["a", "sharp"], "threshold": 1}, "Cox DeLong Newcombe Newcombe Simel Wilson"),
    ],
)
def test_the_methods_cite_just_what_ran(run, table, options, cited):
    data = table(300)
    methods = strict(run(data | {"sharp": data["label"] + data["a"]}, **options))["methods"]
    works = [(work, m["text"]) for m in methods for work in m.get("references", ())]
    assert sorted(work.split()[0] for work, _ in works) == cited.split()
    for work, text in works:
        author, year = re.match(r"(\w+) .*?(\(\d{4}\))\. .+\. .+ \d+, \d+–\d+$", work).groups()
        assert re.search(f"{author}[^(]*{re.escape(year)}", text)


def test_a_scripts_traceback_says_how_to_write_the_advised_flag():
    with pytest.raises(InputError) as caught:
        rocteach.evaluate({"label": ["A", "B"] * 3, "score": [0.1, 0.2, 0.3, 0.4, 0.5, 0.7]})
    assert "In Python" not in str(caught.value)
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        _, *notes = traceback.format_exception_only(error)
        assert notes == ['In Python, write --positive X as positive = "X".\n']


def test_labels_and_scores_can_be_named():
    labels, scores = [0, 1, 0, 1], [0.2, 0.6, 0.65, 0.9]
    assert rocteach.evaluate(labels=labels, scores=scores).models[0].auc.value == 0.75
    for wrong in ({}, {"labels": labels}, {"scores": scores}, {"data": labels, "labels": labels}):
        with pytest.raises(InputError, match=r"evaluate\(labels, scores\)"):
            rocteach.evaluate(**wrong)
