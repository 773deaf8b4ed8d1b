"""Best-first enumeration of a region's extracts, under the table's cost-to-go.

A node is the start of an extract. Where the cost-to-go is exact, the search walks straight to each
extract in turn. Where it is a bound, this is branch and bound.
"""

import heapq
from typing import NamedTuple

import numpy as np

from packsum.document import Selection
from packsum.oracle.lcs.region import Region, Relaxed
from packsum.oracle.lcs.rows import IMPOSSIBLE, append_to_all
from packsum.oracle.lcs.table import branches

_NODE_WORK = 100_000  # What a node costs beside its cells.


class _Node(NamedTuple):
    """Nodes sort by their bound, and then by lowest indices."""

    loss: int
    """Minus the bound on its score."""
    selection: Selection
    next_stage: int
    """`_WHOLE` if nothing is to be added."""
    state: int = 0
    cost: int = 0


_WHOLE = -1


class Search:
    """Beyond `Params.lcs_nodes` open nodes it goes depth first, so its memory is bounded."""

    def __init__(self, region: Region, relaxed: Relaxed) -> None:
        self._region, self._relaxed = region, relaxed
        self._knapsack = region.ranking.problem.knapsack
        table = relaxed.table
        columns = table.utterance, table.step, table.cost.sum(axis=0)
        self._stages = list(zip(*(each.tolist() for each in columns), strict=True))
        self._heap, self._stack = [_Node(-relaxed.bound, (), 0)], list[_Node]()
        self._rows_of: Selection = ()
        self._rows = np.zeros((1, table.rows.shape[1]), np.int64)
        self.work = 0

    def run(self, work: float) -> None:
        """Until the region is closed, the `work` is spent, or a higher floor needs a new table."""
        region, excess, ranking = self._region, self._relaxed.excess, self._region.ranking
        heap, stack, ranked = self._heap, self._stack, 0
        try:
            while (heap or stack) and self.work < work:
                if ranked >= ranking.places and ranking.floor.value != excess.value:
                    return
                region.deadline.check()
                node = stack[-1] if stack else heap[0]
                children = []  # The node stays open till then, in case time runs out.
                if self._may_rank(node) and node.next_stage == _WHOLE:
                    ranked += ranking.offer(node.selection)
                elif self._may_rank(node):
                    children = self._children(node)
                stack.pop() if stack else heapq.heappop(heap)
                if stack or len(heap) + len(children) > region.params.lcs_nodes:
                    stack += sorted(children, reverse=True)
                else:
                    for child in children:
                        heapq.heappush(heap, child)
        finally:
            losses = [node.loss for node in (*heap[:1], *stack)]
            region.limit(excess, -min(losses)) if losses else region.close()

    def _may_rank(self, node: _Node) -> bool:
        """Indices that start higher than the floor's stay higher, whatever follows them."""
        floor, excess = self._region.ranking.floor, self._relaxed.excess
        return (node.loss, node.selection) <= (-self._region.threshold(excess), floor.selection)

    def _children(self, node: _Node) -> list[_Node]:
        region, (table, excess, constant, _) = self._region, self._relaxed
        selection, offset = node.selection, constant - node.cost
        self._align(selection)
        row, bound, threshold = self._rows[0], -node.loss, region.threshold(excess)
        if len(self._rows) > 1:
            bound = min(bound, offset + self._unpadded_bound(node))
        if bound < threshold:
            return []
        first, floor = node.next_stage, threshold - offset
        found, work = branches(region.matches, table, row, first, node.state, floor)
        self.work += work + _NODE_WORK
        children, length = [], self._knapsack.length(selection)
        for s, score in found:
            j, step, cost = self._stages[s]
            if length + self._knapsack.lengths[j] <= region.window.most:
                loss, longer = -min(bound, score + offset), (*selection, j)
                children.append(_Node(loss, longer, s + 1, node.state + step, node.cost + cost))
        if length >= region.window.least:
            hits = sum(row[region.matches.edge[1:] - 1].tolist()) // table.hit
            sizes = region.lcs.denominator(selection), self._knapsack.words_in(selection)
            if (score := min(bound, excess.score(hits, *sizes))) >= threshold:
                children.append(_Node(-score, selection, _WHOLE))
        return children

    def _align(self, selection: Selection) -> None:
        """Make the forward row of `selection`, and for a ranking those without each member too."""
        region = self._region
        if selection[: len(self._rows_of)] != self._rows_of:
            self._rows_of, self._rows = (), np.zeros_like(self._rows[:1])
        for j in selection[len(self._rows_of) :]:
            region.deadline.check()
            count = len(self._rows)
            if region.ranking.places > 1:
                self._rows = np.concatenate([self._rows, self._rows[:1]])
            append_to_all(region.matches, self._rows[:count], j, self._relaxed.table.hit)
        self._rows_of = selection

    def _unpadded_bound(self, node: _Node) -> int:
        """The node's bound, less its costs, over the extracts in which no member is padding.

        A member that the knapsack can spare is padding unless its hits, over its size, pass the
        extract's ratio, and so the floor's. Some reference then has an equal share of those hits
        or more. Where its best alignment cuts it, the forward row is that much higher with the
        member than without.
        """
        region, (table, excess, _, _) = self._region, self._relaxed
        row, starts, members = self._rows[0], region.matches.edge[:-1], list(node.selection)
        through = row + table.rows[table.slot[node.next_stage, node.state]]
        best = np.maximum.reduceat(through, starts)
        share = excess.unit * region.lcs.size[members] // len(starts)
        matters = row - self._rows[1:] > share[:, None]
        can_go = region.lengths[members] <= self._knapsack.spare(node.selection)
        matters = matters[can_go & [j not in self._knapsack.required for j in members]]
        needed = np.maximum.reduceat(np.where(matters, through, IMPOSSIBLE), starts, axis=1)
        return int(best.sum()) - int((best - needed).min(axis=1).max(initial=0))
