import sqlite3
from contextlib import closing
from dataclasses import replace
from functools import partial
from importlib import metadata
from itertools import permutations
from random import Random

import numpy as np
import pandas as pd
import pytest

import packsum
from packsum.eval.statistics import holm, paired_p_value
from packsum.eval.systems.provenance import find_selection, is_copied
from packsum.oracle.solvers import BuiltIn
from packsum.pipeline.cache import Cache
from packsum.runtime.fingerprint import code_digest
from tests.cases import document, varied_case
from tests.commands import assert_refused, record, run, save

MEETING = document(["Alpha beta.", "...", "Gamma delta!", "Omega"], ["gamma delta alpha beta"])


def row_of(output, meeting=MEETING, metric="rouge-2", budget="4w"):
    report = packsum.evaluate([meeting], metric, budget=budget, systems={"mine": lambda _: output})
    return report.gaps.set_index("system").loc["mine"], report


@pytest.mark.parametrize(
    ("output", "status", "score", "length"),
    [
        ([0, 2], "optimal", 2 / 3, 4),
        (np.array([0, 1, 2]), "optimal", 2 / 3, 4),
        ({2, 0}, "optimal", 2 / 3, 4),
        ([0], "feasible", 1 / 3, 2),
        ([], "feasible", 0, 0),
        ("", "feasible", 0, 0),
        ("ALPHA,  beta gamma\ndelta", "optimal", 2 / 3, 4),
        ([2, 0], "reordered", 1, 4),
        ([0, 0], "reordered", 1 / 3, 4),
        (["Gamma delta!", "Alpha beta."], "reordered", 1, 4),
        ([0, 2, 3], "over-budget", 2 / 3, 5),
        ("gamma delta alpha beta too", "over-budget", 1, 5),
        ("gamma delta alpha", "abstractive", 2 / 3, 3),
        (["gamma delta", "alpha"], "copied", 2 / 3, 3),
        ("beta gamma", "copied", 0, 2),
        ("eta gamma", "abstractive", 0, 2),
    ],
    ids=repr,
)
def test_each_output_gets_its_status_and_is_scored_as_written(output, status, score, length):
    row, report = row_of(output)
    assert (row["status"], row["score"], row["length"]) == (status, score, length)
    assert row["optimum"] == row["bound"] == 2 / 3
    mean = report.summary.set_index("system").loc["mine"]
    assert (mean[status], mean["covered"]) == (1, status in ("optimal", "feasible"))
    assert list(report.summary["system"]) == ["random", "longest", "lead", "mine", "oracle"]


@pytest.mark.parametrize(
    ("metric", "options", "is_covered"),
    [
        ("rouge-1:f", {}, True),
        ("rouge-lsum:f", {}, True),
        ("rouge-1:f+rouge-lsum:r", {}, True),
        ("rouge-2:r", {"ngrams": "utterance"}, True),
        ("wr", {}, True),
        ("rouge-2:r", {}, False),
        ("rouge-l:f", {}, False),
        ("rouge-su4:r", {}, False),
        ("rouge-1:f+rouge-2:f", {}, False),
    ],
)
def test_the_bound_covers_another_order_just_where_order_cannot_matter(metric, options, is_covered):
    passes = False
    for seed in range(12):
        case = replace(varied_case(seed, "wr", fill="none"), unit="u", capacity=3)
        case = replace(case, mode=options.get("ngrams", "text"))
        scores = case.exact_scores(metric)
        best = max(scores, key=scores.get)
        orders = [list(each) for each in permutations(best) if each != best]
        systems = {str(order): lambda _, o=order: o for order in [*orders, [*best[:1]] * 2]}
        report = packsum.evaluate(
            case.document, metric, budget="3u", systems=systems, baselines="none", **options
        )
        *reordered, repeated, _ = report.rows
        assert {row.status for row in reordered} <= {"optimal" if is_covered else "reordered"}
        assert repeated.status == "reordered" or not best
        passes |= any(row.score != row.bound for row in reordered)
    assert passes != is_covered


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("c d e", True),
        ("c d e|a", True),
        ("p q a b c", True),  # Two utterances, with no break between them.
        ("b c d e f g h i j k p q", True),
        ("b c d e f g h i j p q", False),
        ("d ef g", True),
        ("b c d e f g h i j k z", False),
        ("c e", False),
    ],
)
def test_copied_text_is_made_of_sentences_and_long_runs(text, expected):
    utterances = [each.split() for each in [b"a b c", b"d e f g h i j k l m n o", b"", b"p q"]]
    assert is_copied([each.split() for each in text.encode().split(b"|")], utterances) == expected


