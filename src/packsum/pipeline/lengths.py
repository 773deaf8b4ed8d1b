"""How long a text is in a budget's unit, and so what a budget allows of a document."""

import logging
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from packsum import limits
from packsum.budget import Budget
from packsum.document import Document, Selection
from packsum.errors import InputError
from packsum.knapsack import Knapsack
from packsum.text.model_tokens import token_counter
from packsum.text.separators import without_separators
from packsum.text.tokenized import TokenizedDocument
from packsum.text.tokens import words_in

_MOST_TOKENS = 4 * limits.DOCUMENT_CHARACTERS  # A token for each byte.
_ADVICE = "name a tokenizer with --length-tokenizer"


def parse_budget(
    budget: str | Budget, within: str | Budget | None = None, length_tokenizer: object = None
) -> Budget:
    """With its window, and with the tokenizer if either is in tokens."""
    parsed = Budget.parse(budget)
    if within is not None:
        window = Budget.parse(within)
        parsed = replace(parsed, within=None if window.amount is None else window.limit)
    if length_tokenizer is not None and "t" in parsed.units:
        parsed = replace(parsed, counter=token_counter(length_tokenizer))
    return parsed


def knapsack_of(budget: Budget, text: TokenizedDocument, words: Sequence[int] = ()) -> Knapsack:
    """`words` are the text's, from a caller that has counted them already.

    What is excluded or outside the window gets the length 0. A percentage is still of the whole.
    """
    knapsack, document = unconstrained(budget, text, words), text.document
    if not is_constrained(budget, document):
        return knapsack
    end = _window_end(budget, text)
    lengths = [*knapsack.lengths[:end], *[0] * (len(knapsack.lengths) - end)]
    for index in document.excluded:
        lengths[index] = 0
    return replace(knapsack, lengths=tuple(lengths), required=document.required)


def is_constrained(budget: Budget, document: Document) -> bool:
    return bool(budget.within) or document.is_constrained


def unconstrained(budget: Budget, text: TokenizedDocument, words: Sequence[int] = ()) -> Knapsack:
    """Every utterance with words has its true length here."""
    sizes = _sizes(budget, text) if budget.unit in ("b", "t") else ()
    theirs = []
    if budget.unit == "r":
        theirs = [sum(words_in(reference.normalized)) for reference in text.references]
    words = words or text.words
    try:
        return budget.knapsack(words, sizes=sizes, reference_words=theirs)
    except InputError as refusal:
        raise text.document.error(str(refusal)) from None


def unmet_requirement(budget: Budget, text: TokenizedDocument) -> str | None:
    """Why no extract can hold all the required utterances, if none can."""
    if not (required := text.document.required):
        return None
    knapsack = knapsack_of(budget, text)
    for index in required:
        if not text.words[index]:
            cleaned = " left after cleanup" * text.document.cleaned
            return f"the required utterance {index} has no words{cleaned}"
        if not knapsack.lengths[index]:
            return f"the required utterance {index} ends outside the window of {budget.within}"
    if (length := knapsack.length(required)) > knapsack.capacity:
        allowed = f"the budget allows {knapsack.capacity}"
        return f"the required utterances have {length} {budget.unit_name}, and {allowed}"
    return None


def length_of(
    budget: Budget, document: Document, sentences: Sequence[str], words: Sequence[int]
) -> int:
    """Of a text that is no extract, whose `sentences` have so many `words` each."""
    if budget.unit != "t":
        return sum(budget.lengths(words, _bytes(sentences)))
    if budget.counter is None:
        raise document.error(f"given lengths cannot measure text that is no extract; {_ADVICE}")
    try:  # As running text: its writer did not put a sentence on each line.
        return budget.counter.count(" ".join(sentences))
    except InputError as failure:
        raise document.error(str(failure)) from failure.__cause__


def joined_length(
    budget: Budget, document: Document, selection: Selection, capacity: int
) -> int | None:
    """The tokens of `Extract.text`, counted anew, or None where no tokenizer counts the budget.

    Tokens need not add up over utterances, so this warns if the count is past the `capacity`.
    """
    if budget.unit != "t" or budget.counter is None:
        return None
    joined = ["\n".join(document.sentences(selection))]
    length = length_of(budget, document, joined, ()) if selection else 0
    if length > capacity:
        over = "%s: joined, the extract has %d tokens, which is over the budget of %d"
        logging.getLogger(__name__).warning(over, document.id, length, capacity)
    return length


def limits_content(budget: Budget, text: TokenizedDocument) -> list[str]:
    """What a knapsack depends on beside the texts and the signature. Most often it is nothing."""
    document, parts = text.document, []
    if document.is_constrained:
        parts.append(f"\2required {document.required} excluded {document.excluded}")
    if "t" in budget.units:
        try:
            parts.append(f"\2lengths {_tokens(budget, text)}")
        except InputError:  # The document is refused, and its line of labels still has a digest.
            parts.append("\2no lengths")
    return parts


def _window_end(budget: Budget, text: TokenizedDocument) -> int:
    """How many utterances end inside the window. One that is never selected takes room too."""
    if budget.within is None:
        return len(text.words)
    window = replace(budget.within, counter=budget.counter)
    if window.unit in ("w", "r"):
        sizes, capacity = text.words, unconstrained(window, text).capacity
    else:
        sizes = [1] * len(text.words) if window.unit == "u" else _sizes(window, text)
        capacity = window.capacity(sum(sizes))
    return bisect_right(list(accumulate(sizes)), capacity)


def _sizes(budget: Budget, text: TokenizedDocument) -> list[int]:
    return _bytes(text.document.texts) if budget.unit == "b" else _tokens(budget, text)


def _bytes(sentences: Sequence[str]) -> list[int]:
    """In UTF-8. What joins two sentences is not counted, so sizes add up."""
    bare = (without_separators(sentence).strip() for sentence in sentences)
    return [len(sentence.encode(errors="surrogatepass")) for sentence in bare]


def _tokens(budget: Budget, text: TokenizedDocument) -> list[int]:
    """Of each utterance, in the model's tokens. One with words has at least 1."""
    if (counter := budget.counter) not in text.model_lengths:
        document, words = text.document, text.words
        try:
            counts = counter.line_lengths(document.texts) if counter else _given(document, words)
        except InputError as failure:
            raise document.error(str(failure)) from failure.__cause__
        if sum(counts) > _MOST_TOKENS:
            raise document.error(f"its lengths add up to over the limit of {_MOST_TOKENS:,} tokens")
        text.model_lengths[counter] = list(map(max, counts, map(min, words, [1] * len(words))))
    return text.model_lengths[counter]


def _given(document: Document, words: Sequence[int]) -> list[int]:
    if fault := document.faults.get("length"):
        raise InputError(f"{fault}; {_ADVICE}")
    for index, (utterance, count) in enumerate(zip(document.utterances, words, strict=True)):
        if count and utterance.length is None:
            raise InputError(f'utterance {index} has no "length" in tokens; give one, or {_ADVICE}')
        if count and not utterance.length:
            raise InputError(f'utterance {index} has words, so its "length" must be above 0')
    return [utterance.length or 0 for utterance in document.utterances]
