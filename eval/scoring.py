"""The settings that all ROUGE metrics share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from packsum import defaults
from packsum.registry import name_in
from packsum.text.stems import STEMMERS
from packsum.text.tokens import TOKENIZERS

NGRAM_MODES = ("text", "utterance", "distinct")
MULTI_REF = ("pooled", "best")
PRESETS = {
    "rouge-score": {"tokenizer": "ascii", "multi_ref": "best"},
    "rouge-1.5.5": {"tokenizer": "ascii", "multi_ref": "pooled"},
}
_CHOICES = {
    "ngrams": ("n-gram mode", NGRAM_MODES),
    "stemmer": ("stemmer", STEMMERS),
    "tokenizer": ("tokenizer", TOKENIZERS),
    "multi_ref": ("multi-ref rule", MULTI_REF),
}


@dataclass(frozen=True)
class Scoring:
    ngrams: str = defaults.NGRAMS
    stemmer: str = "none"
    tokenizer: str = defaults.TOKENIZER
    multi_ref: str = "pooled"

    @classmethod
    def parse(cls, preset: str | None = None, **given: str | None) -> Self:
        """A setting that is given overrides the preset's."""
        settings = {} if preset is None else dict(PRESETS[name_in(PRESETS, preset, "preset")])
        for option, value in given.items():
            if value is not None:
                kind, choices = _CHOICES[option]
                settings[option] = name_in(choices, value, kind)
        return cls(**settings)

    @property
    def seams(self) -> bool:
        """Whether n-grams run on from one sentence into the next."""
        return self.ngrams == "text"

    def spell(self, texts: Sequence[str]) -> bytes:
        """Their terms, with a line for each text."""
        spelled = TOKENIZERS[self.tokenizer].spell(texts)
        if (stem := STEMMERS[self.stemmer]) is None:
            return spelled
        return b"\n".join([b" ".join(map(stem, line.split(b" "))) for line in spelled.split(b"\n")])

    def terms(self, text: str) -> list[str]:
        """The tokens of a text, stemmed."""
        return self.spell([text]).decode().split()