def test_none_of_matchsum_is_abstractive(real_data):
    systems, news = {"m": real_data("news-100-matchsum.jsonl")}, real_data("news-100.jsonl")
    report = packsum.evaluate(news, budget="3u", systems=systems, baselines="none", oracle=False)
    assert list(report.summary.loc[0, ["copied", "abstractive"]]) == [26, 0]


def test_an_extract_that_stops_short_is_compared_with_its_equals():
    linked = [
        packsum.Utterance(text, links=links) for text, links in [("a", 4), ("b c", 1), ("d", 0)]
    ]
    meeting = packsum.Document("m", tuple(linked))
    row, report = row_of([1], meeting, "wp", "4w")
    assert (row["score"], row["bound"], row["status"]) == (1, 5 / 2, "feasible")
    assert "fill:2+" in row["signature"]
    assert report.gaps.set_index("system").loc["oracle", "bound"] == 5 / 3
    with pytest.raises(packsum.InputError, match="not an extract"):
        row_of("other words", meeting, "wp")


def test_a_function_sees_no_reference_and_may_ask_for_the_budget():
    def mine(document, budget):
        assert not document.references
        assert not any(utterance.links for utterance in document.utterances)
        return budget.pack(range(len(document.utterances)))

    scores = packsum.evaluate(packsum.load("sample"), budget="50w", systems=[mine]).summary
    assert (
        scores.set_index("system").loc["mine", "score"]
        == scores.set_index("system").loc["lead", "score"]
    )


@pytest.mark.parametrize(
    "output",
    [
        [4],
        [-1],
        [0.0],
        [True],
        None,
        [0, "a"],
        [1, 0, 1, 0],
        np.where([1, 0, 1]),
        np.array([[0], [2]]),
    ],
    ids=repr,
)
def test_a_bad_output_is_named(output):
    with pytest.raises(packsum.InputError, match="system 'mine', document 'd'"):
        row_of(output)


@pytest.mark.parametrize(
    "function",
    [
        lambda d, b: [b.capacity - 2],
        lambda d, *, budget: [budget.capacity - 2],
        lambda d, verbose=0, budget=None: [verbose + budget.capacity - 2],
        lambda d, k=2, **others: [k],
        lambda *given: [len(given) + 1],
        partial(lambda d, budget: [budget], budget=2),
        lambda d: ["Gamma <n> delta"],
    ],
)
def test_functions_of_many_shapes(function):
    report = packsum.evaluate(MEETING, budget="4w", systems={"mine": function})
    assert report.rows[3].output.trials == [(2,)]


def test_finding_an_extract_in_a_text_equals_brute_force():
    for seed in range(300):
        rng = Random(seed)
        utterances = [rng.choices("ab", k=rng.randint(1, 3)) for _ in range(5)]
        lengths, tokens = (
            [rng.randint(1, 3) for _ in utterances],
            rng.choices("ab", k=rng.randint(0, 5)),
        )
        ways = [
            way
            for size in range(6)
            for way in permutations(range(5), size)
            if [token for j in way for token in utterances[j]] == tokens
        ]
        found = find_selection(tokens, utterances, lengths)
        if ordered := [way for way in ways if list(way) == sorted(way)]:
            assert found in ordered
            assert sum(lengths[j] for j in found) == min(
                sum(lengths[j] for j in w) for w in ordered
            )
        elif found is None:
            assert not ways
        else:
            assert [token for j in found for token in utterances[j]] == tokens


