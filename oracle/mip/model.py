"""The integer program for a coverage objective, written once for every solver.

    maximize    constant + sum_j gain_j x_j + sum_g sum_k weight_gk level_gk
    subject to  sum_j length_j x_j <= capacity
                sum_k level_gk <= sum_j count_gj x_j + sum of the seams that make g   for each g

with x_j binary, and at least 1 if j is required. Weights never rise with k, so levels fill in order
without being told to. The level of a gram with a parent is also on the left of the parent's row,
and its supply on the right.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from packsum.knapsack import Knapsack
from packsum.oracle.mip.program import Form, Program
from packsum.oracle.objectives.coverage import NO_PARENT, NO_TAIL, Coverage
from packsum.runtime.kernel import Ints

LONGEST_IN_A_ROW = 2**14
"""Times a library's tolerance, such a length is still far below 1."""
_DIGIT = 2**10


class LinearProgram(NamedTuple):
    """Maximize worth . v, with matrix v <= limit and 0 <= v <= upper. Each gram has a row."""

    worth: Ints
    upper: Ints
    matrix: Any
    limit: Ints


def coverage_lp(coverage: Coverage) -> LinearProgram:
    """The rows of the grams, less seams. The columns are the x_j, and then the runs of levels.

    Levels of one gram that have the same weight share a variable.
    """
    count, grams, weight = len(coverage.gain), len(coverage.level_start) - 1, coverage.level_weight
    gram = np.arange(grams).repeat(np.diff(coverage.level_start))
    runs = np.flatnonzero(np.diff(gram, prepend=-1) | np.diff(weight, prepend=0))
    holder = np.arange(count).repeat(np.diff(coverage.hold_start))
    parent = coverage.parent[gram[runs]] if len(coverage.parent) else gram[runs]
    children = np.flatnonzero((parent != NO_PARENT) & (parent != gram[runs]))
    factors = np.append(-coverage.hold_count, np.ones(len(runs) + len(children), np.int64))
    rows = np.concatenate([coverage.hold_gram, gram[runs], parent[children]])
    columns = np.concatenate([holder, count + np.arange(len(runs)), count + children])
    return LinearProgram(
        np.append(coverage.gain, weight[runs]),
        np.append(np.ones(count, np.int64), np.diff(runs, append=len(weight))),
        sparse.csr_matrix((factors, (rows, columns)), (grams, count + len(runs))),
        coverage.supply if len(coverage.parent) else np.zeros(grams, np.int64),
    )


def add_coverage(
    program: Program,
    coverage: Coverage,
    lengths: Mapping[int, int],
    capacity: int,
    required: Collection[int] = (),
) -> None:
    """Fill an empty `program`. `lengths` has the utterances that may be selected, in order."""
    (worth, upper, matrix, limit), x = coverage_lp(coverage), program.choices
    program.constant = coverage.constant
    made: dict[int, Form] = {}  # For each gram that can occur, the seams that make it.
    for j in lengths:
        x[j] = program.variable(f"x_{j}", lower=int(j in required), worth=int(worth[j]), whole=True)
        made |= {gram: [] for (gram,) in _row(j, coverage.hold_start, coverage.hold_gram)}
    _limit_length(program, [(x[j], lengths[j]) for j in x if lengths[j]], capacity)
    for (gram, seam), times in (
        _add_seams(program, coverage) if coverage.has_seams() else {}
    ).items():
        made.setdefault(gram, []).append((seam, -times))
    for gram, parent in enumerate(coverage.parent.tolist()):  # A family's rows go together.
        if parent != NO_PARENT:
            made.setdefault(gram, [])

    levels: dict[int, int] = {}
    for gram, form in made.items():
        for column, factor in _row(gram, matrix.indptr, matrix.indices, matrix.data):
            if column in x:
                form.append((x[column], factor))
            elif column >= len(coverage.gain):
                if column not in levels:
                    weight, most = int(worth[column]), int(upper[column])
                    levels[column] = program.variable(f"level_{column}", upper=most, worth=weight)
                form.append((levels[column], factor))
        program.at_most(form, int(limit[gram]))


def add_problem(program: Program, knapsack: Knapsack, coverage: Coverage) -> None:
    """Fill an empty `program` with the whole problem, its fill rule and its constraints."""
    lengths = {j: knapsack.lengths[j] for j in knapsack.with_required(knapsack.candidates())}
    add_coverage(program, coverage, lengths, knapsack.capacity, set(knapsack.required))
    program.at_most([(x, 1) for j, x in program.choices.items() if not lengths[j]], 0)
    shortfall = [(x, -lengths[j]) for j, x in program.choices.items()]
    if knapsack.least:
        _limit_length(program, shortfall, -knapsack.least)
    if knapsack.full:
        _require_full(program, lengths, knapsack.capacity, shortfall)


