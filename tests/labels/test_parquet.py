import gzip
import json
import os
import resource
import subprocess
import time
import tracemalloc
from random import Random

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import packsum
from packsum.document import Document, Utterance
from packsum.labels import parquet
from packsum.labels.label_file import open_label_file
from packsum.labels.reading import line_texts, marker_of, read_lines
from packsum.readers.sources import Source
from tests.commands import command, run, save
from tests.labels.data import lines_in, records, training_set

SETTINGS = {"budget": "3u", "jobs": 1, "progress": False}
EVERYTHING = {"top": 3, "keep_fields": True, "skip_bad": True}
BAD = [[1], {"id": "no reference", "utterances": ["a"]}]


def label(source, out=None, **settings):
    return packsum.label(source, out=out, **{**SETTINGS, **settings})


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out" / "labels.parquet"


def files_beside(out):
    return {path.name: path.read_bytes() for path in out.parent.iterdir()}


@pytest.mark.parametrize(
    "settings", [{}, EVERYTHING, {"solver": "greedy"}, {"budget": "3w", "fill": "100%", "top": 2}]
)
def test_the_rows_are_the_lines(out, settings):
    source, settings = [*records(3), *BAD, *records(2)], settings | {"skip_bad": True}
    as_lines, as_rows = label(source, **settings), label(source, out, **settings)
    assert list(as_rows) == list(as_lines)
    assert (len(as_rows), as_rows.bad, as_rows.mean_score) == (7, 2, as_lines.mean_score)
    assert pd.read_parquet(out)["error"].notna().tolist() == [n in (3, 4) for n in range(7)]
    assert list(files_beside(out)) == [out.name]


@pytest.mark.slow
def test_the_command_takes_the_suffix_in_any_case(tmp_path):
    result = run("label", "sample", "--budget", "3u", "--out", "new/L.PARQUET", cwd=tmp_path)
    assert "3 documents, 3 proven" in result.stderr
    selections = pq.read_table(tmp_path / "new" / "L.PARQUET")["selection"].to_pylist()
    assert selections == [line["selection"] for line in label("sample")]


def test_the_schema_depends_on_the_settings_alone(tmp_path):
    integers, nothing = pa.list_(pa.int64()), {"utterances": ["x"], "references": ["y"]}
    expected = {
        "id": pa.string(),
        "digest": pa.string(),
        "selection": integers,
        "score": pa.float64(),
        "bound": pa.float64(),
        "status": pa.string(),
        "length": pa.int64(),
        "labels": integers,
        "joined_length": pa.int64(),
        "cause": pa.string(),
        "error": pa.string(),
        "top": pa.list_(pa.struct({"selection": integers, "score": pa.float64()})),
        "top_proven": pa.bool_(),
        "top_capped": pa.bool_(),
        "soft_labels": pa.list_(pa.float64()),
        "signature": pa.string(),
    }
    for n, source in enumerate([records(2), [nothing], BAD[:1]]):
        path = label(source, tmp_path / f"{n}.parquet", top=2, skip_bad=True).path
        assert pq.read_schema(path) == pa.schema(expected)


ABSENT = object()
TYPED = {
    "late": ([ABSENT, ABSENT, "x"], pa.string()),
    "gaps": ([None, 1, 2**63 - 1], pa.int64()),
    "numbers": ([1, 2.5, None], pa.float64()),
    "late_items": ([[], [], [True, None]], pa.list_(pa.bool_())),
    "nothing": ([None, None, None], pa.null()),
    "parts": (
        [{"a": None}, {"a": 1, "b": "x"}, ABSENT],
        pa.struct({"a": pa.int64(), "b": pa.string()}),
    ),
}
UNTYPED = {
    "mixed": [1, "1", [1]],
    "flags": [True, 1, 0],
    "huge": [2**63, 0, 0],
    "inexact": [2**53 + 1, 0.5, 0],
    "null_or_absent": [None, ABSENT, "x"],
    "empty": [{}, {}, {}],
    "half_a_pair": ["\ud83d", "", ""],
    "by_name": [{str(n): n for n in range(200)}, {}, {}],
    "deep": [json.loads("[" * 60 + "]" * 60), [], []],
}