def test_the_paired_test_and_its_correction():
    assert paired_p_value([1, 2, 3, 4, 5, 0]) == 2 / 32
    assert paired_p_value([0, 0]) == 1
    noise = np.random.default_rng(0).normal(size=400)
    shifted = noise - noise.mean() + 1.96 * noise.std() / 20
    assert paired_p_value(shifted) == paired_p_value(shifted) == pytest.approx(0.05, abs=0.01)
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])


class TestCache:
    @pytest.fixture
    def solves(self, tmp_path, monkeypatch):
        monkeypatch.setenv("PACKSUM_CACHE", str(tmp_path))
        calls = []  # Every problem that is not in the cache is first offered to the solver.
        monkeypatch.setattr(BuiltIn, "refusal", lambda *_: calls.append(1))
        return calls

    def gaps(self, meeting=MEETING, **options):
        return packsum.evaluate(meeting, **{"budget": "4w", **options}).gaps.drop(columns="seconds")

    def test_content_and_settings_decide(self, solves):
        assert self.gaps().equals(self.gaps())
        self.gaps(replace(MEETING, id="renamed"), systems=["mmr"])
        assert len(solves) == 1
        self.gaps(replace(MEETING, references=(("alpha beta",),)))
        for other in ({"budget": "3w"}, {"stemmer": "porter"}, {"fill": "full"}, {"cache": False}):
            self.gaps(**other)
        assert len(solves) == 6

    @pytest.mark.parametrize(
        "damage",
        [
            lambda file: file[:5000],
            lambda file: file.replace(b"[0, 2]", b"[0]   "),
            lambda file: file.replace(b"[0, 2]", b"[0\xff 2]"),
            lambda file: file.replace(b"entry TEXT", b"entry (((("),
            lambda file: file[:4096] + b"\xff" * 4096,
            lambda _: b"7" * 200,
            lambda _: b"",
        ],
    )
    def test_a_damaged_file_is_made_again(self, solves, tmp_path, damage):
        first = self.gaps()
        [file] = tmp_path.iterdir()
        file.write_bytes(damage(file.read_bytes()))
        assert first.equals(self.gaps()) and first.equals(self.gaps())
        assert len(solves) == 2

    def test_a_whole_entry_whose_extract_lacks_its_score_is_solved_again(self, solves, tmp_path):
        first, cache = self.gaps(), Cache(tmp_path)
        with closing(sqlite3.connect(cache.path)) as database:
            [(key,)] = database.execute("SELECT lower(hex(key)) FROM optima")
        cache.put({key: cache.get([key])[key]._replace(selection=(1,))})
        assert first.equals(self.gaps())
        assert len(solves) == 2

    @pytest.mark.parametrize("library", ["nltk", "PyStemmer", "regex"])
    def test_another_version_of_what_tokenizes_or_stems_finds_nothing(self, solves, library):
        self.gaps()
        version = metadata.version
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(
                metadata, "version", lambda name: "0" if name == library else version(name)
            )
            code_digest.cache_clear()
            self.gaps()
        code_digest.cache_clear()
        assert len(solves) == 2

    def test_an_unproven_answer_is_not_kept(self, solves, tmp_path):
        self.gaps(solver="exhaustive", time_limit=1e-9)
        assert not list(tmp_path.iterdir())

    def test_a_folder_that_cannot_be_written_costs_only_time(self, solves, tmp_path, monkeypatch):
        (tmp_path / "file").touch()
        monkeypatch.setenv("PACKSUM_CACHE", str(tmp_path / "file"))
        assert self.gaps()["status"].iloc[-1] == "optimal"


