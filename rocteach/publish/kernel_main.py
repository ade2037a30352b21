"""The kernel's process. It is given a private folder, where it writes its connection file."""

import os
import shutil
import sys
from pathlib import Path
from typing import Any

from rocteach.errors import InputError
from rocteach.publish import own_process, startup

CONNECTION_FILE = "kernel.json"
INPUT_ERROR_MIME = "application/vnd.rocteach.input-error+json"
_SETTINGS = [
    "--InteractiveShellApp.ignore_cwd=True",
    "--HistoryManager.enabled=False",
    "--InlineBackend.figure_formats=svg",
    # These two are inherited from a caller who is in Jupyter, and mean that caller's parent.
    "--IPKernelApp.parent_handle=0",
    "--IPKernelApp.interrupt=0",
]


class _Notebooks:
    """Keeps the notebooks that share this kernel from affecting each other."""

    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._start_path = list(sys.path)
        self._own_modules: str | None = None

    def begin(self, folder: str, modules: str | None) -> None:
        """Forget the last notebook, and move to the next one's folder."""
        _reset_figures()
        if self._own_modules:
            _forget_modules(Path(self._own_modules))
        self._shell.reset()
        self._shell.execution_count = 1
        os.chdir(folder)
        # A teacher's own modules come last, so that a stray numpy.py cannot hide the real one.
        sys.path[:] = [*self._start_path, modules] if modules else self._start_path
        self._own_modules = modules if modules not in self._start_path else None


def _reset_figures() -> None:
    if "matplotlib.pyplot" in sys.modules:
        from matplotlib import pyplot, rc_file_defaults
        from matplotlib_inline.backend_inline import InlineBackend

        pyplot.close("all")
        rc_file_defaults()
        inline: Any = InlineBackend.instance().rc
        pyplot.rcParams.update(inline)


def _forget_modules(folder: Path) -> None:
    """Unload what was imported from this folder: the next may have modules of the same names.

    A virtual environment may lie inside the folder, so a module's place must match its name.
    """
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__") or ""  # a blocked module is None
        top = folder / name.partition(".")[0]
        if Path(file).parent == folder or Path(file).is_relative_to(top):
            del sys.modules[name]


def _send_input_error(result: Any) -> None:
    """Jupyter sends only an error's name and text, so both forms of ours go as an output."""
    from IPython.display import display

    if isinstance(error := result.error_in_exec, InputError):
        display({INPUT_ERROR_MIME: {"message": str(error), "public": error.public}}, raw=True)


def _ignore_users_settings(home: Path) -> None:
    """An IPython profile or a matplotlibrc must not change a report."""
    # Without this salt and the date below, pyplot's figures would differ from run to run.
    (home / "matplotlibrc").write_text("svg.hashsalt: rocteach\n", encoding="ascii")
    os.environ.update(
        IPYTHONDIR=str(home),
        MATPLOTLIBRC=str(home / "matplotlibrc"),
        MPLBACKEND="module://matplotlib_inline.backend_inline",
        PYTHONSTARTUP="",
        SOURCE_DATE_EPOCH="0",
    )


def main() -> None:
    home = Path(sys.argv.pop(1))
    _ignore_users_settings(home)
    own_process.exit_with_parent(lambda: shutil.rmtree(home))
    startup.collect_garbage_rarely()
    startup.preload_kernel()
    import zmq
    from ipykernel.kernelapp import IPKernelApp

    draft = home / "draft.json"
    app: Any = IPKernelApp.instance(connection_file=str(draft))
    if app.has_trait("curve_secretkey"):
        app.curve_publickey, app.curve_secretkey = zmq.curve_keypair()  # encrypts the connection
    else:  # an older kernel, such as Colab's, keeps other users out with sockets in its folder
        app.transport, app.ip = "ipc", str(home / "socket")
    app.initialize(_SETTINGS)
    app.shell.begin_notebook = _Notebooks(app.shell).begin
    app.shell.events.register("post_run_cell", _send_input_error)
    draft.replace(home / CONNECTION_FILE)  # so that the parent never reads half of it
    startup.exempt_imports_from_collection()
    app.start()


if __name__ == "__main__":
    main()
