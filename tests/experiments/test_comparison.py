import json
import math
import signal
import subprocess
import time

import pandas as pd
import psutil
import pytest
from click.testing import CliRunner

import packsum
from packsum import InputError, SolverError
from packsum.corpora import CORPORA
from packsum.experiments.bench import families
from packsum.experiments.bench.workloads import FIRST_SET, SECOND_SET
from packsum.experiments.compare_solvers import Comparison, compare, compare_solvers
from packsum.experiments.comparison.entrants import Entrant, entrants_of
from packsum.experiments.comparison.journal import Journal, keys_of
from packsum.experiments.comparison.results import performance_ratios
from packsum.experiments.comparison.running import Runner, cases_of
from packsum.experiments.comparison.runs import FAILED, OVERRUN, REFUSED, Job, Run, stamp
from packsum.experiments.comparison.suites import FAMILIES, HALVES, SUITES
from packsum.oracle.solvers import SOLVERS
from packsum.pipeline.goal import Goal
from tests.cases import random_case
from tests.commands import command, record, run, save
from tests.eval.report.reports import program
from tests.experiments import rivals

MODULE = "packsum.experiments.compare_solvers"
ONE_PROBLEM = "--suite", "tiny", "--corpus", "sample:kettle", "--conditions", "rouge-2"


@pytest.fixture(scope="module")
def cases():
    return cases_of(SUITES["tiny"][:1])


def entrant(name, *, exact=False):
    return Entrant(name, name, name, is_own=not exact, exact=exact)


def found(score, bound=None, seconds=1.0, **more):
    return Run("optimal" if score == bound else "feasible", "", score, bound, seconds, **more)


def scripted(cases, answers, ladder=(), later=None):
    """`answers` has each entrant's runs at 10 s, and `later` those by name and other limit."""

    class Scripted(Runner):
        def run(self, jobs, action=""):
            return [(job, script(job)[cases.index(job.case)]) for job in jobs]

    def script(job):
        return answers[job.entrant] if job.limit == 10 else later[job.entrant.name, job.limit]

    jobs = [Job(each, case, 10) for each in answers for case in cases]
    return Comparison(Scripted().compare(jobs, ladder), shift=1)


def test_the_table_counts_what_falls_short_as_the_limit(cases):
    comparison = scripted(
        cases,
        {
            entrant("a", exact=True): [found(0.5, 0.5, 1), found(0.5, 0.5, 3), found(0.4, 0.8, 10)],
            entrant("b"): [found(0.5, None, 7), found(0.25), Run(FAILED, "no")],
            entrant("c"): [found(0.5, 0.5, 12), Run(REFUSED, "no"), found(0.4, None, 10.1)],
        },
    )
    a, b, c = comparison.solvers.to_dict("records")
    counts = [[row[k] for k in ("proved", "reached", "failed", "refused")] for row in (a, b, c)]
    assert counts == [[2, 3, 0, 0], [0, 1, 1, 0], [0, 1, 0, 1]]
    assert a["seconds_to_prove"] == pytest.approx((2 * 4 * 11) ** (1 / 3) - 1)
    assert b["seconds_to_reach"] == pytest.approx((8 * 11 * 11) ** (1 / 3) - 1)
    assert math.isnan(b["seconds_to_prove"])
    assert c["seconds_to_reach"] == pytest.approx(10)
    assert [row["mean_gap"] for row in (a, b, c)] == [0, 0.5, 0]
    ratios = performance_ratios(comparison.seconds_to("reached"))
    assert ratios["b"].tolist() == [7, math.inf, math.inf]
    assert comparison.gaps["percent_of_optimum"].tolist()[:3] == [100, 100, 50]
    assert "proven on 2 of 3 problems" in str(comparison)


