"""The systems of `evaluate`, from what the user names."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from packsum import defaults
from packsum.document import Document
from packsum.errors import InputError
from packsum.eval.systems import Role, System
from packsum.eval.systems.embedding import EMBEDDING_SYSTEMS, EmbeddingSystem
from packsum.eval.systems.first_words import FirstWords
from packsum.eval.systems.own import Calling, Recorded
from packsum.eval.systems.solving import ChosenOnce, Scripted, Solving
from packsum.eval.systems.summarizing import BASELINES, SUMMARIZERS, summarizer
from packsum.inputs import several
from packsum.mmr.system import MMR
from packsum.oracle.solvers import SOLVERS
from packsum.pipeline import Pipeline
from packsum.pipeline.goal import Goal
from packsum.readers.outputs import read_outputs
from packsum.readers.sources import Source

ORACLE = "oracle"
STANDARD_ORACLE = f"{ORACLE}:{defaults.LABEL_METRIC}"

Given = str | os.PathLike[str] | MMR | Callable[..., object]
Listed = Mapping[str, Given] | Iterable[Given | tuple[str, Given]]
Named = list[tuple[str, Given]]

_HEURISTICS = {each.name: each for each in SOLVERS.values() if not each.exact}
_OTHERS: dict[str, Callable[[], System]] = {"first-words": FirstWords, "bertsum": Scripted}


def systems_of(
    listed: Listed,
    documents: Sequence[Document],
    oracle: Pipeline,
    *,
    baselines: Listed | str | None = None,
    is_standard: bool = False,
    with_oracle: bool = True,
    block_trigrams: bool = False,
    goals_for: Callable[[str], Sequence[Goal]] = lambda metric: (),
) -> dict[str, System]:
    """By name, in the table's order: baselines, those listed, and those that see the reference.

    `goals_for` gives a metric at each of the report's budgets, for systems such as `oracle:METRIC`.
    """
    own = _named(listed)
    added = _named(BASELINES) if baselines is None else _baselines(baselines)
    givens = [given for _, given in [*added, *own]]
    if not with_oracle and ORACLE in givens:
        raise InputError("the oracle is named, and --no-oracle leaves it out")
    if with_oracle:
        unasked = [STANDARD_ORACLE] * (is_standard and baselines is None) + [ORACLE]
        own += [(name, name) for name in unasked if name not in givens]

    maker = _Maker(documents, oracle, block_trigrams, goals_for)
    seen, systems = dict[str, Given](), dict[str, System]()
    for kind, (name, given) in [*(("baseline", e) for e in added), *(("system", e) for e in own)]:
        if name == given == seen.get(name):
            continue
        if name in systems or (name == ORACLE and given != ORACLE):
            raise InputError(f"two systems are called {name!r}; name one otherwise, as NAME=FILE")
        system = maker.make(name, given, kind)
        if kind == "baseline" and system.role is Role.SYSTEM:
            system = replace(system, role=Role.BASELINE)
        seen[name], systems[name] = given, system
    if not systems:
        raise InputError("there is nothing to evaluate; name a system or a baseline")
    if block_trigrams and not any(each.may_rank for each in systems.values()):
        raise InputError('--block-trigrams is for a system that gives a "ranking" or "scores"')
    return dict(sorted(systems.items(), key=lambda item: item[1].role))


def _baselines(baselines: Listed | str) -> Named:
    if isinstance(baselines, str):
        baselines = [each.strip() for each in baselines.split(",")]
    named = _named(baselines)
    return [] if named == [("none", "none")] else named


def _named(listed: Listed) -> Named:
    items = listed.items() if isinstance(listed, Mapping) else several(listed)
    return [each if isinstance(each, tuple) else _with_name(each) for each in items]


def _with_name(given: Given) -> tuple[str, Given]:
    if isinstance(given, MMR):
        return "mmr", given
    if isinstance(given, str) and not os.path.exists(given):  # noqa: PTH110 (it may be too long)
        name, equals, source = given.partition("=")
        return (name, source) if name and equals else (given, given)
    if isinstance(given, str | os.PathLike):
        return Path(os.fspath(given).removesuffix(".gz")).stem, given
    return str(getattr(given, "__name__", type(given).__name__)), given


@dataclass(frozen=True)
class _Maker:
    documents: Sequence[Document]
    oracle: Pipeline
    block_trigrams: bool
    goals_for: Callable[[str], Sequence[Goal]]

    def make(self, name: str, given: Given, kind: str) -> System:
        if isinstance(given, MMR) or (isinstance(given, str) and given in SUMMARIZERS):
            ready = summarizer(given, self.oracle.settings.seed)
            return replace(ready, time_limit=self.oracle.seconds)
        if isinstance(given, str) and given in EMBEDDING_SYSTEMS:
            scoring = self.goals_for("embedding")[0].metric.scoring
            return EmbeddingSystem.named(given, scoring, self.oracle.seconds)
        if isinstance(given, str) and given in _OTHERS:
            return _OTHERS[given]()
        if isinstance(given, str) and (solving := self._solving(given)):
            return solving
        if callable(given):
            return Calling(name, given, self.block_trigrams)
        if not isinstance(given, str | os.PathLike) or not os.path.exists(given):  # noqa: PTH110
            known = [*SUMMARIZERS, *EMBEDDING_SYSTEMS, *_OTHERS, *_HEURISTICS]
            known += ["greedy:METRIC", "oracle:METRIC"]
            cause = f"is neither a file nor one of {', '.join(known)}"
            raise InputError(f"the {kind} {given!r} {cause}")
        return Recorded(read_outputs(Source(Path(given)), self.documents), self.block_trigrams)

    def _solving(self, given: str) -> System | None:
        method, colon, metric = given.partition(":")
        if method == ORACLE:
            solving = Solving(self.oracle, role=Role.ORACLE)
        elif method in _HEURISTICS:
            solving = Solving(replace(self.oracle, solver=_HEURISTICS[method], cache=None))
        else:
            return None
        if not colon:
            return solving
        role = Role.ONE_ORACLE if method == ORACLE else Role.HEURISTIC
        return ChosenOnce(method, solving, self.goals_for(metric), role=role)
