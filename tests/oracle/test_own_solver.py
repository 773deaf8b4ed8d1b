"""The user's own solver: the ways to name one, what it is given, and the checks on its answer."""

import functools
import json
import os
import pickle
import signal
import subprocess
import sys
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

import packsum
from packsum.oracle.own.answers import Answer
from packsum.oracle.params import Settings
from packsum.oracle.solvers import SOLVERS, Solver, find_solver
from packsum.problem import Reason, Solution
from packsum.runtime.deadline import Deadline
from tests.cases import MODES, Case, Claiming, varied_case

TEXTS = ["red fox ran far", "red fox hid", "ran far off", "it rained today"]
FOX = Case(TEXTS, [["red fox hid, ran far off today"]], 1, "text", 6, "w")
RECORD = {"id": "fox", "sentences": TEXTS, "summary": FOX.references[0][0]}


def try_all(problem):
    every = (c for k in range(problem.size + 1) for c in combinations(range(problem.size), k))
    best = max(filter(problem.allows, every), key=problem.value)
    return best, float(problem.value(best))


def on_scipy(problem):
    from scipy.optimize import milp

    best = problem.start
    while True:
        program = problem.program(to_beat=best)
        result = milp(
            -program.objective,
            integrality=program.integrality,
            bounds=(program.lower, program.upper),
            constraints=(program.matrix, program.row_lower, program.row_upper),
            options={"mip_rel_gap": 0, "presolve": False},
        )
        found = program.selection(result.x)
        problem.report(found, program.bound(-result.fun))
        if problem.value(found) <= problem.value(best):
            return best
        best = found


@pytest.mark.parametrize(
    "answer",
    [
        [2, 1],
        {1, 2},
        range(1, 3),
        np.array([2, 1], np.uint8),
        [np.int64(2), np.int32(1)],
        np.array([False, True, True, False]),
        ([1, 2], None),
        ([1, 2], np.inf),
    ],
)
def test_a_selection_may_come_in_any_container(answer):
    best = FOX.solve(solver=lambda _: answer)
    assert (best.selection, best.score, best.bound) == ((1, 2), 6 / 7, None)
    assert (best.status, best.reason) == ("feasible", None)


def test_a_solver_may_be_an_object_a_class_or_a_partial():
    class Mine:
        def solve(self, problem):
            return iter([1, 2])

    for solver in Mine, Mine(), functools.partial(Mine.solve, None):
        assert FOX.solve(solver=solver).selection == (1, 2)
    with pytest.raises(packsum.InputError, match="of the type int"):
        FOX.solve(solver=3)


class Boastful(Solver):
    name, exact = "boastful", True

    def solve(self, problem, deadline, settings):
        return Solution((0,), 4)


def resize(problem):
    problem.capacity = 99


@pytest.mark.parametrize(
    ("solver", "message"),
    [
        (lambda _: [0, 1], "breaks the budget: its length is 7, and 6 fit"),
        (lambda _: [-1], "the index -1"),
        (lambda problem: problem.value([4]), "the index 4"),
        (lambda _: [0, 1, 1, 0], "an index twice"),
        (lambda _: [True], "no list of utterance indices"),
        (lambda _: [1.0], "no list of utterance indices"),
        (lambda _: np.ones((2, 2), int), "no list of utterance indices"),
        (lambda _: "", "no list of utterance indices"),
        (lambda _: None, "gave None"),
        (lambda _: ([1], np.nan), "no finite number"),
        (lambda _: ([1], "3"), "no finite number"),
        (lambda _: ([1, 2], 5), "false bound: 5 is below the value 6 of its own"),
        (lambda _: ([0], 4), r"false bound: 4 is below the value 6 of the extract \[1, 2\]"),
        (lambda problem: problem.report(bound=5) or ([0], 6), "false bound: 5"),
        (lambda _: 1 / 0, r"raised ZeroDivisionError: .* \(test_own_solver.py, line \d+\)"),
        (lambda _: sys.exit("no\nlicence"), "raised SystemExit: no licence"),
        (resize, "raised FrozenInstanceError"),
        (Boastful(), "false bound: 4"),
    ],
)
def test_a_fault_is_one_line_that_names_the_solver_and_the_document(solver, message):
    with pytest.raises(packsum.SolverError, match=f"^document 'd': the solver .*{message}.*\\Z"):
        FOX.solve(solver=solver)


