"""Required utterances, from the input through the solvers to labels and reports."""

from itertools import combinations
from random import Random

import pytest

import packsum
from packsum import Document, Utterance
from tests.commands import json_lines, run, save
from tests.eval.test_limits import marked


def random_document(rng):
    def sentence(most):
        return " ".join(rng.choices("abcde", k=rng.randint(1, most)))

    marks = rng.choices([{}, {"required": True}, {"excluded": True}], [5, 1, 1], k=6)
    utterances = [Utterance(sentence(4), length=rng.randint(1, 6), **each) for each in marks]
    return Document("d", utterances, [sentence(9) + " a"])


@pytest.mark.parametrize("metric", ["rouge-2:r", "rouge-1:f", "rouge-l:f"])
def test_the_optimum_is_the_best_of_all_allowed_extracts(metric):
    rng, (kind, measure), statuses = Random(metric), metric.split(":"), set()
    for _ in range(20):
        document, capacity, window = random_document(rng), rng.randint(3, 14), rng.randint(12, 30)
        lengths, reference = (
            [each.length for each in document.utterances],
            document.references[0][0],
        )
        free = [
            j for j in range(6) if j not in document.excluded and sum(lengths[: j + 1]) <= window
        ]
        scores = {
            each: packsum.score(" ".join(document.sentences(each)), reference, kind)[kind][measure]
            for size in range(7)
            for each in combinations(free, size)
            if sum(lengths[j] for j in each) <= capacity and set(each) >= set(document.required)
        }
        best = packsum.solve(document, metric, budget=f"{capacity}t", within=f"{window}t")
        statuses.add(best.status)
        assert best.status == ("optimal" if scores else "infeasible")
        if scores:
            assert best.score == scores[best.selection] == max(scores.values())
    assert len(statuses) == 2


def test_every_system_keeps_to_the_constraints():
    systems = ["icsi", "concept", "mmr", "bertsum", "greedy", "oracle:rouge-2"]
    report = packsum.evaluate([marked([4], [0])], "rouge-1", budget="6w", systems=systems, jobs=1)
    for row in report.rows:
        assert row.status in ("optimal", "feasible")
        assert all(4 in trial and 0 not in trial for trial in row.output.trials)
        assert row.optimum == row.bound == 2 / 7


@pytest.mark.parametrize("solver", ["auto", "greedy", "bertsum"])
def test_required_utterances_that_cannot_fit(solver, caplog):
    cause = "the required utterances have 7 words, and the budget allows 6"
    assert packsum.solve(marked([0, 2]), budget="6w", solver=solver).status == "infeasible"
    assert f"d: {cause}" in caplog.text
    [line] = packsum.label([marked([0, 2])], budget="6w", solver=solver, jobs=1)
    assert (line["status"], line["cause"], sum(line["labels"])) == ("infeasible", cause, 0)


@pytest.mark.slow
def test_an_infeasible_document_goes_through_the_commands(tmp_path):
    def record(name, text):
        utterances = ["the cat sat", {"text": text, "required": "yes"}, "a dog ran"]
        return {"id": name, "utterances": utterances, "references": ["the cat ran"]}

    source = save(tmp_path / "in.jsonl", record("a", "uh um"), record("b", "it rained"))
    options = source, "--budget", "5w", "--clean"
    result = run("oracle", *options, "--json")
    assert [(line["status"], line["selection"]) for line in json_lines(result)] == [
        ("infeasible", []),
        ("optimal", [0, 1]),
    ]
    cause = "the required utterance 1 has no words left after cleanup"
    assert f"a: {cause}" in result.stderr
    systems = [f"--system={name}" for name in ("mmr", "first-words", "bertsum", "greedy")]
    result = run("evaluate", *options, *systems, "--out", tmp_path / "report", "--jobs", 1)
    assert result.returncode == 0, result.stderr
    assert cause in " ".join(result.stdout.split())
    assert cause in (tmp_path / "report" / "report.html").read_text()


def test_concepts_that_were_set_aside_are_refused():
    utterances = [{"text": "One. Two.", "concepts": ["a"]}, {"text": "Three.", "concepts": ["b"]}]
    for record, options, cause in [
        ({"utterances": utterances}, {"split": True}, "cannot be split"),
        ({"utterances": utterances, "concept_weights": {"a": "x"}}, {}, "must give 'a' a number"),
        ({"utterances": utterances, "concept_weights": {"a": float("nan")}}, {}, "weighs nan"),
    ]:
        with pytest.raises(packsum.InputError, match=f"document '1': .*{cause}"):
            packsum.solve(packsum.load([record], **options)[0], "concepts", budget="1u")


def test_order_never_counts_for_a_function():
    def first(document, selection):
        return selection[0] if selection else 0

    systems = {"backwards": lambda document: [4, 1]}
    report = packsum.evaluate(
        [marked()], first, budget="2u", systems=systems, baselines="none", jobs=1
    )
    assert (report.rows[0].status, report.rows[0].score) == ("feasible", 1)
