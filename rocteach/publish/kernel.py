"""A Jupyter kernel on this Python, kept warm from one notebook to the next."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from queue import Empty
from tempfile import TemporaryDirectory
from typing import Any

from jupyter_client.asynchronous.client import AsyncKernelClient
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import run_sync

from rocteach.errors import RunError

_COMMAND = [
    *(sys.executable, "-P", "-m", "rocteach.publish.kernel_main", "-f", "{connection_file}"),
    "--InteractiveShellApp.ignore_cwd=True",
    "--HistoryManager.enabled=False",
    "--InlineBackend.figure_formats=svg",
]


class _Client(AsyncKernelClient):
    """The stock client idles for 0.2 s before each notebook, and keeps a heartbeat thread."""

    def start_channels(self, *_: Any, **__: Any) -> None:
        super().start_channels(stdin=False, hb=False, control=False)

    async def wait_for_ready(self, timeout: float | None = None) -> None:
        # Once any broadcast has arrived, no later output can be missed.
        while await self.is_alive():
            self.kernel_info()
            with suppress(Empty):
                await self.get_iopub_msg(timeout=0.5)
                return
        raise RunError("The kernel stopped before it was ready.")


class _Manager(AsyncKernelManager):
    """Pinned to this interpreter: the name "python3" can mean another environment."""

    _client: AsyncKernelClient | None = None

    @property
    def kernel_spec(self) -> KernelSpec:
        supported = {"supported_encryption": ["curve"]}
        return KernelSpec(argv=_COMMAND, language="python", metadata=supported)

    def client(self, **_: Any) -> Any:
        self._client = self._client or super().client()
        return self._client


class Kernel:
    """Starts at once, and gets ready while the caller does other work. Use it from one thread."""

    def __init__(self) -> None:
        self._home = TemporaryDirectory(prefix="rocteach-", ignore_cleanup_errors=True)
        self.killed = False  # on purpose, which is no failure of the notebook
        home = Path(self._home.name)
        (home / "matplotlibrc").touch()
        self._log = home / "log"
        # The user's IPython profile and matplotlib settings must not change a report.
        environment = os.environ | {
            "IPYTHONDIR": str(home),
            "MATPLOTLIBRC": str(home / "matplotlibrc"),
            "MPLBACKEND": "module://matplotlib_inline.backend_inline",
            "PYTHONSTARTUP": "",
        }
        self.manager = _Manager(
            connection_file=str(home / "kernel.json"),
            client_factory=_Client,
            transport_encryption="required",
        )
        with self._log.open("wb") as log:
            run_sync(self.manager.start_kernel)(env=environment, cwd=home, stdout=log, stderr=log)
        self._process = self.manager.provisioner.process  # type: ignore[union-attr]

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def begin(self, folder: Path, modules: Path | None) -> None:
        """Give the next notebook an empty namespace and its working folder."""
        client = self.manager.client()
        client.start_channels()
        try:
            run_sync(client.wait_for_ready)()
        except RunError as error:
            last_words = self._log.read_text(errors="replace").strip().splitlines()[-1:]
            raise RunError(" ".join([str(error), *last_words])) from None
        places = str(folder.absolute()), modules and str(modules.absolute())
        begin = "__import__('rocteach.publish.kernel_main', fromlist=['begin']).begin"
        client.execute(f"{begin}(get_ipython(), *{places!a})", silent=True)

    def kill(self) -> None:
        """Stop the process. Unlike the other methods, this may be called from any thread."""
        self.killed = True
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        """Stop the process and free all that it used."""
        self.kill()
        client = self.manager.client()
        client.shell_channel.stop()
        client.iopub_channel.stop()
        client.context.destroy(linger=0)
        run_sync(self.manager.cleanup_resources)()
        self._home.cleanup()