def test_a_subclass_cannot_change_the_problem_to_suit_its_bound():
    class Vandal(Boastful):
        def solve(self, problem, deadline, settings):
            problem.objective.hold_count[problem.objective.hold_start[1] :] = 0
            return Solution((0,), 4)

    with pytest.raises(packsum.SolverError, match="boastful changed the problem"):
        FOX.solve(solver=Vandal())


def test_a_true_bound_is_kept_and_only_a_tight_one_is_optimal():
    loose = FOX.solve(solver=lambda _: Answer([1, 2], 7))
    poor = FOX.solve(solver=lambda _: Answer([0], 6.4))
    tight = FOX.solve(solver=lambda _: Answer([1, 2], 5.9999999))
    assert [(each.score, each.bound, each.status) for each in (loose, poor, tight)] == [
        (6 / 7, 1, "feasible"),
        (4 / 7, 6 / 7, "feasible"),
        (6 / 7, 6 / 7, "optimal"),
    ]


def test_a_bound_that_packsum_cannot_confirm_is_not_taken(monkeypatch, caplog):
    monkeypatch.setitem(SOLVERS, "auto", Claiming(Solution((0,), 6, Reason.TIME_LIMIT)))
    best = FOX.solve(solver=lambda _: ([0], 4))
    assert (best.score, best.bound, best.status) == (4 / 7, 6 / 7, "feasible")
    assert "not proven within the time limit" in caplog.text


def test_an_attempt_has_the_claim_as_it_was_made_and_the_progress():
    def mine(problem):
        problem.report(bound=7)
        problem.report([3])
        problem.report([3], 9)
        return [0], 4

    seen = []
    attempt = find_solver(mine).attempt(FOX.problem(), Deadline(60), Settings(), seen.append)
    assert attempt[:3] == ((0,), 4, 4)
    assert [each[1:] for each in seen] == [(None, 7), (1, 7), (4, 4)]
    assert attempt.progress == tuple(seen)


