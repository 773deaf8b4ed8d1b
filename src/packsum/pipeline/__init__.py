"""The one way to an optimum: tokenize, look in the cache, state the problem, solve, and check."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, Self

from packsum import defaults
from packsum.budget import Fill
from packsum.document import Selection
from packsum.errors import InputError, SolverError
from packsum.extract import OracleExtract
from packsum.lazy import OnFirstUse
from packsum.metrics import can_be_stored
from packsum.oracle.params import RATIO_METHODS, Settings
from packsum.oracle.solvers import SOLVERS, GivenSolver, OwnSolver, Solver, find_solver
from packsum.pipeline.bertsum import Bertsum
from packsum.pipeline.cache import Cache, Entry
from packsum.pipeline.goal import Goal, Task, digest
from packsum.pipeline.lengths import joined_length
from packsum.problem import Reason, Solution, Status, Top
from packsum.registry import name_in
from packsum.runtime import interrupts
from packsum.runtime.clock import working_seconds
from packsum.runtime.deadline import Deadline
from packsum.runtime.fingerprint import code_digest
from packsum.text.tokenized import TokenizedDocument

if TYPE_CHECKING:
    from packsum.oracle import optimize
else:  # It loads numba, which a process that only hands out work does not need.
    optimize = OnFirstUse("packsum.oracle.optimize")

_GRACE_SECONDS = 0.5
_LONGEST_LIMIT = 10.0**6  # Stands in for longer ones, which timers and solvers do not take.


def solvers_by_name() -> dict[str, Solver]:
    """Those of problems, and the script that reads the text."""
    return {**SOLVERS, Bertsum.name: Bertsum()}


@dataclass(frozen=True)
class Pipeline:
    solver: Solver
    time_limit: float
    settings: Settings
    cache: Cache | None = None

    @classmethod
    def parse(
        cls,
        solver: GivenSolver = defaults.SOLVER,
        time_limit: float = defaults.TIME_LIMIT,
        method: str | None = None,
        seed: int = defaults.SEED,
        top: Top | None = None,
        cache: Cache | None = None,
    ) -> Self:
        """From the options of the same names. Raises `InputError` if they do not go together."""
        if not isinstance(time_limit, int | float) or not time_limit > 0:
            raise InputError(f"the time limit must be seconds above zero, not {time_limit!r}")
        solver = find_solver(solver, solvers_by_name())
        if method and (method := name_in(RATIO_METHODS, method, "method")) not in solver.methods:
            raise InputError(f"the solver {solver.name} does not have the method {method}")
        if top and not solver.ranks:
            raise InputError(f"the solver {solver.name} finds one extract; --top needs auto")
        solver.require()
        if isinstance(solver, OwnSolver):  # No digest could cover all that its answer depends on.
            cache = None
        return cls(solver, time_limit, Settings(method, seed, top), cache)

    @property
    def seconds(self) -> float:
        """The time limit, as timers take it."""
        return min(self.time_limit, _LONGEST_LIMIT)

    def check(self, goal: Goal) -> None:
        if self.solver.name == "genetic" and goal.budget.amount is None:
            raise InputError("genetic needs a budget: it adds utterances until none fits")
        if isinstance(self.solver, Bertsum) and goal.budget.fill not in (None, Fill()):
            raise InputError("bertsum stops when nothing helps, so it takes only --fill none")

    def solve(self, text: TokenizedDocument, goal: Goal) -> OracleExtract:
        return self.solve_all([text], goal)[0]

    def solve_all(
        self, texts: Sequence[TokenizedDocument], goal: Goal, starts: Sequence[Selection] = ()
    ) -> list[OracleExtract]:
        """As `solve_batch`, but it raises a refusal, and warns of an answer that falls short."""
        answers = []
        for best in self.solve_batch(texts, goal, starts):
            if isinstance(best, InputError):
                raise best
            if shortfall := self._shortfall(best, goal):
                where = best.document.id, shortfall, goal.metric.heading, goal.budget
                logging.getLogger(__name__).warning("%s: %s (%s at %s)", *where)
            answers.append(best)
        return answers

    @interrupts.held_back()
    def solve_batch(
        self,
        texts: Sequence[TokenizedDocument | InputError],
        goal: Goal,
        starts: Sequence[Selection] = (),
    ) -> list[OracleExtract | InputError]:
        """Each document's best extract, or in its place the reason why it was refused.

        Each step runs on all the documents in a row, which keeps its code in the CPU's cache.
        `starts` has for each an allowed extract that an exact solver will not fall below.

        Raises:
            SolverError: If an answer fails its check.
        """
        if self.cache and not can_be_stored(goal.metric):
            return replace(self, cache=None).solve_batch(texts, goal, starts)
        self.check(goal)
        self.solver.load()
        items, keys = list[Any](texts), dict[TokenizedDocument, str]()
        if self.cache:  # A wait for it is no part of any time limit.
            keys = {t: self._key(t, goal) for t in texts if isinstance(t, TokenizedDocument)}
            kept = self.cache.get(keys.values())
            items = _each(lambda text: _recalled(kept.get(keys[text]), goal, text), items)
        start = working_seconds()
        tasks = _each(goal.state, _each(_numbered, items))
        spent = (working_seconds() - start) / len(texts)
        starts = starts or [self.settings.start] * len(texts)
        solved = _each(partial(self._optimize, goal, spent), tasks, starts)
        results = _each(lambda each: _checked(goal, *each), solved)
        if goal.budget.counter:
            results = [_recounted(best, goal) for best in results]
        if self.cache:
            self.cache.put(
                {
                    keys[text]: Entry(best.selection, best.score, best.seconds)
                    for text, best in zip(items, results, strict=True)
                    if isinstance(text, TokenizedDocument) and isinstance(best, OracleExtract)
                    # A start that meets the bound of an unfinished search may be another tie.
                    if best.status is Status.OPTIMAL and not best.cut_short
                    if best.score is not None
                }
            )
        return results

    def _key(self, text: TokenizedDocument, goal: Goal) -> str:
        settings = code_digest(), self.solver, self.settings.method, goal.signature(text.document)
        return digest([*map(str, settings), *goal.content(text)])

    def _optimize(
        self, goal: Goal, spent: float, task: Task, start: Selection
    ) -> tuple[Task, Solution, float]:
        deadline, settings = Deadline(self.seconds - spent), self.settings
        if start != settings.start:
            settings = replace(settings, start=start)
        if isinstance(self.solver, Bertsum):  # `optimize` would trim what the script chose.
            knapsack, objective = task.problem
            if knapsack.some_extract() is None:
                return task, Solution(), spent
            chosen = self.solver.select(task.document, knapsack, goal.metric.scoring.multi_ref)
            return task, Solution(chosen, value=objective.value(chosen)), spent + deadline.elapsed()
        try:
            if isinstance(self.solver, OwnSolver):
                return task, *self._run_own(self.solver, task, deadline, settings)
            solution = optimize.optimize(task.problem, self.solver, deadline, settings)
        except InputError as refusal:
            raise task.document.error(str(refusal)) from None
        except SolverError as failure:
            message = f"document {task.document.id!r}: {failure}"
            raise SolverError(message) from failure.__cause__
        return task, solution, spent + deadline.elapsed()

    def _run_own(
        self, solver: OwnSolver, task: Task, deadline: Deadline, settings: Settings
    ) -> tuple[Solution, float]:
        """The time is the solver's alone, without that of confirming its bound."""
        from packsum.pipeline.claims import confirmed

        attempt = solver.attempt(task.problem, deadline, settings)
        if attempt.seconds > self.seconds + _GRACE_SECONDS:
            times = task.document.id, solver.name, attempt.seconds, self.seconds
            logging.getLogger(__name__).warning(
                "%s: %s took %.1f s, past the limit of %g s", *times
            )
        solution = confirmed(solver.name, attempt, task.problem, self.seconds, settings)
        return solution, attempt.seconds

    def _shortfall(self, best: OracleExtract, goal: Goal) -> str | None:
        if best.status is Status.INFEASIBLE:
            return goal.why_infeasible(best.document)
        if best.reason is None or best.status is Status.OPTIMAL:
            return None
        name, limit = self.solver.name, f"the time limit of {self.time_limit:g} s"
        if isinstance(self.solver, OwnSolver):
            name += " and packsum's check of its bound" * (best.bound is not None)
        if not self.solver.exact:
            return f"{name} was stopped at {limit}"
        why = f"by {name}, as {best.reason}"
        if best.reason is Reason.TIME_LIMIT:
            why = f"within {limit} by {name}"
        if best.bound is None:
            return f"not proven {why}"
        return f"not proven {why}; the optimum is between {best.score:.5f} and {best.bound:.5f}"


