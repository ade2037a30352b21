"""One report: run its notebook, render the run, and write the files together."""

import json
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rocteach.errors import InputError
from rocteach.publish import own_notebook, startup
from rocteach.publish.datasets import Dataset
from rocteach.publish.kernel import Kernel
from rocteach.publish.writing import (
    check_free,
    is_ours,
    make_folder,
    relative_path,
    remove_stale,
    write_all,
)
from rocteach.wording import listing, printable, quote

if TYPE_CHECKING:
    from nbformat import NotebookNode

_PAPER_CELL = "from rocteach.views.paper import paper\n\npaper(results, title)"


@dataclass(frozen=True)
class Report:
    """The files written for one dataset, and the results that they show."""

    name: str
    html: Path
    json: Path
    notebook: Path
    pdf: Path | None
    results: dict[str, Any] = field(repr=False)
    notes: tuple[str, ...] = field(default=(), repr=False)  # for whoever asked for the report
    paper_files: tuple[Path, ...] = ()

    @property
    def paper(self) -> Path | None:
        """The paper's Word file."""
        return next((path for path in self.paper_files if path.suffix == ".docx"), None)

    @property
    def unmet(self) -> list[str]:
        """How the models fall short of the gates. Empty if they do not."""
        return unmet(self.results)


def unmet(results: dict[str, Any]) -> list[str]:
    """The sentences that say which gates were not passed. Results of 0.1.0 have only a finding."""
    if "gates" in results:
        return [gate["text"] for gate in results["gates"] if not gate["passed"]]
    return [found["text"] for found in results["findings"] if found["code"] == "auc-required"]


@dataclass(frozen=True)
class Output:
    """What the reports of a batch are made from, where they go, and in which formats."""

    folder: Path
    notebook: Path
    pdf: bool
    figures: bool
    paper: bool
    about: str | None  # Markdown to add
    templates: Path | None