def test_kept_fields_have_their_own_type_or_else_json_text(out, monkeypatch, caplog):
    monkeypatch.setattr(parquet, "_GROUP_BYTES", 1)
    fields = {name: values for name, (values, _) in TYPED.items()} | UNTYPED
    source = [
        record | {name: values[n] for name, values in fields.items() if values[n] is not ABSENT}
        for n, record in enumerate(records(3))
    ]
    with caplog.at_level("INFO"):
        lines = list(label([*source, *BAD], out, **EVERYTHING))
    assert lines == list(label([*source, *BAD], **EVERYTHING))
    assert all(lines[n].items() >= source[n].items() for n in range(3))
    table = pq.read_table(out)
    for name, (_, kind) in TYPED.items():
        assert table[name].type == kind
    for name, values in UNTYPED.items():
        texts = table[name].to_pylist()[:3]
        assert [ABSENT if text is None else json.loads(text) for text in texts] == values
        assert repr(name) in caplog.text


def test_random_fields_come_back(out, monkeypatch):
    def value(rng, plan, depth):
        """`plan` is the same for each line, so that most fields keep to one type."""
        kind = Random(plan).randrange(6) if rng.random() < 0.95 else rng.randrange(6)
        if rng.random() < 0.05:
            return None
        if kind == 0 and depth:
            return [value(rng, f"{plan}[]", depth - 1) for _ in range(rng.randrange(3))]
        if kind == 1 and depth:
            return {k: value(rng, plan + k, depth - 1) for k in "abc" if rng.random() < 0.8}
        return [rng.randrange(9), rng.random(), "é", False][kind % 4]

    typed = 0
    for seed in range(100):
        rng = Random(seed)
        monkeypatch.setattr(parquet, "_GROUP_BYTES", rng.choice([1, 300, 10**6]))
        own = dict.fromkeys(["id", "digest", "score", "bound", "status", "length", "signature"])
        own |= {"selection": [], "labels": []}
        lines = [
            own | {k: value(rng, f"{seed}{k}", 3) for k in "uvwxyz" if rng.random() < 0.9}
            for _ in range(4)
        ]
        lines.insert(rng.randrange(5), {"id": None, "digest": "0", "error": "\ud83d"[: seed % 2]})
        encoded = [json.dumps(line).encode() for line in lines]
        with out.open("wb") as file:
            parquet.write_parquet(encoded.__iter__, file, "", top=False, kept=False)
        assert list(read_lines(out)) == lines
        typed += sum(map(pa.types.is_struct, pq.read_schema(out).types))
    assert typed > 10


def test_too_many_fields_lose_no_line(out):
    source = [records(1)[0] | {f"f{n}": n for n in range(1000)}]
    with pytest.raises(packsum.InputError, match=r"1,000 fields.*labels\.parquet\.unfinished"):
        label(source, out, keep_fields=True)
    assert list(read_lines(marker_of(out))) == list(label(source, keep_fields=True))


def test_a_document_keeps_what_its_answer_depends_on(out):
    utterances = Utterance("a b", "A", length=2, concepts=("x",), required=True), Utterance("c")
    rich = Document("rich", utterances, ["a b"], query="Why?", concept_weights={"x": 0.5})
    plain = Document("plain", (Utterance("a b", "A"),), ["a b"])
    first, second = label([rich, plain], out, keep_fields=True)
    free = {"required": False, "excluded": False}
    assert first["utterances"] == [
        {"text": "a b", "speaker": "A", "length": 2, "concepts": ["x"], **free, "required": True},
        {"text": "c", **free},
    ]
    assert (first["query"], first["concept_weights"]) == ("Why?", {"x": 0.5})
    assert set(second) == {*first} - {"query", "concept_weights"}
    assert second["utterances"] == ["a b"]


@pytest.mark.parametrize("change", [{}, {"references": ["w1"]}, {"utterances": [{"text": "w1"}]}])
def test_kept_rows_can_be_labelled_again(out, change):
    labels = label([record | change for record in records(3)], out, keep_fields=True)
    assert [line["labels"] for line in label(out)] == [line["labels"] for line in labels]


