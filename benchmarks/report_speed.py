"""Time whole commands beside a hand-written scikit-learn report, and check that the areas agree.

Usage: python benchmarks/report_speed.py [PEER_SCRIPT]   (default: peer_report.py)
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from timing import ROCTEACH, command_seconds, peak_megabytes, simulated

PEER = sys.argv[1] if len(sys.argv) > 1 else Path(__file__).with_name("peer_report.py")


def show(work, ours, theirs, extra=""):
    print(
        f"{work:<40}{ours:6.2f} s against {theirs:6.2f} s: {theirs / ours:4.1f}× {extra}",
        flush=True,
    )


def main(folder):
    out, page = folder / "out", folder / "peer.html"

    def saved(name, table):
        path = folder / f"{name}.csv"
        path.parent.mkdir(exist_ok=True)
        pl.DataFrame(table).write_csv(path)
        return path

    def report(path, *options):
        return [*ROCTEACH, "report", path, "-o", out, *options]

    def peer(path):
        return [sys.executable, PEER, path, page]

    def check(path):
        results = json.loads((out / f"{path.stem}.report.json").read_text())
        assert f"AUC {results['models'][0]['auc']['value']:.4f}" in page.read_text()

    for rows, repeats in ((1_000, 9), (1_000_000, 5), (10_000_000, 1)):
        path = saved(f"rows_{rows}", simulated(rows))
        times = command_seconds(report(path), peer(path), repeats=repeats)
        check(path)
        memory = (
            f"{peak_megabytes(report(path)):.0f} MB against {peak_megabytes(peer(path)):.0f} MB"
        )
        show(f"HTML report, {rows:,} rows", *times, memory)

    small = [saved(f"batch/{seed}", simulated(1000, seed=seed)) for seed in range(20)]
    [batch] = command_seconds(report(folder / "batch"), repeats=3)
    show("20 reports of 1,000 rows", batch, sum(command_seconds(*map(peer, small), repeats=1)))

    site = np.random.default_rng(0).choice(list("ABCDE"), 100_000)
    path = saved("sites", simulated(100_000, models=3) | {"site": site})
    sites = report(path, "--by", "site", "--min-specificity", "0.95")
    show("100,000 rows, 3 models, 5 sites", *command_seconds(sites, peer(path)), "(peer: 1 model)")
    check(path)

    call = f"import rocteach; rocteach.report({str(small[0])!r}, {str(out)!r})"
    show(
        "rocteach.report, 1,000 rows",
        *command_seconds([sys.executable, "-c", call], peer(small[0])),
    )
    summary = [*ROCTEACH, "summary", small[0]]
    show("summary, 1,000 rows", *command_seconds(summary, peer(small[0])))
    numpy = [sys.executable, "-c", "import numpy"]
    show("--help, against importing numpy", *command_seconds([*ROCTEACH, "--help"], numpy))
    with_pdf = [*ROCTEACH, "report", small[0], "-o", folder / "pdf", "--pdf"]
    html, pdf = command_seconds(report(small[0]), with_pdf)
    print(f"--pdf adds {pdf - html:.2f} s")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