def add_choices(program: Program, knapsack: Knapsack) -> None:
    """The same with no objective: just the x_j, and the rows that make them an allowed extract."""
    add_problem(program, knapsack, Coverage.of_gains(np.zeros(len(knapsack.lengths), np.int64)))


def _require_full(
    program: Program, lengths: Mapping[int, int], capacity: int, shortfall: Form
) -> None:
    """The room left is less than the shortest utterance left.

    With s_1 < s_2 < ... the lengths that occur, all_i can be 1 only if every utterance of length
    s_i or less is selected:

        all_i <= all_(i-1)      all_i <= x_j for each j of length s_i
        capacity - length <= s_1 - 1 + sum_i (s_(i+1) - s_i) all_i

    One more s comes last, which is above the room that all of them would leave.
    """
    least_room = capacity - sum(lengths.values())
    sizes = [*sorted(set(lengths.values())), max([*lengths.values(), least_room]) + 1]
    allowance: Form = []
    room, has_carries = capacity, sizes[-1] > LONGEST_IN_A_ROW  # They need whole numbers to add.
    for size, next_size in pairwise(sizes):
        members = [x for j, x in program.choices.items() if lengths[j] == size]
        room -= size * len(members)
        if room < 0:
            break
        complete = program.variable(f"all_{size}", whole=has_carries)
        for other in members + [shorter for shorter, _ in allowance[-1:]]:
            program.at_most([(complete, 1), (other, -1)], 0)
        allowance.append((complete, size - next_size))
    _limit_length(program, shortfall + allowance, sizes[0] - 1 - capacity)


def _limit_length(program: Program, form: Form, limit: int) -> None:
    """form <= limit. A library would take 0.999999 of a length of a million for the whole of it.

    So large factors are added up digit by digit, with a whole carry from each row to the next:

        low digits of the form - base * carry <= low digit of the limit
        the rest of the form + carry <= the rest of the limit
    """
    while any(abs(factor) > LONGEST_IN_A_ROW for _, factor in form):
        carry = program.variable(f"carry_{len(program.rows)}", upper=2 * len(form), whole=True)
        low = [(each, factor % _DIGIT) for each, factor in form if factor % _DIGIT]
        program.at_most([*low, (carry, -_DIGIT)], limit % _DIGIT)
        form = [(each, factor // _DIGIT) for each, factor in form if factor // _DIGIT]
        form, limit = [*form, (carry, 1)], limit // _DIGIT
    program.at_most(form, limit)


def _add_seams(program: Program, coverage: Coverage) -> Counter[tuple[int, int]]:
    """Add a variable for each seam, which can be 1 only where the extract makes that seam.

    A selected utterance may emit one unit of flow into the chain of its tail. A seam takes a
    unit out of a chain. No flow passes a selected utterance, and none is lost, so a unit is taken
    by the next selected utterance or by none:

        emit_j <= x_j       sum_t seam_tj <= x_j       passing_j + x_j <= 1
        passing_j + sum_t seam_tj = passing_(j-1) + emit_(j-1)
        for each chain t, at each of its emitters:  what seams took so far <= what was emitted

    The size is linear in the number of (tail, utterance) pairs. Returns how often each variable
    makes each gram, by (gram, variable).
    """
    made = Counter[tuple[int, int]]()
    put_in: defaultdict[int, list[int]] = defaultdict(list)
    taken_out: defaultdict[int, list[int]] = defaultdict(list)

    def settle(tail: int) -> None:
        """Carry over what a chain still holds, which cannot be negative."""
        if taken_out[tail]:
            left = program.variable(f"left_{len(program.variables)}")
            program.balance(put_in[tail], [left, *taken_out.pop(tail)])
            put_in[tail] = [left]

    arriving: list[int] = []
    for j, x in program.choices.items():
        seams = []
        row = _row(j, coverage.seam_start, coverage.seam_tail, coverage.seam_gram)
        for tail, run in groupby(row, key=lambda seam: seam[0]):
            if put_in.get(tail):
                seams.append(program.variable(f"seam_{tail}_{j}"))
                taken_out[tail].append(seams[-1])
                made.update((gram, seams[-1]) for _, gram in run)
        if seams:
            program.at_most([(seam, 1) for seam in seams] + [(x, -1)], 0)
        passing = program.variable(f"passing_{j}")
        program.balance(arriving, [passing, *seams])
        program.at_most([(passing, 1), (x, 1)], 1)
        arriving = [passing]
        if (tail := int(coverage.tail[j])) != NO_TAIL:
            settle(tail)
            emit = program.variable(f"emit_{j}")
            program.at_most([(emit, 1), (x, -1)], 0)
            put_in[tail].append(emit)
            arriving.append(emit)
    for tail in list(taken_out):
        settle(tail)
    return made


def _row(index: int, start: Ints, *columns: Ints) -> Iterator[tuple[int, ...]]:
    cut = slice(start[index], start[index + 1])
    return zip(*(column[cut].tolist() for column in columns), strict=True)