def test_an_unfinished_run_leaves_no_file_and_goes_on_from_any_byte(out):
    with pytest.raises(packsum.InputError, match="record 4"):
        label([*records(3), *BAD], out)
    assert list(files_beside(out)) == ["labels.parquet.unfinished"]
    lines = marker_of(out).read_bytes()
    assert label(records(4), out).resumed == 3
    whole = files_beside(out)
    for cut in range(0, len(lines), 97):
        out.unlink()
        marker_of(out).write_bytes(lines[:cut])
        assert label(records(4), out).resumed == lines[:cut].count(b"\n")
        assert files_beside(out) == whole


def test_a_finished_file_is_recognized_and_can_grow(out):
    first = label(records(3), out, **EVERYTHING)
    out.chmod(0o600)
    before = out.stat()
    again = label(records(3), out, **EVERYTHING)
    assert (again.resumed, again.proven, again.mean_score) == (3, 3, first.mean_score)
    assert (out.stat().st_ino, out.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)

    grown = [*records(4), records(5)[4] | {"new": 1}]
    for count in 3, 4:
        with pytest.raises(packsum.InputError, match=f"record {count + 1}"):
            label([*grown[:count], *BAD], out, top=3, keep_fields=True)
        assert len(list(read_lines(out))) == 3
        assert marker_of(out).read_bytes().count(b"\n") == count - 3
    labels = label(grown, out, **EVERYTHING)
    assert (labels.resumed, list(labels)) == (4, list(label(grown, **EVERYTHING)))
    assert (list(files_beside(out)), out.stat().st_mode) == ([out.name], before.st_mode)


def test_a_death_just_after_the_file_is_written_repeats_no_row(out):
    as_lines = label(records(3))
    label(records(3), out)
    marker_of(out).write_bytes(as_lines.path.read_bytes())
    assert list(label(records(3), out)) == list(as_lines)
    assert list(files_beside(out)) == [out.name]


@pytest.mark.parametrize(
    "change",
    [
        {"budget": "2u"},
        {"top": 1},
        {"keep_fields": True},
        {"source": records(3, seed=1)},
        {"source": records(2)},
    ],
)
@pytest.mark.parametrize("is_finished", [True, False])
def test_another_jobs_file_is_left_alone(out, change, is_finished):
    labels = label(records(3), out if is_finished else None)
    if not is_finished:
        marker_of(out).write_bytes(labels.path.read_bytes())
    before = files_beside(out)
    with pytest.raises(packsum.InputError, match="cannot go on with this file"):
        label(**{"source": records(3), "out": out, **change})
    assert files_beside(out) == before


def saved_again(out):
    label(records(3), out)
    pq.write_table(pq.read_table(out).append_column("mine", [[1, 2, 3]]), out)


USERS_FILES = {
    "notes": lambda out: out.write_text("notes"),
    "a table": lambda out: pd.DataFrame(records(3)).to_parquet(out),
    "labels with a column added": saved_again,
    "JSON lines": lambda out: label(records(3), out.with_suffix("")).path.rename(out),
    "in the marker's place": lambda out: marker_of(out).write_text("notes"),
}


@pytest.mark.parametrize("kind", USERS_FILES)
def test_a_users_file_is_left_alone(out, kind):
    USERS_FILES[kind](out)
    before = files_beside(out)
    with pytest.raises(packsum.InputError, match="choose another --out"):
        label(records(4), out)
    assert files_beside(out) == before


def test_a_file_that_appears_during_the_run_is_left_alone(out):
    def source():
        yield from records(20)
        out.write_text("notes")

    with pytest.raises(packsum.InputError, match="changed during the run"):
        label(source(), out)
    assert out.read_text() == "notes"
    out.unlink()
    assert label(records(20), out).resumed == 20


