"""What is to be said of each system, in the table and the plots: a block for each condition."""

import copy
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from packsum.budget import Budget
from packsum.eval.results import Condition, Results
from packsum.eval.systems import About, Role
from packsum.eval.systems.named import ORACLE
from packsum.pipeline.lengths import unmet_requirement
from packsum.problem import Status
from packsum.signature import Signature
from packsum.terminal import printable

Mean = Mapping[Any, Any]
"""A row of the summary."""

HEADER = ("system", "score", "95% interval", "of optimum", "p")
MISSING = "-"
CUT_SHORT = "On some documents this system stopped short of its proof, or of its end."
INFEASIBLE = "Where no extract of some document meets the fill rule, there is no mean."
UNPROVEN = "Where an optimum is not proven, percentages are of its upper bound."
BY_QUERY = "Its relevance is to the query, where a document has one."
NO_BOUND = "With no upper bound there is no percentage."
BLOCKED = "Packed with trigram blocking."
BASE, TOO_FEW = "base", "too few"
_FLAWS = {
    Status.OVER_BUDGET: "over budget",
    Status.DISALLOWED: "against the constraints",
    Status.REORDERED: "reordered",
    Status.ABSTRACTIVE: "abstractive",
    Status.COPIED: "copied with other sentence or word breaks",
}


@dataclass(frozen=True, eq=False)
class Line:
    name: str
    numbers: tuple[str, ...]
    """Under the rest of `HEADER`."""
    flaws: tuple[str, ...]
    """How many of its outputs the bound does not cover, for each cause."""
    remarks: tuple[str, ...]
    mean: Mean
    about: About

    @property
    def notes(self) -> tuple[str, ...]:
        return (uncovered(self.flaws), *self.remarks) if self.flaws else self.remarks


@dataclass(frozen=True)
class Block:
    condition: Condition
    lines: Sequence[Line]
    notes: tuple[str, ...]
    signatures: Sequence[Signature]

    @property
    def heading(self) -> str:
        goal = self.condition.goal
        return f"{goal.metric.heading}; {budget_in_words(goal.budget)}"


@dataclass(frozen=True)
class Table:
    blocks: Sequence[Block]


def table_of(report: Results) -> Table:
    return Table([_block(report, condition) for condition in report.conditions])


def score_text(score: float, decimals: int = 3) -> str:
    return MISSING if math.isnan(score) else f"{score:.{decimals}f}"


def percent_text(mean: Mean) -> str:
    """Only the optimum itself reads as 100.0%."""
    percent = mean["percent_of_optimum"]
    if math.isnan(percent):
        return MISSING
    if mean["gap"] == 0:
        return "100.0%" if mean["covered"] else "100%"
    return f"{min(percent, 99.9) if mean['gap'] > 0 else max(percent, 100.1):.1f}%"


def is_unproven(mean: Mean) -> bool:
    return bool(mean["proven"] + mean["infeasible"] < mean["documents"])


def uncovered(flaws: Iterable[str]) -> str:
    return f"May pass 100%, as the optimum does not bound these outputs: {', '.join(flaws)}."


def budget_in_words(budget: Budget, utterance: str = "utterance") -> str:
    if budget.within:
        own, window = replace(budget, within=None), budget_in_words(budget.within, utterance)
        return f"{budget_in_words(own, utterance)}, within the first {window}"
    if budget.amount is None:
        return "no budget"
    unit = f"{utterance}s" if budget.unit == "u" else budget.whole_name
    if budget.percent:
        return f"{budget.amount.normalize():f}% of {unit}"
    return counted(int(budget.amount), unit[:-1])


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + "s" * (count != 1)