def test_a_false_bound_fails_its_own_solver_alone(cases):
    exact, boaster = entrant("exact", exact=True), entrant("boaster")
    comparison = scripted(
        cases,
        {
            exact: [found(0.5, 0.5), found(0.2, 0.9), found(0.2, 0.9)],
            boaster: [found(0.4, 0.4), found(0.3, 0.3), found(0.3, 0.3)],
        },
        later={("auto", 60): [None, found(0.6, 0.6), found(0.3, 0.7)]},
    )
    rows = comparison.gaps.query("system == 'boaster'")
    assert rows["status"].tolist() == [FAILED, FAILED, "feasible"]
    assert "auto reached 0.6" in rows["cause"].iloc[1]
    assert rows["bound"].tolist() == [0.5, 0.6, 0.7]
    assert "No built-in solver confirms 1 of the bounds of boaster" in str(comparison)
    comparison.checked.require_sound()

    answers = {exact: [found(0.5, 0.5)], boaster: [found(0.6)]}
    refuted = scripted(cases[:1], answers, later={("auto", 60): [found(0.6, 0.6)]})
    assert refuted.gaps["status"].tolist() == [FAILED, "optimal"]
    with pytest.raises(SolverError, match=r"exact on .*boaster reached 0\.6"):
        refuted.checked.require_sound()


def test_the_gap_against_time_is_from_reports_or_else_from_shorter_runs(cases):
    reported = found(0.4, None, 9, progress=[(2, 0.2, None), (3, 0.4, None)])
    comparison = scripted(
        cases[:2],
        {
            entrant("a", exact=True): [found(0.4, 0.4, 5), found(0.4, 0.4, 0.5)],
            entrant("b"): [reported, reported],
            entrant("c"): [found(0.4, None, 5), found(0.4, None, 5)],
        },
        ladder=[1, 100],
        later={
            ("a", 1): [found(0.1, 0.8, 1.25)],
            ("c", 1): [Run(FAILED, OVERRUN), found(0.1, 0.1)],
        },
    )
    seconds, gaps = comparison.gap_curve("a", "primal_gap")
    assert (seconds.tolist(), gaps.tolist()) == ([0.5, 1.25, 5], pytest.approx([0.5, 0.375, 0]))
    assert comparison.gap_curve("b", "primal_gap")[1].tolist() == [0.75, 0.5, 0.25, 0]
    assert comparison.seconds_to("reached")["b"].tolist() == [3, 3]
    assert comparison.gaps["status"].tolist()[-2:] == ["optimal", FAILED]
    assert comparison.gap_curve("c", "primal_gap")[1].tolist() == [0.5]


def test_the_journal_forgets_failures_damage_and_changed_code(tmp_path):
    (code := tmp_path / "helper.py").write_text("1")
    journal, stamps = Journal(tmp_path), {str(code): stamp(str(code))}
    journal.put("failed", Run(FAILED), stamps)
    journal.put("edited meanwhile", found(1), {str(code): stamp(str(code), before=0)})
    journal.put("cut", found(1), stamps)
    (path,) = tmp_path.glob(".*")
    path.write_bytes(path.read_bytes()[:-9])
    Journal(tmp_path).put("whole", found(0.5), stamps)
    kept = map(Journal(tmp_path).get, ["failed", "edited meanwhile", "cut", "whole"])
    assert [each and each.score for each in kept] == [None, None, None, 0.5]
    code.write_text("22")
    assert Journal(tmp_path).get("whole") is None


def test_a_key_changes_with_the_solver_the_problem_and_the_settings(cases):
    job = Job(Entrant.of("genetic"), cases[0], 10)
    others = [
        job._replace(entrant=Entrant.of(SOLVERS["genetic"].tuned(iterations=9))),
        *(job._replace(entrant=Entrant.of(lambda _, k=k: [k])) for k in (1, 2)),
        job._replace(case=cases[0]._replace(document=cases[1].document)),
        job._replace(case=cases[0]._replace(goal=Goal.parse("rouge-2", "41w"))),
        job._replace(limit=11),
        job._replace(seed=1),
    ]
    same, *keys = keys_of([job._replace(entrant=Entrant.of("Genetic")), job, *others])
    assert (same, len(set(keys))) == (keys[0], len(keys))


