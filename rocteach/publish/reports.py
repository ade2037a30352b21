"""Writing reports for one dataset or many."""

import os
import re
import sys
from collections.abc import Generator
from concurrent.futures import Executor, as_completed
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import quote as url

from rocteach.errors import InputError, RunError
from rocteach.options import Options
from rocteach.publish.batch import progress, run_alone, run_jobs
from rocteach.publish.files import check_free, write_all
from rocteach.publish.report_job import Report, ReportJob
from rocteach.publish.sources import find_sources
from rocteach.resources import NOTEBOOKS
from rocteach.wording import printable

Outcome = Report | InputError | RunError
Finished = Generator[tuple[int, Outcome], None, None]  # each job's position, as it ends
PathLike = str | os.PathLike[str]


def report(
    data: Any = None,
    out: PathLike = "reports",
    pdf: bool = False,
    *,
    title: str | None = None,
    name: str | None = None,
    figures: bool = False,
    template: PathLike | None = None,
    notebook: PathLike | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    **options: Any,
) -> list[Report]:
    """Write a report for each dataset into the folder `out`, and an index if there are several.

    `data` is a file or a folder, a list of them, a data frame or a dict of columns; None means the
    bundled examples. `options` are those of `evaluate`. Datasets run on `jobs` kernels at once, one
    for each core by default, or on any `concurrent.futures` executor that sees the same files.

    A table in memory has no file name, so its files are called after `name`, `title` or "data".

    A dataset that fails costs only its own report. Once the rest are written, the failures are
    raised as one error, whose `reports` attribute lists the reports that were written.
    """
    if jobs is not None and (not isinstance(jobs, int) or jobs < 1):
        raise InputError(f"--jobs must be a whole number, 1 or more, not {jobs!r}.")
    if template is not None and not Path(template).is_dir():
        raise InputError(f"--template: {printable(template)} is not a folder. Check the path.")
    folder, own = Path(out), Path(template).absolute() if template else None
    source = Path(notebook) if notebook else NOTEBOOKS / "report.ipynb"
    found = find_sources(data, Options.of(options), title, folder, name)
    work = [ReportJob(one, folder, source, pdf, figures, own) for one in found]
    if len(work) > 1:
        check_free([folder / "index.html"])
    outcomes: dict[int, Outcome] = {}
    with progress(len(work), "report") as advance, closing(_outcomes(work, jobs, executor)) as done:
        for position, outcome in done:
            outcomes[position] = outcome
            advance()
    named = [(job.source.name, outcomes[position]) for position, job in enumerate(work)]
    if len(work) > 1:
        _write_index(named, folder, title, own)
    return _concluded([outcome for _, outcome in named])


def _outcomes(work: list[ReportJob], jobs: int | None, executor: Executor | None) -> Finished:
    ready = []
    for position, job in enumerate(work):
        try:
            job.check()
            ready.append(position)
        except InputError as error:
            yield position, error
    runnable = [work[position] for position in ready]
    finished = _on_executor(runnable, executor) if executor else run_jobs(runnable, jobs)
    with closing(finished):
        for index, outcome in finished:
            yield ready[index], outcome


def _on_executor(work: list[ReportJob], executor: Executor) -> Finished:
    futures = {executor.submit(run_alone, job.anywhere()): i for i, job in enumerate(work)}
    try:
        for future in as_completed(futures):
            error = future.exception()
            name = printable(work[futures[future]].source.name)
            yield (
                futures[future],
                RunError(f"{name}: its worker failed: {error!r}") if error else future.result(),
            )
    finally:
        for future in futures:
            future.cancel()


def _concluded(outcomes: list[Outcome]) -> list[Report]:
    reports = [outcome for outcome in outcomes if isinstance(outcome, Report)]
    notes = [note for written in reports for note in written.notes]
    notes += [f"{written.name}: {text}" for written in reports for text in written.unmet]
    for note in dict.fromkeys(notes):
        print(note, file=sys.stderr)
    failures = [outcome for outcome in outcomes if not isinstance(outcome, Report)]
    if failures:
        kind = (
            RunError if any(isinstance(failure, RunError) for failure in failures) else InputError
        )
        error = kind("\n".join(dict.fromkeys(map(str, failures))))
        error.reports = reports
        raise error from failures[0].__cause__
    return reports


def _write_index(
    named: list[tuple[str, Outcome]], out: Path, title: str | None, own: Path | None
) -> None:
    from rocteach.publish.pages import plain_page

    reports = [
        {
            "name": name,
            "results": outcome.results,
            "unmet": outcome.unmet,
            "links": {
                kind: url(path.name)
                for kind, path in (
                    ("HTML", outcome.html),
                    ("PDF", outcome.pdf),
                    ("JSON", outcome.json),
                )
                if path
            },
        }
        for name, outcome in named
        if isinstance(outcome, Report)
    ]
    failures = [(name, _discreet(str(o))) for name, o in named if not isinstance(o, Report)]
    values = {"title": title or "ROC reports", "reports": reports, "failures": failures}
    write_all({out / "index.html": plain_page("reports.html.j2", own, **values)})


def _discreet(message: str) -> str:
    """An error without its folders or quoted values, since the index is sent on too."""
    message = re.sub(r'(?<!column )(?<!\S)"\S.*?"(?![^\s.,;:)?])', '"…"', message)
    return re.sub(r"(?<![\w.])(?:[A-Za-z]:)?[/\\](?:[^/\\:]+[/\\])+", "", message)
