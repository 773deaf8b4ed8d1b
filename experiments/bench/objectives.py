"""Concepts and facility location, beside the whole program on the faster of HiGHS and SCIP.

Times leave out encoding and finding the concepts. A library solves one program, with real weights
rounded, which is less than its exact proof takes. It has 10 s, so >= marks a lower bound.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from statistics import median
from typing import NamedTuple

from tqdm import tqdm

from packsum import defaults
from packsum.document import Document
from packsum.errors import SolverError
from packsum.experiments.bench.long import half_of
from packsum.experiments.own_objectives import counted_bigrams, tf_idf_bigrams
from packsum.experiments.real_data import LONG, QMSUM, find
from packsum.inputs import load
from packsum.metrics import GivenMetric
from packsum.metrics.concepts import Concepts
from packsum.oracle.mip import mathopt
from packsum.oracle.mip.assignment import add_assignment
from packsum.oracle.mip.program import Backend, run_program
from packsum.oracle.objectives.capabilities import facilities_of
from packsum.oracle.params import Params
from packsum.pipeline import Pipeline
from packsum.pipeline.goal import Goal
from packsum.problem import Status
from packsum.runtime import interrupts
from packsum.runtime.deadline import Deadline
from packsum.text.tokenized import TokenizedDocument

COLUMNS = [
    *("input", "objective", "faster library", "problems", "utterances", "it finished"),
    *("its median ms", "auto proved", "auto's median ms", "slowest ms", "times as fast"),
]
LABELS = 3

_TIME_LIMIT = 10
_EACH = 8  # Documents in a row, spread over the half.
_LIBRARIES = {"highs": mathopt.highs, "scip": mathopt.scip}
_CONCEPTS: dict[str, tuple[GivenMetric, str | None]] = {
    "concepts, whole weights": (Concepts(counted_bigrams), None),
    "concepts, real weights": (Concepts(tf_idf_bigrams), None),
}


class _Timed(NamedTuple):
    seconds: float
    is_finished: bool
    score: float


def rows(
    corpus: str | None, half: str = "second", documents: int | None = None
) -> Iterator[list[str]]:
    races = []
    for name, whole, budget, targets in _sets(corpus):
        part, most = half_of(whole, half) or whole, documents or _EACH
        some = part[:: max(1, len(part) // most)][:most]
        objectives = _CONCEPTS | {f"embedding, {each}": ("embedding", each) for each in targets}
        for title, (metric, against) in objectives.items():
            goal = Goal.parse(metric, budget, against=against, length_tokenizer=defaults.ENCODER)
            races.append(([f"{name} {budget}", title], goal, some))
    for labels, goal, some in tqdm(races, desc="objectives", unit=" races"):
        yield [*labels, *_cells(goal, list(map(goal.tokenize, some)))]


def _sets(corpus: str | None) -> Iterator[tuple[str, list[Document], str, Sequence[str]]]:
    """Against the document, a meeting's program is too large for the libraries."""
    if corpus:
        yield corpus, load(corpus), "128t", ["reference"]
        return
    if path := find(QMSUM):
        queries = load(path, reference_field="specific_query_list", whole_meeting=True)
        yield "QMSum", queries, "512t", ["query", "reference"]
    for name in "PubMed", "arXiv":
        if path := find(LONG[name][0]):
            yield name, load(path), "256t", ["reference", "document"]


def _cells(goal: Goal, texts: list[TokenizedDocument]) -> list[str]:
    for text in texts:  # It keeps the similarities or concepts, and the lengths.
        goal.state(text)
    timers = {name: partial(_by_library, backend) for name, backend in _LIBRARIES.items()}
    _by_auto(goal, texts[0])
    ours = [_by_auto(goal, text) for text in texts]
    runs = {name: [timer(goal, text) for text in texts] for name, timer in timers.items()}
    for theirs in runs.values():
        if any(a.is_finished and b.score > a.score for a, b in zip(ours, theirs, strict=True)):
            raise SolverError(f"a library beat auto's optimum of {goal.metric.name}")
    name = min(runs, key=lambda each: _total(runs[each]))
    return [
        name,
        str(len(texts)),
        f"{median(len(text.document.utterances) for text in texts):.0f}",
        *_summary(runs[name]),
        *_summary(ours),
        f"{1000 * max(each.seconds for each in ours):.1f}",
        ">=" * (not all(each.is_finished for each in runs[name]))
        + f"{_total(runs[name]) / _total(ours):.1f}",
    ]


def _total(timings: list[_Timed]) -> float:
    return sum(min(each.seconds, _TIME_LIMIT) for each in timings)


def _summary(timings: list[_Timed]) -> list[str]:
    finished = sum(each.is_finished for each in timings)
    return [str(finished), f"{1000 * median(each.seconds for each in timings):.1f}"]


def _by_auto(goal: Goal, text: TokenizedDocument) -> _Timed:
    """With stating the problem and checking the answer."""
    pipeline, clock = Pipeline.parse(time_limit=_TIME_LIMIT), Deadline(0)
    best = pipeline.solve(text, goal)
    return _Timed(clock.elapsed(), best.status is Status.OPTIMAL, best.score or 0)


@interrupts.held_back()
def _by_library(backend: Backend, goal: Goal, text: TokenizedDocument) -> _Timed:
    task, deadline = goal.state(text), Deadline(_TIME_LIMIT)
    knapsack, objective = task.problem.tightened()
    ((facility, _),) = facilities_of(objective)
    build = partial(add_assignment, knapsack=knapsack, facility=facility, base=())
    found = run_program(build, backend, deadline, Params())
    seconds = deadline.elapsed() if found.reason is None else _TIME_LIMIT
    return _Timed(seconds, found.reason is None, task.score_of(objective.value(found.selection)))
