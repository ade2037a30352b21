"""A million rows with two groupings, twelve periods and a baseline, beside a plain peer report.

Usage: python benchmarks/job_speed.py [PEER_SCRIPT]   (default: peer_report.py)
"""

import json
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from timing import ROCTEACH, command_seconds, simulated

PEER = sys.argv[1] if len(sys.argv) > 1 else Path(__file__).with_name("peer_report.py")
ROWS = 1_000_000


def processor_seconds(command, repeats=3):
    """The least processor time that a command and its children took."""

    def once():
        before = os.times()
        command_seconds(command, repeats=1)
        return sum(os.times()[2:4]) - sum(before[2:4])

    return min(once() for _ in range(repeats))


def main(folder):
    rng = np.random.default_rng(1)
    table = pl.DataFrame(simulated(ROWS, models=2)).with_columns(
        id=np.arange(ROWS),
        site=rng.choice(list("ABCDE"), ROWS),
        age=rng.integers(18, 90, ROWS),
        date=np.datetime64("2025-01-01") + rng.integers(0, 365, ROWS).astype("m8[D]"),
    )
    both, new, old = (folder / f"{name}.csv" for name in ("both", "new", "old"))
    table.write_csv(both)
    table.drop("model_b").write_csv(new)
    table.select("id", "label", "model_b").sample(fraction=1, shuffle=True, seed=0).write_csv(old)

    job = ["--by", "site", "--by", "age", "--time", "date", "--every", "month", "-o", folder]
    page = folder / "peer.html"
    for name, path, baseline in (("a column", both, "model_b"), ("a file", new, old)):
        commands = (
            [*ROCTEACH, "report", path, "--baseline", baseline, *job],
            [sys.executable, PEER, path, page],
        )
        times = "{:.2f} s against {:.2f} s".format
        print(
            f"The baseline is {name}: {times(*command_seconds(*commands, repeats=3))};"
            f" processor time {times(*map(processor_seconds, commands))}",
            flush=True,
        )
        model = json.loads((folder / f"{path.stem}.report.json").read_text())["models"][0]
        assert len(model["periods"]) == 12
        assert f"AUC {model['auc']['value']:.4f}" in page.read_text()


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
