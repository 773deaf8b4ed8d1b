import multiprocessing
import os
import resource
import signal
import subprocess
import sys
import time
from itertools import chain

import psutil
import pytest

import packsum
from packsum.labels.label_file import open_label_file
from tests.commands import command, save
from tests.labels.data import lines_in, records, training_set

SETTINGS = {"budget": "3u", "jobs": 1, "progress": False}


def whole(source, **settings):
    labels = packsum.label(source, **{**SETTINGS, **settings})
    return labels.path.read_bytes()


def test_a_file_cut_at_any_byte_ends_up_the_same(tmp_path):
    source, out = training_set(tmp_path, 3), tmp_path / "out.jsonl"
    expected = whole(source)
    summary = packsum.label(source, **SETTINGS)
    for cut in range(0, len(expected) + 1, 3):
        out.write_bytes(expected[:cut] + b"\0" * (cut % 2))
        labels = packsum.label(source, out=out, **SETTINGS)
        assert out.read_bytes() == expected
        assert (labels.documents, labels.resumed) == (3, expected[:cut].count(b"\n"))
        assert labels.mean_score == pytest.approx(summary.mean_score)


def test_a_record_of_several_documents_is_resumed_in_its_middle(tmp_path):
    queries = [{"answer": f"w{n}", "relevant_text_span": [["0", "2"]]} for n in range(3)]
    turns = [{"content": f"w{n}"} for n in range(3)]
    source = [{"meeting_transcripts": turns, "specific_query_list": queries}] * 2
    expected = whole(source, reference_field="specific_query_list")
    (out := tmp_path / "out").write_bytes(b"".join(expected.splitlines(keepends=True)[:2]))
    assert whole(source, reference_field="specific_query_list", out=out) == expected


@pytest.mark.parametrize(
    "change",
    [
        {"budget": "2u"},
        {"metric": "rouge-2"},
        {"stemmer": "porter"},
        {"top": 1},
        {"keep_fields": True},
        {"solver": "greedy"},
        {"clean": True},
        {"source": records(4, seed=1)},
        {"source": records(3)},
        {"source": [*records(3), {**records(4)[3], "references": [["other"]]}]},
    ],
)
def test_a_file_from_other_input_or_settings_is_left_alone(tmp_path, change):
    out = tmp_path / "out.jsonl"
    before = whole(records(4), out=out)
    with pytest.raises(packsum.InputError, match="cannot go on with this file"):
        whole(**{"source": records(4), "out": out, **change})
    assert (out.read_bytes(), list(tmp_path.iterdir())) == (before, [out])


@pytest.mark.parametrize("content", ["notes with no line end", '{"id": "d0"}\n', "\n", None])
def test_someone_elses_file_or_the_input_is_left_alone(tmp_path, content):
    source = out = training_set(tmp_path, 2)
    if content is not None:
        (out := tmp_path / "notes").write_text(content)
    before = out.read_bytes()
    with pytest.raises(packsum.InputError, match="cannot go on with this file"):
        whole(source, out=out)
    assert out.read_bytes() == before


def test_a_mended_record_lets_the_run_go_on(tmp_path):
    source, out = save(tmp_path / "in.jsonl", *records(2), {"id": "d2"}), tmp_path / "out"
    with pytest.raises(packsum.InputError, match="line 3"):
        whole(source, out=out)
    assert whole(save(source, *records(4)), out=out) == whole(records(4))


def test_two_runs_cannot_share_a_file(tmp_path):
    with open_label_file(tmp_path / "out"), pytest.raises(packsum.InputError, match="another run"):
        whole(records(1), out=tmp_path / "out")


def test_a_full_disk_is_a_clear_error_and_can_be_resumed(tmp_path):
    source, out = training_set(tmp_path, 100), tmp_path / "out.jsonl"
    expected = whole(source)
    result = subprocess.run(
        command("label", source, "--budget", "3u", "--out", out),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9999, 9999)),
        capture_output=True,
        text=True,
    )
    assert (result.returncode, out.stat().st_size) == (1, 9999)
    assert result.stderr.endswith("make room, and run the same command\n")
    assert whole(source, out=out) == expected


@pytest.fixture(scope="module")
def long_job(tmp_path_factory):
    """So large a file starts the workers at once."""
    ballast = {"ballast": "x" * 3000}
    source = save(
        tmp_path_factory.mktemp("job") / "in.jsonl", *(r | ballast for r in records(6000))
    )
    return source, whole(source)


@pytest.mark.parametrize(
    ("victim", "stop", "code"),
    [
        ("main", signal.SIGKILL, -9),
        pytest.param("main", signal.SIGTERM, 143, marks=pytest.mark.slow),
        ("group", signal.SIGINT, 130),
        pytest.param("group", signal.SIGHUP, 129, marks=pytest.mark.slow),
        pytest.param("worker", signal.SIGKILL, 1, marks=pytest.mark.slow),
    ],
)
def test_a_kill_leaves_no_process_and_the_same_command_goes_on(
    tmp_path, long_job, victim, stop, code
):
    (source, expected), out = long_job, tmp_path / "out.jsonl"
    (scratch := tmp_path / "scratch").mkdir()
    with subprocess.Popen(
        command("label", source, "--budget", "3u", "--out", out, "--jobs", "2"),
        env={**os.environ, "TMPDIR": str(scratch)},
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        while lines_in(out) < 100 and process.poll() is None:
            time.sleep(0.005)
        children = psutil.Process(process.pid).children(recursive=True)
        worker = max(children, key=lambda child: child.memory_info().rss)
        os.kill({"main": process.pid, "group": -process.pid, "worker": worker.pid}[victim], stop)
        messages = process.communicate(timeout=60)[1]
    assert (process.returncode, "Traceback" in messages) == (code, False), messages
    _, alive = psutil.wait_procs(children, timeout=5)
    assert all(child.status() == psutil.STATUS_ZOMBIE for child in alive)
    assert not list(scratch.iterdir())
    assert (marker := tmp_path / "out.jsonl.unfinished").exists()
    assert whole(source, out=out) == expected
    assert not marker.exists()


def test_the_locked_file_is_opened_once(tmp_path):
    """Windows and SMB mounts let no second handle read it."""
    out, opened = tmp_path / "out.jsonl", []
    whole(records(2), out=out)
    sys.addaudithook(
        lambda event, details: event == "open" and str(details[0]) == str(out) and opened.append(1)
    )
    assert packsum.label(records(3), out=out, **SETTINGS).resumed == 2
    assert len(opened) == 1


def slowly_labelled(count):
    def slow_records():
        for record in records(count):
            time.sleep(0.8)  # Long enough for workers to be wanted.
            yield record

    return packsum.label(chain(records(20), slow_records()), budget="3u", jobs=2).proven


def test_label_goes_on_alone_in_a_worker_that_may_start_no_process():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(slowly_labelled, [4]) == 24


@pytest.mark.parametrize("delay", [0.02, 0.1])
def test_ctrl_c_while_workers_start_prints_one_line(tmp_path, long_job, delay):
    arguments = command(
        "label", long_job[0], "--budget", "3u", "--out", tmp_path / "out", "--jobs", 2
    )
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, start_new_session=True) as process:
        while process.poll() is None and len(psutil.Process(process.pid).children()) < 3:
            time.sleep(0.001)
        time.sleep(delay)
        os.killpg(process.pid, signal.SIGINT)
        assert process.communicate(timeout=60)[1] == b"packsum: interrupted\n"
