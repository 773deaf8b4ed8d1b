"""Finds each line's document, whatever the order of either file.

Both wait in a temporary database, so that memory does not grow with their size.
"""

import json
import pickle
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import chain, product
from random import Random
from typing import Any, cast

from packsum.document import Document
from packsum.errors import InputError
from packsum.pipeline.goal import digest
from packsum.readers.entries import Entry, announce_guesses
from packsum.verification.checking import Checker, Pair
from packsum.verification.claims import Line
from packsum.verification.digests import Digests
from packsum.verification.result_lines import parse
from packsum.verification.signatures import StoredSignature
from packsum.verification.verdicts import Check, Verdict, Verification

Reading = Mapping[str, Any]
"""Options of `load`."""

# An id or a signature is kept as JSON, since SQLite takes no half of a surrogate pair.
_TABLES = """
    CREATE TABLE lines (number INTEGER PRIMARY KEY, lot REAL, id, signature, text);
    CREATE INDEX by_id ON lines (id, signature);
    CREATE INDEX by_lot ON lines (lot);
    CREATE TABLE documents (id, signature, content, size, document);
    CREATE UNIQUE INDEX by_content ON documents (id, signature, content);
    CREATE INDEX by_size ON documents (id, signature, size);
    CREATE TABLE misfits (id, signature, reason, PRIMARY KEY (id, signature));
"""


class Matcher:
    def __init__(self, checker: Checker, digests: Digests | None, tally: Verification) -> None:
        self._checker, self._digests, self._tally = checker, digests, tally
        self._database = sqlite3.connect("")
        self._database.executescript(_TABLES)
        self._run, self._last_match, self._bad_record = self._database.execute, 0, ""

    def close(self) -> None:
        self._database.close()

    def take_lines(self, texts: Iterable[tuple[int, str]], sample: int | None, seed: int) -> int:
        """Returns how many are to be checked."""
        lots, tally = Random(seed), self._tally
        for number, text in texts:
            try:
                if (line := parse(text, number)) is None:
                    tally.errors += 1
                    continue
                key = _key(line["id"], line["signature"])
                tally.has_top |= bool(line.get("top"))
            except InputError:  # It is reported in its turn.
                key = "", ""
            row = number, lots.random(), *key, text.encode(errors="surrogatepass")
            self._run("INSERT INTO lines VALUES (?, ?, ?, ?, ?)", row)
            tally.lines += 1
            if sample and tally.lines > sample:
                self._run("DELETE FROM lines WHERE lot = (SELECT max(lot) FROM lines)")
        return min(tally.lines, sample or tally.lines)

    def take_documents(self, entries: Iterable[Entry]) -> list[Reading]:
        """Keeps those that a line names. Returns the other readings that signatures ask for."""
        wanted, count = list[Reading](), 0
        for entry in entries:
            try:
                documents, _, guessed = entry()
            except InputError as error:
                self._bad_record = self._bad_record or str(error)
                continue
            if not count + self._tally.documents:
                announce_guesses([guessed])
            count += len(documents)
            for reading in chain.from_iterable(map(self._take, documents)):
                wanted += [reading] * (reading not in wanted)
        self._tally.documents = max(self._tally.documents, count)
        return wanted

    def pairs(self) -> Iterator[Pair | Check]:
        """In the file's order. A line that has no document has its verdict at once."""
        for number, text in self._run("SELECT number, text FROM lines ORDER BY number"):
            line = None
            try:
                line = parse(text.decode(errors="surrogatepass"), number)
                assert line
                yield Pair(number, line, *self._find(line))
            except InputError as error:
                name, status = (str(line["id"]), line["status"]) if line else (None, None)
                yield Check(number, name, Verdict.UNDECIDED, str(error), status)

    def _take(self, document: Document) -> Iterator[Reading]:
        for signature in self._signatures_of(document.id):
            key, stored = _key(document.id, signature), StoredSignature(signature)
            try:
                goal = self._checker.goal(signature)
                if differences := stored.differences(goal, document):
                    yield stored.reading(differences)
                    raise InputError(_misfit(stored, differences))
                content = goal.content(goal.tokenize(document))
            except InputError as error:
                row = *key, json.dumps(str(error))
                self._run("INSERT OR REPLACE INTO misfits VALUES (?, ?, ?)", row)
            else:
                kept = digest(content), len(document.utterances), pickle.dumps((content, document))
                self._run("INSERT OR IGNORE INTO documents VALUES (?, ?, ?, ?, ?)", (*key, *kept))

    def _signatures_of(self, name: str) -> Iterator[str]:
        """Each once, in a few steps even if thousands of lines share the id."""
        query, last = "SELECT min(signature) FROM lines WHERE id = ? AND signature > ?", ""
        while last := self._run(query, (json.dumps(name), last)).fetchone()[0]:
            yield json.loads(last)

    def _find(self, line: Line) -> tuple[Document, bool | None]:
        goal, key = self._checker.goal(line["signature"]), _key(line["id"], line["signature"])
        where = "WHERE id = ? AND signature = ?"
        found = self._run(f"SELECT document FROM documents {where} LIMIT 2", key).fetchall()
        if not found:
            misfit = self._run(f"SELECT reason FROM misfits {where}", key).fetchone()
            unread = f"; a record could not be read: {self._bad_record}" * bool(self._bad_record)
            absent = f"the input has no document with this id{unread}"
            raise InputError(json.loads(misfit[0]) if misfit else absent)

        content, document = pickle.loads(found[0][0])
        # A user's function may give another digest in each run.
        if self._digests and line.get("digest") and not StoredSignature(line["signature"]).is_own:
            explains = partial(self._digests.explain, line, goal)
            if len(found) == 1:
                return document, explains(content, in_full=True)
            return self._among_namesakes(line, explains), True
        self._tally.skips_digests |= bool(line.get("digest"))
        if len(found) > 1:
            raise InputError("several documents have this id, and it has no digest to tell which")
        return document, None

    def _among_namesakes(self, line: Line, explains: Callable[..., bool]) -> Document:
        """Lines mostly come in the documents' order, so the search starts at the last match."""
        size = len(labels) if isinstance(labels := line.get("labels"), list) else None
        given = *_key(line["id"], line["signature"]), size, self._last_match
        query = "SELECT rowid, document FROM documents WHERE id = ? AND signature = ? AND size = ?"
        for in_full, side in product([False, True], [">=", "<"]):
            for row, kept in self._run(f"{query} AND rowid {side} ? ORDER BY rowid", given):
                content, document = pickle.loads(kept)
                is_worth_trying = not in_full or self._checker.has_true_scores(line, document)
                if is_worth_trying and explains(content, in_full=in_full):
                    self._last_match = row
                    return cast(Document, document)
        raise InputError("several documents have this id, and its digest is that of none")


def _key(name: object, signature: str) -> tuple[str, str]:
    """pandas may have saved the id "7" as a number."""
    return json.dumps(str(name)), json.dumps(signature)


def _misfit(stored: StoredSignature, differences: Mapping[str, str | None]) -> str:
    def spelled(key: str, value: str | None) -> str:
        return f"no {key}" if value is None else f"{key}:{value}"

    theirs = ", ".join(spelled(key, stored.settings.get(key)) for key in differences)
    ours = ", ".join(spelled(key, value) for key, value in differences.items())
    return f"its signature has {theirs}, where this input and these options give {ours}"
