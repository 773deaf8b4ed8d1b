"""packsum finds the best extract that a budget allows, and proves it."""

from pathlib import Path as _Path

# Where git wrote the links to the top-level folders as text files, find the folders themselves.
if _Path(__file__).with_name("oracle").is_file():
    __path__.append(str(_Path(__file__).parents[2]))

from packsum.api import evaluate, label, score, solve, summarize
from packsum.budget import Budget
from packsum.document import Document, Utterance
from packsum.errors import DownloadError, InputError, PacksumError, SolverError
from packsum.extract import Extract, OracleExtract
from packsum.inputs import load
from packsum.mmr.system import MMR, Embeddings
from packsum.problem import Status
from packsum.version import __version__

__all__ = [
    "MMR",
    "Budget",
    "Document",
    "DownloadError",
    "Embeddings",
    "Extract",
    "InputError",
    "OracleExtract",
    "PacksumError",
    "SolverError",
    "Status",
    "Utterance",
    "__version__",
    "evaluate",
    "label",
    "load",
    "score",
    "solve",
    "summarize",
]
