"""Files of results as people keep them, and as they might be wrong."""

import gzip
import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import packsum
from packsum.api import verify
from tests import commands
from tests.cases import document

VERSION_1 = Path(__file__).parents[1] / "version_1"
TEXTS = ["red fox ran far", "red fox hid", "ran far off", "it rained today"]
FOX = document(TEXTS, ["red fox hid ran far off today"], name="fox")
OWL = document(["an owl sat", "the owl flew home", "um it was dark"], ["the owl flew"], name="owl")


def labels(*documents, budget="6w", **options):
    return list(packsum.label(documents or (FOX, OWL), budget=budget, jobs=1, **options))


def verified(source, results, **options):
    return verify(source, results, jobs=1, progress=False, **options)


def failure(source, line, **options):
    result = verified(source, [line], **options)
    assert not result
    [check] = result.failures
    return f"{check.verdict}: {check.reason}"


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"top": 50},
        {"top": "ties", "solver": "subsets"},
        {"keep_fields": True, "solver": "exhaustive"},
        {"preset": "rouge-score", "budget": "100%r", "fill": "full"},
    ],
)
def test_true_labels_are_confirmed(options):
    result = verified([FOX, OWL], labels(**options))
    assert (result.confirmed, result.failures, result.passed) == (2, [], True)
    assert ("top misses" in str(result)) == ("top" in options)


def test_each_line_has_its_own_signature():
    results = [packsum.solve(FOX, metric, budget="2u") for metric in ("rouge-1", "rouge-2:f")]
    results.append(packsum.solve(OWL, budget="5w", fill="100%"))
    summary = "3 confirmed (2 optimal, 1 infeasible), 0 refuted, 0 undecided"
    assert str(verified([FOX, OWL], results)) == summary


def test_labels_of_version_1():
    assert verified(VERSION_1 / "documents.jsonl", VERSION_1 / "labels.jsonl").confirmed == 3


def test_version_1_is_not_refuted_for_its_separators():
    line = json.loads((VERSION_1 / "labels.jsonl").read_text().splitlines()[1])
    text = document(["a b", "c <n> d"], ["c d"], name="owls")
    assert failure([text], line | {"digest": None}).startswith("undecided: its extract scores")


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"score": 1.9, "bound": 1.9}, "its extract scores 1.83"),
        ({"score": float("nan")}, "not None"),
        ({"bound": 2}, "its bound is not its score"),
        ({"bound": None}, "its bound is not its score"),
        ({"status": "feasible", "bound": 1}, "its own extract passes its bound"),
        ({"status": "infeasible"}, "and yet has an extract"),
        ({"selection": [0, 1]}, "over the budget: 7 for 6"),
        ({"selection": [1, 1]}, "ascending indices from 0 to 3"),
        ({"selection": [-3, 2]}, "ascending indices"),
        ({"selection": [1, 4]}, "ascending indices"),
        ({"length": 5}, "length is 6, not 5"),
        ({"labels": [1, 0, 1, 0]}, "labels is wrong"),
        ({"soft_labels": [0, 1, 1, 0]}, "soft_labels are not"),
        ({"top": 3}, "no list of extracts"),
        ({"top": lambda top: top[1:]}, "does not start with its extract"),
        ({"top": lambda top: [top[0], top[2], top[1]]}, "not in order"),
        ({"top": lambda top: [top[0], *top]}, "twice"),
        ({"top": lambda top: [top[0], top[1] | {"score": 1.5}]}, "extract 2 of top scores"),
    ],
)
def test_a_false_field_is_refuted(change, reason):
    [line] = labels(FOX, top=3)
    line |= {key: value(line[key]) if callable(value) else value for key, value in change.items()}
    found = failure([FOX], line)
    assert found.startswith("refuted")
    assert reason in found


@pytest.mark.parametrize(
    "change",
    [{"score": "high"}, {"selection": [True, 2]}, {"selection": None}, {"status": ["optimal"]}],
)
def test_a_field_that_cannot_be_read_is_undecided(change):
    assert failure([FOX], labels(FOX)[0] | change).startswith("undecided")


