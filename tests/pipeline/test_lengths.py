"""Budgets in a model's tokens, windows, and constraints in the knapsack."""

import json
import pickle
from dataclasses import replace
from itertools import combinations
from random import Random

import numpy as np
import pytest
from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers

import packsum
from packsum import Document, InputError, Utterance
from packsum.pipeline.goal import Goal
from tests.commands import assert_refused, json_lines, record, run, save
from tests.runtime.test_cluster import dask  # noqa: F401

TEXTS = ["The cat sat.", "A dog barked twice ", "...", " The cat slept, too.\n", "Birds sing."]
DOCUMENT = Document("d", TEXTS, ["The cat slept and the dog barked twice."])


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """Like GPT-2's, but it also cuts, pads and adds a special token."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(vocab_size=290, initial_alphabet=alphabet, show_progress=False)
    tokenizer.train_from_iterator([*TEXTS, *["\n\n"] * 9], trainer)
    plain = Tokenizer.from_str(tokenizer.to_str())
    tokenizer.post_processor = processors.TemplateProcessing("[S] $A", special_tokens=[("[S]", 0)])
    tokenizer.enable_truncation(3)
    tokenizer.enable_padding(length=50)
    path = tmp_path_factory.mktemp("private|place") / "tokenizer.json"
    tokenizer.save(str(path))
    return path, lambda text: len(plain.encode(text))


def knapsack(document, budget, **options):
    goal = Goal.parse("rouge-1", budget, **options)
    return goal.knapsack(goal.tokenize(document))


def given(lengths, **marks):
    """`marks` has the indices of those that are required, or excluded."""
    flags = [{name: j in indices for name, indices in marks.items()} for j in range(len(TEXTS))]
    rows = zip(TEXTS, lengths, flags, strict=True)
    return Document("d", [Utterance(t, length=n, **f) for t, n, f in rows], DOCUMENT.references)


def test_every_extract_has_its_sum_less_one_line_end(saved):
    path, count = saved
    own = Tokenizer.from_file(str(path))
    for tokenizer in path, str(path.parent), own:
        lengths = knapsack(DOCUMENT, "99t", length_tokenizer=tokenizer).lengths
        for selection in [*combinations([0, 1, 3, 4], 2), (0, 1, 3, 4)]:
            spare = sum(lengths[j] for j in selection) - count(
                "\n".join(TEXTS[j] for j in selection)
            )
            assert spare == 1 or (spare > 1 and selection[-1] != 4)
    assert own.truncation["max_length"] == 3


def test_the_result_has_the_joined_count_and_no_path(saved):
    path, count = saved
    options = {"budget": "22t", "length_tokenizer": path}
    for best in packsum.solve(DOCUMENT, **options), packsum.summarize(DOCUMENT, "lead", **options):
        assert 0 < best.to_dict()["joined_length"] == count(best.text) < best.length <= 22
        assert "|budget:22t|len:file-" in best.signature
        assert "private" not in best.signature


def test_a_worker_needs_no_file(saved, tmp_path):
    (path := tmp_path / "copy.json").write_bytes(saved[0].read_bytes())
    goal = Goal.parse("rouge-1", "20t", length_tokenizer=path)
    path.unlink()
    sent = pickle.loads(pickle.dumps(goal))
    assert sent == goal
    assert sent.knapsack(sent.tokenize(DOCUMENT)) == goal.knapsack(goal.tokenize(DOCUMENT))


def test_a_joined_text_that_is_over_is_announced(caplog):
    best = packsum.solve(DOCUMENT, budget="30t", length_tokenizer=lambda t: len(t.split()) ** 2)
    assert best.length <= 30 < best.joined_length
    assert f"d: joined, the extract has {best.joined_length} tokens" in caplog.text


@pytest.mark.parametrize(
    "function",
    [
        str.split,
        lambda text: np.int64(len(text.split())),
        lambda text: np.zeros((1, len(text.split()))),
        lambda text: {"input_ids": text.split(), "attention_mask": []},
    ],
)
def test_a_function_gives_a_count_or_tokens(function):
    assert knapsack(DOCUMENT, "9t", length_tokenizer=function).lengths == (3, 4, 0, 4, 2)


@pytest.mark.parametrize(
    ("document", "tokenizer", "cause"),
    [
        (DOCUMENT, None, "'d': utterance 0 has no \"length\""),
        (given([3, 0, 1, 1, 1]), None, "'d': utterance 1 has words"),
        (given([3, 10**12, 1, 1, 1]), None, "'d': its lengths add up to over"),
        (DOCUMENT, lambda text: 1 / 0, "'d': the length tokenizer raised ZeroDivisionError"),
        (DOCUMENT, lambda text: -1, "'d': the length tokenizer gave -1"),
        (DOCUMENT, str.lower, "neither a count nor tokens"),
        (DOCUMENT, 5, "must be a name"),
        (DOCUMENT, "no/such/tokenizer.json", "No such file"),
        (DOCUMENT, __file__, "cannot read it as a tokenizer.json"),
    ],
)
def test_refusals(document, tokenizer, cause):
    with pytest.raises(InputError, match=cause):
        packsum.solve(document, budget="9t", length_tokenizer=tokenizer)


@pytest.mark.parametrize(
    ("within", "inside"),
    [("10t", 3), ("9t", 2), ("2t", 0), ("100%t", 5), ("50%t", 3), ("11w", 4), ("10w", 3),
     ("4u", 4), ("40%u", 2), ("12b", 1), ("100%r", 3), ("none", 5)],
)  # fmt: skip
def test_a_window_counts_all_that_comes_before(within, inside):
    """The excluded utterance and the one without words take room too."""
    found = knapsack(given([3, 5, 2, 6, 4], excluded=[1]), "50%w", within=within)
    assert found.lengths == (3, 0, 0, 4, 2)[:inside] + (0,) * (5 - inside)
    assert (found.capacity, found.words) == (6, (3, 4, 0, 4, 2))


def test_the_optimum_is_the_best_of_all_allowed_extracts():
    rng = Random(0)
    for _ in range(25):
        lengths = [rng.randint(1, 9) for _ in TEXTS]
        excluded, capacity, window = rng.randrange(5), rng.randint(1, 20), rng.randint(5, 30)
        allowed = [j for j in (0, 1, 3, 4) if j != excluded and sum(lengths[: j + 1]) <= window]
        scores = [
            packsum.score(" ".join(TEXTS[j] for j in each), DOCUMENT.references[0][0])["rouge-2"][
                "r"
            ]
            for size in range(1, 5)
            for each in combinations(allowed, size)
            if sum(lengths[j] for j in each) <= capacity
        ]
        document = given(lengths, excluded=[excluded])
        best = packsum.solve(document, budget=f"{capacity}t", within=f"{window}t")
        assert (best.status, best.score) == ("optimal", pytest.approx(max(scores, default=0)))
        assert set(best.selection) <= set(allowed)
        assert f"|budget:{capacity}t|len:given|within:{window}t|constrained:yes|" in best.signature


def test_what_a_run_does_not_use_changes_no_digest():
    def digest(document, **options):
        [line] = packsum.label([document], "rouge-1", jobs=1, **{"budget": "7w", **options})
        return line["digest"], line["signature"]

    ones = given([1] * 5)
    asked = Document("d", ones.utterances, DOCUMENT.references, query="Why?")
    assert digest(DOCUMENT) == digest(asked, length_tokenizer=len)
    changed = [
        digest(DOCUMENT),
        digest(DOCUMENT, within="2u"),
        *(digest(given([1] * 5, **marks)) for marks in ({"excluded": [0]}, {"excluded": [1]})),
        *(digest(each, budget="7t") for each in (ones, given([2] * 5))),
        *(digest(each, within="7t") for each in (ones, given([2] * 5))),
        *(digest(ones, budget="7t", length_tokenizer=each) for each in (len, str.split)),
    ]
    assert len({each for each, _ in changed}) == len(changed)


def test_a_changed_function_gets_no_cached_answer():
    def optimum(size):
        options = {"budget": "2t", "length_tokenizer": lambda text: size * len(text.splitlines())}
        return packsum.evaluate([DOCUMENT], "rouge-1", baselines="none", jobs=1, **options).rows[0]

    assert optimum(2).score < optimum(1).score


def test_a_missing_length_is_one_bad_line():
    documents = [Document("e", TEXTS, DOCUMENT.references), given([1] * 5)]
    bad, good = packsum.label(documents, budget="2t", skip_bad=True, jobs=1)
    assert ('no "length"' in bad["error"], good["length"]) == (True, 2)


@pytest.mark.slow
def test_the_commands_with_workers(saved, tmp_path):
    path, count = saved
    source = save(tmp_path / "in.jsonl", *({**record(DOCUMENT), "id": n} for n in range(300)))
    options = source, "--budget", "22t", "--within", "4u", "--length-tokenizer", path
    [best, *_] = json_lines(run("oracle", *options, "--json", "--metric", "rouge-1:f+rouge-2:f"))
    lines = json_lines(run("label", *options, "--jobs", 2, "--out", "-"))
    assert {(json.dumps(line["selection"]), line["joined_length"]) for line in lines} == {
        (json.dumps(best["selection"]), count("\n".join(DOCUMENT.sentences(best["selection"]))))
    }
    assert_refused(run("summarize", *options[:3], "--system", "lead"), "--length-tokenizer")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "spare"), [("sentence-transformers/all-MiniLM-L6-v2", 0), ("openai-community/gpt2", 1)]
)
def test_tokenizers_by_name(name, spare):
    best = packsum.summarize(
        packsum.load("sample")[0], "lead", budget="300t", length_tokenizer=name
    )
    tokenizer = Tokenizer.from_pretrained(name)
    tokenizer.no_truncation()
    tokens = len(tokenizer.encode(best.text, add_special_tokens=False))
    assert 290 < tokens == best.joined_length == best.length - spare
    assert f"|len:{name}|" in best.signature


@pytest.mark.slow
def test_dask_workers_count_as_this_process_does(saved, dask):  # noqa: F811
    documents = [replace(given([1] * 5, excluded=[n % 5]), id=str(n)) for n in range(10)]
    for tokenizer in saved[0], lambda text: len(text) // 3:
        options = {"budget": "22t", "within": "90%t", "length_tokenizer": tokenizer}
        here = list(packsum.label(documents, jobs=1, **options))
        assert list(packsum.label(documents, scheduler=dask.address, **options)) == here
