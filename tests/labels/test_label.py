import gzip
import json
import subprocess
import tracemalloc
from fractions import Fraction

import pandas as pd
import pytest

import packsum
from packsum.inputs import stream
from packsum.labels.labelling import label_all
from packsum.labels.lines import Labeller
from packsum.oracle.solvers import Solver
from packsum.pipeline import Pipeline
from packsum.pipeline.goal import Goal
from packsum.problem import Solution, Top
from packsum.runtime.workers import Workers
from tests.cases import document, hard_document
from tests.commands import assert_refused, command, json_lines, run, save
from tests.labels.data import records, training_set

BOTH_F = "rouge-1:f+rouge-2:f"
TIED = document(["a b", "x y", "a b", "c d", "a b z"], ["a b c d"])


def test_the_command_writes_a_line_for_each_document_and_a_summary(tmp_path):
    empty = {"id": "none", "utterances": ["x"], "references": ["y"]}
    source, out = save(tmp_path / "in.jsonl", *records(3), empty), tmp_path / "new" / "out.jsonl"
    result = run("label", source, "--budget", "3u", "--out", out)
    lines = [json.loads(line) for line in out.read_text().splitlines()]
    for line, each in zip(lines, packsum.load(source), strict=True):
        best = packsum.solve(each, BOTH_F, budget="3u", solver="exhaustive")
        assert (line["id"], line["score"], line["bound"]) == (each.id, best.score, best.score)
        assert (line["status"], line["signature"]) == ("optimal", best.signature)
        assert [j for j, label in enumerate(line["labels"]) if label] == line["selection"]
        assert (len(line["labels"]), line["length"]) == (len(each.texts), len(line["selection"]))
    mean = sum(line["score"] for line in lines) / 4
    summary = f"4 documents, 4 proven (100%), 1 with no label, mean score {mean:.5f}, "
    assert (result.returncode, result.stdout) == (0, "")
    assert summary in result.stderr
    assert result.stderr.endswith("documents a second\n")
    assert list(out.parent.iterdir()) == [out]
    assert json_lines(run("label", source, "--budget", "3u", "--out", "-")) == lines


def test_ties_and_soft_labels():
    [line] = packsum.label(TIED, budget="3u", top="ties")
    assert line["top"] == [{"selection": each, "score": 2.0} for each in ([0, 3], [2, 3])]
    assert (line["selection"], line["soft_labels"]) == ([0, 3], [0.5, 0, 0.5, 1, 0])
    assert (line["top_proven"], line["top_capped"]) == (True, False)
    [line] = packsum.label(TIED, budget="3u", top=3)
    assert [each["selection"] for each in line["top"]] == [[0, 3], [2, 3], [3, 4]]


def test_ties_past_the_cap_are_marked():
    [line] = packsum.label(document(["a"] * 50, ["a a"]), budget="3u", top="ties")
    assert (len(line["top"]), line["top_capped"], line["top_proven"]) == (1000, True, True)
    assert line["top"][0]["selection"] == [0, 1]


def test_a_document_that_is_too_large_is_feasible_with_a_bound():
    labels = packsum.label(hard_document(), budget="700w", top=2, time_limit=0.5)
    [line] = labels
    assert (line["status"], line["top_proven"], labels.proven) == ("feasible", False, 0)
    assert line["top"][0]["score"] == line["score"] < line["bound"]


def test_the_summary_names_the_slowest_document(tmp_path):
    documents, options = [TIED, hard_document(), *records(3)], {"out": tmp_path / "out", "jobs": 1}
    labels = packsum.label(documents, "rouge-2", budget="700w", time_limit=0.3, **options)
    assert f"slowest 'hard' in {labels.slowest.seconds:.3f} s" in str(labels)
    assert packsum.label(documents, "rouge-2", budget="700w", **options).slowest is None


def test_kept_fields_make_a_training_file():
    row = {
        "id": 7,
        "article": "We met. It rained.",
        "summary": "It rained.",
        "score": 1,
        "input_score": 2,
    }
    [line] = packsum.label(
        [row | {"day": pd.Timestamp("2020-01-02")}], budget="1u", keep_fields=True
    )
    assert (line["id"], line["input_id"], line["article"]) == ("7", 7, "We met. It rained.")
    assert (line["utterances"], line["labels"]) == (["We met.", "It rained."], [0, 1])
    assert (line["score"], line["input_input_score"], line["input_score"]) == (2, 1, 2)
    assert line["day"] == "2020-01-02 00:00:00"
    [line] = packsum.label(records(1), budget="1u", keep_fields=True)
    assert line.items() >= records(1)[0].items()


