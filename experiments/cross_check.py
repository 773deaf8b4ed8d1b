"""Seeded random problems, too large for brute force, through `auto` and each library.

A metric that the libraries refuse is checked by the subset search, on short extracts. Every
second problem also has required and excluded utterances, or lengths in tokens, or both.
"""

import contextlib
import logging
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import permutations
from random import Random
from typing import Any

import click

from packsum import api
from packsum.cli import options
from packsum.cli.run import run
from packsum.document import Document, Utterance
from packsum.errors import SolverError
from packsum.oracle.solvers import SOLVERS
from packsum.pipeline.goal import Goal
from packsum.problem import Status
from packsum.runtime.progress import progress_bar
from packsum.runtime.workers import Workers
from packsum.terminal import text_table

_SOLVERS = ("auto", "cbc", "cpsat", "highs", "scip", "subsets")
_METRICS = (
    *("rouge-1", "rouge-2", "rouge-1:f", "rouge-2:f", "rouge-1+rouge-2"),
    *("rouge-lsum", "rouge-lsum:f", "wp", "wr"),
)
_WITH_NO_PROGRAM = (
    *("rouge-1:f+rouge-2:f", "2*rouge-1:f+rouge-2:f+rouge-lsum:f", "rouge-l", "rouge-l:f"),
    *("rouge-su4", "rouge-su4:f", "rouge-3:f", "rouge-4"),
)
_SECONDS = 5
# On short extracts `auto` would use subsets too, and check nothing.
_OWN_METHODS = SOLVERS["auto"].tuned(ample_work=0, brief_work=0, opening_work=0, lcs_few_extracts=0)


@click.command()
@click.option("--problems", type=click.IntRange(1), default=5000, show_default=True)
@click.option("--seed", "first", type=int, default=0, help="That of the first problem.")
@options.jobs
def cross_check(problems: int, first: int, jobs: int | None) -> None:
    """Stop at the first problem on which one solver passes another's bound."""
    counts = Counter[tuple[str, str]]()
    checks = (partial(check, seed) for seed in range(first, first + problems))
    with (
        progress_bar(None, "checking", " problems", total=problems) as advance,
        contextlib.closing(Workers(jobs).run(checks)) as results,
    ):
        for metric, provers in results:
            counts.update((metric, column) for column in ("problems", *provers))
            advance(1)
    columns, metrics = ["problems", *_SOLVERS], _METRICS + _WITH_NO_PROGRAM
    rows = [[metric, *(str(counts[metric, each]) for each in columns)] for metric in metrics]
    click.echo(f"No solver contradicts another. Proofs within {_SECONDS} s:")
    click.echo(text_table(["metric", *columns], rows, labels=1))


def check(seed: int) -> tuple[str, list[str]]:
    """The problem's metric, and the solvers that settled it. One that refuses it is left out."""
    document, settings = random_problem(seed)
    if seed % 2:
        document, settings["budget"] = constrained(document, settings["budget"], Random(-seed))
    goal = Goal.parse(**settings)
    problem = goal.state(goal.tokenize(document)).problem
    willing = {name: SOLVERS[name] for name in _SOLVERS if not SOLVERS[name].refusal(problem)}
    if settings["metric"] in _METRICS:
        del willing["subsets"]
    else:
        willing["auto"] = _OWN_METHODS
    logging.disable(logging.WARNING)  # The table counts what was not proven.
    try:
        found = {
            name: api.solve(document, solver=solver, time_limit=_SECONDS, **settings)
            for name, solver in willing.items()
        }
    finally:
        logging.disable(logging.NOTSET)
    for (one, ours), (other, theirs) in permutations(found.items(), 2):
        if theirs.score is not None and (ours.bound is None or ours.bound < theirs.score):
            raise SolverError(
                f"seed {seed}, {settings}: {one} proved at most {ours.bound}, "
                f"and {other} reached {theirs.score}"
            )
    return settings["metric"], [
        s for s, best in found.items() if best.status is not Status.FEASIBLE
    ]


def random_problem(seed: int) -> tuple[Document, dict[str, Any]]:
    """Words follow Zipf's law. References are drawn afresh, or are extracts, which tie far more."""
    rng = Random(seed)
    words = [f"w{rank}" for rank in range(rng.choice([8, 20, 60, 200]))]
    weights = [1 / rank for rank in range(1, len(words) + 1)]

    def sentence() -> str:
        tokens = rng.choices(words, weights, k=rng.choice([1, 1, 2, 3, 4, 6, 9, 14]))
        return "".join(token + rng.choice("         -") for token in tokens)

    texts = [sentence() for _ in range(rng.randint(25, 80))]
    draw: Callable[[], str] = sentence if rng.random() < 0.5 else partial(rng.choice, texts)
    references = [[draw() for _ in range(rng.randint(2, 16))] for _ in range(rng.randint(1, 3))]
    utterances = [Utterance(text, links=rng.choice([0, 0, 0, 1, 1, 2, 5])) for text in texts]
    utterances[0] = Utterance(texts[0], links=1)
    document = Document(str(seed), tuple(utterances), tuple(map(tuple, references)), 2)
    if (metric := rng.choice(_METRICS + _WITH_NO_PROGRAM)) in _WITH_NO_PROGRAM:
        budget = rng.choice([f"{rng.randint(3, 5)}u", f"{rng.randint(5, 9)}w"])
        multi_ref = rng.choice(["pooled", "best"])
        return document, {"metric": metric, "budget": budget, "multi_ref": multi_ref}
    budgets = [f"{rng.randint(5, 45)}%w"] * 3 + [f"{rng.randint(2, 16)}u"]
    return document, {
        "metric": metric,
        "budget": rng.choice(budgets + ["none"] * metric.endswith(":f")),
        "ngrams": rng.choice(["text", "text"] + ["utterance"] * ("lsum" not in metric)),
        "fill": rng.choice([None] * 7 + ["full", "80%"]),
    }


def constrained(document: Document, budget: str, rng: Random) -> tuple[Document, str]:
    """With constraints, and perhaps a budget in tokens whose lengths are unrelated to words."""
    unit, size = rng.choice([1, 100, 10**5]), len(document.utterances)
    required, excluded_share = rng.sample(range(size), rng.randint(0, 3)), rng.choice([0, 0.3, 0.8])
    utterances = tuple(
        replace(
            utterance,
            length=rng.randint(unit, 9 * unit),
            required=j in required,
            excluded=j not in required and rng.random() < excluded_share,
        )
        for j, utterance in enumerate(document.utterances)
    )
    if budget != "none" and rng.random() < 0.6:
        budget = budget.replace("%w", "%t") if "%" in budget else f"{rng.randint(8, 14) * unit}t"
    return replace(document, utterances=utterances), budget


if __name__ == "__main__":
    run(cross_check)
