"""A document as summarizers and budgets see it."""

from packsum import defaults
from packsum.budget import Budget
from packsum.document import Document
from packsum.summarizer import Transcript
from packsum.text.tokens import TOKENIZERS


def transcript_of(
    document: Document, budget: Budget, tokenizer: str = defaults.TOKENIZER
) -> Transcript:
    require_words(document, tokenizer)
    words = list(map(TOKENIZERS[tokenizer].count_words, document.texts))
    return Transcript(document.utterances, words, budget.knapsack(words))


def require_words(document: Document, tokenizer: str = defaults.TOKENIZER) -> None:
    if not any(map(TOKENIZERS[tokenizer].count_words, document.texts)):
        why = " in ASCII" * (tokenizer == "ascii") + " left after cleanup" * document.cleaned
        raise document.error(f"it has no words{why}")
