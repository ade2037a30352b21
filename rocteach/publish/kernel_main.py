"""The kernel's process: it imports what notebooks need, then serves them."""

import gc
import os
import sys
from pathlib import Path
from typing import Any

_START_PATH: list[str] = []


def begin(shell: Any, folder: str, modules: str | None) -> None:
    """Forget the last notebook, and move to the next one's folder."""
    import matplotlib

    if "matplotlib.pyplot" in sys.modules:
        from matplotlib_inline.backend_inline import InlineBackend

        sys.modules["matplotlib.pyplot"].close("all")
        matplotlib.rc_file_defaults()
        inline: Any = InlineBackend.instance().rc
        matplotlib.rcParams.update(inline)
    shell.reset()
    shell.execution_count = 1
    os.chdir(folder)
    # A teacher's own modules come last, so that a stray numpy.py cannot hide the real one.
    _START_PATH[:] = _START_PATH or sys.path
    sys.path[:] = [*_START_PATH, *([modules] if modules else [])]
    for name, module in list(sys.modules.items()):
        if modules and Path(vars(module).get("__file__") or "/").parent == Path(modules):
            del sys.modules[name]


def main() -> None:
    gc.disable()  # imports make no garbage, and looking for some takes a tenth of their time
    sys.modules["debugpy"] = None  # type: ignore[assignment]  # nobody debugs this kernel
    import matplotlib.backends.backend_svg
    import matplotlib.figure  # noqa: F401
    from ipykernel.kernelapp import IPKernelApp

    app = IPKernelApp.instance()
    app.initialize(sys.argv[1:])
    gc.freeze()
    gc.set_threshold(50_000)
    gc.enable()
    app.start()


if __name__ == "__main__":
    main()
