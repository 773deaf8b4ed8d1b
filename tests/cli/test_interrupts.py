import os
import signal
import subprocess
import threading
import time

import psutil
import pytest

import packsum
from tests.cases import document, hard_document
from tests.commands import command, record, save


@pytest.mark.parametrize(
    ("solver", "stop"),
    [
        ("auto", signal.SIGINT),
        ("cpsat", signal.SIGINT),
        ("highs", signal.SIGINT),
        pytest.param("scip", signal.SIGTERM, marks=pytest.mark.slow),
        ("cbc", signal.SIGINT),
        ("cbc", signal.SIGTERM),
        ("cbc", signal.SIGHUP),
    ],
)
@pytest.mark.slow
def test_a_signal_leaves_no_process_file_or_result(tmp_path, solver, stop):
    packsum.solve(packsum.load("sample", refs="extract")[0], budget="15%w")  # Compiles.
    easy = document(["a b"], ["a b"])
    path = save(tmp_path / "in.jsonl", record(easy), record(hard_document()))
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    with subprocess.Popen(
        command("oracle", path, "--budget", "700w", "--solver", solver, "--json"),
        env={**os.environ, "TMPDIR": str(scratch)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        assert '"optimal"' in process.stdout.readline()
        time.sleep(1)
        while solver == "cbc" and not psutil.Process(process.pid).children():
            time.sleep(0.05)
        children = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(stop)
        printed, messages = process.communicate(timeout=30)
    assert (process.returncode, printed) == (128 + stop, "")
    assert "Traceback" not in messages
    assert not any(child.is_running() for child in children)
    assert not list(scratch.iterdir())


def test_an_interrupt_in_compiled_code_is_a_plain_keyboard_interrupt():
    """Without care, one in three ends in a SystemError or a crash."""
    meeting = hard_document()
    packsum.solve(meeting, budget="700w", time_limit=0.05)
    for trial in range(40):
        timer = threading.Timer(0.03 + trial / 2000, os.kill, [os.getpid(), signal.SIGINT])
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            packsum.solve(meeting, budget="700w")
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
