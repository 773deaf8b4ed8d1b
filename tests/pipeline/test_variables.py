"""The table of a model's variables, checked against the text alone."""

import csv
import re

import pytest

from packsum import Document, Utterance
from packsum.pipeline.goal import Goal
from packsum.pipeline.gram_names import concept_names
from packsum.pipeline.model_files import model_writers
from tests.cases import Case, random_case, varied_case
from tests.commands import run


def rows_of(case, folder, method=None, **changes):
    settings = case.settings | changes
    goal, best = Goal.parse(**settings), case.solve(solver="greedy", **changes)
    text = goal.tokenize(case.document)
    for name, write in model_writers("d.lp", text, goal, best, method).items():
        write(folder / name)
    with (folder / "d.variables.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    model = (folder / "d.lp").read_text().partition("Maximize")[2]
    used = set(re.findall(r"\b(?:[a-z_]+_\d[\d_]*|one|t)\b", model))
    assert used <= {row["variable"] for row in rows} and all(row["meaning"] for row in rows)
    return rows


@pytest.mark.parametrize(
    ("metric", "mode"),
    [
        ("rouge-1:f", "text"),
        ("rouge-2", "text"),
        ("rouge-2", "distinct"),
        ("rouge-3", "utterance"),
        ("rouge-3", "text"),
        ("rouge-1+rouge-2", "text"),
        ("rouge-lsum", "text"),
    ],
)
def test_each_row_names_what_the_text_bears_out(tmp_path, metric, mode):
    kinds = set()
    for seed in range(12):
        case = random_case(seed, words=(4, 6))
        if (metric, mode) == ("rouge-3", "text"):  # A program states it if no gram jumps.
            case.texts = [f"{each} w1 w0" for each in case.texts]
        for row in rows_of(case, tmp_path, metric=metric, ngrams=mode):
            kinds.add(kind := row["kind"])
            gram, listed = row["text"].partition(" (")[0], list(map(int, row["utterances"].split()))
            holders = [j for j, text in enumerate(case.texts) if f" {gram} " in f" {text} "]
            if kind == "utterance":
                assert row["text"] == case.texts[listed[0]]
            elif kind == "level" and metric == "rouge-lsum":
                at, number = map(int, re.findall(r" (\d+)", row["text"]))
                assert " ".join(case.references[number]).split()[at] == gram
                assert set(listed) <= set(holders)
            elif kind == "level":
                assert gram and listed == holders, case
            elif kind == "seam" and "2" in metric:
                last, first = gram.split()
                assert case.texts[listed[0]].startswith(first)
                assert any(text.endswith(last) for text in case.texts[: listed[0]])
    assert {"utterance", "level"} <= kinds and ("seam" in kinds or metric + mode != "rouge-2text")


def test_the_variables_of_fill_rules_and_charnes_cooper_have_meanings(tmp_path):
    rows = rows_of(varied_case(3, "wp", fill="full"), tmp_path, "charnes-cooper")
    assert any(row["meaning"].startswith("t times: utterance") for row in rows)


def test_no_text_is_a_formula_or_breaks_a_row(tmp_path):
    texts = ["=SUM(a)", ' @a, "b"\nc', "a é"]
    rows = rows_of(Case(texts, [["a"]], 1, "text", 9, "w"), tmp_path)
    assert [row["text"] for row in rows[:3]] == [f"'{texts[0]}", f"'{texts[1]}", texts[2]]


def test_concepts_are_named_by_who_holds_them():
    utterances = Utterance("a", concepts=("x", "y", "z")), Utterance("b", concepts=("y",))
    text = Goal.parse("rouge-1", "1u").tokenize(Document("d", utterances))
    assert concept_names(text, [(0, 1), (0,), (1,)]) == ["y", "x or z", ""]


@pytest.mark.slow
def test_the_command_saves_a_table_beside_each_model_and_replaces_none_of_the_users(tmp_path):
    arguments = "oracle", "sample:kettle", "--budget", "60w", "--write-model", tmp_path
    (tmp_path / "kettle.variables.csv").write_text("mine")
    assert "is not packsum's" in run(*arguments).stderr
    (tmp_path / "kettle.variables.csv").unlink()
    assert run(*arguments).returncode == 0
    assert "x_0,utterance," in (tmp_path / "kettle.variables.csv").read_text("utf-8")