def _block(report: Results, condition: Condition) -> Block:
    means = report.summary[report.summary["condition"] == condition.name].to_dict("records")
    unlike = {each.document.traits: each.document for each in condition.texts}.values()
    signatures = list(map(condition.goal.signature, unlike))
    usual = set(map(str, signatures))
    p_values, has_optima, lines = _p_values(report, condition), report.has_optima, []
    for mean in means:
        system, about = mean["system"], report.systems[mean["system"]]
        numbers = score_text(mean["score"]), _interval(mean), percent_text(mean)
        flaws = _flaws(mean, about) if has_optima else ()
        # A row has a signature of its own where it stopped short of the fill rule.
        signed = report.tally("signature", condition.name, system)
        underfilled = sum(count for each, count in signed.items() if each not in usual)
        is_blocked = True in report.tally("is_blocked", condition.name, system)
        remarks = *_remarks(mean, underfilled, has_optima), *[BLOCKED] * is_blocked
        remarks += (BY_QUERY,) * (about.reads_query and any(each.query for each in unlike))
        # The condition's bound does not cover an extract that stops short, either.
        mean = {**mean, "covered": mean["covered"] and not underfilled}
        name = _name(mean, about)
        lines.append(Line(name, (*numbers, p_values.get(system, "")), flaws, remarks, mean, about))
    notes = tuple(_block_notes(condition, means[-1], has_optima))
    return Block(condition, lines, notes, signatures)


def _name(mean: Mean, about: About) -> str:
    name = printable(str(mean.get("label", mean["system"])))
    if about.role is Role.ORACLE and is_unproven(mean):
        is_best = name == ORACLE and mean["score"] == mean["optimum"]
        return "best found" if is_best else f"{name}, unproven"
    return name


def _interval(mean: Mean) -> str:
    low, high = mean["score_low"], mean["score_high"]
    return MISSING if math.isnan(low) else f"[{score_text(low)}, {score_text(high)}]"


def _p_values(report: Results, condition: Condition) -> dict[str, str]:
    cells = {}
    for test in report.tests[report.tests["condition"] == condition.name].to_dict("records"):
        p_value, cells[test["base"]] = test["p_holm"], BASE
        if report.documents_lacking:
            cells[test["system"]] = TOO_FEW
        elif test["is_floor"] or p_value < 0.001:
            cells[test["system"]] = f"<{math.ceil(round(p_value * 1000, 6)) / 1000:.3f}"
        else:
            cells[test["system"]] = score_text(p_value)
    return cells


def _block_notes(condition: Condition, mean: Mean, has_optima: bool) -> Iterator[str]:
    if has_optima and is_unproven(mean):
        then = NO_BOUND if math.isnan(mean["bound"]) and not mean["infeasible"] else UNPROVEN
        yield f"Optima proven: {mean['proven']} of {mean['documents']}. {then}"
    if mean["infeasible"]:
        yield _why_infeasible(condition)
    if mean["bound"] < 0:
        yield "The optimum is below 0, so there is no percentage."
    if mean["bound"] == 0:
        yield "No extract scores above 0, so there is no percentage."


def _why_infeasible(condition: Condition) -> str:
    for text in condition.texts:
        if unmet := unmet_requirement(condition.goal.budget, copy.copy(text)):
            example = f"In {printable(text.document.id)}, {unmet}."
            return f"Where some document has no allowed extract, there is no mean. {example}"
    return INFEASIBLE


def _flaws(mean: Mean, about: About) -> tuple[str, ...]:
    names = {Status.COPIED: "cut within a sentence"} if about.cuts else {}
    return tuple(f"{mean[flaw]} {name}" for flaw, name in (_FLAWS | names).items() if mean[flaw])


def _remarks(mean: Mean, underfilled: int, has_optima: bool) -> Iterator[str]:
    if not has_optima and (count := mean[Status.OVER_BUDGET]):
        yield f"Over budget on {counted(count, 'document')}."
    if not has_optima and (count := mean[Status.DISALLOWED]):
        yield f"Against the constraints on {counted(count, 'document')}."
    if underfilled:
        then = ", and there compared with the best extract that is at least as long" * has_optima
        yield f"Short of the fill rule on {counted(underfilled, 'document')}{then}."
    if mean["cut_short"]:
        yield CUT_SHORT
