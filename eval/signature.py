"""One short string with all that decides a number."""

from packsum import defaults
from packsum.budget import Budget
from packsum.document import Document
from packsum.version import __version__


def signature(
    method: str, document: Document, budget: Budget, tokenizer: str = defaults.TOKENIZER
) -> str:
    """`method` is the metric's or the summarizer's own part."""
    cleaned = "yes" if document.cleaned else "no"
    return (
        f"{method}|tok:{tokenizer}|clean:{cleaned}|split:{document.splitter}"
        f"|budget:{budget}|fill:{budget.fill}|packsum:{__version__}"
    )
