"""All that decides a number, and its form as one short string."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from packsum import defaults
from packsum.budget import Budget, Fill
from packsum.document import GIVEN, Document
from packsum.version import __version__

REFERENCE_COUNT = "nrefs"


@dataclass(frozen=True)
class Signature:
    method: str
    """The name of the metric or the summarizer."""
    settings: Mapping[str, object]

    @classmethod
    def of(
        cls,
        method: str,
        own_settings: Mapping[str, object],
        document: Document,
        budget: Budget,
        tokenizer: str = defaults.TOKENIZER,
    ) -> "Signature":
        """A method's own settings, and then those that every method has."""
        counted_by = budget.counter.name if budget.counter else GIVEN
        shared = {
            "tok": tokenizer,
            "clean": "yes" if document.cleaned else "no",
            "split": document.splitter,
            "lang": document.language,
            "budget": budget,
            **({"len": counted_by} if "t" in budget.units else {}),
            **({"within": budget.within} if budget.within else {}),
            **({"constrained": "yes"} if document.is_constrained else {}),
            "fill": budget.fill or Fill(),
            "packsum": __version__,
        }
        return cls(method, {**own_settings, **shared})

    def with_settings(self, **changes: object) -> "Signature":
        return Signature(self.method, {**self.settings, **changes})

    def __str__(self) -> str:
        return self._text

    @cached_property
    def _text(self) -> str:
        return "|".join([self.method, *(f"{key}:{value}" for key, value in self.settings.items())])


def merge_signatures(signatures: Iterable[Signature]) -> list[str]:
    """For a mean. Those that differ only in their numbers of references become one: `nrefs:2-4`."""
    groups: dict[str, list[Signature]] = {}
    for each in signatures:
        groups.setdefault(str(each.with_settings(**{REFERENCE_COUNT: 0})), []).append(each)
    merged = []
    for first, *others in groups.values():
        counts = sorted({str(each.settings.get(REFERENCE_COUNT)) for each in (first, *others)})
        if len(counts) > 1:
            span = f"{min(counts, key=int)}-{max(counts, key=int)}"
            first = first.with_settings(**{REFERENCE_COUNT: span})
        merged.append(str(first))
    return merged


def version_1_signature(signature: Signature) -> str:
    """As the label lines of version 1 have it in their digests."""
    settings = {**signature.settings, "packsum": "0.1.0"}
    settings["split"] = str(settings["split"]).partition("-")[0]
    settings.pop(REFERENCE_COUNT, None)
    if settings["lang"] == defaults.LANGUAGE:  # It knew no other.
        del settings["lang"]
    return str(Signature(signature.method, settings))
