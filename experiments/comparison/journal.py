"""The runs that have ended, kept so that a comparison that was killed can go on."""

import contextlib
import functools
import json
from collections.abc import Sequence
from pathlib import Path

from packsum.experiments.comparison.runs import FAILED, REFUSED, Job, Run, Stamps, stamp
from packsum.experiments.machine import machine
from packsum.files import writing
from packsum.pipeline.goal import digest
from packsum.runtime.fingerprint import code_digest

_FILE = ".packsum-runs.jsonl"


class Journal:
    """A line is `[key, stamps]` for the code that runs had loaded, or `[key, code's key, run]`.

    A run counts only while every module that its process had loaded is unchanged. That covers a
    user's solver, the modules that it imports at any time, and the libraries.
    """

    def __init__(self, folder: Path, *, fresh: bool = False) -> None:
        self._path = folder / _FILE
        self._runs: dict[str, Run] = {}
        self._current: set[str] = set()
        if fresh:
            self._path.unlink(missing_ok=True)
        now = functools.cache(stamp)
        for line in self._path.read_bytes().splitlines() if self._path.exists() else ():
            with contextlib.suppress(ValueError, TypeError):  # A kill may have cut it short.
                match json.loads(line):
                    case [key, dict(stamps)] if all(now(p) == s for p, s in stamps.items()):
                        self._current.add(key)
                    case [key, code, run] if code in self._current:
                        self._runs[key] = Run(**run)

    def get(self, key: str) -> Run | None:
        return self._runs.get(key)

    def put(self, key: str, run: Run, stamps: Stamps) -> None:
        """It keeps no failure or refusal: a busy machine or a missing library may be the cause."""
        if run.status in (FAILED, REFUSED):
            return
        code = digest([json.dumps(stamps, sort_keys=True)])
        lines = [[code, stamps]] * (code not in self._current), [[key, code, run._asdict()]]
        self._current.add(code)
        with writing(self._path), self._path.open("a", encoding="utf-8") as file:
            file.write("".join(f"\n{json.dumps(line)}" for each in lines for line in each))


def keys_of(jobs: Sequence[Job]) -> list[str]:
    """For each, a digest of the machine, the solver as it is sent, its settings and the problem."""
    common, cases = [code_digest(), json.dumps(machine())], {id(j.case): j.case for j in jobs}
    problems = {
        place: digest([str(goal.signature(document)), *goal.content(goal.tokenize(document))])
        for place, (_, _, document, goal) in cases.items()
    }
    return [
        digest([*common, problems[id(case)], repr((each.state, each.method, float(limit), seed))])
        for each, case, limit, seed in jobs
    ]
