"""`verify`: a second opinion on stored results."""

import contextlib
import os
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Unpack

from packsum import defaults
from packsum.api.options import Options, split_options
from packsum.errors import InputError
from packsum.inputs import Input, PathName, path_of
from packsum.metrics import GivenMetric
from packsum.oracle.mip.backends import BACKENDS
from packsum.pipeline import Pipeline, solvers_by_name
from packsum.registry import name_in

if TYPE_CHECKING:
    from packsum.verification.verdicts import Check, Verification

GENERAL_SOLVERS = tuple(BACKENDS)


def verify(
    source: Input,
    results: PathName | Iterable[Any],
    *,
    solver: str = GENERAL_SOLVERS[0],
    time_limit: float = defaults.TIME_LIMIT,
    sample: int | None = None,
    seed: int = defaults.SEED,
    metric: GivenMetric | None = None,
    digests: bool = True,
    each: "Callable[[Check], object] | None" = None,
    jobs: int | None = None,
    progress: bool | None = None,
    **options: Unpack[Options],
) -> "Verification":
    """Rescore each result from the text, and have a general solver look for a better extract.

    Args:
        source: The input that the results were made from, as `load` takes it.
        results: A file from `label` or `oracle --json`, or its lines as dicts, or what `solve`
            returned for each document. Each is checked under its own signature.
        solver: `highs`, `scip`, `cpsat`, `cbc` or `gurobi`.
        time_limit: In seconds, for each line.
        sample: How many lines to draw at random. The default is all.
        seed: For the sample.
        metric: Your own, for the lines that were made with it.
        digests: Whether a label's digest must be its document's.
        each: Gets each line's `Check`, in order, as soon as it is made.
        jobs: How many processes. The default is one for each core.
        progress: Whether to show it. By default it appears after a short wait.
        **options: Those of `load`; and of the `scoring` options of `solve`, any that a signature
            can only name: `encoder`, `length_tokenizer`, your own `tokenizer`, a `stemmer`'s file.

    Returns:
        The counts `confirmed`, `refuted` and `undecided`, the `failures`, and whether it `passed`.

    Raises:
        InputError: If the input or the results cannot be read at all, or there are no results.
    """
    from packsum.runtime.progress import progress_bar
    from packsum.runtime.workers import Workers
    from packsum.verification.checking import Checker
    from packsum.verification.digests import Digests
    from packsum.verification.matching import Matcher
    from packsum.verification.proving import Prover
    from packsum.verification.result_lines import numbered_texts
    from packsum.verification.run import check_all, read_input
    from packsum.verification.verdicts import Verification

    scoring, loading = split_options(options)
    if sample is not None and not (isinstance(sample, int) and sample > 0):
        raise InputError(f"the sample must be a whole number above zero, not {sample!r}")
    if str(source) == str(results) == "-":
        raise InputError("standard input can be only one of the files")
    seconds, workers = Pipeline.parse(time_limit=time_limit).seconds, Workers(jobs)
    prover = Prover(name_in(GENERAL_SOLVERS, solver, "general solver"), seconds)
    checker, tally = Checker(prover, {**scoring, "metric": metric}), Verification()
    labellers = {name: known.ranks for name, known in solvers_by_name().items()}
    lines = path_of(results) if isinstance(results, str | os.PathLike) else results

    matcher = Matcher(checker, Digests(labellers) if digests else None, tally)
    with contextlib.closing(matcher):
        if not (total := matcher.take_lines(numbered_texts(lines), sample, seed)):
            name = f"{lines}: " if isinstance(lines, os.PathLike) else ""
            raise InputError(f"{name}there are no results to check")
        read_input(matcher, source, loading, progress)
        with progress_bar(progress, "verifying", " lines", total=total) as advance:

            def record(check: "Check") -> None:
                tally.add(check)
                advance(1)
                if each:
                    each(check)

            check_all(matcher.pairs(), checker, workers, record)
    return tally