def test_an_empty_file_is_filled_through_a_link_and_a_pipe_is_refused(out, tmp_path):
    (real := tmp_path / "real").touch()
    out.symlink_to(real)
    label(records(2), out)
    assert (out.is_symlink(), pq.read_table(real).num_rows) == (True, 2)
    os.mkfifo(pipe := tmp_path / "pipe.parquet")
    with pytest.raises(packsum.InputError, match="regular file"):
        label(records(2), pipe)


def test_two_runs_cannot_share_a_file(out):
    with open_label_file(marker_of(out)), pytest.raises(packsum.InputError, match="another run"):
        label(records(1), out)
    assert marker_of(out).exists()


def test_lines_are_read_whatever_the_name_and_however_they_were_saved(out, tmp_path):
    source, copy = [*records(2), *BAD], tmp_path / "copy.parquet"
    labels = label(source, skip_bad=True)
    text = labels.path.read_bytes()
    for content in text, gzip.compress(text), b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n\r\n"):
        copy.write_bytes(content)
        assert list(read_lines(copy)) == list(labels)
    pd.read_parquet(label(source, out, skip_bad=True).path).to_parquet(tmp_path / "copy")
    assert list(read_lines(tmp_path / "copy")) == list(labels)
    for path in out, labels.path:
        assert list(line_texts(Source(path))) == text.decode().splitlines()


def test_a_damaged_file_is_a_clear_error(out):
    whole = label(records(3), out).path.read_bytes()
    flipped = whole.replace(b"optimal", b"optimaL", 1)
    causes = {whole[:-9]: "broken Parquet", flipped: "broken Parquet", b"{}\n{": "line 2: broken"}
    for content, cause in (causes | {b"[]": "line 1: .* object"}).items():
        out.write_bytes(content)
        with pytest.raises(packsum.InputError, match=cause):
            list(read_lines(out))


@pytest.mark.slow
def test_memory_does_not_grow_with_the_rows(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "_GROUP_BYTES", 2**16)
    peaks = []
    for count in 10, 100, 600:
        source = (record | {"ballast": "x" * 9000} for record in records(count))
        lines = label(source, tmp_path / f"{count}.jsonl", keep_fields=True).path
        out = tmp_path / f"{count}.parquet"
        lines.rename(marker_of(out))
        source = (record | {"ballast": "x" * 9000} for record in records(count))
        tracemalloc.start()
        assert sum(1 for _ in label(source, out, keep_fields=True)) == count
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < peaks[1] + 2_000_000  # The lines alone take over 5 MB.


@pytest.mark.slow
@pytest.mark.parametrize(
    ("count", "full"), [(100, "labels.parquet.unfinished"), (2, "labels.parquet")]
)
def test_a_full_disk_is_a_clear_error_and_can_be_resumed(tmp_path, out, count, full):
    source = training_set(tmp_path, count)
    expected = list(label(source))
    result = subprocess.run(
        command("label", source, "--budget", "3u", "--out", out),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
        capture_output=True,
        text=True,
    )
    [message] = result.stderr.splitlines()
    assert (result.returncode, list(files_beside(out))) == (1, ["labels.parquet.unfinished"])
    assert f"{full}: cannot write" in message
    assert message.endswith("make room, and run the same command")
    labels = label(source, out)
    assert (labels.resumed >= 2, list(labels)) == (True, expected)


@pytest.mark.slow
@pytest.mark.parametrize("moment", ["labelling", "writing Parquet"])
def test_a_killed_run_goes_on(tmp_path, out, moment):
    source = save(tmp_path / "in.jsonl", *(r | {"ballast": [0] * 2000} for r in records(1000)))
    arguments = "label", source, "--budget", "3u", "--keep-fields", "--jobs", 1, "--out", out
    has_come = {
        "labelling": lambda: lines_in(marker_of(out)),
        "writing Parquet": lambda: any(out.parent.glob(f".partial-*/{out.name}")),
    }[moment]
    with subprocess.Popen(command(*arguments)) as process:
        while not has_come() and process.poll() is None:
            time.sleep(0.002)
        process.kill()
    assert not out.exists()
    labels = label(source, out, keep_fields=True)
    assert (labels.resumed > 0, list(files_beside(out))) == (True, [out.name])
    assert list(labels) == list(label(source, keep_fields=True))
