"""Measures systems against the optimum. Every gap report comes from here."""

import contextlib
from collections import deque
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import accumulate

import numpy as np

from packsum.budget import Budget
from packsum.eval.batches import Measured, measure_batch
from packsum.eval.columns import TYPES, Columns, PackedOutputs, Rows, pack
from packsum.eval.report import Report
from packsum.eval.results import Condition
from packsum.eval.systems import Output, Role, System
from packsum.eval.systems.named import ORACLE
from packsum.pipeline.goal import Goal
from packsum.pipeline.lengths import length_of
from packsum.pipeline.precompiling import compiling_ahead
from packsum.runtime.portions import Pace
from packsum.runtime.progress import progress_bar
from packsum.runtime.workers import Workers
from packsum.text.tokenized import TokenizedDocument

_THIS_PROCESS = Workers(jobs=1)
_BATCH_SECONDS, _LARGEST_BATCH = 0.25, 128
_KEPT_BYTES = 3 * 2**24
"""Of tokens, from one pass over the documents to the next. The rest are tokenized again."""


@dataclass
class _Group:
    """The conditions that have the same documents and the same budget."""

    texts: Sequence[TokenizedDocument]
    goals: dict[str, Goal] = field(default_factory=dict)
    ready: deque[bytes] = field(default_factory=deque)
    """For each document that no job has taken yet, the local systems' outputs."""


def measure(
    conditions: Sequence[Condition],
    systems: Mapping[str, System],
    *,
    progress: bool | None = False,
    workers: Workers = _THIS_PROCESS,
) -> Report:
    """Make each system's output for a document and a budget, and score it under each metric.

    Args:
        conditions: All their documents are checked before any is solved.
        systems: By name. With no exact solver among them, there are no optima. The oracle, which
            has that name or role, starts from the others' best extract. No other gets that help,
            so that solvers can be compared.
        progress: Whether to show it. None shows it after a short wait.
        workers: Who runs the systems that are not local.

    Returns:
        A row for each condition, document and system, in that order.
    """
    systems = {n: replace(s, role=Role.ORACLE) if n == ORACLE else s for n, s in systems.items()}
    by_key: dict[tuple[tuple[TokenizedDocument, ...], Budget], _Group] = {}
    for name, texts, goal in conditions:
        by_key.setdefault((tuple(texts), goal.budget.limit), _Group(texts)).goals[name] = goal
    groups = list(by_key.values())
    _prepare(groups, systems, progress)

    about = {name: system.about for name, system in systems.items()}
    remote = {name: None if system.is_local else system for name, system in systems.items()}
    del systems  # A local one may hold a whole file of outputs.
    table, taken = _Table(conditions, list(about)), deque[tuple[_Group, int, Pace]]()

    def jobs() -> Iterator[Callable[[], Measured]]:
        for group in groups:
            first, pace = 0, Pace(_BATCH_SECONDS, _LARGEST_BATCH)
            while texts := group.texts[first : first + pace.size]:
                taken.append((group, first, pace))
                first += len(texts)
                ready = [group.ready.popleft() for _ in texts]
                yield partial(measure_batch, texts, group.goals, remote, ready)

    problems = sum(len(each.texts) for each in conditions)
    with (
        compiling_ahead(workers.may_leave_a_core_idle()),
        progress_bar(progress, "solving", " problems", total=problems) as advance,
        contextlib.closing(workers.run(jobs())) as results,
    ):
        for result in results:
            group, first, pace = taken.popleft()
            texts = group.texts[first : first + len(result.packs)]
            table.enter(list(group.goals), first, texts, result)
            pace.learn(len(texts), result.seconds)
            for text in texts:
                text.forget()
            advance(len(texts) * len(group.goals))
    return Report(table.rows, tuple(conditions), systems=about)


def _prepare(
    groups: Sequence[_Group], systems: Mapping[str, System], progress: bool | None
) -> None:
    """Check every document, and only then run the local systems, which may be slow."""
    kept, size = set[TokenizedDocument](), 0

    def each_case(action: str) -> Generator[tuple[_Group, TokenizedDocument], None, None]:
        nonlocal size
        total = sum(len(group.texts) for group in groups)
        with progress_bar(progress, action, " documents", total=total) as advance:
            for group in groups:
                for text in group.texts:
                    yield group, text
                    if text not in kept and size < _KEPT_BYTES:
                        kept.add(text)
                        size += len(text.tokens)
                    text.forget(*["tokens", "words"] * (text in kept))
                    advance(1)

    with contextlib.closing(each_case("checking")) as cases:
        for group, text in cases:
            for goal in group.goals.values():
                goal.check(text)
            for system in systems.values():
                system.check(text)
    local = {name: system for name, system in systems.items() if system.is_local}
    if not local:
        for group in groups:
            group.ready.extend([pack([])] * len(group.texts))
        return
    with contextlib.closing(each_case("reading outputs")) as cases:
        for group, text in cases:
            group.ready.append(pack([_local(n, s, text, group) for n, s in local.items()]))


def _local(name: str, system: System, text: TokenizedDocument, group: _Group) -> Output:
    output = system(text, next(iter(group.goals.values())))
    for goal in group.goals.values():
        if output.passage and not goal.metric.scores_text:
            scorer = "links" if goal.metric.counts_links else goal.metric.name
            cause = f"{scorer} cannot score text that is not an extract, as that of {name!r}"
            raise text.document.error(cause)
    if output.passage and goal.budget.unit == "t":  # Now, if it has no length.
        length_of(goal.budget, text.document, output.text, ())
    return output


class _Table:
    """Puts each batch's rows in their places."""

    def __init__(self, conditions: Sequence[Condition], systems: Sequence[str]) -> None:
        self._systems = np.array(systems, object)
        *starts, size = accumulate((len(c.texts) * len(systems) for c in conditions), initial=0)
        self._start = {each.name: at for each, at in zip(conditions, starts, strict=True)}
        self._columns: Columns = {name: np.empty(size, kind) for name, kind in TYPES.items()}
        self._outputs = PackedOutputs(size)
        self.rows = Rows(self._columns, self._outputs)

    def enter(
        self, names: Sequence[str], first: int, texts: Sequence[TokenizedDocument], batch: Measured
    ) -> None:
        """`texts` are those from the place `first` on, in the conditions `names`."""
        outputs, width = self._outputs, len(self._systems)
        case, system = np.divmod(np.arange(len(texts) * width), width)
        ids = np.array([text.document.id for text in texts], object)
        for number, (name, columns) in enumerate(zip(names, batch.columns, strict=True)):
            start = self._start[name] + first * width
            places = slice(start, start + len(case))
            keys = {"document": ids[case], "system": self._systems[system]}
            for key, values in {"condition": [name] * len(case), **keys, **columns}.items():
                self._columns[key][places] = values
            outputs.case[places] = len(outputs.packs) + case
            outputs.place[places] = number * width + system
        outputs.packs += batch.packs
        outputs.documents += [text.document for text in texts]
