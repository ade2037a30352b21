"""Notebooks that share a warm kernel cannot affect each other."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_notebook

from rocteach import RunError
from rocteach.publish import runs
from rocteach.publish.kernel import Kernel


@pytest.fixture(scope="module")
def printed():
    """Runs code as a notebook in a folder whose modules it may import, and returns its output."""

    def run(code, folder):
        notebook = new_notebook(cells=[new_code_cell(code)])
        done = runs.run(notebook, {}, kernel, folder, "test", folder / "failed.ipynb", folder)
        return "".join(output.get("text", "") for output in done.cells[0].outputs).strip()

    with ThreadPoolExecutor(1) as thread:  # keeps Jupyter's event loop out of the tests' thread
        kernel = Kernel()
        yield lambda *arguments: thread.submit(run, *arguments).result()
        kernel.close()


def test_each_notebook_gets_the_modules_of_its_own_folder(printed, tmp_path):
    code = "import helper, tools.part; print(helper.NAME, tools.part.NAME)"
    for name in ("first", "second"):
        (tmp_path / name / "tools").mkdir(parents=True)
        for module in ("helper.py", "tools/part.py", "tools/__init__.py"):
            (tmp_path / name / module).write_text(f"NAME = {name!r}")
        assert printed(code, tmp_path / name) == f"{name} {name}"


def test_names_and_figure_settings_are_forgotten(printed, tmp_path):
    start = "import matplotlib.pyplot as plt\n"
    printed(start + "left_over = plt.rcParams['lines.linewidth'] = 9", tmp_path)
    asked = "print('left_over' in dir(), plt.rcParams['lines.linewidth'])"
    assert printed(start + asked, tmp_path) == "False 1.5"


def test_a_kernel_that_cannot_be_prepared_runs_nothing(printed, tmp_path):
    with pytest.raises(RunError, match="could not be prepared"):
        printed("print(1)", tmp_path / "absent")


def test_other_users_cannot_listen(printed, tmp_path):
    code = "app = get_ipython().kernel.parent; print(app.shell_socket.curve_server, app.ip)"
    encrypted, place = printed(code, tmp_path).split(" ", 1)
    if encrypted == "1":
        assert place == "127.0.0.1"
    else:
        assert Path(place).parent.stat().st_mode & 0o777 == 0o700
