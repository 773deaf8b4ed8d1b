"""A user's file or standard input, gzipped or not. It is read in pieces, as often as is needed."""

import gzip
import io
import re
import sys
import tempfile
import weakref
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

from packsum import defaults, limits
from packsum.errors import InputError
from packsum.files import writing

STANDARD_INPUT = Path("-")
BOM = "\ufeff"
_GZIP_SIGNATURE = b"\x1f\x8b"
_PIECE = 2**16
_NOT_A_DOCUMENT = re.compile(r"\.|(?:readme|licen[cs]e)\b", re.IGNORECASE)


class Source:
    def __init__(self, path: Path, encoding: str = defaults.ENCODING) -> None:
        self.path, self.name, self._encoding = path, name_of(path), encoding
        self._copy: IO[bytes] | None = None
        with self._explained():
            if path == STANDARD_INPUT:
                self._copy = self._spooled(sys.stdin.buffer)
            elif not path.is_file():  # A pipe can be read only once.
                with path.open("rb") as pipe:
                    self._copy = self._spooled(pipe)

    @property
    def stem(self) -> str:
        """The id of a file that is one document."""
        return "1" if self.path == STANDARD_INPUT else unzipped(self.path).stem

    def origin(self, line_number: int) -> str:
        return origin_of(self.name, line_number)

    @contextmanager
    def binary(self, *, seekable: bool = False) -> Iterator[IO[bytes]]:
        """Its content, unpacked."""
        with self._explained(), ExitStack() as closing:
            raw = _Cursor(self._copy) if self._copy else io.FileIO(self.path)
            stream: Any = closing.enter_context(io.BufferedReader(raw, _PIECE))
            if stream.peek(2).startswith(_GZIP_SIGNATURE):
                stream = closing.enter_context(_Unpacked(stream, self.name))
                if seekable:
                    stream = closing.enter_context(self._spooled(stream))
            yield stream

    def opening(self) -> str:
        """Its first characters that are not blank, for telling its format."""
        with self.characters() as stream:
            return stream.read(_PIECE).removeprefix(BOM).lstrip()

    @contextmanager
    def characters(self, newline: str | None = None) -> Iterator[IO[str]]:
        """Line ends become LF. Wrong bytes become surrogates, for `require_text` to find."""
        with self.binary() as stream:
            yield io.TextIOWrapper(stream, self._encoding, "surrogateescape", newline)

    def unchecked_lines(self, newline: str | None = None) -> Iterator[str]:
        """For a reader that checks each record itself, so that one bad line need not end it."""
        with self.characters(newline) as stream:
            next_line = partial(stream.readline, limits.RECORD_CHARACTERS + 1)
            for number, line in enumerate(iter(next_line, ""), 1):
                if len(line) > limits.RECORD_CHARACTERS:
                    raise too_long(self.origin(number))
                # Files that were joined end to end keep their byte-order marks.
                yield line.removesuffix("\n").removeprefix(BOM)

    def aligned_lines(self) -> Iterator[str]:
        """Unchecked, and as `wc -l` counts them: where there is an LF, a lone CR ends no line."""
        with self.characters("\n") as stream:
            has_feeds = any("\n" in piece for piece in iter(partial(stream.read, _PIECE), ""))
        for line in self.unchecked_lines("\n" if has_feeds else None):
            yield line.rstrip("\r").replace("\r", " ")

    def text(self) -> str:
        pieces, size = [], 0
        with self.characters() as stream:
            while piece := stream.read(_PIECE):  # One read would set aside room for the limit.
                pieces.append(piece)
                if (size := size + len(piece)) > limits.RECORD_CHARACTERS:
                    raise too_long(self.name)
        return require_text("".join(pieces), self.name, 1).removeprefix(BOM).removesuffix("\n")

    def _spooled(self, stream: IO[bytes]) -> IO[bytes]:
        """A copy in a file with no name, which cannot outlive the process."""
        copy = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, copy.close)
        while piece := stream.read(_PIECE):
            with writing(f"a copy of {self.name} in {tempfile.gettempdir()}"):
                copy.write(piece)
                copy.flush()
        copy.seek(0)
        return copy

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError(f"{self.name}: broken gzip ({error})") from None
        except UnicodeError as error:
            raise InputError(f"{self.name}: not {self._encoding} text ({error})") from None
        except OSError as error:
            raise InputError(f"{self.name}: {error.strerror or error}") from None


class _Cursor(io.RawIOBase):
    """One of several readers of one open file."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._position = file, 0

    def readable(self) -> bool:
        return True

    seekable = readable

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._file.seek(self._position)
        self._position = self._file.seek(offset, whence)
        return self._position

    def readinto(self, buffer: Any) -> int:
        self._file.seek(self._position)
        piece = self._file.read(len(buffer))
        buffer[: len(piece)], self._position = piece, self._position + len(piece)
        return len(piece)


class _Unpacked(gzip.GzipFile):
    def __init__(self, packed: IO[bytes], name: str) -> None:
        super().__init__(fileobj=packed, mode="rb")
        self._packed, self._name, self._unpacked = packed, name, 0

    def read(self, size: int | None = -1) -> bytes:
        return self._counted(super().read(size))

    def read1(self, size: int = -1) -> bytes:
        return self._counted(super().read1(size))

    def _counted(self, piece: bytes) -> bytes:
        self._unpacked += len(piece)
        if limits.is_inflated(self._unpacked, self._packed.tell()):
            raise inflated(self._name)
        return piece


def visible(folder: Path) -> list[Path]:
    """The files of a folder that could be documents."""
    try:
        return sorted(file for file in folder.iterdir() if not _NOT_A_DOCUMENT.match(file.name))
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}") from None


def name_of(path: Path) -> str:
    return "standard input" if path == STANDARD_INPUT else str(path)


def origin_of(name: str, line_number: int) -> str:
    return f"{name}, line {line_number}"


def unzipped(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def require_text(text: str, name: str, first_line: int) -> str:
    if not is_text(text):
        raise not_text(text, name, first_line)
    return text


def is_text(text: str) -> bool:
    return "\0" not in text and is_unicode(text)


def is_unicode(text: str) -> bool:
    """False if it holds half of a surrogate pair, as JSON can, and UTF-8 and Arrow cannot."""
    try:
        return text.isascii() or bool(text.encode())
    except UnicodeEncodeError:
        return False


def not_text(text: str, name: str, first_line: int) -> InputError:
    number, line = next((n, each) for n, each in enumerate(text.split("\n")) if not is_text(each))
    origin, sign = origin_of(name, first_line + number), " (it has a NUL byte)" * ("\0" in line)
    return InputError(f"{origin}: not UTF-8 text{sign}; save it in UTF-8, or name its --encoding")


def too_long(origin: str) -> InputError:
    return InputError(f"{origin}: over the limit of {limits.RECORD_CHARACTERS:,} characters")


def inflated(name: str) -> InputError:
    return InputError(f"{name}: it unpacks to over the limit of {limits.EXPANSION} times its size")