def test_results_that_pandas_saved_again(tmp_path):
    documents = [replace(FOX, id="7"), replace(OWL, id="8")]
    table = pd.DataFrame(labels(*documents, top=3)).astype({"id": int, "length": float})
    table["selection"] = [np.array(each, float) for each in table["selection"]]
    table.to_json(tmp_path / "labels.json", orient="records", indent=1)
    assert verified(documents, tmp_path / "labels.json").confirmed == 2
    assert verified(documents, table.to_dict("records")).confirmed == 2


def test_a_heuristic_confirms_no_optimum_and_is_refuted_if_it_claims_one():
    [line] = labels(FOX, solver="greedy", budget="2u")
    assert (
        failure([FOX], line) == "undecided: its score is right, but it claims no optimum or bound"
    )
    claim = line | {"status": "optimal", "bound": line["score"]}
    assert failure([FOX], claim).startswith("refuted: the extract [1, 2] beats it")


def test_the_wrong_input():
    [line] = labels(FOX)
    assert "no document with this id" in failure([OWL], line)
    assert "input may be wrong" in failure([replace(OWL, id="fox")], line)
    alike = replace(FOX, utterances=[*TEXTS[:3], "it snowed today"])
    assert failure([alike], line).startswith("undecided: it holds on this text, but its digest")
    assert str(verified([alike], [line], digests=False)).endswith(
        "0 undecided; not checked: digests"
    )
    assert "has nrefs:1, where" in failure([replace(FOX, references=FOX.references * 2)], line)


@pytest.mark.parametrize("top", [None, 40])
def test_repeated_ids_in_any_order(top):
    documents = [replace(FOX, utterances=TEXTS[n:] + TEXTS[:n]) for n in (0, 1, 2, 0, 3)]
    lines = labels(*documents, top=top)
    assert verified(documents, lines[::-1]).confirmed == 5
    assert "documents with no line (3)" in str(verified(documents, [lines[4], lines[1]]))
    assert "that of none" in failure(documents[:4], lines[4])
    assert "no digest to tell" in failure(documents, lines[0] | {"digest": None})


def test_a_false_line_among_repeated_ids_is_refuted():
    documents = [FOX, replace(FOX, utterances=TEXTS[::-1])]
    assert failure(documents, labels(*documents)[1] | {"score": 0}).startswith("refuted")


def test_a_file_as_people_save_it(tmp_path):
    source = commands.save(tmp_path / "in.jsonl", commands.record(FOX), 7, commands.record(OWL))
    fox, error, owl = map(json.dumps, packsum.label(source, budget="6w", skip_bad=True, jobs=1))
    results = tmp_path / "labels.jsonl.gz"
    results.write_bytes(gzip.compress(f"\ufeff{owl}\r\n\r\n{error}\r\n{fox}".encode()))
    assert str(verified(source, results)).endswith("not checked: lines for bad records (1)")
    assert verified(source, results).confirmed == 2

    results.write_text(f"{fox}\n\n[]\n{{}}\n{owl[:50]}")
    result = verified(source, results)
    assert (result.confirmed, result.undecided, result.passed) == (1, 3, False)
    assert [each.line for each in result.failures] == [3, 4, 5]

    for empty in "", "\n", error:
        results.write_text(empty)
        with pytest.raises(packsum.InputError, match="no results to check"):
            verified(source, results)


