"""Branch and bound on the relaxation, depth first.

Bounds are floats, raised past their errors, and every extract that they cannot rule out is valued
exactly. So a proof holds for the numbers as given. Work is counted in nodes, never in seconds.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from packsum.document import Selection
from packsum.knapsack import Knapsack
from packsum.oracle.facility.presolve import TINY, Core, exclude_dominated, presolve, root_core
from packsum.oracle.facility.relaxation import relax
from packsum.oracle.lagrangian.presolve import FREE, IN, OUT
from packsum.oracle.objectives.facility import Facility, add_excess, raise_to_chosen
from packsum.oracle.objectives.floating_point import MARGIN
from packsum.oracle.params import Params
from packsum.problem import Value
from packsum.runtime.deadline import Deadline
from packsum.runtime.kernel import Flags, Floats, Ints, kernel

_ROOT, _NODE = ((16, 0.0), (110, 0.006), (110, 0.006)), (24, 0.03)  # Steps, and the stall.
_SHRUNK = 0.55  # A node that shrinks to this share is relaxed again before it is split.
_LIKELY, _SURE = 0.4, 0.9  # Fractions: to try an utterance IN first, and to round it up.
_UNDERFLOW = 1e10 * TINY


class _Node(NamedTuple):
    parent: Core
    decision: Ints
    bound: float
    held: int = 0
    """The entries of all the cores that the stack keeps for it and its ancestors."""


class Tree:
    """Hands each extract that could reach its `target` to `meet`, but for those that are padded.

    Its numbers are shares of the facility's whole. It ignores the fill rule.
    """

    target: float

    def __init__(
        self, knapsack: Knapsack, facility: Facility, deadline: Deadline, params: Params
    ) -> None:
        self._facility, self._deadline, self._most_held = facility, deadline, params.facility_held
        self._root, self._stack = root_core(facility, knapsack), list[_Node]()

    def meet(self, selection: Selection) -> None:
        raise NotImplementedError

    def plant(self) -> None:
        """Relax the root, and make it the one open node."""
        for steps, stall in _ROOT:
            bound, decision, _ = relax(self._root, self.target, steps, stall)
            self._stack = [_Node(self._root, decision, bound)]
            if bound < self.target or self._deadline.passed():
                break
            self._round(self._root)

    def grow(self, nodes: float = math.inf) -> bool:
        """Work off so many `nodes`, or until the deadline. Returns whether none is left."""
        stack = self._stack
        while stack and (nodes := nodes - 1) >= 0 and not self._deadline.passed():
            node = stack.pop()
            if node.bound >= self.target and (core := presolve(*node[:2])).room >= 0:
                held = node.held + len(node.parent.rows.member)
                for decision, bound in self._children(core):
                    child = _Node(core, decision, bound, held)
                    stack.append(child if held <= self._most_held else _on_parent(child, node))
        return not stack

    def open_bound(self) -> Value:
        """No extract in an open node passes it."""
        bound = min(max(node.bound for node in self._stack), 1.0) + _UNDERFLOW
        exact, grain = Fraction(bound) * self._facility.whole, self._facility.grain
        return exact // grain * grain if grain else exact

    def _children(self, core: Core) -> list[tuple[Ints, float]]:
        """The decision and bound of each. The most promising comes last."""
        if not len(core.lengths):
            if core.constant * (1 + MARGIN) >= self.target:
                self.meet(tuple(sorted(core.taken.tolist())))
            return []
        bound, decision, profit = relax(core, self.target, *_NODE)
        if bound < self.target:
            return []
        self._round(core)
        if (j := _to_split(core, decision, profit)) < 0:
            return [(decision, bound)]
        without = decision.copy()
        self._exclude_with(core, without, np.array([j]))
        decision[j], without[j] = IN, OUT
        children = [(without, bound), (decision, bound)]
        return children if core.fraction[j] > _LIKELY else children[::-1]

    def _exclude_with(self, core: Core, decision: Ints, rivals: Ints) -> None:
        """A tree that wants just one optimum can leave out what these could stand in for."""

    def _round(self, core: Core) -> None:
        value, chosen = _rounded(core)
        if value * (1 - 3 * MARGIN) > self.target:  # A tie is not worth an exact value yet.
            self.meet(tuple(sorted([*core.taken.tolist(), *core.origin[chosen].tolist()])))

    def _share(self, value: Value) -> float:
        """Just below that of `value`. No extract's is below 0 or above 1."""
        share = min(Fraction(max(value, 0), self._facility.whole), Fraction(2))
        return float(share) * (1 - MARGIN) - _UNDERFLOW


