"""The output. Lines are only ever added, so a run that is killed leaves a start of the whole."""

import contextlib
import io
import json
import os
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO

from packsum.errors import InputError
from packsum.files import writing
from packsum.labels.lines import Item, Labeller
from packsum.labels.reading import LONGEST_LINE, marker_of
from packsum.labels.tally import Labels
from packsum.metrics import can_be_stored
from packsum.readers.entries import Entry, Parsed, failing

STANDARD_OUTPUT = Path("-")
ADVICE = "; what is written is kept: make room, and run the same command"
_STDOUT = 1
_PACKED = (".gz", ".bz2", ".xz", ".zst", ".zip", ".csv", ".tsv")
_NOTE = "The labels in {} are not finished. Run the same packsum command to go on.\n"


class LabelFile:
    """While a file on disk is not finished, a marker stands beside it."""

    def __init__(self, file: IO[bytes], path: Path | None) -> None:
        """`path` is None for a stream, which no run can go on with."""
        self.file, self._path = file, path

    def skip_finished(
        self, entries: Iterator[Entry], labeller: Labeller, tally: Labels
    ) -> Iterator[Entry]:
        """The entries that have no line yet. Each line that is there must be its entry's own."""
        if not self._path:
            return entries
        with self._reading() as earlier:
            lines = iter(partial(earlier.readline, LONGEST_LINE), b"")
            entries, end = skip_labelled(lines, self._path, entries, labeller, tally)
        self._mark(self._path)
        self.file.truncate(self.file.seek(end))
        return entries

    def append(self, text: bytes) -> None:
        rest = memoryview(text)
        with self._writing():
            while rest:  # The file has no buffer, and a write may take only a part.
                rest = rest[self.file.write(rest) :]

    def finish(self) -> None:
        if self._path:
            with self._writing():
                os.fsync(self.file.fileno())
            marker_of(self._path).unlink(missing_ok=True)

    def _mark(self, path: Path) -> None:
        marker, opening = marker_of(path), _NOTE.partition("{")[0].encode()
        if marker.exists() and not opening.startswith(marker.read_bytes()[: len(opening)]):
            raise InputError(f"{marker}: this file is not packsum's; move it")
        with contextlib.suppress(OSError):  # On a full disk the marker is there, but empty.
            marker.write_bytes(os.fsencode(_NOTE.format(path.name)))

    def _reading(self) -> io.BufferedReader:
        """Through the locked handle: on Windows and SMB mounts, the lock keeps out any other."""
        self.file.seek(0)
        return open(self.file.fileno(), "rb", closefd=False)

    def _writing(self) -> contextlib.AbstractContextManager[None]:
        name = "standard output" if self.file.name == _STDOUT else self.file.name
        return writing(name, ADVICE if self._path else "")


def skip_labelled(
    lines: Iterable[bytes], path: Path, entries: Iterator[Entry], labeller: Labeller, tally: Labels
) -> tuple[Iterator[Entry], int]:
    """The entries that follow those of the `lines` in `path`, and the bytes of the whole lines."""

    def foreign(cause: str) -> InputError:
        return InputError(
            f"{path}, line {number}: cannot go on with this file, as {cause}; "
            "choose another --out, or delete it"
        )

    items: list[Item] = []
    end = 0
    for number, line in enumerate(lines, 1):  # noqa: B007
        items = items or next(map(labeller.items_of, entries), [])
        if not items:
            raise foreign("the input has fewer documents")
        expected = labeller.opening(items[0], line)
        # A crash of the machine can leave zeros where the end of an unfinished file should be.
        start = line.rstrip(b"\0")
        is_cut = expected.startswith(start) and (start or end or marker_of(path).exists())
        if not (line.startswith(expected) or is_cut):
            if isinstance(items[0].text, InputError):
                raise items[0].text
            if not can_be_stored(labeller.goal.metric):
                raise foreign("nothing shows that the function is unchanged")
            raise foreign("it was made from other input or settings, or by another version")
        if not line.endswith(b"\n"):
            break
        try:
            tally.add(json.loads(line))
        except (ValueError, KeyError, TypeError):
            raise foreign("that line is damaged") from None
        end += len(line)
        del items[0]
    return chain(map(_entry_of, items), entries), end


@contextlib.contextmanager
def open_label_file(path: Path) -> Iterator[LabelFile]:
    if path == STANDARD_OUTPUT:
        with open(_STDOUT, "wb", buffering=0, closefd=False) as file:
            yield LabelFile(file, None)
        return
    if path.suffix.lower() in _PACKED:
        raise InputError(
            f"{path}: labels are plain JSON Lines or Parquet; name the file *.jsonl or *.parquet"
        )
    with open_locked(path) as output:
        yield LabelFile(output, path if _is_resumable(path, output) else None)


def open_locked(path: Path) -> IO[bytes]:
    """To add to. The lock keeps two runs from mixing their lines; a stream gets none."""
    import portalocker

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        file = path.open("ab" if is_stream(path) else "a+b", buffering=0)
    except OSError as error:
        raise InputError(f"{path}: cannot write there: {error.strerror}") from None
    try:
        if _is_resumable(path, file):
            portalocker.lock(file, portalocker.LOCK_EX | portalocker.LOCK_NB)
    except portalocker.AlreadyLocked:
        file.close()
        raise InputError(f"{path}: another run is writing to it") from None
    except portalocker.LockException:
        pass  # Some network file systems have no locks.
    return file


def is_stream(path: Path) -> bool:
    return path.exists() and not path.is_file()


def _is_resumable(path: Path, file: IO[bytes]) -> bool:
    """/dev/stdout may lead to a file that the shell has opened."""
    return not (is_stream(path) or _is_stdout(file))


def _is_stdout(file: IO[bytes]) -> bool:
    with contextlib.suppress(OSError):
        return os.path.sameopenfile(file.fileno(), _STDOUT)
    return False


def _entry_of(item: Item) -> Entry:
    if isinstance(item.text, InputError):
        return failing(item.text)
    return partial(Parsed, [item.text.document], item.fields)