def test_kept_lines_hold_what_was_labelled_and_can_be_read_again(tmp_path):
    row = {"ID": "a", "utterances": ["z"], "text": "We met. It rained.", "references": ["We met."]}
    odd = {"when": pd.NaT, "tags": {2, 1}, "raw": b"\xff", "call": lambda: 0, "map": {(1,): 2}}
    (tmp_path / "refs").write_text("It rained.")
    options = {"text_field": "text", "reference": tmp_path / "refs", "keep_fields": True}
    [line] = labels = packsum.label([row | odd], budget="1u", **options)
    assert (line["utterances"], line["references"]) == (["We met.", "It rained."], [["It rained."]])
    assert [line[f"input_{name}"] for name in ("ID", "utterances")] == ["a", ["z"]]
    assert [line[name] for name in ("when", "tags", "raw")] == [None, [1, 2], "/w=="]
    [again] = packsum.label(labels.path, budget="1u")
    assert again["labels"] == line["labels"] == [0, 1]


def test_a_bad_file_of_a_folder_or_item_of_a_list_is_one_bad_record(tmp_path):
    good = json.dumps(records(1)[0]).encode()
    (folder := tmp_path / "in").mkdir()
    (folder / "a.json").write_bytes(good[:50])
    (folder / "b.json").write_bytes(b"[" + good + b', {"text": "caf\xe9"}, ' + good + b"]")
    (folder / "c.json").write_bytes(good + b"\noops\n" + good)
    labels = packsum.label(folder, budget="1u", skip_bad=True)
    assert ["error" in line for line in labels] == [True, False, True, False, False, True, False]
    with pytest.raises(packsum.InputError, match="would be read as input"):
        packsum.label(folder, budget="1u", out=folder / "labels.jsonl")


