"""Each kind of ROUGE's hits in an integer program, straight from the tokens.

These programs are exact, and share nothing with the objectives that `auto` searches, so they can
check its proofs. Each function adds rows to a program that has its `choices`, and gives a form
whose maximum for an extract is its hits, summed over the references.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from packsum.oracle.mip.program import Form, Program

Tokens = tuple[bytes, ...]
Supply = defaultdict[Hashable, Counter[int]]
"""For each gram, how many of it each variable brings."""


class Seams(NamedTuple):
    """How grams run on from an extract into its next utterance."""

    tail: Callable[[Tokens], Tokens]
    """The end of a text: all of it that a later gram of the references could use."""
    crossing: Callable[[Tokens, Tokens], Iterable[Hashable]]
    """The grams that a tail and the next utterance have together, and neither has alone."""
    reach: int
    """The most tokens that a tail has."""


def add_grams(
    program: Program,
    references: Sequence[Mapping[Hashable, int]],
    held: Sequence[Iterable[Hashable]],
    utterances: Sequence[Tokens],
    seams: Seams | None,
) -> Form:
    """A gram hits as often as both texts hold it. `held` has each utterance's own grams.

    sum_k level_gk <= sum_j count_gj x_j + the seams that make g
    """
    counts: defaultdict[Hashable, list[int]] = defaultdict(list)
    for reference in references:
        for gram, count in reference.items():
            counts[gram].append(count)
    supply: Supply = defaultdict(Counter)
    for j, x in program.choices.items():
        for gram in filter(counts.__contains__, held[j]):
            supply[gram][x] += 1
    if seams:
        _add_seams(program, utterances, seams, counts.__contains__, supply)
    hits: Form = []
    for gram, sources in supply.items():
        levels, below = [], 0
        for count in sorted(set(counts[gram])):
            levels.append(_variable(program, "level", count - below))
            hits.append((levels[-1], sum(other >= count for other in counts[gram])))
            below = count
        program.at_most([(v, 1) for v in levels] + [(v, -n) for v, n in sources.items()], 0)
    return hits


def _add_seams(
    program: Program,
    utterances: Sequence[Tokens],
    seams: Seams,
    is_wanted: Callable[[Hashable], bool],
    supply: Supply,
) -> None:
    """A unit of flow carries the extract's tail from each selected utterance to the next.

    An utterance takes one tail out of its store, and may put in the tail that follows. That depends
    on the tail before only if the utterance is short. All flow in store is `passing`, and none
    passes a selected utterance:

        sum_t take_tj <= x_j      passing_j + x_j <= 1
        passing_j + sum_t take_tj = passing_(j-1) + sum_t put_t(j-1)
    """
    stores: dict[Tokens, list[int]] = {}
    taken: defaultdict[Tokens, list[int]] = defaultdict(list)
    arriving: list[int] = []

    def settle(tail: Tokens) -> None:
        """No store gives more than it has received."""
        if taken[tail]:
            left = _variable(program, "left")
            program.balance(stores[tail], [left, *taken.pop(tail)])
            stores[tail] = [left]

    for j, x in program.choices.items():
        program.deadline.check()
        tokens, takes = utterances[j], []
        own, is_short = seams.tail(tokens), len(tokens) < seams.reach
        longer: defaultdict[Tokens, list[int]] = defaultdict(list)
        for tail in stores:
            made = list(filter(is_wanted, seams.crossing(tail, tokens)))
            after = seams.tail(tail + tokens) if is_short else own
            if made or after != own:
                takes.append(take := _variable(program, "take"))
                taken[tail].append(take)
                for gram in made:
                    supply[gram][take] += 1
                if after != own:
                    longer[after].append(take)
        if takes:
            program.at_most([(take, 1) for take in takes] + [(x, -1)], 0)
        passing = _variable(program, "passing")
        program.balance(arriving, [passing, *takes])
        program.at_most([(passing, 1), (x, 1)], 1)
        puts = {tail: _variable(program, "put") for tail in [own, *longer] if tail}
        if puts:
            program.at_most([(put, 1) for put in puts.values()] + [(x, -1)], 0)
        for tail, put in puts.items():
            if tail != own:
                program.at_most([(put, 1)] + [(take, -1) for take in longer[tail]], 0)
            settle(tail)
            stores.setdefault(tail, []).append(put)
        arriving = [passing, *puts.values()]
    for tail in stores:
        settle(tail)


def add_union_lcs(
    program: Program, reference: Tokens, utterances: Sequence[Tokens], hit: Sequence[Iterable[int]]
) -> Form:
    """ROUGE-Lsum. `hit` has the places of the reference that each utterance hits.

    y_p <= sum of x_j over the utterances that hit p
    sum of y_p over the places of a token <= sum_j count_j x_j
    """
    hitters: defaultdict[int, Form] = defaultdict(list)
    supply: Supply = defaultdict(Counter)
    for j, x in program.choices.items():
        for place in hit[j]:
            hitters[place].append((x, -1))
        for token in utterances[j]:
            supply[token][x] += 1
    spent: defaultdict[bytes, Form] = defaultdict(list)
    for place, form in hitters.items():
        spent[reference[place]].append((y := _variable(program, "place"), 1))
        program.at_most([(y, 1), *form], 0)
    for token, form in spent.items():
        program.at_most(form + [(x, -count) for x, count in supply[token].items()], 0)
    return [each for form in spent.values() for each in form]


def add_lcs(program: Program, reference: Tokens, utterances: Sequence[Tokens]) -> Form:
    """ROUGE-L. A common subsequence gives each selected utterance one stretch of the reference.

    A unit of flow runs over a grid of utterances by places. It moves `on` along the reference for
    nothing, and crosses an utterance by a `skip`, or by a `stretch` that earns their LCS:

        sum of the stretches of j <= x_j
    """
    spoken = {token for j in program.choices for token in utterances[j]}
    places: defaultdict[bytes, list[int]] = defaultdict(list)
    for place, token in enumerate(token for token in reference if token in spoken):
        places[token].append(place)
    width, hits = sum(map(len, places.values())), Form()
    arriving = [[program.variable(f"source_{len(program.variables)}", lower=1)]]
    arriving += [[] for _ in range(width)]
    for j, x in program.choices.items():
        leaving: list[list[int]] = [[] for _ in arriving]
        following: list[list[int]] = [[] for _ in arriving]
        for start, end, length in _stretches(utterances[j], places):
            leaving[start].append(stretch := _variable(program, "stretch"))
            following[end].append(stretch)
            hits.append((stretch, length))
        if not any(leaving):
            continue
        program.at_most([(v, 1) for each in leaving for v in each] + [(x, -1)], 0)
        moving: list[int] = []
        for place, inflow in enumerate(arriving):
            if inflow or leaving[place]:
                following[place].append(skip := _variable(program, "skip"))
                on = _variable(program, "on")
                program.balance([*inflow, *moving], [skip, on, *leaving[place]])
                moving = [on]
        arriving = following
    total = _variable(program, "common", width)
    program.at_most([(total, 1)] + [(v, -length) for v, length in hits], 0)
    return [(total, 1)]


def _stretches(tokens: Tokens, places: Mapping[bytes, list[int]]) -> list[tuple[int, int, int]]:
    """The start, end and LCS of each stretch of the reference that would lose LCS at either end.

    As in Hunt and Szymanski's method, `lasts[k]` is the first place at which k + 1 tokens match.
    """
    matches = [place for token in tokens for place in reversed(places.get(token, ()))]
    latest_start: dict[tuple[int, int], int] = {}
    for start in sorted(set(matches)):
        lasts: list[int] = []
        for place in matches:
            if place >= start:
                k = bisect_left(lasts, place)
                lasts[k : k + 1] = [place]
        latest_start |= {(last + 1, k + 1): start for k, last in enumerate(lasts)}
    return [(start, end, length) for (end, length), start in latest_start.items()]


def _variable(program: Program, kind: str, upper: int = 1) -> int:
    return program.variable(f"{kind}_{len(program.variables)}", upper=upper)
