"""The output. Lines are only ever added, so a run that is killed leaves a start of the whole."""

import contextlib
import json
import os
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO

from packsum import limits
from packsum.errors import InputError
from packsum.files import writing
from packsum.labels.lines import Item, Labeller
from packsum.labels.tally import Labels
from packsum.metrics import can_be_stored
from packsum.readers.entries import Entry, Parsed, failing

STANDARD_OUTPUT = Path("-")
_STDOUT = 1
_PACKED = (".gz", ".bz2", ".xz", ".zst", ".zip", ".parquet", ".csv", ".tsv")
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
        items: list[Item] = []
        end = 0
        # Through the locked handle: on Windows and SMB mounts, the lock keeps out any other.
        self.file.seek(0)
        with open(self.file.fileno(), "rb", closefd=False) as earlier:
            for line in iter(partial(earlier.readline, 8 * limits.RECORD_CHARACTERS), b""):
                items = items or next(map(labeller.items_of, entries), [])
                if not items:
                    raise self._foreign(tally, "the input has fewer documents")
                expected, is_whole = labeller.opening(items[0], line), line.endswith(b"\n")
                if not (line.startswith(expected) or self._is_cut(line, expected)):
                    if isinstance(items[0].text, InputError):
                        raise items[0].text
                    if not can_be_stored(labeller.goal.metric):
                        raise self._foreign(tally, "nothing shows that the function is unchanged")
                    raise self._foreign(
                        tally, "it was made from other input or settings, or by another version"
                    )
                if not is_whole:
                    break
                try:
                    tally.add(json.loads(line))
                except (ValueError, KeyError, TypeError):
                    raise self._foreign(tally, "that line is damaged") from None
                end += len(line)
                del items[0]
        _mark(self._path)
        self.file.truncate(self.file.seek(end))
        return chain(map(_entry_of, items), entries)

    def append(self, text: bytes) -> None:
        rest = memoryview(text)
        with self._writing():
            while rest:  # The file has no buffer, and a write may take only a part.
                rest = rest[self.file.write(rest) :]

    def finish(self) -> None:
        if self._path:
            with self._writing():
                os.fsync(self.file.fileno())
            _marker(self._path).unlink(missing_ok=True)

    def _is_cut(self, line: bytes, expected: bytes) -> bool:
        """A crash of the machine can leave zeros where the end of an unfinished file should be."""
        start, has_lines = line.rstrip(b"\0"), self.file.tell() > len(line)
        is_ours = start or has_lines or (self._path and _marker(self._path).exists())
        return bool(is_ours) and expected.startswith(start)

    def _writing(self) -> contextlib.AbstractContextManager[None]:
        advice = "; what is written is kept: make room, and run the same command" * bool(self._path)
        return writing("standard output" if self.file.name == _STDOUT else self.file.name, advice)

    def _foreign(self, tally: Labels, cause: str) -> InputError:
        return InputError(
            f"{self._path}, line {tally.documents + 1}: cannot go on with this file, as {cause}; "
            "choose another --out, or delete it"
        )


@contextlib.contextmanager
def open_label_file(path: Path) -> Iterator[LabelFile]:
    """Locked, so that two runs cannot mix their lines."""
    import portalocker

    if path == STANDARD_OUTPUT:
        with open(_STDOUT, "wb", buffering=0, closefd=False) as file:
            yield LabelFile(file, None)
        return
    if path.suffix.lower() in _PACKED:
        raise InputError(f"{path}: labels are plain JSON Lines; name the file *.jsonl")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        file = path.open("ab" if _is_stream(path) else "a+b", buffering=0)
    except OSError as error:
        raise InputError(f"{path}: cannot write there: {error.strerror}") from None
    with file:
        # /dev/stdout may lead to a file that the shell has opened.
        if _is_stream(path) or _is_stdout(file):
            yield LabelFile(file, None)
            return
        try:
            portalocker.lock(file, portalocker.LOCK_EX | portalocker.LOCK_NB)
        except portalocker.AlreadyLocked:
            raise InputError(f"{path}: another run is writing to it") from None
        except portalocker.LockException:
            pass  # Some network file systems have no locks.
        yield LabelFile(file, path)


def _is_stream(path: Path) -> bool:
    return path.exists() and not path.is_file()


def _is_stdout(file: IO[bytes]) -> bool:
    with contextlib.suppress(OSError):
        return os.path.sameopenfile(file.fileno(), _STDOUT)
    return False


def _marker(path: Path) -> Path:
    return path.with_name(f"{path.name}.unfinished")


def _mark(path: Path) -> None:
    marker, opening = _marker(path), _NOTE.partition("{")[0].encode()
    if marker.exists() and not opening.startswith(marker.read_bytes()[: len(opening)]):
        raise InputError(f"{marker}: this file is not packsum's; move it")
    with contextlib.suppress(OSError):  # On a full disk the marker is there, but empty.
        marker.write_bytes(os.fsencode(_NOTE.format(path.name)))


def _entry_of(item: Item) -> Entry:
    if isinstance(item.text, InputError):
        return failing(item.text)
    return partial(Parsed, [item.text.document], item.fields)
