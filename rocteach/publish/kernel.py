"""A Jupyter kernel on this Python, kept warm from one notebook to the next."""

import shutil
import tempfile
import time
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from rocteach.errors import RunError
from rocteach.publish import kernel_main
from rocteach.publish.own_process import launch

if TYPE_CHECKING:
    from rocteach.publish.kernel_connection import Connection


class Kernel:
    """Starts at once, and gets ready while the caller does other work. Run it from one thread."""

    _running: ClassVar[set["Kernel"]] = set()

    def __init__(self) -> None:
        self.stopped = False  # on purpose, which is no failure of the notebook
        self._connection: Connection | None = None
        self._home = home = Path(tempfile.mkdtemp(prefix="rocteach-"))
        with (home / "log").open("wb") as log:
            self._process = launch(kernel_main.__name__, home, cwd=home, stdout=log, stderr=log)
        self._running.add(self)

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def begin(self, folder: Path, modules: Path | None) -> "Connection":
        """Give the next notebook an empty namespace, its working folder and a folder of modules."""
        from rocteach.publish.kernel_connection import Connection

        self._connection = self._connection or Connection(self._connection_file(), self._process)
        places = str(folder.absolute()), modules and str(modules.absolute())
        self._connection.run_unseen(f"get_ipython().begin_notebook(*{places!a})")
        return self._connection

    def _connection_file(self) -> Path:
        """Waits for the file that the kernel writes once it is ready."""
        while not (file := self._home / kernel_main.CONNECTION_FILE).exists():
            if not self.alive:
                cause = "The kernel stopped before it was ready."
                last_line = (self._home / "log").read_text(errors="replace").splitlines()[-1:]
                raise RunError(" ".join([cause, *last_line]), public=cause)
            time.sleep(0.002)
        return file

    def stop(self) -> None:
        """End the process and remove its folder. Any thread may call this, at any time."""
        self.stopped = True
        with self._process:  # closes its pipe, and waits for it
            self._process.kill()
        shutil.rmtree(self._home, ignore_errors=True)
        self._running.discard(self)

    @classmethod
    def stop_all(cls) -> None:
        """Stop every kernel that this process has started."""
        for kernel in list(cls._running):
            kernel.stop()

    def close(self) -> None:
        """Stop the kernel, and close the connection, which no notebook may still be using."""
        self.stop()
        if self._connection:
            self._connection.close()
