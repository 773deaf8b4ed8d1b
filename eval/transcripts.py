"""A document as summarizers and budgets see it."""

from packsum.budget import Budget
from packsum.document import Document
from packsum.summarizer import Transcript
from packsum.text.tokens import count_words


def transcript_of(document: Document, budget: Budget) -> Transcript:
    require_words(document)
    words = [count_words(utterance.text) for utterance in document.utterances]
    return Transcript(document.utterances, words, budget.knapsack(words))


def require_words(document: Document) -> None:
    if not any(count_words(utterance.text) for utterance in document.utterances):
        raise document.error("it has no words" + " left after cleanup" * document.cleaned)
