"""The options that the functions share, and the names that each of them takes."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypedDict

from packsum.budget import Budget
from packsum.corpora.meeting import REFERENCE_KINDS
from packsum.eval.systems.embedding import EMBEDDING_SYSTEMS
from packsum.eval.systems.summarizing import SUMMARIZERS
from packsum.inputs import LoadingOptions
from packsum.metrics.scoring import AGAINST, MULTI_REF, NGRAM_MODES, PRESETS
from packsum.mmr.similarities import SIMILARITIES
from packsum.oracle.params import RATIO_METHODS
from packsum.pipeline import solvers_by_name
from packsum.readers.formats import FORMATS
from packsum.registry import refuse_unknown_options
from packsum.text.stems import STEMMERS
from packsum.text.tokens import TOKENIZERS

CHOICES: dict[str, Iterable[str]] = {
    "against": AGAINST,
    "format": FORMATS,
    "method": RATIO_METHODS,
    "multi-ref": MULTI_REF,
    "ngrams": NGRAM_MODES,
    "preset": PRESETS,
    "refs": REFERENCE_KINDS,
    "similarity": SIMILARITIES,
    "solver": solvers_by_name(),
    "stemmer": STEMMERS,
    "system": [*SUMMARIZERS, *EMBEDDING_SYSTEMS],
    "tokenizer": TOKENIZERS,
}


class ScoringOptions(TypedDict, total=False):
    """The settings of ROUGE, with the names and values of the command's options."""

    ngrams: str | None
    """`text` lets n-grams cross utterances, `utterance` does not, `distinct` counts each once."""
    stemmer: str | None
    """`none`, `porter`, `porter:FILE`, `nltk` or `snowball`."""
    tokenizer: str | Callable[[str], Iterable[str]] | None
    """`unicode`, `ascii`, `whitespace`, or a function from a text to its tokens."""
    multi_ref: str | None
    """`pooled` over the references, or the `best` of them."""
    preset: str | None
    """`rouge-score` or `rouge-1.5.5`, to match that tool's numbers. It sets no stemmer."""


class GoalOptions(ScoringOptions, total=False):
    """Those of ROUGE, and the others that say what is to be maximized."""

    encoder: object
    """For `embedding`: a model's name or folder, a model, or a function from texts to vectors."""
    against: str | None
    """For `embedding`: `reference`, the default, `query` or `document`."""
    length_tokenizer: object
    """For tokens: a Hugging Face name, a `tokenizer.json`, a tokenizer, or a function of a text."""
    within: str | Budget | None
    """Such as `512t`. Utterances that end past that length are excluded."""


class Options(GoalOptions, LoadingOptions, total=False):
    """Those of the goal, and those of `load`."""


def split_options(options: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Those of the goal, and those of `load`. Any other is refused."""
    refuse_unknown_options(options, Options.__annotations__)
    scoring = {key: options[key] for key in options if key in GoalOptions.__annotations__}
    return scoring, {key: options[key] for key in options if key not in scoring}
