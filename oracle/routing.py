"""What `auto` looks at to choose a method. Nothing here can make a proof false."""

from packsum.oracle.objectives import capabilities as can
from packsum.oracle.objectives.capabilities import is_stated, offers
from packsum.oracle.objectives.coverage import Coverage
from packsum.oracle.objectives.ratio import Ratio
from packsum.oracle.objectives.relaxations import is_tight, leaves
from packsum.oracle.objectives.terms import ratio_of
from packsum.oracle.params import Params
from packsum.problem import Objective, Problem

_FEW, _SEVERAL, _MANY = 4, 8, 30  # Utterances in an extract.
MEETING = 300  # Utterances in a document.


def is_stated_in_parts(objective: Objective) -> bool:
    """Whether it, or each of its alternatives, is a coverage or a ratio."""
    return all(is_stated(part) for part, _ in can.alternatives_of(objective))


def first_work(problem: Problem, params: Params) -> int:
    """What the subset search gets before any other method."""
    knapsack, objective = problem
    if is_stated(objective):
        most = knapsack.most_utterances()
        work = params.ample_work if most <= _FEW else params.brief_work if most <= _SEVERAL else 0
    elif knapsack.capacity > _FEW and knapsack.most_utterances() > _FEW and is_tight(problem):
        work = params.opening_work
    else:
        is_long = knapsack.capacity > _MANY and len(knapsack.lengths) > 4 * _MANY
        is_hopeless = is_long and knapsack.most_utterances() > _MANY
        work = params.brief_work if is_hopeless else params.ample_work
    # The submodular bound is loose where grams have parents, and the Lagrangian one is not.
    if any(map(_has_parents, leaves(objective))) and is_tight(problem):
        return min(work, 4 * params.opening_work)
    return work


def is_sparse(problem: Problem) -> bool:
    """Whether it has fewer grams and seams than utterances, as ROUGE-3 has on a meeting.

    Most hits then lie at seams, for which the subset search has a poor bound and a path a good one.
    """
    if problem.size <= MEETING or not is_tight(problem):
        return False
    for part, _ in can.alternatives_of(problem.objective):
        relaxed = part.relaxed().objective if offers(part, can.HasRelaxation) else part
        if not is_stated(relaxed):
            return False
        hits = ratio_of(relaxed).numerator
        is_path = hits.has_seams() or relaxed is not part
        if not is_path or len(hits.hold_gram) + len(hits.seam_gram) >= problem.size:
            return False
    return True


def counts_hits(problem: Problem) -> bool:
    """Whether it is a wide gram's recall on a meeting, where thousands of extracts tie."""
    return problem.size > MEETING and all(
        offers(part, can.HasRelaxation) and offers(part.relaxed().objective, can.HasCoverage)
        for part, _ in can.alternatives_of(problem.objective)
    )


def _has_parents(objective: Objective) -> bool:
    numerator = objective.numerator if isinstance(objective, Ratio) else objective
    return isinstance(numerator, Coverage) and len(numerator.parent) > 0
