"""Time `rocteach mark` on a simulated class in which everyone hands in every lesson.

Usage: python benchmarks/marking_speed.py [--students N] [--repeats N]

One student's notebooks are really run, so that each file carries its full load of figures. Every
student's copies get those outputs, and records of their own answers: three in four right, and the
rest a usual slip.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import ROCTEACH

from rocteach.publish import runs
from rocteach.publish.batch import run_jobs
from rocteach.teaching.marking.copies import personal_exercises
from rocteach.teaching.marking.folders import folder_name
from rocteach.teaching.marking.paper import Paper, Question, record
from rocteach.teaching.syllabus import bundled_lessons


@dataclass
class Run:
    path: Path
    large = False

    def __call__(self, kernel):
        notebook, failed = runs.read_notebook(self.path), self.path.with_suffix(".failed.ipynb")
        return runs.run(notebook, {}, kernel, self.path.parent, self.path.name, failed)


def answer(exercise, slip):
    if not exercise.trials:
        return next(iter(exercise.slips.values())) if slip else exercise.answer
    results = iter(next(iter(exercise.trials.slips.values())) if slip else exercise.trials.right)
    return lambda *_: next(results)


def complete(path, run, exercises, slip):
    """Give a copy the outputs of a real run, and records of its own student's answers."""
    notebook, numbers = json.loads(path.read_bytes()), count(1)
    questions = [Question("", {}, e.trials.inputs if e.trials else ()) for e in exercises]
    paper = Paper(notebook["metadata"]["rocteach"]["copy"], questions)
    for cell, ran in zip(notebook["cells"], run.cells, strict=True):
        if "lesson.record(" in (source := "".join(cell["source"])):
            number = next(numbers)
            given = answer(exercises[number - 1], number == slip)
            data = record(paper, number, given, source)._repr_mimebundle_()
            cell["outputs"] = [{"output_type": "display_data", "metadata": {}, "data": data}]
        elif cell["cell_type"] == "code":
            cell["outputs"] = ran.outputs
    path.write_text(json.dumps(notebook, indent=1, ensure_ascii=False), "utf-8")


def timed(*words):
    """A command's seconds on the clock and on the processor."""
    start, before = time.perf_counter(), os.times()
    done = subprocess.run([*ROCTEACH, *map(str, words)], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return time.perf_counter() - start, sum(os.times()[2:4]) - sum(before[2:4])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--repeats", type=int, default=3, help="report the best of this many runs")
    options = parser.parse_args()
    students, lessons = [f"Student {k}" for k in range(options.students)], bundled_lessons()
    with TemporaryDirectory() as temporary:
        root = Path(temporary)
        (root / "roster.csv").write_text("\n".join(["name", *students]))
        built = timed("course", "--students", root / "roster.csv", "-o", root)
        print("Building the course: {:.1f} s, {:.1f} s of processor time".format(*built))
        secret, work = (root / "teacher" / "secret.txt").read_text(), root / "handed-in"
        for student in students:
            shutil.move(root / "student" / folder_name(student), work / folder_name(student))
        first = work / folder_name(students[0])
        ran = dict(run_jobs({one.name: Run(first / one.path.name) for one in lessons}, "lesson"))
        for position, student in enumerate(students):
            for lesson in lessons:
                exercises = list(personal_exercises(lesson, student, secret).values())
                path = work / folder_name(student) / lesson.path.name
                complete(path, ran[lesson.name], exercises, slip=1 + position % 4)
        megabytes = sum(path.stat().st_size for path in work.rglob("*.ipynb")) / 1e6
        print(f"{len(students) * len(lessons):,} notebooks, {megabytes:,.0f} MB")
        for name, source in [("folder", work), ("zip", shutil.make_archive(work, "zip", work))]:
            words = "mark", source, "--key", root / "teacher", "-o", root / name
            best = min(timed(*words) for _ in range(options.repeats))
            rows = (root / name / "marks.csv").read_text("utf-8-sig").splitlines()[1:]
            if [row.split(",")[2] for row in rows] != [str(3 * len(lessons))] * len(students):
                sys.exit("The marks are not those that the simulated students earned.")
            print(f"Marking a {name}: {best[0]:.1f} s, {best[1]:.1f} s of processor time")


if __name__ == "__main__":
    main()
