"""A real Dask scheduler and two workers, on loopback alone."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from types import SimpleNamespace

import psutil
import pytest

import packsum
from packsum.runtime.workers import Workers, cluster
from tests.commands import command
from tests.labels.data import lines_in, training_set

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def dask(tmp_path):
    from distributed import Client

    with ExitStack() as stack:

        def start(*arguments):
            process = subprocess.Popen(
                [sys.executable, "-m", "dask", *map(str, arguments), *LOOPBACK],
                env={**os.environ, "DASK_TEMPORARY_DIRECTORY": str(tmp_path)},
                stderr=subprocess.DEVNULL,
            )
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        card = tmp_path / "scheduler.json"
        scheduler = start("scheduler", "--port", 0, "--scheduler-file", card)
        options = "--scheduler-file", card, "--nthreads", 1, "--no-nanny"
        workers = [start("worker", *options) for _ in range(2)]
        with Client(scheduler_file=str(card), timeout=60, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
        address = json.loads(card.read_text())["address"]
        yield SimpleNamespace(address=address, scheduler=scheduler, workers=workers)


def labelling(source, out, address):
    arguments = "label", source, "--budget", "3u", "--out", out, "--scheduler", address
    process = subprocess.Popen(command(*arguments), stderr=subprocess.PIPE, text=True)
    while lines_in(out) < 500 and process.poll() is None:
        time.sleep(0.005)
    return process


@pytest.mark.slow
def test_a_worker_is_killed_and_the_results_are_the_same(tmp_path, dask, monkeypatch):
    source, out = training_set(tmp_path, 6000), tmp_path / "out.jsonl"
    local = packsum.label(source, budget="3u", jobs=1)
    with labelling(source, out, dask.address) as process:
        max(dask.workers, key=lambda each: psutil.Process(each.pid).cpu_times().user).kill()
        assert lines_in(out) < 6000
        messages = process.communicate(timeout=120)[1]
    assert process.returncode == 0, messages
    assert out.read_bytes() == local.path.read_bytes()

    settings = {"budget": ["3u", "60w"], "systems": ["mmr"], "cache": False}
    here, there = (
        packsum.evaluate(packsum.load("sample"), **settings, **where).gaps.drop(columns="seconds")
        for where in ({"jobs": 1}, {"scheduler": dask.address})
    )
    assert here.equals(there)

    monkeypatch.setattr(cluster, "code_digest", lambda: "other code")
    with pytest.raises(packsum.SolverError, match="another version of packsum"):
        packsum.label("sample", budget="3u", scheduler=dask.address)


@pytest.mark.slow
def test_a_lost_scheduler_is_a_clear_error(tmp_path, dask):
    with labelling(training_set(tmp_path, 20_000), tmp_path / "out", dask.address) as process:
        dask.scheduler.kill()
        messages = process.communicate(timeout=120)[1]
    assert (process.returncode, "Traceback" in messages) == (1, False), messages
    assert "lost the Dask scheduler" in messages


def test_no_scheduler_at_the_address():
    with socket.socket() as reserved, pytest.raises(packsum.InputError, match="no Dask scheduler"):
        reserved.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{reserved.getsockname()[1]}"
        list(Workers(scheduler=address, connect_seconds=0.3).run([int]))


def test_without_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(packsum.InputError, match=r"extra \[dask\]"):
        packsum.label("sample", budget="3u", scheduler="127.0.0.1:1")
