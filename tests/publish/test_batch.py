"""How a batch shares out its kernels."""

import time
from dataclasses import dataclass

from rocteach import RunError
from rocteach.publish.batch import run_jobs
from rocteach.publish.kernel import Kernel


@dataclass
class Look:
    """A job that returns its kernel, and how many are running."""

    large: bool = False
    fails: bool = False

    def __call__(self, kernel):
        if self.fails:
            raise KeyError("SECRET")
        time.sleep(0.05)  # leaves room for another job to start beside this one
        return kernel, len(Kernel._running)


def test_one_kernel_serves_job_after_job_and_is_then_stopped():
    outcomes = dict(run_jobs({"a": Look(), "b": Look(fails=True), "c": Look()}, "job", 1))
    assert outcomes["a"][0] is outcomes["c"][0]
    assert not outcomes["a"][0].alive
    assert isinstance(outcomes["b"], RunError)
    assert str(outcomes["b"]) == "b: KeyError: 'SECRET'"
    assert outcomes["b"].public == "The run failed with KeyError."


def test_large_jobs_take_turns_and_give_their_memory_back():
    outcomes = dict(run_jobs(dict.fromkeys("abc", Look(large=True)), "job", 2))
    kernels, running = zip(*outcomes.values(), strict=True)
    assert (len(set(kernels)), running) == (3, (1, 1, 1))
