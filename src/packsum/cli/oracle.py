"""`packsum oracle`."""

import click

from packsum.budget import Budget
from packsum.cli import options
from packsum.cli.display import show
from packsum.inputs import load
from packsum.problem import Status


@click.command()
@options.source
@options.metric
@options.budget
@options.ngrams
@options.refs
@options.clean
@options.solver
@options.time_limit
@options.as_json
def oracle(
    source: str,
    metric: str,
    budget: Budget,
    ngrams: str,
    refs: str,
    clean: bool | None,
    solver: str,
    time_limit: float,
    as_json: bool,
) -> None:
    """Find and prove the best extract of each document.

    INPUT is a JSON Lines file, a folder of them, or a corpus: sample, icsi:test, icsi:Bed004,
    icsi-asr:test, ami:test, ami:all.
    """
    from packsum.eval.best import Oracle, check
    from packsum.eval.metrics import parse_metric

    measure, prover = parse_metric(metric, ngrams), Oracle(solver, time_limit)
    documents = load(source, refs=refs, clean=clean)
    for document in documents:
        check(document, measure, budget)
    for document in documents:
        best = prover.solve(document, measure, budget)
        proof = "optimal" if best.status is Status.OPTIMAL else f"feasible, bound {best.bound:.5f}"
        show(best, f"{measure.heading}: {best.score:.5f} ({proof})", budget, as_json=as_json)
