import psutil
import pytest

from packsum.pipeline.precompiling import compiling_ahead
from packsum.runtime.kernel import event, when_compiling


class Dispatcher:
    py_func = staticmethod(when_compiling)  # Any function of packsum's.


def compile_something():
    with event.trigger_event("numba:compile", data={"dispatcher": Dispatcher}):
        pass


def helpers():
    return [each for each in psutil.Process().children() if is_helper(each)]


def is_helper(process):
    return process.status() != psutil.STATUS_ZOMBIE and "precompiling" in str(process.cmdline())


def test_one_process_starts_at_the_first_compilation_and_ends_with_the_run(monkeypatch):
    monkeypatch.setattr("loky.cpu_count", lambda: 2)
    with compiling_ahead():
        assert not helpers()
        compile_something()
        compile_something()
        assert len(helpers()) == 1
    assert not helpers()


@pytest.mark.slow
def test_its_work_runs_to_the_end(monkeypatch):
    monkeypatch.setattr("loky.cpu_count", lambda: 2)
    with compiling_ahead():
        compile_something()
        assert helpers()[0].wait(timeout=300) == 0
