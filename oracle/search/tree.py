"""Branch and bound on the path bound.

Work is counted in the sizes of nodes, never in seconds, and only a better extract replaces the
incumbent. So the search takes the same course on every run, and the deadline can only cut it short.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from packsum.document import Selection
from packsum.oracle.coverage import Coverage
from packsum.oracle.deadline import Deadline
from packsum.oracle.kernel import Flags, Floats, Ints
from packsum.oracle.search.core import FREE, IN, OUT, Core, restrict, root_core
from packsum.oracle.search.paths import decide
from packsum.oracle.search.prices import opening_prices, tighten
from packsum.oracle.search.rounding import round_shares
from packsum.oracle.trimming import trim
from packsum.problem import Problem

_ROOT_STRIDE = 6.0
_NODE_STRIDE, _NODE_STEPS = 0.3, 30
_WORTH_REPRICING = 0.7  # A node that shrinks to this share is priced again before it is split.
_SETTLED_SHARE = 0.2  # So near to 0 or 1, the paths count as agreeing.
_NODE_OVERHEAD = 1500  # The work of a node beyond its size.
_MOST_HELD = 10**7  # About 200 MB. A dive that would need more is given up.


class _Node(NamedTuple):
    """A parent, and the decisions that make this node of it."""

    core: Core
    prices: Ints
    decision: Ints
    seam_kept: Flags
    held: int
    """The size of all the cores that the stack keeps for this node's ancestors."""


class Search:
    """Closes the gap between an incumbent and a bound, both valid after every call."""

    def __init__(self, problem: Problem, deadline: Deadline, start: Selection = ()) -> None:
        """The problem has a coverage objective and no fill rule."""
        assert isinstance(problem.objective, Coverage)
        self._problem, self._deadline = problem, deadline
        self._root = root = root_core(problem.objective, problem.knapsack)
        self.has_seams = len(root.coverage.seam_gram) > 0
        self._prices = opening_prices(root)
        self._share = np.zeros(len(root.lengths))
        self._work_left = 0
        self.selection, self.value = start, problem.objective.value(start)
        self.bound = root.coverage.ceiling()

    @property
    def finished(self) -> bool:
        return self.value >= self.bound or self._deadline.passed()

    def price_root(self, steps: int) -> None:
        target = self.value + 1
        bound, self._share = tighten(self._root, self._prices, target, steps, _ROOT_STRIDE)
        self.offer(self._root, *round_shares(self._root, self._share))
        self.rule_out(bound + 1)

    def descend(self, work: int) -> None:
        """Look for an extract that meets the bound, then for ever less.

        A high goal rules out most utterances at once, so those trees are small, and the first
        that holds an extract holds the best.
        """
        weights = self._root.coverage.level_weight
        hit = int(weights.min()) if len(weights) else 1  # More than 1 in a ratio's subproblem.
        self._work_left, drop = work, hit - 1
        while not self.finished:
            goal = max(self.bound - drop, self.value + 1)
            if not self._explore(goal, *decide(self._root, self._prices, goal)):
                return
            self.rule_out(goal)
            drop = 2 * drop + hit

    def improve(self, work: int) -> None:
        """Look for a better incumbent where it and the paths disagree. This proves nothing."""
        if self.finished:
            return
        self._work_left = work
        decision, seam_kept = decide(self._root, self._prices, self.value + 1)
        held = np.isin(self._root.origin, self.selection)
        decision[held & (self._share > 1 - _SETTLED_SHARE)] = IN
        decision[~held & (self._share < _SETTLED_SHARE)] = OUT
        self._explore(self.value + 1, decision, seam_kept)

    def remainder(self) -> Core | None:
        """A core that holds the best extract, if that is better than the incumbent.

        None if the reductions leave no choice, and then the incumbent is proven.
        """
        core, _ = restrict(self._root, *decide(self._root, self._prices, self.value + 1))
        if core.capacity >= 0:
            if not core.required.all():
                return core
            self.offer(core, *round_shares(core, np.zeros(len(core.lengths))))
        self.rule_out(self.value + 1)
        return None

    def offer(self, core: Core, value: int, chosen: Flags) -> None:
        """Take a core's extract if it is better. Trimmed and valued whole, it may gain more."""
        if value > self.value:
            self.selection = trim(self._problem, core.selection(chosen))
            self.value = int(self._problem.objective.value(self.selection))

    def rule_out(self, goal: int) -> None:
        """Record a proof that no extract both reaches `goal` and beats the incumbent."""
        self.bound = min(self.bound, max(self.value, goal - 1))

    def _explore(self, goal: int, decision: Ints, seam_kept: Flags) -> bool:
        """Search depth first among extracts of value `goal` or more. True if it got to the end."""
        stack = [_Node(self._root, self._prices, decision, seam_kept, held=0)]
        while stack:
            if self.finished or self._work_left <= 0 or stack[-1].held > _MOST_HELD:
                return False
            stack.extend(self._expand(stack.pop(), goal))
        return True

    def _expand(self, node: _Node, goal: int) -> Iterator[_Node]:
        """The children of a node, the most promising last."""
        core, grams = restrict(node.core, node.decision, node.seam_kept)
        self._work_left -= _NODE_OVERHEAD + core.size()
        if core.capacity < 0:
            return
        prices = np.append(node.prices[grams], node.prices[-1])
        bound, share = tighten(core, prices, max(goal, self.value + 1), _NODE_STEPS, _NODE_STRIDE)
        if bound < goal or bound <= self.value:
            return
        self.offer(core, *round_shares(core, share))
        if bound <= self.value or core.required.all():
            return

        decision, seam_kept = decide(core, prices, max(goal, self.value + 1))
        undecided = decision == FREE
        were_open = np.count_nonzero(~core.required) + len(seam_kept)
        still_open = np.count_nonzero(undecided) + np.count_nonzero(seam_kept)
        if not undecided.any() or still_open < _WORTH_REPRICING * were_open:
            yield _Node(core, prices, decision, seam_kept, node.held)
            return
        j = _most_in_doubt(undecided, share, core.lengths)
        for side in (OUT, IN) if share[j] > 0.5 else (IN, OUT):
            split = decision.copy()
            split[j] = side
            yield _Node(core, prices, split, seam_kept, node.held + core.size())


def _most_in_doubt(undecided: Flags, share: Floats, lengths: Ints) -> int:
    """Long utterances go first: a short one has many stand-ins, so deciding it proves little."""
    doubt = (np.minimum(share, 1 - share) + 0.01) * lengths
    return int(np.where(undecided, doubt, -1).argmax())