@pytest.mark.parametrize("solver", [try_all, on_scipy])
@pytest.mark.parametrize("measure", ["r", "f", "wp"])
def test_exact_solvers_of_ones_own_equal_brute_force(solver, measure):
    for seed in range(12):
        case = varied_case(seed, measure, 1 + seed % 2, MODES[seed // 2 % 2], size=7)
        best = case.solve(solver=solver)
        assert best.status == ("optimal" if case.all_scores else "infeasible")
        assert best.score == pytest.approx(max(case.all_scores.values(), default=None))


def test_a_step_of_dinkelbachs_method_bounds_the_ratio():
    case, claims = Case(TEXTS, FOX.references, 1, "text", 6, "w", "f"), []
    find_solver(on_scipy).attempt(case.problem(), Deadline(60), Settings(), claims.append)
    assert claims[0].bound > claims[-1].bound == claims[-1].value == Fraction(6, 13)


def test_ctrl_c_stops_a_solver_that_never_looks_at_the_clock():
    def stubborn(problem):
        try:
            signal.raise_signal(signal.SIGINT)
        except BaseException:
            stopped.append(True)
        return [1]

    stopped = []
    with pytest.raises(KeyboardInterrupt):
        FOX.solve(solver=stubborn)
    assert stopped


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The current one, with a solver in two files and an entry point to it."""
    (tmp_path / "my_picks.py").write_text("PICKS = [2, 1]\n")
    (tmp_path / "my_solver.py").write_text(
        "import my_picks\nprint('loading')\n"
        "def solve(problem):\n    print('solving')\n    return my_picks.PICKS, 6\n"
    )
    (info := tmp_path / "plugins" / "mine-1.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Name: mine\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        "[packsum.solvers]\nmine = my_solver:solve\nbroken = my_absent:solve\nauto = my_absent:x\n"
    )
    (tmp_path / "in.jsonl").write_text(json.dumps(RECORD))
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path / "plugins")
    yield tmp_path
    for name in "my_picks", "my_solver":
        sys.modules.pop(name, None)


@pytest.mark.parametrize("name", ["my_solver:solve", "./my_solver.py:solve", "Mine", "auto"])
def test_a_solver_is_found_by_its_name_and_prints_nothing_among_the_results(folder, name, capsys):
    assert FOX.solve(solver=name).status == "optimal"
    assert not capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("broken", "cannot load the solver broken: .*my_absent"),
        ("my_solver:other", "has no attribute 'other'"),
        ("json.py:loads", "another module is called json"),
        ("min", "unknown solver 'min'; choose from auto, .*mine"),
    ],
)
def test_a_name_that_leads_nowhere_is_refused(folder, name, message):
    with pytest.raises(packsum.InputError, match=message):
        FOX.solve(solver=name)


def test_a_local_solver_travels_to_a_worker_that_lacks_its_files(folder):
    sent = pickle.dumps(find_solver("my_solver:solve"))
    for name in "my_picks", "my_solver":
        del sys.modules[name]
        (folder / f"{name}.py").unlink()
    assert FOX.solve(solver=pickle.loads(sent)).status == "optimal"


def test_evaluate_never_recalls_an_own_solvers_answer():
    def mine(problem):
        calls.append(True)
        return try_all(problem)

    calls = []
    for _ in range(2):
        report = packsum.evaluate([FOX.document], metric="rouge-1", budget="6w", solver=mine)
    assert len(calls) == 2 and set(report.gaps["optimum"]) == {6 / 7}


IDENTITY = """
import functools, my_picks
WORDS = {"a", "b", "c", "d"}
@functools.cache
def helper():
    return 1
class Mine:
    def __init__(self, depth=2):
        self.depth = depth
    def solve(self, problem):
        import my_late
        return [helper() for each in my_picks.PICKS if each in WORDS]
"""


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("my_solver.py", "return 1", "return 20"),
        ("my_solver.py", "depth=2", "depth=30"),
        ("my_solver.py", '"d"', '"ee"'),
        ("my_picks.py", "[2, 1]", "[3]"),
        ("my_late.py", "0", "11"),
    ],
)
def test_a_solvers_identity_changes_with_all_that_it_uses(folder, file, old, new):
    def loaded():
        for name in "my_picks", "my_solver":
            sys.modules.pop(name, None)
        return find_solver("my_solver:Mine").identity

    (folder / "my_solver.py").write_text(IDENTITY)
    (folder / "my_late.py").write_text("K = 0")
    assert (before := loaded()) == loaded()
    (folder / file).write_text((folder / file).read_text().replace(old, new))
    assert loaded() != before


def test_label_resumes_only_the_same_solver(tmp_path):
    def label(picks):
        solver = lambda _: picks  # noqa: E731
        packsum.label([RECORD], "rouge-1", budget="6w", solver=solver, out=tmp_path / "out")

    label([0])
    label([0])
    with pytest.raises(packsum.InputError):
        label([1, 2])
    assert json.loads((tmp_path / "out").read_text())["selection"] == [0]


@pytest.mark.slow
def test_the_command_takes_a_solver_from_the_current_folder(folder):
    command = [sys.executable, "-P", "-m", "packsum", "oracle", "in.jsonl", "--budget", "6w"]
    command += ["--metric", "rouge-1", "--json", "--solver", "my_solver:solve"]
    done = subprocess.run(command, capture_output=True, check=True, env=os.environ)
    assert json.loads(done.stdout)["status"] == "optimal"
