"""A user's file or standard input, gzipped or not, as bytes, text or lines."""

import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from packsum.errors import InputError

STANDARD_INPUT = Path("-")
_GZIP_SIGNATURE = b"\x1f\x8b"


@dataclass(frozen=True)
class Source:
    """Held whole, because a pipe can be read only once and its format shows only in its content."""

    path: Path
    content: bytes

    @classmethod
    def read(cls, path: Path) -> "Source":
        try:
            content = sys.stdin.buffer.read() if path == STANDARD_INPUT else path.read_bytes()
            if content.startswith(_GZIP_SIGNATURE):
                content = gzip.decompress(content)
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError(f"{name_of(path)}: broken gzip ({error})") from None
        except OSError as error:
            raise InputError(f"{name_of(path)}: {error.strerror}") from None
        return cls(path, content)

    @property
    def name(self) -> str:
        return name_of(self.path)

    @property
    def stem(self) -> str:
        """The id of a file that is one document."""
        return "1" if self.path == STANDARD_INPUT else unzipped(self.path).stem

    def origin(self, line_number: int) -> str:
        return f"{self.name}, line {line_number}"

    def lines(self) -> Iterator[str]:
        """Without their ends, which may be LF, CRLF or CR."""
        stream = io.TextIOWrapper(io.BytesIO(self.content), "utf-8-sig", "surrogateescape")
        for number, line in enumerate(stream, 1):
            if not _is_text(line):
                sign = " (it has a NUL byte)" if "\0" in line else ""
                raise InputError(
                    f"{self.origin(number)}: not UTF-8 text{sign}; save it in the UTF-8 encoding"
                )
            yield line.removesuffix("\n")

    def text(self) -> str:
        return "\n".join(self.lines())


def read_lines(path: Path) -> list[str]:
    """Every line of a file, blank ones included, without line ends."""
    return list(Source.read(path).lines())


def name_of(path: Path) -> str:
    return "standard input" if path == STANDARD_INPUT else str(path)


def unzipped(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def _is_text(line: str) -> bool:
    """Bytes that are not UTF-8 arrive as surrogates, so that an error can name their line."""
    try:
        return b"\0" not in line.encode()
    except UnicodeEncodeError:
        return False
