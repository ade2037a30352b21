"""The process that answers one `own_process.call`."""

import os
import pickle
import sys
from contextlib import suppress

from rocteach.publish import own_process
from rocteach.publish.kernel import Kernel
from rocteach.publish.writing import WRITING


def _stop() -> None:
    WRITING.acquire()  # lets a report that is half written be finished, and starts no other
    Kernel.stop_all()


def main() -> None:
    own_process.claim()
    function, arguments = pickle.load(sys.stdin.buffer)
    own_process.exit_with_parent(_stop)
    try:
        outcome = function(*arguments)
    except Exception as error:
        outcome = error
    with suppress(BrokenPipeError):  # the caller has died
        pickle.dump(outcome, sys.stdout.buffer)
        sys.stdout.flush()
    os._exit(0)  # the caller is waiting, and need not wait for every module to unload


if __name__ == "__main__":
    main()
