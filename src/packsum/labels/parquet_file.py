"""The output as Parquet, which cannot be added to and is unreadable until it is closed.

So the lines gather in the marker, as JSON, and become the file in one step at the end. If the file
is there already, the marker holds the lines that follow its rows.
"""

import contextlib
import hashlib
import os
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import IO

from packsum.errors import InputError
from packsum.files import staged, writing
from packsum.labels.label_file import ADVICE, LabelFile, is_stream, open_locked, skip_labelled
from packsum.labels.lines import Labeller
from packsum.labels.parquet import checksum_in, write_parquet
from packsum.labels.reading import line_texts, marker_of
from packsum.labels.tally import Labels
from packsum.readers.entries import Entry
from packsum.readers.sources import Source


class ParquetLabelFile(LabelFile):
    def __init__(self, marker: IO[bytes], out: Path, labeller: Labeller) -> None:
        super().__init__(marker, marker_of(out))
        self._out, self._found = out, _state_of(out)
        self._is_under_way = False
        self._write = partial(
            write_parquet, top=bool(labeller.pipeline.settings.top), kept=labeller.keep_fields
        )

    def skip_finished(
        self, entries: Iterator[Entry], labeller: Labeller, tally: Labels
    ) -> Iterator[Entry]:
        if self._found:
            with self._out.open("rb") as file:
                checksum = checksum_in(file)
            if checksum is None:
                raise InputError(
                    f"{self._out}: this is no Parquet file as packsum wrote it; choose another "
                    "--out, or if it holds labels as JSON Lines, rename it *.jsonl"
                )
            entries, _ = skip_labelled(self._rows(), self._out, entries, labeller, tally)
            if checksum == self._checksum():  # A run died between writing the file and clearing up.
                self.file.truncate(0)
        return super().skip_finished(entries, labeller, tally)

    def finish(self) -> None:
        if self.file.seek(0, os.SEEK_END):
            self._publish()
            self.file.truncate(0)
        self._is_under_way = False

    def needs_marker(self) -> bool:
        return self._is_under_way or self.file.seek(0, os.SEEK_END) > 0

    def _publish(self) -> None:
        real = self._out.resolve()  # A link is written through.
        with writing(self._out, ADVICE), staged(real.parent) as scratch:
            with (scratch / real.name).open("wb") as file:
                try:
                    self._write(self._all_lines, file, self._checksum())
                except InputError as error:
                    kept = f"the new lines are in {self.file.name}, as JSON Lines"
                    raise InputError(f"{self._out}: {error}; {kept}") from None
                file.flush()
                os.fsync(file.fileno())
            if _state_of(self._out) != self._found:
                raise InputError(
                    f"{self._out}: it changed during the run; move it, and run the same command"
                )
            if real.exists():
                shutil.copymode(real, scratch / real.name)

    def _mark(self, path: Path) -> None:
        self._is_under_way = True  # The marker is there already.

    def _rows(self) -> Iterator[bytes]:
        rows = line_texts(Source(self._out)) if self._found else ()
        return (f"{row}\n".encode() for row in rows)

    def _all_lines(self) -> Iterator[bytes]:
        yield from self._rows()
        with self._reading() as lines:
            yield from lines

    def _checksum(self) -> str:
        with self._reading() as lines:
            return hashlib.file_digest(lines, "sha256").hexdigest()


@contextlib.contextmanager
def open_parquet_file(out: Path, labeller: Labeller) -> Iterator[LabelFile]:
    marker = marker_of(out)
    for path in filter(is_stream, (out, marker)):
        raise InputError(f"{path}: Parquet needs a regular file here")
    with open_locked(marker) as lines:
        file = ParquetLabelFile(lines, out, labeller)
        try:
            yield file
        finally:
            if not file.needs_marker():
                lines.close()  # Windows deletes no open file.
                marker.unlink(missing_ok=True)


def _state_of(path: Path) -> tuple[int, int] | None:
    """None if there is nothing to lose."""
    status = path.stat() if path.exists() else None
    return (status.st_size, status.st_mtime_ns) if status and status.st_size else None