class Search(Tree):
    """Finds one best extract.

    More utterances never lower a value. So under a fill rule the best extract is the best one that
    is not padded and can be filled up.
    """

    def __init__(
        self, knapsack: Knapsack, facility: Facility, deadline: Deadline, params: Params
    ) -> None:
        super().__init__(knapsack, facility, deadline, params)
        self._knapsack = knapsack
        self.value: Value = -1
        self.meet(knapsack.required)

    @property
    def bound(self) -> Value:
        return max(self.value, self.open_bound()) if self._stack else self.value

    def meet(self, selection: Selection) -> None:
        if (value := self._facility.value(selection)) <= self.value:
            return
        if not self._knapsack.is_filled(selection):
            if filled := replace(self._knapsack, required=selection).some_extract():
                self.meet(filled)
            return
        self.selection, self.value = selection, value
        self.target = self._share(self._facility.next_value(value))
        self._improvers = self._facility.improvers(selection)

    def replant(self) -> None:
        """Start again, without the utterances that the incumbent or other utterances rule out."""
        bound, decision, _ = relax(self._root, self.target, 1, 0.0)
        while bound >= self.target and not self._deadline.passed():
            core = self._root = presolve(self._root, decision)
            decision = np.full(len(core.lengths), FREE)
            if core.room >= 0:
                self._exclude_with(core, decision, np.argsort(core.lengths, kind="stable"))
            if (decision == FREE).all():
                break
        if bound < self.target or self._root.room < 0:
            self._stack = []
        elif not self._deadline.passed():
            self.plant()

    def _children(self, core: Core) -> list[tuple[Ints, float]]:
        # Bounds cannot rule out what ties with the incumbent, unless values have a grain.
        can_improve = self._improvers[core.origin].any() or self._improvers[core.taken].any()
        return super()._children(core) if can_improve else []

    def _exclude_with(self, core: Core, decision: Ints, rivals: Ints) -> None:
        if not self._knapsack.least:  # A shorter stand-in could miss that length.
            exclude_dominated(core, decision, rivals)


class Listing(Tree):
    """Visits every extract that is not padded and, times `factor`, reaches a rising `floor`."""

    def __init__(
        self,
        knapsack: Knapsack,
        facility: Facility,
        deadline: Deadline,
        params: Params,
        factor: Value,
        floor: Callable[[], float],
        visit: Callable[[Selection], object],
    ) -> None:
        super().__init__(knapsack, facility, deadline, params)
        self._factor, self._floor, self._visit = factor, floor, visit
        self._aim()

    def meet(self, selection: Selection) -> None:
        self._visit(selection)
        self._aim()

    def _aim(self) -> None:
        self.target = self._share(Fraction(self._floor() - _UNDERFLOW) / self._factor)


def _on_parent(child: _Node, node: _Node) -> _Node:
    """The same `child` of `node`, with no core of its own to keep."""
    decision = node.decision.copy()
    decision[np.searchsorted(node.parent.origin, child.parent.origin)] = child.decision
    return node._replace(decision=decision, bound=child.bound)


@kernel
def _to_split(core: Core, decision: Ints, profit: Floats) -> int:
    """The utterance to branch on, or -1 if so much is decided that the node is relaxed again."""
    best, highest, free = -1, -1.0, 0
    for j, fraction in enumerate(core.fraction):
        if decision[j] == FREE:
            free += 1
            doubt = (fraction * (1 - fraction) + 0.01) * profit[j]
            if best < 0 or doubt > highest:
                best, highest = j, doubt
    return -1 if free < _SHRUNK * len(decision) else best


@kernel
def _rounded(core: Core) -> tuple[float, Flags]:
    """A value and its extract: the sure utterances, then by gain per length and by fraction."""
    size, room, value = len(core.lengths), core.room, core.constant
    chosen, best, gain = np.zeros(size, np.bool_), core.floor.copy(), np.empty(size)
    for j in range(size):
        if core.fraction[j] > _SURE and core.lengths[j] <= room:
            chosen[j], room, value = True, room - core.lengths[j], value + core.gain[j]
    while True:
        raise_to_chosen(core.rows, chosen, best)
        for j in range(size):
            gain[j] = core.gain[j]
        add_excess(core.rows, best, gain)
        pick, highest = -1, 0.0
        for j in range(size):
            merit = gain[j] * (core.fraction[j] + 0.3) / core.lengths[j]
            if merit > highest and not chosen[j] and core.lengths[j] <= room:
                pick, highest = j, merit
        if pick < 0:
            break
        chosen[pick], room, value = True, room - core.lengths[pick], value + core.gain[pick]
    for t in range(len(best)):
        value += core.rows.share[t] * (best[t] - core.floor[t])
    return value, chosen