@pytest.mark.parametrize("options", [{"clean": True}, {"language": "de"}, {"split": True}])
def test_the_signature_says_how_to_read_the_input(options):
    records = [{"id": "a", "text": ["Um, the owl sat. It flew.", "Dark."], "summary": ["It flew."]}]
    lines = list(packsum.label(records, budget="1u", jobs=1, **options))
    lines += packsum.label(records, budget="1u", jobs=1)
    assert lines[0]["signature"] != lines[1]["signature"]
    assert verified(records, lines).confirmed == 2
    assert "its signature has" in failure(iter(records), lines[0])
    assert verified(iter(records), lines[:1], **options).passed


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("|fill:", "|novel:yes|fill:", "has novel:yes, where this input and these options give no"),
        ("|fill:", "|budget:1u|fill:", "not one that packsum writes"),
        ("|ngrams:text", "", "has no ngrams"),
        ("rouge-1:f+", "this:s+", "metric this:s+rouge-2:f is not built in"),
        ("tok:unicode", "tok:this:s", "tokenizer this:s is not built in"),
        ("stem:none", "stem:porter:{}", "is not built in; name its file"),
        ("budget:6w", "budget:6x", "cannot read the budget"),
        ("refs:given", "refs:linked", "has refs:linked"),
    ],
)
def test_a_signature_is_not_trusted(old, new, reason, tmp_path):
    (forms := tmp_path / "forms.exc").write_text("ran run\n")
    line = packsum.solve(FOX, "rouge-1:f+rouge-2:f", budget="6w").to_dict()
    line["signature"] = line["signature"].replace(old, new.format(forms))
    found = failure([FOX], line)
    assert found.startswith("undecided")
    assert reason in found
    assert "this" not in sys.modules


def test_the_users_own_tokenizer_must_be_given_again():
    def letters(text):
        return list(text.replace(" ", ""))

    own, plain = labels(FOX, tokenizer=letters, budget="2u")[0], labels(FOX)[0]
    assert "pass it to packsum.verify as tokenizer=" in failure([FOX], own)
    assert verified([FOX], [own, plain], tokenizer=letters).confirmed == 2


def test_a_sample_is_drawn_by_its_seed():
    lines = labels(FOX, solver="greedy") * 30

    def drawn(**options):
        return [each.line for each in verified([FOX], lines, **options).failures]

    assert drawn(sample=5) == drawn(sample=5) != drawn(sample=5, seed=1)
    assert len(drawn(sample=5)) == 5
    assert drawn(sample=99) == list(range(1, 31))
    assert "lines outside the sample (25)" in str(verified([FOX], lines, sample=5))


@pytest.mark.parametrize("options", [{"solver": "auto"}, {"sample": 0}, {"time_limit": 0}])
def test_bad_options_are_refused(options):
    with pytest.raises(packsum.InputError):
        verified([FOX], labels(FOX), **options)


@pytest.mark.slow
def test_the_command(tmp_path):
    def run(lines, *options):
        results = commands.save(tmp_path / "results.jsonl", *lines)
        return commands.run("verify", "sample", "--results", results, *options)

    options = "--budget", "40w", "--refs", "extract", "--no-clean", "--json"
    lines = commands.json_lines(commands.run("oracle", "sample", *options))
    good = run(lines)
    assert (good.returncode, good.stdout.split()[:2]) == (0, [str(len(lines)), "confirmed"])

    false = lines[0] | {"selection": [], "score": 0, "bound": 0, "length": 0}
    bad = run([lines[0], false], "--json", "--solver", "scip")
    checks = list(map(json.loads, bad.stdout.splitlines()))
    assert (bad.returncode, [each["verdict"] for each in checks]) == (1, ["confirmed", "refuted"])
    assert checks[1]["better_score"] > 0
    assert "1 refuted" in bad.stderr

    open_ = run([lines[0] | {"id": "\x1b[2J"}])
    assert open_.returncode == 1
    assert open_.stdout.startswith("line 1, document '\\x1b[2J': undecided")
    commands.assert_refused(run([]), "no results")


@pytest.mark.slow
def test_the_search_is_never_loaded():
    code = (
        "import sys; from packsum.api import verify; assert verify(*sys.argv[1:], jobs=1);"
        "print(*sys.modules)"
    )
    files = VERSION_1 / "documents.jsonl", VERSION_1 / "labels.jsonl"
    loaded = subprocess.check_output([sys.executable, "-c", code, *files], text=True).split()
    assert "packsum.oracle.mip.ratio_sums" in loaded
    for name in "auto", "optimize", "lagrangian", "subsets.ranking", "objectives.merging":
        assert f"packsum.oracle.{name}" not in loaded