def test_each_solver_enters_once_under_a_name_of_its_own():
    def auto(problem):
        return []

    given = [auto, "greedy", "Greedy", SOLVERS["greedy"].tuned(removed=2)]
    names = [each.name for each in entrants_of(given, None)]
    assert names == ["auto", "auto (2)", "greedy", "greedy (4)"]


@pytest.mark.parametrize(
    "wrong",
    [{"suite": "x"}, {"shift": 0}, {"ladder": [math.nan]}, {"seeds": 0}, {"method": "dinkelbach"}],
)
def test_bad_settings_are_refused_first(wrong):
    with pytest.raises(InputError):
        compare("greedy", **{"suite": "tiny", **wrong})


def test_the_held_out_meetings_are_in_nothing_else():
    def meetings(corpora):
        parts = [each.split(":") for each in corpora if ":" in each]
        return {
            meeting
            for name, part in parts
            for meeting in CORPORA[name].splits().get(part, part.split(","))
        }

    others = [row.corpus for row in (*SUITES["all"], *SUITES["papers"], *FIRST_SET, *SECOND_SET)]
    held_out = meetings(HALVES["second"])
    assert held_out <= meetings(["ami:all", "icsi:all"])
    assert not held_out & meetings([*others, *HALVES["first"], "ami:ES2014b,TS3007c"])
    assert len(SUITES["all"]) == 3 * len(FAMILIES)


def test_a_file_with_its_own_metric_and_budgets(tmp_path):
    path = save(tmp_path / "in.jsonl", record(random_case(1).document))
    options = [
        "--metric",
        "rouge-1:f",
        "--budgets",
        "2u,none",
        "--solvers",
        "greedy",
        "--jobs",
        "1",
    ]
    arguments = ["--out", str(tmp_path), "--input", str(path), *options]
    CliRunner().invoke(compare_solvers, arguments, catch_exceptions=False)
    gaps = pd.read_csv(tmp_path / "gaps.csv")
    assert gaps["condition"].tolist() == ["1 at 2u", "1 at none"] * 2
    assert gaps["system"].tolist() == ["auto", "auto", "greedy", "greedy"]
    best = packsum.solve(packsum.load(path)[0], "rouge-1:f", budget="2u")
    assert gaps["optimum"][0] == pytest.approx(best.score)


@pytest.mark.slow
def test_the_built_in_solvers(brief_evolution, tmp_path):
    solvers = ["auto", "cbc", "genetic"]
    compare(solvers, corpus="sample", conditions=["1", "6"], ladder=[], jobs=1, out=tmp_path)
    gaps = pd.read_csv(tmp_path / "gaps.csv").set_index("system")
    assert gaps.groupby("system")["proved_itself"].sum().tolist() == [6, 6, 0]
    assert gaps.loc["genetic", "own_bound"].isna().all()
    assert (gaps.loc["cbc", "own_bound"] == gaps.loc["cbc", "score"]).all()
    assert (gaps.loc["cbc", "variables"] > 100).all()
    assert "ngrams:distinct" in gaps["signature"].iloc[0]
    assert len(pd.read_csv(tmp_path / "runs.csv")) == 6 * 5
    assert "numba" in json.loads((tmp_path / "machine.json").read_text())
    for plot in ("proofs", "genetic", "profile", "progress"):
        assert (tmp_path / f"{plot}.png").read_bytes().startswith(b"\x89PNG")


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.slow
def test_each_fault_is_its_solvers_alone(tmp_path):
    causes = {
        "everything": "breaks the budget",
        "boastful": "a false bound",
        "raising": "out of ideas",
        "crashing": "its process died",
        "endless": "overran",
        "Choosy": "too long for me",
        "anytime": "",
    }
    solvers = ",".join(f"{rivals.__file__}:{name}" for name in causes)
    options = "--solvers", solvers, "--time-limit", 1, "--grace", 2, "--ladder", "none"
    result = run(*ONE_PROBLEM, *options, "--out", "out", module=MODULE, cwd=tmp_path)
    assert (result.returncode, "chatter" in result.stdout) == (0, False), result.stderr
    gaps = pd.read_csv(tmp_path / "out" / "gaps.csv", keep_default_na=False)
    assert gaps["status"].tolist() == ["optimal", *[FAILED] * 5, REFUSED, "feasible"]
    for cause, given in zip(causes.values(), gaps["cause"][1:], strict=True):
        assert cause in given
    assert all(is_gone(int((tmp_path / f"{n}.pid").read_text())) for n in ("child", "forked"))
    assert "reported" in pd.read_csv(tmp_path / "out" / "progress.csv")["source"].iloc[-1]


