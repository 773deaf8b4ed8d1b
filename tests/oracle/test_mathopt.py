"""HiGHS and SCIP, and the process that runs them."""

import subprocess
import sys

import psutil
import pytest

import packsum
from packsum.oracle.mip import mathopt
from packsum.oracle.mip.mathopt_process import mathopt_process
from packsum.oracle.mip.program import Program, run_program
from packsum.oracle.params import Params
from packsum.problem import Reason
from packsum.runtime.deadline import Deadline, OutOfTime
from tests.cases import hard_document, random_case

PROTOS = mathopt.parameters_pb2
EACH_KIND = pytest.mark.parametrize("kind", [PROTOS.SOLVER_TYPE_HIGHS, PROTOS.SOLVER_TYPE_GSCIP])


def helpers():
    children = psutil.Process().children()
    return [p for p in children if "mathopt_process" in str(p.as_dict(["cmdline"]))]


@EACH_KIND
def test_infeasible_is_no_proof(kind):
    program = Program()
    program.at_most([(program.variable("x", worth=1, whole=True), 1)], -1)
    found = mathopt.run(kind, program, Params())
    assert (found.bound, found.reason) == (None, Reason.NO_PROOF)


@EACH_KIND
@pytest.mark.parametrize(("worth", "is_proven"), [(10**6, True), (10**12, False)])
def test_a_step_that_would_drown_in_the_tolerances_is_not_proven(kind, worth, is_proven):
    def build(program):
        for j in range(2):
            program.choices[j] = program.variable(f"x_{j}", worth=worth + j, whole=True)
        program.at_most([(1, 1), (0, 1)], 1)

    found = run_program(build, lambda *args: mathopt.run(kind, *args), Deadline(60), Params())
    assert found.bound >= worth + 1
    assert (found.bound == worth + 1) == is_proven


@pytest.mark.parametrize("solver", ["highs", "scip"])
def test_the_libraries_print_nothing_and_prove_nothing_past_the_limit(solver, capfd):
    assert random_case(1).solve(solver=solver).status == "optimal"
    best = packsum.solve(hard_document(), budget="700w", solver=solver, time_limit=0.2)
    assert best.bound > best.score and best.reason is Reason.TIME_LIMIT
    assert capfd.readouterr().out == ""


def test_one_process_serves_every_program_until_it_dies():
    case = random_case(1)
    for solver in "highs", "scip":
        case.solve(solver=solver)
    [helper] = helpers()
    helper.kill()
    with pytest.raises(packsum.SolverError, match="died"):
        case.solve(solver="highs")
    assert case.solve(solver="highs").status == "optimal"


def test_a_refusal_by_the_library_is_an_error():
    request = mathopt.model_pb2.ModelProto(), PROTOS.SOLVER_TYPE_HIGHS
    with pytest.raises(packsum.SolverError, match="threads"), mathopt_process() as ask:
        ask((*request, PROTOS.SolveParametersProto(threads=2)), Deadline(60))


def test_a_process_that_overruns_is_ended():
    with pytest.raises(OutOfTime), mathopt_process() as ask:
        [helper] = helpers()
        helper.suspend()
        ask(None, Deadline(0))
    assert not helper.is_running()


@pytest.mark.slow
def test_the_process_ends_with_a_parent_that_is_killed_in_mid_search():
    code = (
        "import packsum; from tests.cases import hard_document\n"
        "for limit in 0.2, 600:\n"
        "    packsum.solve(hard_document(), budget='700w', solver='highs', time_limit=limit)\n"
        "    print(flush=True)"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        while not any(p.cpu_times().user > 2 for p in psutil.Process(parent.pid).children()):
            assert parent.poll() is None
        [helper] = psutil.Process(parent.pid).children()
        parent.kill()
    for _ in range(300):
        if not psutil.wait_procs([helper], 0.1)[1] or helper.status() == psutil.STATUS_ZOMBIE:
            return
    pytest.fail("it went on")
