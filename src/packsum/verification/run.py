"""The run: lines and documents in, batches to the workers, verdicts out."""

import contextlib
import time
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import islice
from typing import Any

from packsum.errors import InputError
from packsum.inputs import Input, stream
from packsum.runtime.portions import Pace
from packsum.runtime.progress import advancing, progress_bar
from packsum.runtime.workers import Workers
from packsum.verification.checking import Checker, Pair
from packsum.verification.matching import Matcher
from packsum.verification.verdicts import Check

_BATCH_SECONDS, _LARGEST_BATCH = 0.2, 16


def read_input(
    matcher: Matcher, source: Input, loading: Mapping[str, Any], progress: bool | None
) -> None:
    """With the user's options, and again wherever a signature has others that those leave open."""
    given = {name: value for name, value in loading.items() if value is not None}
    can_repeat = not isinstance(source, Iterator) and str(source) != "-"
    with progress_bar(progress, "reading", " records") as advance:
        readings = [given]
        for reading in readings:  # It grows.
            # A reading that this input does not allow leaves its lines undecided.
            with contextlib.suppress(*[InputError] * (reading is not given)):
                for more in matcher.take_documents(advancing(stream(source, **reading), advance)):
                    if can_repeat and (other := {**more, **reading}) not in readings:
                        readings.append(other)


def check_all(
    pairs: Iterator[Pair | Check],
    checker: Checker,
    workers: Workers,
    each: Callable[[Check], object],
) -> None:
    pace = Pace(_BATCH_SECONDS, _LARGEST_BATCH)
    batches = iter(lambda: list(islice(pairs, pace.size)), [])
    with contextlib.closing(workers.run(partial(_check, checker, b) for b in batches)) as results:
        for checks, seconds in results:
            pace.learn(len(checks), seconds)
            for check in checks:
                each(check)


def _check(checker: Checker, batch: list[Pair | Check]) -> tuple[list[Check], float]:
    start = time.monotonic()
    checks = [each if isinstance(each, Check) else checker.check(each) for each in batch]
    return checks, time.monotonic() - start
