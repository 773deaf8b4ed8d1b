"""A document as summarizers and budgets see it."""

from packsum import defaults
from packsum.budget import Budget
from packsum.document import Document
from packsum.errors import InputError
from packsum.summarizer import Transcript
from packsum.text.tokens import TOKENIZERS, words_in


def transcript_of(
    document: Document, budget: Budget, tokenizer: str = defaults.TOKENIZER
) -> Transcript:
    words = require_words(document, tokenizer)
    return Transcript(document.utterances, words, budget.knapsack(words))


def require_words(document: Document, tokenizer: str = defaults.TOKENIZER) -> list[int]:
    """How many each utterance has."""
    words = words_in(TOKENIZERS[tokenizer].spell(document.texts))
    if not any(words):
        raise no_words(document, tokenizer)
    return words


def no_words(document: Document, tokenizer: str) -> InputError:
    why = " in ASCII" * (tokenizer == "ascii") + " left after cleanup" * document.cleaned
    return document.error(f"it has no words{why}")
