"""The settings of the metrics that have a name."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Self

from packsum import defaults
from packsum.metrics.encoder import Encoder
from packsum.registry import look_up, name_in, refuse_unknown_options
from packsum.text.stems import NO_STEMMER, Stemmer
from packsum.text.tokens import TOKENIZERS, Tokenizer

NGRAM_MODES = ("text", "utterance", "distinct")
MULTI_REF = ("pooled", "best")
AGAINST = ("reference", "query", "document")
PRESETS = {
    "rouge-score": {"tokenizer": "ascii", "multi_ref": "best"},
    "rouge-1.5.5": {"tokenizer": "ascii", "multi_ref": "pooled"},
}


def _tokenizer(given: str | Callable[[str], Iterable[str]]) -> Tokenizer:
    if callable(given):
        return Tokenizer.of_function(given)
    return look_up(TOKENIZERS, given, "tokenizer")


_PARSERS: dict[str, Callable[[Any], Any]] = {
    "ngrams": lambda given: name_in(NGRAM_MODES, given, "n-gram mode"),
    "stemmer": Stemmer.parse,
    "tokenizer": _tokenizer,
    "multi_ref": lambda given: name_in(MULTI_REF, given, "multi-ref rule"),
    "encoder": Encoder.parse,
    "against": lambda given: name_in(AGAINST, given, "target of the embedding"),
}


@dataclass(frozen=True)
class Scoring:
    ngrams: str = defaults.NGRAMS
    stemmer: Stemmer = NO_STEMMER
    tokenizer: Tokenizer = TOKENIZERS[defaults.TOKENIZER]
    multi_ref: str = "pooled"
    encoder: Encoder = field(default_factory=Encoder)
    against: str | None = None
    """None is the reference for a metric, and the query or else the document for a summarizer."""

    @classmethod
    def parse(cls, preset: str | None = None, **given: object) -> Self:
        """From the options' names and values. A setting that is given overrides the preset's."""
        refuse_unknown_options(given, ["preset", *_PARSERS])
        settings = {
            **({} if preset is None else look_up(PRESETS, preset, "preset")),
            **{option: value for option, value in given.items() if value is not None},
        }
        return cls(**{option: _PARSERS[option](value) for option, value in settings.items()})

    @property
    def seams(self) -> bool:
        """Whether n-grams run on from one sentence into the next."""
        return self.ngrams == "text"
