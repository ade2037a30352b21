"""Time every feature through each interface, at a usual size and at ten times that.

Usage: python benchmarks/feature_speed.py [FEATURE...]
"""

import gzip
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import polars as pl
from scipy.io import savemat
from timing import ROCTEACH, call_seconds, command_seconds, peak_megabytes, simulated

import rocteach
from rocteach.options import flag


def with_column(option, values):
    """Three models, and a column for one of the sampling options."""

    def make(rows):
        column = values(np.random.default_rng(0), rows)
        return simulated(rows, models=3) | {"extra": column}, {option: "extra"}

    return make


def with_options(**options):
    return lambda rows: (simulated(rows, models=3), options)


def many_labels(rows):
    tables = {name: simulated(rows, seed=ord(name)) for name in "abcdefghij"}
    truths = {f"true_{name}": table["label"] for name, table in tables.items()}
    return truths | {f"prob_{name}": table["model_a"] for name, table in tables.items()}, {}


def stacked(rows):
    table = pl.DataFrame(simulated(rows, models=3)).with_row_index("id")
    return table.unpivot(index=["id", "label"], variable_name="model", value_name="score"), {}


def times(rng, rows):
    minutes = rng.integers(525_600, size=rows).astype("m8[m]")
    return (np.datetime64("2025-01-01T00:00") + minutes).astype(str)


def many_classes(rows, classes):
    rng = np.random.default_rng(0)
    label = rng.permutation(np.arange(rows) % classes)
    odds = rng.exponential(size=(classes, rows)).astype(np.float32)
    odds[label, np.arange(rows)] *= 20
    odds /= odds.sum(axis=0)
    return {"label": label} | {f"prob_{k}": odds[k] for k in range(classes)}, {}


def with_gaps(rows):
    table, rng = simulated(rows, models=10), np.random.default_rng(0)
    for name in list(table)[1:]:
        table[name][rng.random(rows) < 0.01] = np.nan
    return table, {}


def one_model(rows):
    return simulated(rows), {}


WRITERS = {
    ".csv": lambda table, path: pl.DataFrame(table).write_csv(path),
    ".csv.gz": lambda table, path: path.write_bytes(
        gzip.compress(pl.DataFrame(table).write_csv().encode(), 1)
    ),
    ".parquet": lambda table, path: pl.DataFrame(table).write_parquet(path),
    ".jsonl": lambda table, path: pl.DataFrame(table).write_ndjson(path),
    ".json": lambda table, path: pl.DataFrame(table).write_json(path),
    ".xlsx": lambda table, path: pd.DataFrame(table).to_excel(path, index=False),
    ".npz": lambda table, path: np.savez(path, **table),
    ".mat": lambda table, path: savemat(
        path, {"targets": table["label"], "outputs": table["model_a"]}
    ),
}

# Each feature's usual number of rows, its file format, and what makes its table and options.
FEATURES = {
    "groups": (
        100_000,
        ".parquet",
        with_column(
            "by", lambda rng, n: np.char.add("g", rng.integers(n // 2000, size=n).astype(str))
        ),
    ),
    "folds": (100_000, ".parquet", with_column("fold", lambda rng, n: rng.integers(10, size=n))),
    "weights": (100_000, ".parquet", with_column("weight", lambda rng, n: rng.lognormal(size=n))),
    "clusters": (
        100_000,
        ".parquet",
        with_column("cluster", lambda rng, n: rng.integers(n // 5, size=n)),
    ),
    "counts": (
        100_000,
        ".parquet",
        with_column("count", lambda rng, n: rng.integers(1, 10**4, size=n)),
    ),
    "ranges": (100_000, ".parquet", with_column("by", lambda rng, n: rng.lognormal(size=n))),
    "periods": (100_000, ".csv", with_column("time", times)),
    "split": (
        100_000,
        ".parquet",
        with_column("split", lambda rng, n: rng.choice(["train", "valid", "test"], n)),
    ),
    "stacked": (100_000, ".parquet", stacked),
    "baseline": (100_000, ".parquet", with_options(baseline="model_c")),
    "targets": (
        100_000,
        ".parquet",
        with_options(min_sensitivity="0.9", min_specificity="0.9", max_fpr="0.1"),
    ),
    "smooth": (100_000, ".parquet", with_options(smooth=True)),
    "10-labels": (20_000, ".parquet", many_labels),
    "30-models": (20_000, ".parquet", lambda rows: (simulated(rows, models=30), {})),
    "10-models-with-gaps": (20_000, ".parquet", with_gaps),
    "10-classes": (20_000, ".parquet", partial(many_classes, classes=10)),
    "1000-classes": (5_000, ".parquet", partial(many_classes, classes=1000)),
    **{
        ending[1:]: (10_000 if ending == ".xlsx" else 100_000, ending, one_model)
        for ending in WRITERS
    },
}


def measure(path, options):
    words = [path, *(flag(k) if v is True else f"{flag(k)}={v}" for k, v in options.items())]
    report = [*ROCTEACH, "report", *words, "-o", path.parent / "out"]
    python = call_seconds(partial(rocteach.evaluate, path, **options), repeats=1)
    summary, notebook = command_seconds([*ROCTEACH, "summary", *words], report, repeats=1)
    return f"{python:9.2f}{summary:9.2f}{notebook:9.2f}{peak_megabytes(report):9.0f}"


if __name__ == "__main__":
    print(f"{'feature':<20}{'rows':>10}{'Python s':>9}{'summary':>9}{'report':>9}{'MB':>9}")
    for name in sys.argv[1:] or FEATURES:
        usual, ending, make = FEATURES[name]
        for rows in (usual, 10 * usual):
            with TemporaryDirectory() as folder:
                table, options = make(rows)
                WRITERS[ending](table, path := Path(folder, f"scores{ending}"))
                print(f"{name:<20}{rows:>10,}{measure(path, options)}", flush=True)
