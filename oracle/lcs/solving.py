"""The optimum of an `Lcs`, or of the highest of several, and then its runners-up."""

import contextlib
import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import product

from packsum.oracle.lcs.exchange import kick
from packsum.oracle.lcs.multipliers import reduce_bound, tighten
from packsum.oracle.lcs.optimum import close_with_optimum
from packsum.oracle.lcs.ranking import Ranking
from packsum.oracle.lcs.region import Part, Region, TooLarge
from packsum.oracle.lcs.search import Search
from packsum.oracle.lcs.windows import windows
from packsum.oracle.objectives.capabilities import alternatives_of, offers
from packsum.oracle.objectives.lcs import HasLcs, Lcs
from packsum.oracle.objectives.padding import trim
from packsum.oracle.params import Params
from packsum.oracle.subsets.enumeration import are_few
from packsum.oracle.subsets.ranking import rank
from packsum.problem import Objective, Problem, Reason, Solution, Top, Value
from packsum.runtime.deadline import Deadline, OutOfTime

_POOLED_EFFORT = 20  # About how many times as long pooled references take.
_SHORT = 3  # Utterances in an extract.


def solve_first(
    problem: Problem, top: Top | None, deadline: Deadline, params: Params
) -> Solution | None:
    """As `solve`, but the subset search gets its turn where it may be the quicker.

    None too if extracts are so few that it would be done before a table was set up.
    """
    if not (found := _alternatives(problem.objective)):
        return None
    knapsack, references = problem.knapsack, found[0][0].references
    effort, most = _POOLED_EFFORT if len(references) > 1 else 1, knapsack.most_utterances()
    if (few := effort * params.lcs_few_extracts) and (most <= 1 or are_few(knapsack, few)):
        return None
    work = min(effort * len(knapsack.lengths) * sum(map(len, references)), params.ample_work)
    if most <= _SHORT and work > params.brief_work:
        first = rank(problem, top, deadline.share(1 / 3), params, work)
        if first.ranking_proven:
            return first
    own = solve(problem, top, deadline, params)
    if own and own.reason is Reason.TOO_MANY_EXTRACTS and not top:
        # Its bound sees that pooled references must share one extract, so it can be the tighter.
        last = rank(problem, None, deadline, params, params.ample_work, [own.selection])
        return last if last.ranking_proven else last._replace(bound=own.bound)
    return own


def solve(problem: Problem, top: Top | None, deadline: Deadline, params: Params) -> Solution | None:
    """None unless the objective is an `Lcs` or the highest of several, with a table that fits.

    An extract that is not padded is not padded under the alternative that gives it its value. So
    one ranking serves all alternatives, and the search of that one finds it.
    """
    found = _alternatives(problem.objective)
    if not (parts := [Part.of(*each, problem.knapsack) for each in found]):
        return None
    work: float = params.lcs_work // 10 if params.search_only else params.lcs_work
    must_finish = len(parts[0].lcs.references) == 1 or top
    if must_finish or (not params.search_only and are_few(problem.knapsack, params.most_extracts)):
        work = math.inf
    exhaust = partial(_exhaust, parts, deadline, params, work)
    ranking, top = Ranking(problem, 1, 0, deadline), top or Top()
    ranking.offer(problem.start())
    try:
        bound, reason = exhaust(ranking)
    except TooLarge:
        return None
    if reason:
        first = trim(problem, ranking.floor.selection, deadline)
        return Solution(first, bound, reason, ranking=[(first, problem.objective.value(first))])

    best, places = ranking.best(), top.most + top.ties  # One more shows the cap.
    for least in _floors(bound, top):
        if reason or len(best) == places:
            break
        ranking = Ranking(problem, places, least, deadline, best)
        try:
            _, reason = exhaust(ranking)
        except TooLarge:
            reason = Reason.TOO_MANY_EXTRACTS
        best = ranking.best()
    best = [entry for entry in best if entry[0]] or best  # The empty one counts only alone.
    is_capped = len(best) > top.most
    return Solution(best[0][0], bound, reason, None, (), best[: top.most], not reason, is_capped)


def _alternatives(objective: Objective) -> list[tuple[Lcs, Value]]:
    """Each `Lcs` of which `objective` is the highest, with its factor. Empty if it is not that."""
    parts = alternatives_of(objective)
    found = [(part.as_lcs(), factor) for part, factor in parts if offers(part, HasLcs)]
    return found if len(found) == len(parts) else []


def _floors(optimum: Value, top: Top) -> Iterator[Value]:
    """Ever lower values down to which to list extracts. A high one lets more be fixed."""
    yield optimum
    for share in () if top.ties else (0.98, 0.94, 0.75, 0):
        yield Fraction(math.floor(optimum * share * 1024), 1024)


def _exhaust(
    parts: Sequence[Part], deadline: Deadline, params: Params, work: float, ranking: Ranking
) -> tuple[Value, Reason | None]:
    """Fill `ranking`. Returns a bound on the optimum, and the reason if it was cut short."""
    waiting = list(product(windows(ranking.problem.knapsack), parts))[::-1]
    regions: list[Region] = []
    try:
        while waiting:  # All are tightened first, so that each has a bound and the floor is high.
            window, part = waiting.pop()
            regions.append(Region(part, window, ranking, deadline, params))
            tighten(regions[-1])
            regions = [each for each in regions if not each.is_closed]
        regions.sort(key=lambda each: -each.bound)
        for region in regions:
            work = _search(region, work)
        if regions := [each for each in regions if not each.is_closed]:
            kick(regions[0])
        for region in regions:
            reduce_bound(region)
        reason = Reason.TOO_MANY_EXTRACTS if regions else None
    except OutOfTime:
        reason = Reason.TIME_LIMIT
    bounds = [each.bound for each in regions] + [part.ceiling for _, part in waiting]
    return max([ranking.best()[0][1], *bounds]), reason


def _search(region: Region, work: float) -> float:
    """Close `region`, with a new table each time that the floor rises. Returns the `work` left."""
    if len(region.lcs.references) == region.ranking.places == region.grain == 1:
        with contextlib.suppress(TooLarge):
            close_with_optimum(region)
    while work > 0 and (relaxed := region.exact(region.params.lcs_cells)):
        search = Search(region, relaxed)
        search.run(work)
        work -= search.work
        del search, relaxed  # Or two tables would be in memory.
        if work > 0 and not region.is_closed:
            tighten(region)
    return work
