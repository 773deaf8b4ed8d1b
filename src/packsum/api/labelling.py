"""`label`: a training set's best extracts."""

import os
from functools import partial
from typing import TYPE_CHECKING, Unpack

from packsum import defaults
from packsum.api.options import Options, split_options
from packsum.budget import Budget
from packsum.errors import InputError
from packsum.inputs import Input, PathName, path_of, stream
from packsum.metrics import GivenMetric
from packsum.oracle.solvers import GivenSolver
from packsum.pipeline import Pipeline
from packsum.pipeline.goal import Goal

if TYPE_CHECKING:
    from packsum.labels.tally import Labels


def label(
    source: Input,
    metric: GivenMetric = defaults.LABEL_METRIC,
    *,
    budget: str | Budget,
    out: PathName | None = None,
    top: int | str | None = None,
    keep_fields: bool = False,
    skip_bad: bool = False,
    fill: str | None = None,
    solver: GivenSolver = defaults.SOLVER,
    time_limit: float = defaults.TIME_LIMIT,
    seed: int = defaults.SEED,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool | None = None,
    **options: Unpack[Options],
) -> "Labels":
    """Write each document's best extract as a line of JSON or a row of Parquet.

    Args:
        source: Whatever `load` takes. It is read as a stream.
        metric: As for `solve`.
        budget: As for `solve`.
        out: The file, or `-` for standard output. One named `*.parquet` is Parquet, and any other
            JSON Lines. If it holds the start of this very job, the run goes on from there. The
            default is a temporary file that lasts as long as the result.
        top: How many of the best extracts to list, or `ties` for all the optimal ones.
        keep_fields: Whether to copy each record's own fields into its line.
        skip_bad: Whether a bad record gets a line with its error, or else stops the run.
        fill: As for `solve`.
        solver: As for `solve`.
        time_limit: In seconds, for each document.
        seed: As for `solve`.
        jobs: How many processes. The default is one for each core.
        scheduler: The address of a Dask scheduler, whose workers take their place.
        progress: Whether to show it. By default it appears after a short wait.
        **options: Those of `load`, and the `scoring` options of `solve`: ROUGE's settings,
            `encoder`, `against`, `length_tokenizer` and `within`.

    Returns:
        The run's counts. They print as a summary, and iterating gives each line as a dict.
    """
    from packsum.labels.labelling import in_temporary_file, label_all, parse_top
    from packsum.labels.lines import Labeller
    from packsum.runtime.workers import Workers

    scoring, loading = split_options(options)
    goal = Goal.parse(metric, budget, fill=fill, **scoring)
    ranked = None if top is None else parse_top(top)
    pipeline = Pipeline.parse(solver, time_limit, None, seed, ranked)
    pipeline.check(goal)
    workers = Workers(jobs, scheduler)
    path = path_of(source) if isinstance(source, str | os.PathLike) else None
    if path and out and str(out) != "-" and path.resolve() == path_of(out).resolve().parent:
        raise InputError(f"{out}: it is in the input's folder, and would be read as input")
    size = path.stat().st_size if path and os.path.isfile(path) else 0  # noqa: PTH113
    labeller = Labeller(goal, pipeline, keep_fields, skip_bad)
    run = partial(label_all, stream(source, **loading), labeller, workers, size, progress)
    return in_temporary_file(run) if out is None else run(path_of(out))
