"""Talking to a kernel that is already running, in the form that papermill expects."""

from contextlib import suppress
from pathlib import Path
from queue import Empty
from subprocess import Popen
from typing import Any

from jupyter_client import AsyncKernelClient, AsyncKernelManager
from jupyter_core.utils import ensure_event_loop, run_sync

from rocteach.errors import RunError
from rocteach.publish import startup


class _Client(AsyncKernelClient):
    """Asks the process whether it is alive: a busy machine can make a heartbeat late."""

    process: Popen[bytes]

    def start_channels(self, *_: Any, **__: Any) -> None:
        super().start_channels(stdin=False, hb=False, control=False)

    async def is_alive(self) -> bool:
        return self.process.poll() is None

    async def wait_for_ready(self, timeout: float | None = None) -> None:
        await startup.wait_for_kernel(self)


class Connection(AsyncKernelManager):
    """A kernel manager that starts nothing, and gives every notebook the same client."""

    def __init__(self, connection_file: Path, process: Popen[bytes]) -> None:
        super().__init__()
        self._loop = ensure_event_loop(prefer_selector_loop=True)  # zmq warns of Windows' default
        self._client = _Client()
        self._client.process = process
        self._client.load_connection_file(str(connection_file))
        self._client.start_channels()

    @property
    def has_kernel(self) -> bool:
        return True

    def client(self, **_: Any) -> Any:
        return self._client

    def run_unseen(self, code: str) -> None:
        """Run code that leaves no output in any notebook, and raise if it fails."""
        request = self._client.execute(code, silent=True)
        while self._client.process.poll() is None:
            with suppress(Empty):
                reply = run_sync(self._client.get_shell_msg)(timeout=0.1)
                if reply["parent_header"]["msg_id"] != request:
                    continue
                if reply["content"]["status"] == "ok":
                    return
                raise RunError(f"The kernel could not be prepared: {reply['content']['evalue']}")

    def close(self) -> None:
        self._client.context.destroy(linger=0)
        self._loop.close()  # Jupyter never does
