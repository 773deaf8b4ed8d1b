import subprocess
import sys

import pytest

import packsum
from tests.cases import hard_document
from tests.commands import assert_refused, json_lines, record, run, save

GOOD = {"id": "m1", "utterances": ["we chose the", "hm", "remote"], "references": ["the remote"]}


def test_oracle_prints_a_json_line_per_document(tmp_path):
    path = save(tmp_path / "in.jsonl", GOOD, {**GOOD, "id": "m0", "references": ["no match"]})
    first, second = json_lines(
        run("oracle", path, "--metric", "ROUGE-2:R", "--budget", "4 W", "--json")
    )
    assert first.pop("seconds") >= 0
    assert first == {
        "id": "m1",
        "selection": [0, 2],
        "score": 1,
        "bound": 1,
        "status": "optimal",
        "length": 4,
        "capacity": 4,
        "signature": "rouge-2:r|ngrams:text|stem:none|refs:given|nrefs:1|multi-ref:pooled|"
        f"tok:unicode|clean:no|split:given|lang:en|budget:4w|fill:none|packsum:{packsum.__version__}",
    }
    assert (second["id"], second["selection"], second["status"]) == ("m0", [], "optimal")


def test_oracle_spells_out_the_measure():
    printed = run("oracle", "sample:kettle", "--budget", "2u").stdout
    assert printed.startswith("kettle: ROUGE-2 recall, pooled: 0.")
    assert "(optimal), 2 of 2 utterances" in printed


def test_summarize_needs_no_reference_and_prints_text_as_text(tmp_path):
    said = {"text": "hello\x1b[2J\nthere \ud800", "speaker": "A", "start": 61.5}
    path = save(tmp_path / "in.jsonl", {"id": "m1", "utterances": [said]})
    printed = run("summarize", path, "--system", "lead", "--budget", "9w").stdout
    assert "0  [01:01] A: hello[U+001B][2J there [U+D800]\n" in printed


@pytest.mark.parametrize("solver", ["auto", "cbc", "cpsat"])
@pytest.mark.slow
def test_a_proven_selection_is_the_same_on_every_run(tmp_path, solver):
    spaced = tmp_path / "a folder"
    spaced.mkdir()
    arguments = ["oracle", "sample", "--budget", "100w", "--solver", solver, "--json"]
    runs = [json_lines(run(*arguments, PYTHONHASHSEED=seed, TMPDIR=spaced)) for seed in (1, 2)]
    first, second = ([(line["status"], line["selection"]) for line in lines] for lines in runs)
    assert first == second
    assert {status for status, _ in first} == {"optimal"}
    assert not list(spaced.iterdir())


def test_a_time_limit_is_reported_on_standard_error(tmp_path):
    path = save(tmp_path / "in.jsonl", record(hard_document()))
    result = run("oracle", path, "--budget", "700w", "--time-limit", "0.1", "--json")
    assert json_lines(result)[0]["status"] == "feasible"
    assert "time limit" in result.stderr


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ({"id": "m2", "utterances": ["a"]}, "no reference"),
        ({**GOOD, "id": "m2", "references": ["a", "..."]}, "reference 2 has no words"),
        ({**GOOD, "id": "m2", "utterances": ["", "?"]}, "no words"),
        (GOOD, "repeated id"),
    ],
)
def test_a_bad_record_is_refused_before_any_output(tmp_path, second, cause):
    result = run("oracle", save(tmp_path / "in.jsonl", GOOD, second), "--budget", "3w")
    assert_refused(result, "in.jsonl, line 2", repr(second["id"]), cause)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("oracle missing.jsonl --budget 3w", "missing.jsonl: No such file"),
        ("oracle isci:test --budget 3w", "unknown corpus"),
        ("oracle sample --budget 3w --metric bleu", "unknown metric 'bleu'"),
        ("oracle sample --budget 0w", "above zero"),
        ("oracle sample --budget none", "recall needs a budget"),
        ("oracle sample --budget 3w --time-limit nan", "time limit"),
        ("oracle sample --budget 3w --solver gurobi", "gurobi"),
        ("oracle sample", "--budget"),
        ("summarize sample --budget 3w --system best", "unknown system"),
        ("oracle sample --budget 3w --metric rouge-2:f --ngrams distinct", "recall only"),
        ("oracle sample --budget none --metric wp --solver genetic", "needs a budget"),
        ("oracle sample --budget 3w --metric wp --fill 120%", "fill rule"),
        ("oracle sample --budget 3w --solver cpsat --method charnes-cooper", "does not have"),
        ("oracle sample --budget 9w --metric rouge-1:f --method charnes-cooper", "only wp"),
        ("oracle ~nobody-here/x.jsonl --budget 3w", "No such file"),
        ("fetch cnn", "unknown download"),
    ],
)
def test_bad_arguments(arguments, cause):
    assert_refused(run(*arguments.split()), cause)


@pytest.mark.parametrize(
    ("links", "cause"), [(0, "no links"), (-1, "-1 links"), (0.5, "0.5 links")]
)
def test_wp_needs_whole_links(tmp_path, links, cause):
    path = save(tmp_path / "in.jsonl", {"id": "m7", "utterances": [{"text": "a", "links": links}]})
    assert_refused(run("oracle", path, "--metric", "wp", "--budget", "3w"), "'m7'", cause)


def test_a_fill_rule_that_cannot_be_met(tmp_path):
    path = save(tmp_path / "in.jsonl", GOOD)
    result = run("oracle", path, "--budget", "100w", "--fill", "50%", "--json")
    [line] = json_lines(result)
    assert (line["status"], line["score"], line["bound"]) == ("infeasible", None, None)
    assert "m1: no extract meets the fill rule 50%" in result.stderr


def test_the_command_starts_without_heavy_libraries():
    heavy = "{'numba', 'numpy', 'ortools', 'pandas', 'pooch', 'pulp'}"
    code = f"import sys, packsum.cli; print(*{heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "\n"
