"""The run: records in, batches to the workers, lines out."""

import contextlib
import tempfile
import time
import weakref
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path

from packsum import limits
from packsum.errors import InputError
from packsum.labels.label_file import STANDARD_OUTPUT, LabelFile, open_label_file
from packsum.labels.lines import Batch, Labeller
from packsum.labels.tally import Labels
from packsum.pipeline.precompiling import compiling_ahead
from packsum.problem import Top
from packsum.readers.entries import Entry, announce_guesses
from packsum.runtime.portions import Pace
from packsum.runtime.progress import progress_bar
from packsum.runtime.workers import Workers

_BATCH_SECONDS, _BATCH_BYTES = 0.1, 2**21


def parse_top(top: int | str) -> Top:
    spelled = str(top).strip().casefold()
    if spelled == "ties":
        return Top(limits.RANKED, ties=True)
    if not (spelled.isdecimal() and len(spelled) < 9 and 0 < int(spelled) <= limits.RANKED):
        raise InputError(
            f"--top must be ties, or a number from 1 to {limits.RANKED:,}, not {top!r}"
        )
    return Top(int(spelled))


def label_all(
    entries: Iterator[Entry],
    labeller: Labeller,
    workers: Workers,
    input_bytes: int,
    progress: bool | None,
    out: Path,
    largest_batch: int = 256,
) -> Labels:
    """Give each entry its line in `out`, unless it has one. `input_bytes` is 0 if it is unknown."""
    tally, start = Labels(None if out == STANDARD_OUTPUT else out.absolute()), time.monotonic()
    entries = chain([first := next(entries)], entries)
    with contextlib.suppress(InputError):  # A bad record is reported in its turn.
        announce_guesses([first().guessed])
    with _open(out, labeller) as file:
        batches = _Batches(file.skip_finished(entries, labeller, tally), largest_batch)
        tally.resumed = tally.documents
        jobs = (partial(labeller.label, batch) for batch in batches)
        results = workers.run(jobs, input_bytes, lambda batch: len(batch.text))
        with (
            compiling_ahead(workers.may_leave_a_core_idle(input_bytes)),
            contextlib.closing(results),
            progress_bar(progress, "labelling", " documents", initial=tally.resumed) as advance,
        ):
            for batch in results:
                file.append(batch.text)
                if batch.error:
                    raise batch.error
                tally.absorb(batch.tally)
                batches.learn(batch)
                advance(batch.tally.documents)
        if batches.error:
            raise batches.error
        file.finish()
    tally.seconds = time.monotonic() - start
    return tally


def in_temporary_file(label: Callable[[Path], Labels]) -> Labels:
    """The file lasts as long as the result."""
    with contextlib.ExitStack() as cleanup:
        folder = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="packsum-"))
        labels = label(Path(folder, "labels.jsonl"))
        weakref.finalize(labels, cleanup.pop_all().close)
    return labels


def _open(out: Path, labeller: Labeller) -> contextlib.AbstractContextManager[LabelFile]:
    if out.suffix.lower() != ".parquet":
        return open_label_file(out)
    from packsum.labels.parquet_file import open_parquet_file

    return open_parquet_file(out, labeller)


class _Batches:
    """Each takes about a tenth of a second: little to lose, and little time spent on passing it."""

    def __init__(self, entries: Iterator[Entry], largest: int) -> None:
        self._entries, self._pace = entries, Pace(_BATCH_SECONDS, largest)
        self.error: Exception | None = None
        """Why the input could not be read to its end. What came before is labelled all the same."""

    def __iter__(self) -> Iterator[list[Entry]]:
        readable = self._readable()
        while batch := list(islice(readable, self._pace.size)):
            yield batch

    def learn(self, batch: Batch) -> None:
        self._pace.learn(batch.tally.documents, batch.seconds, len(batch.text) / _BATCH_BYTES)

    def _readable(self) -> Iterator[Entry]:
        try:
            yield from self._entries
        except Exception as error:
            self.error = error