def test_what_a_generator_gave_before_it_failed_is_kept(tmp_path):
    with pytest.raises(ZeroDivisionError):
        packsum.label(
            (records(1)[0 // n] for n in range(6, -1, -1)), budget="1u", out=tmp_path / "o"
        )
    assert len((tmp_path / "o").read_bytes().splitlines()) == 6


@pytest.mark.parametrize("input_bytes", [pytest.param(0, marks=pytest.mark.slow), 10**9])
def test_the_bytes_are_the_same_for_any_jobs(tmp_path, input_bytes):
    source = training_set(tmp_path, 1500)
    labeller = Labeller(Goal.parse(BOTH_F, "3u"), Pipeline.parse(top=Top(2)))
    for jobs in 1, 3:
        workers = Workers(jobs, alone_seconds=0.01)
        label_all(stream(source), labeller, workers, input_bytes, False, tmp_path / f"{jobs}")
    assert (tmp_path / "1").read_bytes() == (tmp_path / "3").read_bytes()


BAD = {
    "broken JSON": b'{"id": "x", ',
    "no reference": b'{"utterances": ["a"]}',
    "no words": b'{"utterances": [], "references": ["a"]}',
    "not UTF-8": b'{"utterances": ["caf\xe9"], "references": ["a"]}',
    "must be an object": b"[1]",
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_record_stops_the_run_or_gets_its_own_line(tmp_path, cause):
    good = training_set(tmp_path, 50).read_bytes().splitlines()
    source, out = tmp_path / "in.jsonl", tmp_path / "out.jsonl"
    source.write_bytes(b"\n".join([*good[:40], BAD[cause], *good[40:]]))
    with pytest.raises(packsum.InputError, match=f"line 41.*{cause}"):
        packsum.label(source, budget="3u", out=out)
    assert len(out.read_bytes().splitlines()) == 40
    assert (tmp_path / "out.jsonl.unfinished").exists()

    labels = packsum.label(source, budget="3u", out=out, skip_bad=True)
    assert (labels.documents, labels.bad, labels.proven, labels.resumed) == (51, 1, 50, 40)
    assert ["error" in line for line in labels] == [n == 40 for n in range(51)]
    assert cause in list(labels)[40]["error"]
    assert packsum.label(source, budget="3u", out=out, skip_bad=True).resumed == 51


def test_a_bad_row_of_a_table_keeps_its_reference_line(tmp_path):
    (tmp_path / "in.csv").write_text("id,text\na,One two.\nb,Too,many\nc,Five six.\n")
    (tmp_path / "refs").write_text("One two.\nThree.\nFive six.\n")
    labels = packsum.label(
        tmp_path / "in.csv", budget="1u", reference=tmp_path / "refs", skip_bad=True
    )
    assert [line.get("score") for line in labels] == [2, None, 2]


def test_what_came_before_a_break_in_the_file_is_kept(tmp_path):
    source, out = tmp_path / "in.jsonl.gz", tmp_path / "out.jsonl"
    source.write_bytes(gzip.compress(training_set(tmp_path, 600).read_bytes())[:-99])
    with pytest.raises(packsum.InputError, match="broken gzip"):
        packsum.label(source, budget="3u", out=out, skip_bad=True)
    assert 500 < len(out.read_bytes().splitlines()) < 600


SAVERS = {
    "in.jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "in.json.gz": lambda frame, path: frame.to_json(path, orient="records"),
    "in.tsv": lambda frame, path: frame.to_csv(path, sep="\t", index=False),
    "in.parquet": lambda frame, path: frame.to_parquet(path),
}


@pytest.mark.parametrize("name", SAVERS)
def test_memory_does_not_grow_with_the_documents(tmp_path, name):
    peaks, labeller = [], Labeller(Goal.parse(BOTH_F, "3u"), Pipeline.parse())
    for count in 10, 100, 600:
        frame = pd.DataFrame(records(count)).assign(ballast=[f"{n} " * 999 for n in range(count)])
        SAVERS[name](frame, tmp_path / name)
        tracemalloc.start()
        entries, out = stream(tmp_path / name), tmp_path / f"{count}.jsonl"
        assert (
            len(label_all(entries, labeller, Workers(1), 0, False, out, largest_batch=8)) == count
        )
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < peaks[1] + 700_000  # The documents alone take over 2 MB.


def test_standard_input_and_a_closed_pipe(tmp_path):
    with (
        training_set(tmp_path, 3000).open() as source,
        subprocess.Popen(
            command("label", "-", "--budget", "3u", "--out", "-"),
            stdin=source,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        ) as process,
    ):
        assert json.loads(process.stdout.readline())["id"] == "d0"
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--top", "0"], "--top must be"),
        (["--top", "2", "--solver", "cbc"], "--top needs auto"),
        (["--out", "labels.jsonl.gz"], "plain JSON Lines"),
        (["--metric", "rouge-1+"], "unknown metric"),
        (["--jobs", "2", "--scheduler", "tcp://127.0.0.1:1"], "leave it out"),
    ],
)
def test_bad_settings_write_nothing(tmp_path, options, cause):
    result = run("label", "sample", "--budget", "3u", "--out", "o", *options, cwd=tmp_path)
    assert_refused(result, cause)
    assert not list(tmp_path.iterdir())


def test_sums_work_in_evaluate(tmp_path):
    report = packsum.evaluate(packsum.load("sample"), BOTH_F, budget="3u", systems=["greedy"])
    assert "ROUGE-1 F + ROUGE-2 F, pooled" in str(report)
    assert set(report.summary["proven"]) == {3}
    report.save(tmp_path)
    assert '"name":"ROUGE-2 F"' in (tmp_path / "report.html").read_text("utf-8")


def test_a_label_that_the_text_does_not_bear_out_is_not_written(tmp_path):
    class Boastful(Solver):
        name, exact, ranks = "boastful", True, True
        is_built_in = True

        def solve(self, problem, deadline, settings):
            value = problem.objective.value((0,)) + Fraction(1, 1000)
            return Solution((0,), value, ranking=[((0,), value)])

    with pytest.raises(packsum.SolverError, match="the model and the text disagree"):
        packsum.label(records(1), budget="3u", solver=Boastful(), out=tmp_path / "out")
    assert not (tmp_path / "out").read_bytes()
