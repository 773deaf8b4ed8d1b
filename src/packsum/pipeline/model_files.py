"""Saves each document's integer program, with what a reviewer should find on solving it."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from pathlib import Path

from packsum.extract import OracleExtract
from packsum.oracle.mip.program import Program
from packsum.oracle.objectives.capabilities import has_program, is_stated
from packsum.pipeline.goal import Goal
from packsum.problem import Problem, Status, Value
from packsum.results_folder import Writer
from packsum.runtime import interrupts
from packsum.text.tokenized import TokenizedDocument


def file_names(ids: Sequence[str]) -> list[str]:
    """Each id as a file name of its own, also where letter case makes no difference."""
    names: dict[str, str] = {}
    for place, document_id in enumerate(ids, 1):
        stem = re.sub(r"[^\w-]", "_", document_id[:100], flags=re.ASCII)
        while stem.lower() in names:
            stem += f"-{place}"
        names[stem.lower()] = f"{stem}.lp"
    return list(names.values())


def legend_name(model_name: str) -> str:
    """No model has a second dot in its name, so this is no other document's."""
    return f"{model_name.removesuffix('.lp')}.variables.csv"


def model_writers(
    name: str, text: TokenizedDocument, goal: Goal, best: OracleExtract, method: str | None
) -> dict[str, Writer]:
    """Those of the model with this file `name`, and of the table of its variables."""
    writers = {name: write_model, legend_name(name): write_legend}
    return {file: partial(write, text, goal, best, method) for file, write in writers.items()}


@interrupts.held_back()
def write_legend(
    text: TokenizedDocument, goal: Goal, best: OracleExtract, method: str | None, path: Path
) -> None:
    """Save what each variable of `write_model`'s program stands for."""
    from packsum.pipeline.variables import Legend

    problem, program, _ = _program(text, goal, best, method)
    legend = Legend(text, goal.metric, problem.objective)
    legend.write([*(each.name for each in program.variables), "one"], path)


@interrupts.held_back()
def write_model(
    text: TokenizedDocument, goal: Goal, best: OracleExtract, method: str | None, path: Path
) -> None:
    """Save the goal's whole program, with the optimum that would confirm `best`."""
    from packsum.oracle.mip.pulp_files import write_lp  # It loads PuLP.

    problem, program, optimum = _program(text, goal, best, method)
    if best.status is Status.INFEASIBLE:
        claim = "packsum found that no extract meets the fill rule and the constraints."
    else:
        number = optimum if Fraction(optimum).denominator == 1 else float(optimum)
        claim = f"The score {best.score} is the best if this program's optimum is {number}"
        if not is_stated(problem.objective):
            claim += ". If it is higher, score its extract: rounding may have lifted a tie."
    comments = [f"Document {best.document.id[:200]!a}", best.signature, "x_j selects utterance j."]
    write_lp(program, [*comments, claim], path)


def _program(
    text: TokenizedDocument, goal: Goal, best: OracleExtract, method: str | None
) -> tuple[Problem, Program, Value]:
    from packsum.oracle.mip.solving import program_to_check

    problem = goal.state(text).problem
    if not has_program(problem.objective):
        raise best.document.error(f"no one integer program states {goal.metric.heading}")
    return problem, *program_to_check(problem, best.selection, method)