class TestCommand:
    @pytest.fixture
    def arguments(self, tmp_path):
        documents = save(tmp_path / "in.jsonl", record(MEETING), record(replace(MEETING, id="e")))
        return ["evaluate", documents, "--budget", "4w", "--out", tmp_path / "out", "--system"]

    def test_files_of_selections_and_texts(self, arguments, tmp_path):
        picks = save(
            tmp_path / "picks.jsonl",
            {"id": "e", "summary": ["omega"]},
            {"id": "d", "selection": [0]},
        )
        (tmp_path / "lines.txt").write_bytes(b"\xef\xbb\xbfalpha beta\r\n\r\n\r\n")
        result = run(
            *arguments, picks, "--system", f"other={tmp_path / 'lines.txt'}", "--budget", "1u"
        )
        assert result.returncode == 0, result.stderr
        assert "ROUGE-2 recall, pooled" in result.stdout
        gaps = (
            pd.read_csv(tmp_path / "out" / "gaps.csv")
            .set_index(["condition", "system"])
            .sort_index()
        )
        assert list(gaps.loc[("rouge-2:r 4w", "picks"), "length"]) == [2, 1]
        assert list(gaps.loc[("rouge-2:r 1u", "other"), "status"]) == ["optimal", "feasible"]
        written = {path.name for path in (tmp_path / "out").iterdir()}
        assert {"summary.csv", "comparisons.csv", "table.tex", "table.md", "report.html"} < written

    @pytest.mark.parametrize(
        ("name", "lines", "cause"),
        [
            ("s.jsonl", [("d", [0])], "no output for the document 'e'"),
            ("s.jsonl", [("d", [0]), ("x", [0])], "line 2, document 'x': the input has no"),
            ("s.jsonl", [("d", [0]), ("d", [0])], "line 2, document 'd': repeated id"),
            ("s.jsonl", [("d", [0]), ("e", [4])], "line 2, document 'e': 4 is not an index"),
            ("s.jsonl", [("d", ["0"]), ("e", [0])], "list of numbers"),
            ("s.out", [("d", [0])], "no output for the document 'e'"),
        ],
    )
    @pytest.mark.slow
    def test_a_faulty_file_is_refused(self, arguments, tmp_path, name, lines, cause):
        path = save(tmp_path / name, *({"id": i, "selection": s} for i, s in lines))
        assert_refused(run(*arguments, path), name, cause)
        assert not list((tmp_path / "out").iterdir())

    @pytest.mark.parametrize(
        ("content", "cause"),
        [
            ("a\nb\nc\n", "3 lines for 2 documents"),
            ("e\tomega\nd\talpha\n", "like a table"),
            ("id,summary\nd,alpha\n", "like a table"),
            ("[0, 2]\n3\n", "like lists of indices"),
            ('[\n {"id": "d", "summary": "a"}\n]', "no output for the document 'e'"),
        ],
    )
    def test_what_is_not_prose_is_not_scored_as_prose(self, tmp_path, content, cause):
        (tmp_path / "s.txt").write_text(content)
        with pytest.raises(packsum.InputError, match=cause):
            packsum.evaluate(
                [MEETING, replace(MEETING, id="e")], budget="4w", systems=[tmp_path / "s.txt"]
            )

    @pytest.mark.slow
    @pytest.mark.parametrize(
        ("name", "options"),
        [
            ("news-100.jsonl", "--metric rouge-2:f --metric rouge-lsum:f --budget 3u"),
            ("scitldr-test.jsonl", "--metric rouge-1:f --multi-ref best --budget 1u"),
            ("qmsum-test.jsonl", "--metric rouge-2 --budget 100w"),
        ],
    )
    def test_real_files_go_to_a_report_in_one_command(self, real_data, tmp_path, name, options):
        system = ["--system", real_data("news-100-matchsum.jsonl")] * name.startswith("news")
        result = run("evaluate", real_data(name), *options.split(), *system, "--out", tmp_path)
        assert result.returncode == 0, result.stderr
        summary = pd.read_csv(tmp_path / "summary.csv")
        assert (summary["proven"] == summary["documents"]).all()
        assert (tmp_path / "report.html").exists()
