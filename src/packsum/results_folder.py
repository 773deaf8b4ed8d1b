"""A folder for results, in which packsum replaces only what it wrote itself.

A hidden list in the folder holds a digest of each such file. So one that the user has edited since
counts as the user's. A file that is not listed, as in a folder of version 1, must show by its
content that it is packsum's. It may have been edited all the same, so a copy of it is kept.
"""

import hashlib
import os
import re
import shutil
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from packsum.errors import InputError
from packsum.files import staged, writing

Writer = Callable[[Path], object]
"""It writes a file's content to the path that it is given."""

_LIST, _COPIES = ".packsum-files", ".packsum-replaced"
_ENTRY = re.compile(r"([0-9a-f]{64})  (.+)")
# For each name: how packsum's file starts, and for a plot, which of its files is always beside it.
_PLOT = rb"(?:%PDF|\x89PNG).*Matplotlib"
_MARKS = {
    r"gaps\.csv": (rb"condition,document,system,score,optimum,bound,status,gap,", None),
    r"summary\.csv": (rb"condition,system,documents,score,score_low,score_high,optimum,", None),
    r"comparisons\.csv": (rb"condition,system,other,difference,low,high,p,p_holm\s", None),
    r"table\.tex": (rb"% Needs \\usepackage\{booktabs\}.*packsum:[^\n]*\s+\\end\S+\s*\Z", None),
    r"table\.md": (
        rb"\| system \| [^\n]*\n\| :-- \|.*packsum:\S*`(?:\s+\(\w+\) [^\n]*)*\s*\Z",
        None,
    ),
    r"report\.html": (rb"<!DOCTYPE html>.*<title>Systems against the optimum<", None),
    r"(optimum|budget)\.(pdf|png)": (_PLOT, "comparisons.csv"),
    r"(proofs|genetic)\.png": (_PLOT, "machine.json"),
    r"machine\.json": (rb'\{\s+"processor":.*"packsum":', None),
    r"(grid|tuned)\.csv": (rb"statistics,similarity,approx_1,approx_2,", None),
    r"concept\.csv": (rb"budgets,stretch,bias,toll,score\s", None),
    r"[\w-]+\.csv": (rb"[^\n]*,(?:times as fast|time ratio|peak MB)\b", "machine.json"),
    r".*\.variables\.csv": (rb"variable,kind,meaning,utterances,text\s", None),
    r".*\.lp": (rb"\\ Document [^\n]*\n\\ [^\n]*\|packsum:", None),
}


class ResultsFolder:
    def __init__(self, path: Path, names: Iterable[str] = ()) -> None:
        """Find out before a long run, not after it, that the files `names` can be written.

        Raises:
            InputError: If the folder is read-only, or one of the names is a file of the user's.
        """
        self.path = path
        try:
            with staged(path):
                listed = (path / _LIST).read_bytes() if (path / _LIST).exists() else b""
            self._digests: dict[str, set[str]] = {}
            for digest, name in _ENTRY.findall(listed.decode(errors="replace")):
                self._digests.setdefault(name.strip(), set()).add(digest)
            self._refuse_others(names)
        except OSError as error:
            raise InputError(f"{path}: cannot write there: {error.strerror}") from None

    def save(self, writers: Mapping[str, Writer], outdated: Iterable[str] = ()) -> None:
        """Write a file under each name. None appears before all are whole.

        Then, just before they appear, packsum's own files of the names `outdated` are removed.
        """
        with writing(self.path), staged(self.path) as scratch:
            for name, write in writers.items():
                with writing(self.path / name):
                    write(scratch / name)
            self._refuse_others(writers)
            for name in outdated:
                self.remove(name)
            for name in writers:
                self._copy_if_unlisted(name)
            digests = {name: _digest(scratch / name) for name in writers}
            # Before the files move, so that a run that is killed leaves none of them unlisted.
            with (self.path / _LIST).open("a", encoding="utf-8") as listed:
                for name, digest in digests.items():
                    if digest not in self._digests.setdefault(name, set()):
                        listed.write(f"{digest}  {name}\n")
                        self._digests[name].add(digest)

    def remove(self, name: str) -> None:
        """An earlier run's file, which would pass for this run's."""
        if self._is_ours(name):
            self._copy_if_unlisted(name)
            (self.path / name).unlink()

    def _copy_if_unlisted(self, name: str) -> None:
        if name not in self._digests and (path := self.path / name).exists():
            (self.path / _COPIES).mkdir(exist_ok=True)
            shutil.copyfile(path, self.path / _COPIES / f"{_digest(path)[:8]}-{name}")

    def _refuse_others(self, names: Iterable[str]) -> None:
        for name in names:
            if os.path.lexists(self.path / name) and not self._is_ours(name):
                cause = "has been changed" if name in self._digests else "is not packsum's"
                raise InputError(
                    f"{self.path / name}: this file {cause}, and would be replaced; "
                    "move it, or choose another folder"
                )

    def _is_ours(self, name: str) -> bool:
        path = self.path / name
        if not path.is_file():
            return False
        if name in self._digests:
            return _digest(path) in self._digests[name]
        for names, (mark, neighbour) in _MARKS.items():
            if re.fullmatch(names, name):
                is_marked = bool(re.match(mark, path.read_bytes(), re.DOTALL))
                return is_marked and (neighbour is None or self._is_ours(neighbour))
        return False


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