@dataclass(frozen=True)
class ReportJob:
    """All that one report needs. It can be sent to another process or machine."""

    dataset: Dataset
    output: Output

    @property
    def large(self) -> bool:
        return self.dataset.large

    def path(self, ending: str, kind: str = "report") -> Path:
        return self.output.folder / f"{self.dataset.name}.{kind}.{ending}"

    def with_absolute_paths(self) -> "ReportJob":
        """The same job for a worker whose working folder may differ."""
        dataset, output = self.dataset, self.output
        options = dataset.options.with_files(lambda path: Path(path).absolute())
        return ReportJob(
            replace(dataset, path=dataset.path.absolute(), options=options),
            replace(output, folder=output.folder.absolute(), notebook=output.notebook.absolute()),
        )

    def __call__(self, kernel: Kernel) -> Report:
        dataset, output = self.dataset, self.output
        html, results_file, notebook = map(self.path, ("html", "json", "ipynb"))
        # Files from an earlier run are renewed too, or they would contradict the new page.
        pdf = self.path("pdf") if output.pdf or is_ours(self.path("pdf")) else None
        papers = [self.path(ending, "paper") for ending in ("docx", "tex", "csv")]
        papers = [path for path in papers if output.paper or is_ours(path)]
        in_place = output.notebook.resolve() == notebook.resolve()
        if not (dataset.content or dataset.path.exists()):
            cause = "there is no such file. Check the path."
            raise InputError.about(printable(dataset.path), cause)
        check_free(filter(None, [html, results_file, None if in_place else notebook, pdf, *papers]))

        from rocteach.publish import about, outline, pages, runs, typeset
        from rocteach.publish.preprocessors import FOR_PAGE, DropEmptySections, preprocessed

        startup.preload_pages(output.templates, output.pdf)
        source = {notebook: notebook.read_bytes()} if in_place else {}
        edited = in_place and not is_ours(notebook)
        run = self._run(kernel, bool(papers))
        files: dict[Path, bytes] = {}
        if papers:
            from rocteach.publish.paper_files import paper_files

            contents = paper_files(outline.shown_blocks([run.cells.pop()]))
            files |= {path: contents[path.suffix] for path in papers}
        if not edited:
            DropEmptySections().preprocess(run, {})
        attached = self._attachments(run)
        results = json.loads(attached["results.json"])
        titles = [block["text"] for block in outline.shown_blocks(run.cells, "title")]
        title = titles[0] if titles else dataset.title or results["data"]["name"]
        page = outline.Page(title, templates=output.templates, images=output.notebook.parent)
        files[html] = pages.to_html(run, page)
        files[results_file] = attached["results.json"]
        files[notebook] = runs.notebook_file(run, edited)
        notes = [*self._replacing(results), *about.missing_pictures(run)]
        if pdf:
            files[pdf], warnings = pages.to_pdf(run, page)
            notes += warnings
        if "points.csv" in attached:
            pictures = outline.shown_blocks(preprocessed(run, FOR_PAGE).cells, "picture")
            figures = typeset.figure_files(pictures) | {"points.csv": attached["points.csv"]}
            files |= {self.path("figures") / name: content for name, content in figures.items()}

        write_all(files, keeping=source)
        remove_stale([self.path("failed.ipynb"), *self.path("figures").glob("*.*")], files)
        if dataset.content:
            dataset.remove_earlier_copies()
            notes.append(
                f"The columns used are saved as {printable(dataset.path)}, so that the"
                " notebook can be rerun. Send on only the HTML, PDF and JSON."
            )
        return Report(
            dataset.name, html, results_file, notebook, pdf, results, tuple(notes), tuple(papers)
        )

    def _run(self, kernel: Kernel, paper: bool) -> "NotebookNode":
        """The executed notebook. For a paper it has one more cell, which is not to be kept."""
        from nbformat.v4 import new_code_cell

        from rocteach.publish import about, runs

        dataset, folder = self.dataset, self.output.folder
        make_folder(folder)
        if dataset.content and not dataset.path.exists():
            write_all({dataset.path: dataset.content})
        options = dataset.options.with_files(lambda path: relative_path(Path(path), folder))
        parameters = {
            "data": relative_path(dataset.path, folder),
            "options": options.given(),
            "title": dataset.title,
            "points": self.output.figures or is_ours(self.path("figures") / "roc.svg"),
        }
        notebook = runs.read_notebook(self.output.notebook)
        own_notebook.set_parameters(notebook, parameters)
        if self.output.about:
            about.set_about(notebook, self.output.about)
        if paper:
            notebook.cells.append(new_code_cell(_PAPER_CELL))
        run = runs.run(notebook, {}, kernel, folder, dataset.path.name, self.path("failed.ipynb"))
        run.metadata.papermill.parameters = parameters
        return run

    def _attachments(self, run: "NotebookNode") -> dict[str, bytes]:
        """The files that the notebook's last cell hands over, by name."""
        from rocteach.publish.outline import shown_blocks

        attached = {b["name"]: b["text"].encode() for b in shown_blocks(run.cells, "attachment")}
        if "results.json" not in attached:
            raise InputError.about(
                printable(self.output.notebook.name),
                "the notebook saved no results. "
                "End it with report.files(results, points), as the bundled one does.",
            )
        return attached

    def _replacing(self, results: dict[str, Any]) -> list[str]:
        """A note, if an earlier report of this name is on a model that the new one lacks."""
        lost = []
        with suppress(OSError, ValueError, LookupError, TypeError):
            earlier = json.loads(self.path("json").read_bytes())["models"]
            kept = {model["name"] for model in results["models"]}
            lost = [quote(model["name"]) for model in earlier if model["name"] not in kept]
        advice = "To keep a report for each model, add --each-model."
        note = f"{self.dataset.name}: this replaces the report on {listing(lost)}. {advice}"
        return [note] if lost else []
