"""Whether a label was made from a document.

Its digest also covers the solver and `--top`, which the line does not name. So they are tried.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from packsum import defaults, limits
from packsum.pipeline.goal import Goal, digest
from packsum.verification.claims import Line

_TIES = limits.RANKED, True


class _Run(NamedTuple):
    solver: str
    top: tuple[int, bool] | bool


@dataclass
class Digests:
    solvers: Mapping[str, bool]
    """By name, whether it takes `--top`."""
    _met: list[_Run] = field(default_factory=list)
    """Those that have explained a digest."""

    def explain(self, line: Line, goal: Goal, content: Sequence[str], *, in_full: bool) -> bool:
        """Whether a document with this `content` gives the digest. Only `in_full` is a no sure."""
        parts = [line["signature"], str(line["id"]), *content]
        if keeps_fields := "utterances" in line:  # They follow the signature.
            kept = list(line.items())[list(line).index("signature") + 1 :]
            parts.append(json.dumps(dict(kept)))
        rest, wanted = "\0".join(parts), (goal.metric.name, str(goal.budget))
        for run in chain(self._met, self._runs(line, in_full)):
            seed = run.solver == "genetic" and defaults.SEED
            settings = repr((wanted, run.solver, seed, run.top, keeps_fields))
            if digest([settings, rest])[:16] == line["digest"]:
                self._met += [run] * (run not in self._met)
                return True
        return False

    def _runs(self, line: Line, in_full: bool) -> Iterator[_Run]:
        if not isinstance(top := line.get("top"), list):
            return (_Run(name, False) for name in self.solvers)
        counts = range(least := max(len(top), 1), 1 + (limits.RANKED if in_full else least))
        tops = [_TIES, *((most, False) for most in counts)]
        return (_Run(name, each) for each in tops for name, ranks in self.solvers.items() if ranks)
