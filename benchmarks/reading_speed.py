"""How much longer tolerant reading takes than polars alone, on clean files of a million rows.

Usage: python benchmarks/reading_speed.py
"""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from timing import call_seconds, simulated

from rocteach.options import Options
from rocteach.tables.load import load_cases

ROWS = 1_000_000

if __name__ == "__main__":
    site = {"site": np.random.default_rng(0).choice(["north", "south", "east"], ROWS)}
    tables = {
        "one model": simulated(ROWS),
        "three models and a site": simulated(ROWS, 3) | site,
        "the same with text identifiers": {"id": [f"P{i}" for i in range(ROWS)]}
        | simulated(ROWS, 3)
        | site,
    }
    with TemporaryDirectory() as folder:
        for name, table in tables.items():
            pl.DataFrame(table).write_csv(path := Path(folder, "scores.csv"))
            alone = call_seconds(partial(pl.read_csv, path))
            ours = call_seconds(partial(load_cases, path, Options()))
            print(f"{name:<32}{ours:.2f} s against {alone:.2f} s: {ours - alone:.2f} s more")
