"""Rounds of search, then a library's solver on what is left."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, count

from packsum.document import Selection
from packsum.errors import SolverError
from packsum.oracle.coverage import selection_of
from packsum.oracle.deadline import Deadline
from packsum.oracle.model import coverage_program
from packsum.oracle.program import Outcome, Program, whole_answer
from packsum.oracle.search.tree import Search
from packsum.problem import Answer, ModelSize, Problem

Step = Callable[[], ModelSize | None]

# (pricing steps, work). Each round starts again, from better prices and a better incumbent.
# A million units of work take about 0.1 s.
ROUNDS = ((80, 300_000), (320, 1_200_000), (1280, 4_000_000))
# What the search and CP-SAT may each spend when they first take turns: about a second.
_SEARCH_TURN, _CPSAT_TURN = 12_000_000, 0.5
_MOST_SEAMS_FOR_CPSAT = 20_000  # Beyond this it takes gigabytes, and finds nothing.


def prove(
    problem: Problem,
    deadline: Deadline,
    start: Selection,
    *,
    hasty: bool = False,
    search_only: bool = False,
) -> Answer:
    """The best extract of a coverage with no fill rule. If `hasty`, any that beats `start`."""
    search, model = Search(problem, deadline, start), None
    to_beat = search.value
    for step in chain(_rounds(search), () if search_only else _endgame(search, deadline)):
        model = step() or model
        if search.finished or (hasty and search.value > to_beat):
            break
    return Answer(search.selection, search.bound, model)


def _rounds(search: Search) -> Iterator[Step]:
    for steps, work in ROUNDS:
        yield partial(search.price_root, steps)
        yield partial(search.descend, work)
        yield partial(search.improve, work)


def _endgame(search: Search, deadline: Deadline) -> Iterator[Step]:
    # The libraries are imported late, because most runs never come this far.
    if not search.has_seams:
        # Where many utterances are near equals, as in ROUGE-1, it takes cutting planes.
        from packsum.oracle.solvers import cbc

        yield partial(_hand_over, search, partial(cbc.run, deadline=deadline))
        return
    # With seams, each of the two proves in a second some problems that stall the other.
    from packsum.oracle.solvers import cpsat

    for effort in (3**turn for turn in count()):
        run = partial(cpsat.run, deadline=deadline, work=_CPSAT_TURN * effort)
        yield partial(_hand_over, search, run)
        yield partial(search.descend, _SEARCH_TURN * effort)
        yield partial(search.improve, _SEARCH_TURN * effort // 4)


def _hand_over(search: Search, run: Callable[[Program], Outcome]) -> ModelSize | None:
    core = search.remainder()
    if core is None or len(core.coverage.seam_gram) > _MOST_SEAMS_FOR_CPSAT:
        return None
    lengths = dict(enumerate(core.lengths.tolist()))
    required = selection_of(core.required)
    program = coverage_program(core.coverage, lengths, core.capacity, set(required))
    answer = whole_answer(program, run(program))
    selection = answer.selection or required
    value = core.coverage.value(selection)
    search.offer(core, value, core.coverage.flags(selection))
    if answer.bound is not None:
        if value > answer.bound:
            raise SolverError("a solver's bound is below the value of its own extract")
        # It speaks for the core alone: the incumbent may lie outside the core, and above it.
        search.rule_out(int(answer.bound) + 1)
    return answer.model
