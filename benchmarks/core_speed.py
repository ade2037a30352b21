"""Time `auc`, `roc` and the paired test beside their peers, and check that the answers agree.

Usage: python benchmarks/core_speed.py

Run it on Python 3.14, as rapidstats has no build for 3.15. The paired test needs Rscript with pROC.
"""

import shutil
import subprocess
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from rapidstats.metrics import roc_auc
from sklearn.metrics import roc_auc_score, roc_curve
from timing import call_seconds, simulated

import rocteach

PAIRED_IN_R = """
d <- read.csv(commandArgs(TRUE)[1])
curve <- function(s) pROC::roc(d$label, s, levels = 0:1, direction = "<", quiet = TRUE)
invisible(loadNamespace("pROC"))
took <- system.time(test <- pROC::roc.test(curve(d$model_a), curve(d$model_b), method = "delong"))
cat(took[["elapsed"]], format(test$statistic, digits = 17))
"""


def kinds_of_data(rows):
    """Signed and unsigned scores, with and without ties, for balanced and rare classes."""
    rng = np.random.default_rng(rows)
    for signed, tied, prevalence in product((True, False), (True, False), (0.5, 0.02)):
        labels = rng.permutation(np.arange(rows) < prevalence * rows).astype(np.int64)
        scores = rng.normal(size=rows) + labels
        scores = scores if signed else 1 / (1 + np.exp(-scores))
        yield labels, scores.round(2) if tied else scores


def curves_and_areas():
    print("Times faster than each peer, from the worst to the best of 8 kinds of data")
    print(f"{'rows':>10}  {'auc: rapidstats':>16}  {'auc: sklearn':>16}  {'roc: sklearn':>16}")
    for rows in (100, 3_000, 100_000, 3_000_000):
        ratios = []
        for data in kinds_of_data(rows):
            area, curve = rocteach.auc(*data), rocteach.roc(*data)
            np.testing.assert_allclose([roc_auc(*data), roc_auc_score(*data)], area, rtol=1e-9)
            theirs = roc_curve(*data, drop_intermediate=False)
            np.testing.assert_allclose(theirs, (curve.fpr, curve.tpr, curve.thresholds))
            calls = rocteach.auc, roc_auc, roc_auc_score, three_arrays, roc_curve
            auc, rapid, sklearn, roc, their_roc = (
                call_seconds(partial(f, *data), 2) for f in calls
            )
            ratios.append((rapid / auc, sklearn / auc, their_roc / roc))
        spans = (f"{min(column):.1f} to {max(column):.1f}" for column in zip(*ratios, strict=True))
        print(f"{rows:>10,}  " + "  ".join(f"{span:>16}" for span in spans), flush=True)


def three_arrays(labels, scores):
    """All that `roc_curve` returns, since a curve works out its rates only when asked."""
    curve = rocteach.roc(labels, scores)
    return curve.fpr, curve.tpr, curve.thresholds


def paired_test(rows=1_000_000):
    if not shutil.which("Rscript"):
        print("Paired test: not run, because Rscript is not installed")
        return
    table = simulated(rows, models=2)
    with TemporaryDirectory() as folder:
        path = Path(folder, "scores.csv")
        pl.DataFrame(table).write_csv(path)
        answer = subprocess.check_output(["Rscript", "-e", PAIRED_IN_R.strip(), path], text=True)
    seconds, z = map(float, answer.split())
    ours = partial(rocteach.compare, table.pop("label"), table)
    np.testing.assert_allclose(ours().pairs[0].z, z, rtol=1e-9)
    print(f"Paired test, {rows:,} rows: {seconds / call_seconds(ours):.1f} times faster than pROC")


if __name__ == "__main__":
    curves_and_areas()
    paired_test()
