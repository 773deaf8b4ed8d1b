"""Whether a label was made from a document.

Its digest also covers the solver and `--top`, which the line does not name. So they are tried.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, product

from packsum import defaults, limits
from packsum.labels.digests import OWN_SOLVER, Settings, line_digest, without_suffix
from packsum.pipeline.goal import Goal
from packsum.problem import Top
from packsum.verification.claims import Line

_TIES = Top(limits.RANKED, ties=True)


@dataclass
class Digests:
    solvers: Mapping[str, bool]
    """The built-in ones by name, and whether each takes `--top`."""
    _met: list[Settings] = field(default_factory=list)
    """Those that have explained a digest."""

    def explain(self, line: Line, goal: Goal, content: Sequence[str], *, in_full: bool) -> bool:
        """Whether a document with this `content` gives the digest.

        Unless `in_full`, it tries only the likeliest values of `--top`, so False is not final.
        """
        parts, stored = [line["signature"], str(line["id"]), *content], line["digest"]
        if "utterances" in line:  # Kept fields follow the signature.
            kept = list(line.items())[list(line).index("signature") + 1 :]
            parts.append(json.dumps(dict(kept)))
        joined = ["\0".join(parts)]  # Once, as there may be thousands of tries.
        for settings in chain(self._met, self._candidates(line, in_full)):
            if line_digest(settings.spelled(goal), joined) == without_suffix(stored):
                self._met += [settings] * (settings not in self._met)
                return True
        return False

    def _candidates(self, line: Line, in_full: bool) -> Iterator[Settings]:
        tops: list[Top | None] = [None]
        names = [*self.solvers, OWN_SOLVER]
        if isinstance(top := line.get("top"), list):
            counts = range(least := max(len(top), 1), 1 + (limits.RANKED if in_full else least))
            tops, names = [_TIES, *map(Top, counts)], list(filter(self.solvers.get, names))
        for each, name in product(tops, names):
            yield Settings(name, defaults.SEED, each, "utterances" in line)
