"""The items of a JSON list, one at a time, however long the list is."""

import json
import re
from collections.abc import Iterator
from typing import IO

from packsum import limits
from packsum.readers.formats.jsonl import DECODER, broken, checked
from packsum.readers.sources import BOM, Source, is_text, not_text, too_long

_FILLED = re.compile(r"[^ \t\n]")
_LONGEST_TOKEN = 10  # An error so near the end of the text may be a token that was cut in two.


def list_items(source: Source, piece: int = 2**16) -> Iterator[object]:
    """It reads `piece` characters at once. An item that is not UTF-8 comes as its `InputError`."""
    with source.characters() as stream:
        window = _Window(stream, source, piece)
        try:
            if window.peek() == BOM:
                window.take(BOM)
            window.take("[")
            goes_on = window.peek() != "]"
            while goes_on:
                yield window.value()
                if goes_on := window.peek() != "]":
                    window.take(",")
            window.take("]")
            if window.peek():
                raise window.error("Extra data")
        except (json.JSONDecodeError, RecursionError, OverflowError) as error:
            raise broken(error, source.name, window.line, window.indent) from None


class _Window:
    """Some of the file, from the `line` and `indent` at which `_text` starts."""

    def __init__(self, stream: IO[str], source: Source, piece: int) -> None:
        self._stream, self._source, self._piece = stream, source, piece
        self._text, self._at, self.line, self.indent = "", 0, 1, 0

    def peek(self) -> str:
        """The next character that is not whitespace, or nothing at the end."""
        while not (found := _FILLED.search(self._text, self._at)):
            self._at = len(self._text)
            if not self._read_on():
                return ""
        self._at = found.start()
        return found[0]

    def take(self, character: str) -> None:
        if self.peek() != character:
            raise self.error(f"Expecting {character!r}")
        self._at += 1

    def value(self) -> object:
        self.peek()
        while True:
            try:
                value, end = DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                at_end = error.pos + _LONGEST_TOKEN > len(self._text)
                if not ((at_end or error.msg.startswith("Unterminated")) and self._read_on()):
                    raise
            except ValueError:  # An integer with more digits than Python converts.
                raise OverflowError from None
            else:
                if end + _LONGEST_TOKEN <= len(self._text) or not self._read_on():
                    break
        start, self._at = self._at, end
        if not is_text(text := self._text[start:end]):
            return not_text(text, self._source.name, self.line + self._text.count("\n", 0, start))
        return checked(value, text)

    def error(self, cause: str) -> json.JSONDecodeError:
        return json.JSONDecodeError(cause, self._text, self._at)

    def _read_on(self) -> bool:
        """Let go of what is done, and at least double the rest. At the end, change nothing."""
        done, rest = self._text[: self._at], self._text[self._at :]
        line = self.line + done.count("\n")
        if len(rest) > limits.RECORD_CHARACTERS:
            raise too_long(self._source.origin(line))
        if not (piece := self._stream.read(max(self._piece, len(rest)))):
            return False
        self.indent = len(done) - 1 - done.rfind("\n") + self.indent * (line == self.line)
        self._text, self._at, self.line = rest + piece, 0, line
        return True
