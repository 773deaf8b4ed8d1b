"""Branch and bound on the Lagrangian relaxation.

Work is counted in the sizes of nodes, never in seconds, and only a better extract replaces the
incumbent. So the search takes the same course on every run, and the deadline can only cut it short.
"""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from packsum.document import Selection
from packsum.knapsack import Knapsack
from packsum.oracle.lagrangian.dominance import drop_dominated
from packsum.oracle.lagrangian.multipliers import improve_multipliers, initial_multipliers
from packsum.oracle.lagrangian.presolve import FREE, IN, OUT, Core, presolve, root_core
from packsum.oracle.lagrangian.primal_dual import improve_both
from packsum.oracle.lagrangian.relaxation import fix_by_reduced_cost
from packsum.oracle.lagrangian.simplex import relax
from packsum.oracle.objectives.coverage import Coverage, evaluate, flip
from packsum.oracle.objectives.padding import trim
from packsum.problem import Problem
from packsum.runtime.deadline import Deadline
from packsum.runtime.kernel import Flags, Floats, Ints, kernel

_ROOT_STRIDES, _NODE_STRIDES, _NODE_STEPS = (6.0, 0.03), (0.3, 0.03), 30
_FEWEST_STEPS, _STRETCH_WORK = 40, 2 * 10**8  # A stretch takes about a quarter of a second.
_SHRUNK = 0.7  # A node that shrinks to this share is relaxed again before it is split.
_NODE_OVERHEAD = 1500  # The work of a node beyond its size.
_MOST_HELD = 10**7  # About 200 MB. A dive that would need more is given up.
_LENGTH = np.zeros(1, np.int64)  # Its multiplier comes last, and always stays.


class Node(NamedTuple):
    """A parent, and the decisions that make this node of it."""

    core: Core
    multipliers: Ints
    fractions: Floats
    decision: Ints
    seam_kept: Flags
    held: int
    """The size of all the cores that the stack keeps for this node's ancestors."""


def shrink(node: Node) -> tuple[Core, Ints]:
    """The core that is left after the decisions of `node`, and its share of the multipliers."""
    core, gram_number = presolve(node.core, node.decision, node.seam_kept)
    return core, node.multipliers[np.concatenate((gram_number, _LENGTH)) >= 0]