def _each(step: Callable[..., object], items: Sequence[Any], *more: Sequence[Any]) -> list[Any]:
    """A refusal takes the place of its item. It passes through later steps, as a result does."""
    results = []
    for given in zip(items, *more, strict=True):
        try:
            is_done = isinstance(given[0], (InputError, OracleExtract))
            results.append(given[0] if is_done else step(*given))
        except InputError as refusal:
            results.append(refusal)
    return results


def _recalled(
    entry: Entry | None, goal: Goal, text: TokenizedDocument
) -> OracleExtract | TokenizedDocument:
    """An entry counts only if its extract still has its score."""
    if entry is None or float(goal.scorer(text).score(entry.selection)) != entry.score:
        return text
    knapsack, proof = goal.knapsack(text), (entry.score, entry.score)
    sizes = knapsack.length(entry.selection), knapsack.capacity
    signature = str(goal.signature(text.document))
    return OracleExtract(
        text.document, entry.selection, *sizes, signature, *proof, Status.OPTIMAL, entry.seconds
    )


def _recounted(best: OracleExtract | InputError, goal: Goal) -> OracleExtract | InputError:
    if isinstance(best, InputError):
        return best
    try:
        joined = joined_length(goal.budget, best.document, best.selection, best.capacity)
    except InputError as refusal:
        return refusal
    return replace(best, joined_length=joined)


def _numbered(text: TokenizedDocument) -> TokenizedDocument:
    text.numbered  # noqa: B018
    return text


def _checked(goal: Goal, task: Task, solution: Solution, seconds: float) -> OracleExtract:
    """Each extract is scored again from its text, and must have the value that the solver found."""
    (knapsack, _), factor, scorer, document = task
    for selection, value in (extracts := solution.extracts()):
        if scorer.score(selection) != (value if factor == 1 else factor * value):
            raise SolverError(f"document {document.id!r}: the model and the text disagree")
    top = tuple([(selection, task.score_of(value)) for selection, value in extracts])
    return OracleExtract(
        document,
        solution.selection,
        knapsack.length(solution.selection),
        knapsack.capacity,
        str(goal.signature(document)),
        score=top[0][1] if top else None,
        bound=None if solution.bound is None else task.score_of(solution.bound),
        status=solution.status,
        seconds=seconds,
        reason=solution.reason,
        model=solution.model,
        trace=tuple([(done, task.score_of(value)) for done, value in solution.trace]),
        top=top,
        top_proven=solution.ranking_proven,
        top_capped=solution.ranking_capped,
    )
