"""One report: run its notebook, render the run, and write the files together."""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rocteach.errors import InputError
from rocteach.publish.files import check_free, is_ours, make_folder, seen_from, write_all
from rocteach.publish.kernel import Kernel
from rocteach.publish.sources import Source, snapshot_name
from rocteach.wording import printable

if TYPE_CHECKING:
    from nbformat import NotebookNode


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

    @property
    def unmet(self) -> list[str]:
        """How the models fall short of `require_auc`. Empty if they do not."""
        return [
            found["text"] for found in self.results["findings"] if found["code"] == "auc-required"
        ]


@dataclass(frozen=True)
class ReportJob:
    """All that one report needs. It can be sent to another process or machine."""

    source: Source
    out: Path
    notebook: Path
    pdf: bool
    figures: bool
    template: Path | None

    @property
    def large(self) -> bool:
        return self.source.large

    def path(self, ending: str) -> Path:
        return self.out / f"{self.source.name}.report.{ending}"

    def anywhere(self) -> "ReportJob":
        """The same job for a worker whose working folder may differ."""
        source, truth = self.source, self.source.options.truth
        options = replace(source.options, truth=truth and str(Path(truth).absolute()))
        source = replace(source, path=source.path.absolute(), options=options)
        return replace(
            self, source=source, out=self.out.absolute(), notebook=self.notebook.absolute()
        )

    def check(self) -> None:
        """Refuse now whatever can be seen to fail without starting a kernel."""
        if self.source.content is None and not self.source.path.exists():
            raise InputError(
                f"{printable(self.source.path)}: there is no such file. Check the path."
            )
        check_free(map(self.path, ("html", "json", "ipynb", *["pdf"] * self.pdf)))
        if self.notebook.resolve() == self.path("ipynb").resolve():
            raise InputError(
                "--notebook is also this report's output. Copy it to another name first."
            )

    def __call__(self, kernel: Kernel) -> Report:
        from rocteach.publish import outline, pages, runs

        source = self.source
        notes: list[str] = []
        pages.prepare(self.template, self.pdf)
        run = self._run(kernel)
        attached = outline.attachments(run)
        if "results.json" not in attached:
            raise InputError(
                f"{printable(self.notebook.name)} saved no results. "
                "End it with report.files(results, points), as the bundled notebook does."
            )
        results = json.loads(attached["results.json"])
        title = source.title or f"ROC analysis of {results['data']['name']}"
        page = outline.Page(title, templates=self.template, images=self.notebook.parent)
        files = {
            self.path("html"): pages.to_html(run, page),
            self.path("json"): attached["results.json"].encode(),
            self.path("ipynb"): runs.saved(run),
        }
        # Files from an earlier run are renewed too, or they would contradict the new page.
        pdf = self.path("pdf") if self.pdf or is_ours(self.path("pdf")) else None
        if pdf:
            files[pdf], notes = pages.to_pdf(run, page)
        if "points.csv" in attached:
            files[self.path("figures") / "points.csv"] = attached["points.csv"].encode()
            files |= self._figure_files(outline.blocks(run, page))
        write_all(files)
        self._tidy(files)
        if source.content is not None:
            notes.append(
                f"The columns used are saved as {printable(source.path)}, so that the notebook can"
                " be rerun. Send on only the HTML, PDF and JSON."
            )
        html, saved, notebook = map(self.path, ("html", "json", "ipynb"))
        return Report(source.name, html, saved, notebook, pdf, results, tuple(notes))

    def _run(self, kernel: Kernel) -> "NotebookNode":
        from rocteach.publish import runs

        source, options = self.source, self.source.options.given()
        make_folder(self.out)
        if "truth" in options:
            options["truth"] = seen_from(self.out, Path(options["truth"]))
        if source.content is not None and not source.path.exists():
            write_all({source.path: source.content})
        parameters = {
            "data": seen_from(self.out, source.path),
            "options": options,
            "title": source.title,
            "points": self.figures or is_ours(self.path("figures") / "roc.svg"),
        }
        notebook, kept = runs.read_notebook(self.notebook), self.path("failed.ipynb")
        return runs.run(notebook, parameters, kernel, self.out, source.path.name, kept)

    def _figure_files(self, blocks: list[dict[str, Any]]) -> dict[Path, bytes]:
        from rocteach.publish.typeset import figure_files

        panels: dict[str, list[str]] = {}
        for block in blocks:
            if block["kind"] == "picture":
                panels.setdefault(block["name"], []).extend(block["panels"])
        return {
            self.path("figures") / f"{name}{f'-{i + 1}' * bool(i)}{ending}": content
            for name, svgs in panels.items()
            for i, svg in enumerate(svgs)
            for ending, content in figure_files(svg).items()
        }

    def _tidy(self, written: dict[Path, bytes]) -> None:
        """Remove our own files that belonged only to the report that was just replaced."""
        earlier = [self.path("failed.ipynb"), *self.path("figures").glob("*.*")]
        for path in earlier:
            if path not in written and is_ours(path):
                path.unlink()
        if self.source.content is not None:
            for path in self.out.glob(f"{self.source.name}.report.*.parquet"):
                if path != self.source.path and path.name == snapshot_name(
                    self.source.name, path.read_bytes()
                ):
                    path.unlink()