class Search:
    """Closes the gap between an incumbent and a bound, both valid after every call.

    It maximizes `coverage` within `knapsack`, whose fill rule it ignores, from the extract `start`.
    """

    def __init__(
        self,
        knapsack: Knapsack,
        coverage: Coverage,
        deadline: Deadline,
        start: Selection = (),
        keeps_all: bool = False,
    ) -> None:
        self._problem, self.deadline = Problem(knapsack, coverage), deadline
        self.root = root = root_core(coverage, knapsack, keeps_all)
        self.has_seams = root.coverage.has_seams()
        self.multipliers, self.shares = initial_multipliers(root), np.zeros(len(root.taken))
        """`shares` has the fractions by index in the whole problem, so the root may shrink."""
        self.selection = start or knapsack.required
        self.value = coverage.value(self.selection)
        self.bound, self._least_better = root.coverage.ceiling(), -(2**62)
        self.wants_one = False
        """Whether any one best extract will do, so that dominated utterances may be skipped."""

    @property
    def fractions(self) -> Floats:
        """The root's fractional solution."""
        return self.shares[self.root.origin]

    @property
    def target(self) -> int:
        """The least value of a better extract."""
        return max(self.value + 1, self._least_better)

    @property
    def finished(self) -> bool:
        return self.value >= self.bound or self.deadline.passed()

    def fixings(self, goal: int) -> tuple[Ints, Flags]:
        """What the root's multipliers decide for every extract of value `goal` or more."""
        return fix_by_reduced_cost(self.root, self.multipliers, goal)

    def root_node(self) -> Node:
        """It holds every extract that reaches the target."""
        return Node(self.root, self.multipliers, self.fractions, *self.fixings(self.target), held=0)

    def relax_root(self, steps: int, push: float = 0.0) -> None:
        """Improve the multipliers: on a large core in stretches, so that the deadline can end it.

        With no seams, a `push` drives the fractions toward 0 and 1.
        """
        root, multipliers, fractions = self.root, self.multipliers, self.fractions
        stretches = max(1, min(steps // _FEWEST_STEPS, steps * root.size() // _STRETCH_WORK))
        decay = (_ROOT_STRIDES[1] / _ROOT_STRIDES[0]) ** (1 / stretches)
        for strides in pairwise(_ROOT_STRIDES[0] * decay**done for done in range(stretches + 1)):
            goal, some = self.target, steps // stretches
            if self.has_seams:
                bound, fractions = improve_multipliers(root, multipliers, goal, some, strides)
            else:
                bound = improve_both(root, multipliers, fractions, goal, some, push)
            if bound < self.target or self.deadline.passed():
                break
        self.shares[root.origin] = fractions
        self.offer_rounded(root, fractions)
        self.rule_out(bound + 1)

    def solve_root_lp(self) -> None:
        """With no seams, a simplex method gives the best multipliers and near-whole fractions."""
        core, _ = presolve(self.root, *self.fixings(self.target))
        if core.capacity < 0 or not len(core.lengths):
            self.remainder()
        elif lp := relax(core, self.deadline):
            # From here on only better extracts matter, and the best of them lies in this core.
            self.root, self.multipliers = core, lp.multipliers
            self.shares[core.origin] = lp.fractions
            bound = improve_both(core, self.multipliers, lp.fractions, self.target, 1, 0.0)
            self.offer_rounded(core, self.fractions)
            self.rule_out(bound + 1)

    def descend(self, work: int) -> None:
        """Look for an extract that meets the bound, then for ever less.

        A high goal rules out most utterances at once, so those trees are small, and the first
        that holds an extract holds the best.
        """
        weights = self.root.coverage.level_weight
        hit = int(weights.min()) if len(weights) else 1  # More than 1 in a ratio's subproblem.
        drop = hit - 1
        while not self.finished:
            goal = max(self.bound - drop, self.target)
            is_exhausted, work = self.explore(goal, *self.fixings(goal), work)
            if not is_exhausted:
                return
            self.rule_out(goal)
            drop = 2 * drop + hit

    def work_off(self, stack: list[Node], work: int) -> None:
        """Go on with a `stack` that began as the root node. If it runs out, that is the proof."""
        self.resume(stack, self.target, work)
        if not stack:
            self.rule_out(self.target)

    def remainder(self) -> Core | None:
        """A core that holds the best extract, if that is better than the incumbent.

        None if the reductions leave no choice, and then the incumbent is proven.
        """
        core, _ = presolve(self.root, *self.fixings(self.target))
        if core.capacity >= 0:
            if not core.required.all():
                return core
            self.offer_rounded(core, np.zeros(len(core.lengths)))
        self.rule_out(self.target)
        return None

    def offer(self, core: Core, value: int, chosen: Flags | Ints) -> None:
        """Take a core's extract if it is better. Trimmed and valued whole, it may gain more."""
        if value > self.value:
            self.selection = trim(self._problem, core.selection(chosen))
            self.value = int(self._problem.objective.value(self.selection))

    def offer_rounded(self, core: Core, fractions: Floats) -> None:
        order = np.argsort(-fractions, kind="stable")
        self.offer(core, *_rounded(core, core.required.nonzero()[0], order, fractions))

    def rule_out(self, goal: int) -> None:
        """Record a proof that no extract both reaches `goal` and beats the incumbent."""
        self.bound = min(self.bound, goal - 1 if goal > self.target else self.value)

    def raise_target(self, least_better: Callable[[Core, int], int]) -> None:
        """`least_better` says, from the remainder and the bound, what a better extract is worth."""
        if core := self.remainder():
            self._least_better = least_better(core, self.bound)
            self.rule_out(self.bound + 1)

    def explore(self, goal: int, decision: Ints, seam_kept: Flags, work: int) -> tuple[bool, int]:
        """Search depth first among extracts of value `goal` or more.

        Returns whether it got to the end, and the work that is left.
        """
        stack = [Node(self.root, self.multipliers, self.fractions, decision, seam_kept, held=0)]
        work = self.resume(stack, goal, work)
        return not stack, work

    def resume(self, stack: list[Node], goal: int, work: int) -> int:
        """Go on with the nodes of `stack`, and return the work that is left."""
        while stack and work > 0 and not self.finished and stack[-1].held <= _MOST_HELD:
            node = stack.pop()
            core, inherited = shrink(node)
            work -= _NODE_OVERHEAD + core.size()
            if core.capacity >= 0:
                stack.extend(self._children(node, core, inherited, goal))
        return work

    def _children(self, node: Node, core: Core, multipliers: Ints, goal: int) -> Iterator[Node]:
        """The most promising comes last."""
        goal, held, steps = max(goal, self.target), node.held, _NODE_STEPS
        if self.has_seams:  # Even if this core has none left: one search compiles one method.
            bound, fractions = improve_multipliers(core, multipliers, goal, steps, _NODE_STRIDES)
        else:
            fractions = node.fractions[node.core.origin.searchsorted(core.origin)]
            bound = improve_both(core, multipliers, fractions, goal, steps, 0.0)
        if bound < goal:
            return
        self.offer_rounded(core, fractions)
        if bound < self.target or core.required.all():
            return

        decision, seam_kept = fix_by_reduced_cost(core, multipliers, max(goal, self.target))
        if (j := _to_split(core, decision, seam_kept, fractions)) < 0:
            yield Node(core, multipliers, fractions, decision, seam_kept, held)
            return
        for side in (OUT, IN) if fractions[j] > 0.5 else (IN, OUT):
            split = decision.copy()
            split[j] = side
            if side == OUT and self.wants_one and not self.has_seams:
                drop_dominated(core, split, j)
            yield Node(core, multipliers, fractions, split, seam_kept, held + core.size())


@kernel
def _to_split(core: Core, decision: Ints, seam_kept: Flags, fractions: Floats) -> int:
    """The utterance to branch on, or -1 if so much is decided that the node is relaxed again.

    One that is long and holds much goes first. A small one has many stand-ins, so deciding it
    proves little.
    """
    coverage, best, highest = core.coverage, -1, 0.0
    were_open, still_open = len(seam_kept), 0
    for is_kept in seam_kept:
        still_open += is_kept
    for j, fraction in enumerate(fractions):
        were_open += not core.required[j]
        if decision[j] == FREE:
            still_open, held = still_open + 1, 1
            for count in coverage.hold_count[coverage.hold_start[j] : coverage.hold_start[j + 1]]:
                held += count
            doubt = (fraction * (1 - fraction) + 0.01) * held * max(held, core.lengths[j])
            if doubt > highest:
                best, highest = j, doubt
    return -1 if still_open < _SHRUNK * were_open else best


@kernel
def _rounded(core: Core, required: Ints, order: Ints, fractions: Floats) -> tuple[int, Flags]:
    """An extract and its value: in `order`, each utterance that fits, if it helps or is likely."""
    (value, chosen, counts), room = evaluate(core.coverage, required), core.capacity
    for j in order:
        if not chosen[j] and core.lengths[j] <= room:
            change = flip(core.coverage, chosen, counts, j)
            if change > 0 or fractions[j] > 0.5:
                value, room = value + change, room - core.lengths[j]
            else:
                flip(core.coverage, chosen, counts, j)
    return value, chosen