@pytest.mark.slow
def test_it_goes_on_after_a_kill_but_not_after_an_edit(tmp_path):
    (tmp_path / "helper.py").write_text("CHOICE = []")
    (tmp_path / "mine.py").write_text(
        "import os, time\n"
        "def solve(problem):\n"
        "    import helper\n"
        "    open('calls', 'a').write(f'{os.getpid()} {sum(problem.lengths)}\\n')\n"
        "    while os.path.exists('hold') and len(set(open('calls'))) > 1: time.sleep(0.1)\n"
        "    return helper.CHOICE\n"
    )
    options = "--suite", "tiny", "--conditions", "rouge-2", "--solver", "mine:solve", "--jobs", 1
    options += "--ladder", "none"

    def calls():
        path = tmp_path / "calls"
        return (
            {tuple(line.split()) for line in path.read_text().splitlines()} if path.exists() else ()
        )

    def solved_anew():
        (tmp_path / "calls").unlink()
        assert run(*options, module=MODULE, cwd=tmp_path).returncode == 0
        return len(calls())

    (tmp_path / "hold").touch()
    with subprocess.Popen(command(*options, module=MODULE), cwd=tmp_path) as process:
        while len(calls()) < 2 and process.poll() is None:
            time.sleep(0.1)
        process.send_signal(signal.SIGKILL)
    (tmp_path / "hold").unlink()
    assert solved_anew() == 2
    (tmp_path / "helper.py").write_text("CHOICE = ()  # edited")
    assert solved_anew() == 3


@pytest.mark.slow
def test_names_stay_text_and_the_table_stays_on_its_pages(cases, tmp_path):
    names = ["=1+1", r"\input{x} $_^&%#", "[1]", "*", "_模型\x1b", "$\\bad{$", "w" * 60]
    many = [case._replace(family=f"f_{n}", condition=f"c{n}") for n in range(7) for case in cases]
    answers = {entrant(name, exact=True): [found(0.5, 0.5)] * len(many) for name in names}
    comparison = scripted(many, answers)
    comparison.save(tmp_path)
    assert "\x1b" not in str(comparison)
    assert pd.read_csv(tmp_path / "solvers.csv")["system"][0] == "'=1+1"
    page = (
        r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{table}\end{document}"
    )
    (tmp_path / "page.tex").write_text(page)
    latex = [program("pdflatex"), "-halt-on-error", "-interaction=nonstopmode", "page"]
    log = subprocess.run(latex, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert "Overfull" not in log
    assert "too large" not in log


@pytest.mark.slow
def test_the_benchmark_of_families(monkeypatch):
    monkeypatch.setattr(families, "_LIBRARIES", ["cbc"])
    monkeypatch.setattr(families, "_TIME_LIMIT", 1)
    chosen = ["wp", "rouge-l", "rouge-su4"]
    stated, refused, wide = families.rows("sample:kettle", "first", 1, chosen, jobs=1)
    assert {len(row) for row in (stated, refused, wide)} == {len(families.COLUMNS)}
    assert stated[1] == "cbc"
    assert (refused[1], refused[7]) == ("all refuse it", "")
    assert wide[1] == "cbc on arcs"
    assert not wide[7][0].isdigit()
