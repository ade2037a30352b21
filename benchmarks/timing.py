"""What the speed benchmarks share: simulated data, and ways to time a call or a command."""

import compileall
import subprocess
import sys
import time
import timeit
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil

import rocteach

ROCTEACH = [sys.executable, "-m", "rocteach"]

# An installed package is compiled. A checkout may not be, and would pay for that on every run.
compileall.compile_dir(Path(rocteach.__file__).parent, quiet=1)


def simulated(rows, models=1, prevalence=0.3, seed=0):
    """Labels, and probabilities at full precision from models that err together."""
    rng = np.random.default_rng(seed)
    label, difficulty = (rng.random(rows) < prevalence).astype(np.int64), rng.normal(size=rows)
    table = {"label": label}
    for i in range(models):
        signal = (1.6 - i / models) * label + 0.7 * difficulty + 0.7 * rng.normal(size=rows)
        name = f"model_{'abc'[i] if models <= 3 else i}"
        table[name] = 1 / (1 + np.exp(2 - 1.5 * signal))
    return table


def call_seconds(call, repeats=3):
    """The best of several timings of a function."""
    timer = timeit.Timer(call)
    number, first = timer.autorange()
    return min([first, *timer.repeat(repeats - 1, number)]) / number


def command_seconds(*commands, repeats=5):
    """Each command's median time. They take turns, so that a busy spell slows them all."""
    times = [[] for _ in commands]
    for _ in range(repeats):
        for command, seen in zip(commands, times, strict=True):
            start = time.perf_counter()
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            seen.append(time.perf_counter() - start)
    return [float(np.median(seen)) for seen in times]


def peak_megabytes(command):
    """The most resident memory that a command and its children held together."""
    peak = 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.005)
    return peak / 1e6
