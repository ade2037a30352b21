"""The tricks that shorten a run. Most of a small report's time goes on imports.

Each saves about 0.1 s or more, and acts only in a process of rocteach's own. One more lies in the
order of things: a kernel is launched before Jupyter's libraries are imported, so that both
processes load at once. That is why other modules import those libraries inside functions.
"""

import gc
import os
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from queue import Empty
from typing import Any

# Where they are installed, jsonschema takes over a second to import the first, for a check that
# notebooks never use. papermill imports the rest to read notebooks from cloud storage.
_NEVER_USED = ("rfc3987_syntax", "azure", "boto3", "gcsfs", "github", "pyarrow")


def skip_unused_imports(names: tuple[str, ...] = _NEVER_USED) -> None:
    """Make optional libraries that this process never uses look absent."""
    for name in names:
        sys.modules.setdefault(name, None)  # type: ignore[arg-type]


def collect_garbage_rarely() -> None:
    """Imports make many objects and no garbage, so looking for some only slows them."""
    gc.set_threshold(300_000)


def exempt_imports_from_collection() -> None:
    """Keep what is loaded out of the full searches that come between notebooks and at exit."""
    gc.freeze()


def preload_kernel() -> None:
    """Import what every notebook draws with, while the parent is still importing papermill."""
    skip_unused_imports(("debugpy",))  # nobody debugs this kernel
    # Otherwise numpy's idle threads spin on the cores that other processes need.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
    import matplotlib.backends.backend_svg
    import matplotlib.figure  # noqa: F401


@cache
def preload_pages(templates: Path | None, pdf: bool) -> None:
    """Load nbconvert, the templates and the fonts while the kernel is still starting."""
    from nbformat.v4 import new_markdown_cell, new_notebook

    from rocteach.publish import outline, pages

    notebook = new_notebook(cells=[new_markdown_cell("$x$")])
    page = outline.Page("", templates=templates)
    pages.to_html(notebook, page)
    if pdf:
        pages.to_pdf(notebook, page)


async def wait_for_kernel(client: Any) -> None:
    """Return once a kernel has been heard from, or has died.

    Jupyter's own wait ends by idling for 0.2 s, before every notebook. Once any broadcast has
    arrived, no later output can be missed.
    """
    while await client.is_alive():
        client.kernel_info()
        with suppress(Empty):
            await client.get_iopub_msg(timeout=0.1)
            return
