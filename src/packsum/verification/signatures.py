"""From a stored signature back to its goal.

A signature comes from a file that anyone may have written. So only packsum's own names are taken
from it, and never one of a file, a model or a module. The goal's own signature must then say the
same, key for key, so that no setting is ever ignored.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from packsum import defaults
from packsum.corpora.meeting import REFERENCE_KINDS
from packsum.document import GIVEN, Document
from packsum.errors import InputError
from packsum.metrics import METRICS
from packsum.metrics.scoring import AGAINST, MULTI_REF, NGRAM_MODES
from packsum.pipeline.goal import Goal
from packsum.signature import REFERENCE_COUNT
from packsum.text.stems import STEMMERS
from packsum.text.tokens import TOKENIZERS

_OPTIONS = {
    "against": ("against", AGAINST),
    "ngrams": ("ngrams", NGRAM_MODES),
    "multi-ref": ("multi_ref", MULTI_REF),
    "stem": ("stemmer", STEMMERS),
    "tok": ("tokenizer", TOKENIZERS),
}
"""By key: the option that sets it, and the values that a signature may choose."""


@dataclass(frozen=True)
class StoredSignature:
    text: str

    @cached_property
    def metric(self) -> str:
        return self.text.partition("|")[0]

    @cached_property
    def settings(self) -> dict[str, str]:
        return {
            key: value for key, _, value in (s.partition(":") for s in self.text.split("|")[1:])
        }

    @property
    def is_version_1(self) -> bool:
        return "lang" not in self.settings

    @property
    def is_own(self) -> bool:
        """Whether its metric is made from a user's function."""
        return "function" in self.settings

    def goal(self, own: Mapping[str, Any]) -> Goal:
        """`own` has the user's options, for what a signature can only name.

        Raises:
            InputError: If it takes something that is not among them.
        """
        settings, options = self.settings, dict(own)
        if len(settings) != self.text.count("|") or not {"budget", "fill"} <= settings.keys():
            raise InputError("its signature is not one that packsum writes")
        metric = options.pop("metric", None)
        parts = {part.rpartition("*")[2] for part in self.metric.split("+")}
        if parts <= METRICS.keys() and not self.is_own:
            metric = self.metric
        elif metric is None:
            raise _not_built_in("metric", self.metric)
        for key, (option, names) in _OPTIONS.items():
            if settings.get(key) in names:
                options[option] = settings[key]
            elif key in settings and options.get(option) is None:
                raise _not_built_in(option, settings[key])
        if "within" in settings:
            options["within"] = settings["within"]
        goal = Goal.parse(metric, settings["budget"], fill=settings["fill"], **options)
        if goal.metric.name != self.metric:
            raise InputError(f"its metric is {self.metric}, and not {goal.metric.name}")
        return goal

    def differences(self, goal: Goal, document: Document) -> dict[str, str | None]:
        """What the goal has on this document instead. Versions of code do not count."""
        theirs = {"lang": defaults.LANGUAGE, **self.settings}
        ours = {key: str(value) for key, value in goal.signature(document).settings.items()}
        if self.is_version_1:
            ours.pop(REFERENCE_COUNT, None)
        for each in theirs, ours:
            each.pop("packsum", None)
            each["split"] = each.get("split", "").partition("-")[0]
        return {key: ours.get(key) for key in theirs | ours if theirs.get(key) != ours.get(key)}

    def reading(self, keys: Mapping[str, object]) -> dict[str, Any]:
        """The options of `load` that would give a document the signature's values for `keys`."""
        settings, options = self.settings, dict[str, Any]()
        if "clean" in keys:
            options["clean"] = settings.get("clean") == "yes"
        if "split" in keys:
            options["split"] = settings.get("split") != GIVEN
        if "refs" in keys and settings.get("refs") in REFERENCE_KINDS:
            options["refs"] = settings["refs"]
        if "lang" in keys and re.fullmatch("[a-z]{2}", settings.get("lang", "")):
            options["language"] = settings["lang"]
        return options


def _not_built_in(option: str, name: str) -> InputError:
    how = "name its file with --stemmer porter:FILE"
    if option != "stemmer":
        how = f"pass it to packsum.verify as {option}="
    return InputError(f"its {option} {name} is not built in; {how}")
