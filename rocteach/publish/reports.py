"""Writing reports for one dataset or many."""

import os
import sys
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from rocteach.errors import InputError, RunError
from rocteach.options import flag
from rocteach.publish import own_process
from rocteach.publish.batch import Failure, run_jobs
from rocteach.publish.datasets import (
    Dataset,
    find_datasets,
    for_each_model,
    named_after_models,
    overridden,
)
from rocteach.publish.index import is_index, write_index
from rocteach.publish.own_notebook import Saved, saved_parameters
from rocteach.publish.report_job import Output, Report, ReportJob
from rocteach.publish.writing import check_free
from rocteach.resources import NOTEBOOKS, user_path
from rocteach.value_rules import COUNT, checked
from rocteach.wording import printable

_ENDING = ".report.ipynb"

type Outcome = Report | Failure
type PathLike = str | os.PathLike[str]


def report(
    data: Any = None,
    out: PathLike | None = None,
    pdf: bool = False,
    *,
    title: str | None = None,
    name: str | None = None,
    each_model: bool = False,
    about: PathLike | None = None,
    paper: bool = False,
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

    `each_model` writes a report for each model, and `about` is a Markdown file to add to each.
    `paper` adds a Word document for a journal, with its table as LaTeX and CSV.
    A `notebook` keeps its own data, options and title, apart from those given here. `out` is
    "reports" by default, but a report's own notebook is rendered where it is.

    A table in memory has no file name, so its files are called after `name`, `title` or "data".

    A dataset that fails costs only its own report. Once the rest are written, the failures are
    raised as one error, whose `reports` attribute lists the reports that were written.
    """
    if jobs is not None:
        jobs = checked({"jobs": jobs}, {"jobs": COUNT}, "option", flag)["jobs"]
    if template is not None and not Path(template).is_dir():
        raise InputError(f"--template: {printable(template)} is not a folder. Check the path.")
    added = None
    if about is not None:
        from rocteach.publish.about import read_about

        added = read_about(user_path(about))
    source = user_path(notebook) if notebook else NOTEBOOKS / "report.ipynb"
    is_own = data is None and source.name.endswith(_ENDING)
    folder = user_path(out) if out is not None else source.parent if is_own else Path("reports")
    saved = saved_parameters(source, folder, data) if notebook else Saved()
    title = saved.title if title is None else printable(title)
    chosen = overridden({**saved.options, "only": None} if each_model else saved.options, options)
    datasets = find_datasets(saved.data if data is None else data, chosen, title, folder, name)
    if is_own and len(datasets) == 1 and chosen.only == saved.options.get("only"):
        datasets = [replace(datasets[0], name=source.name.removesuffix(_ENDING))]
    elif chosen.only is not None and not each_model:
        datasets = named_after_models(datasets, folder)
    templates = Path(template).absolute() if template else None
    output = Output(folder, source, pdf, figures or saved.points, paper, added, templates)
    batch = partial(_write_batch, datasets, output, each_model, title, jobs, executor)
    outcomes = batch() if executor else own_process.call(batch)
    reports = [outcome for outcome in outcomes if isinstance(outcome, Report)]
    _print_notes(reports)
    if failures := [outcome for outcome in outcomes if not isinstance(outcome, Report)]:
        raise _combined(failures, reports)
    return reports


def _write_batch(
    datasets: list[Dataset],
    output: Output,
    each_model: bool,
    title: str | None,
    workers: int | None,
    executor: Executor | None,
) -> list[Outcome]:
    """Write the reports and their index. Returns each one's report or error, in order."""
    index = output.folder / "index.html"
    if indexed := len(datasets) > 1 or each_model or is_index(index):
        check_free([index])
    unread: dict[str, InputError] = {}
    if each_model:
        datasets, unread = for_each_model(datasets, output.folder)
    jobs = {dataset.name: ReportJob(dataset, output) for dataset in datasets}
    if executor:
        jobs = {name: job.with_absolute_paths() for name, job in jobs.items()}
    finished = dict(run_jobs(jobs, "report", workers, executor))
    outcomes = {name: finished[name] for name in jobs} | unread
    if indexed:
        write_index(index, outcomes, title, output.templates)
    return list(outcomes.values())


def _print_notes(reports: list[Report]) -> None:
    notes = [note for written in reports for note in written.notes]
    notes += [f"{written.name}: {text}" for written in reports for text in written.unmet]
    for note in dict.fromkeys(notes):
        print(note, file=sys.stderr)


def _combined(failures: list[Failure], reports: list[Report]) -> Failure:
    """One error for a batch. It is an `InputError` only if they all are."""
    kind = RunError if any(isinstance(failure, RunError) for failure in failures) else InputError
    messages = dict.fromkeys(map(str, failures))
    public = dict.fromkeys(failure.public for failure in failures if failure.public)
    error = kind("\n".join(messages), "\n".join(public))
    error.reports = reports
    for note in getattr(failures[0], "__notes__", []):
        error.add_note(note)
    return error
