"""Running one lesson, and making its pages and notebooks from the run."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rocteach.errors import InputError
from rocteach.publish.kernel import Kernel
from rocteach.publish.parameter_cell import tagged
from rocteach.publish.writing import check_free, is_ours, remove_stale
from rocteach.teaching.companions import linked_from
from rocteach.teaching.lesson_file import LessonFile
from rocteach.teaching.lesson_module import is_module
from rocteach.wording import printable

if TYPE_CHECKING:
    from nbformat import NotebookNode


@dataclass(frozen=True)
class LessonJob:
    """Where each edition of a lesson goes. Calling it gives the content of each file."""

    lesson: LessonFile
    folder: Path  # where a bundled notebook runs; a teacher's runs in its own
    site: Path
    run: Path
    student: Path | None
    handout: Path | None
    keys: Sequence[Path]  # as HTML, as a PDF, or both
    figures: Path | None  # a folder
    values: Mapping[str, Any] = field(default_factory=dict)
    links: tuple[tuple[str, str], ...] = ()  # for the site's page
    live: bool = False  # whether the site's page can run its code
    large: bool = False  # which `run_jobs` asks of every job

    @property
    def paths(self) -> list[Path]:
        """The pages and notebooks that it makes."""
        return list(filter(None, [self.site, self.run, self.student, self.handout, *self.keys]))

    @property
    def _failed(self) -> Path:
        return self.run.with_suffix(".failed.ipynb")

    def check(self) -> None:
        """Refuse now whatever can be seen to go wrong without starting a kernel."""
        if any(path.exists() and path.samefile(self.lesson.path) for path in self.paths):
            raise InputError(
                f"The run would replace {printable(self.lesson.path.name)} itself. "
                "Choose another folder with -o."
            )
        check_free(self.paths)
        if self.student and self.lesson.bundled:
            module = self.student.with_name(f"{self.lesson.name}.py")
            if is_module(module):
                raise InputError(
                    f"{printable(module)} would be used in place of the bundled lesson's module. "
                    "Move it, or choose another folder."
                )

    def __call__(self, kernel: Kernel) -> dict[Path, bytes]:
        # These are slow to import, which is best done while the kernel starts.
        from rocteach.publish import runs
        from rocteach.publish.preprocessors import preprocessed
        from rocteach.teaching.editions import HANDOUT, KEY, SITE
        from rocteach.teaching.figure_files import figure_files
        from rocteach.teaching.page_files import page_file
        from rocteach.teaching.working_copy import practice_copy

        stored, title = runs.read_notebook(self.lesson.path), self.lesson.title
        run = self._executed(kernel, stored)
        if self.live:
            from rocteach.teaching.live.cells import live_page

            site = live_page(stored, partial(self._executed, kernel))
        else:
            site = preprocessed(run, SITE)
        page = partial(page_file, images=self.lesson.own_folder)
        files = {
            self.run: runs.notebook_file(run),
            self.site: page(site, self.site, title, self.links),
        }
        for path in self.keys:
            files[path] = page(preprocessed(run, KEY), path, f"{title} (key)")
        if self.handout:
            files[self.handout] = page(preprocessed(run, HANDOUT), self.handout, title)
        if self.student:
            copy = practice_copy(self.lesson, self.values)
            files |= copy.files(self.student)
            for name, content in linked_from(copy.notebook, copy.companions).items():
                files[self.site.parent / name] = content
        if self.figures:
            files |= figure_files(run, self.figures)
        return files

    def _executed(self, kernel: Kernel, notebook: "NotebookNode") -> "NotebookNode":
        from rocteach.publish import runs

        own, name = self.lesson.own_folder, self.lesson.path.name
        run = runs.run(notebook, self.values, kernel, own or self.folder, name, self._failed, own)
        # papermill's times and random id would make two builds differ.
        for metadata in (run.metadata, *(cell.metadata for cell in run.cells)):
            metadata.papermill.update(start_time=None, end_time=None, duration=None)
        for cell in tagged(run, "injected-parameters"):
            cell.id = "injected-parameters"
        return run

    def remove_stale(self, written: Collection[Path]) -> None:
        """Remove an earlier failed run, and figures that the lesson no longer draws."""
        remove_stale([self._failed, *(self.figures.glob("*.*") if self.figures else ())], written)


def figures_folder(folder: Path, asked: bool) -> Path | None:
    """The folder, if figures are asked for or an earlier run's are there and would go stale."""
    return folder if asked or any(map(is_ours, folder.glob("*.svg"))) else None
