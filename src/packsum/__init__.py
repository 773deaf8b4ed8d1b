"""packsum finds the best extract that a budget allows, and proves it."""

from importlib import import_module
from pathlib import Path as _Path
from typing import TYPE_CHECKING

# Where git wrote the links to the top-level folders as text files, find the folders themselves.
if _Path(__file__).with_name("oracle").is_file():
    __path__.append(str(_Path(__file__).parents[2]))

if TYPE_CHECKING:
    from packsum.api import CorpusScores, evaluate, label, score, score_all, solve, summarize
    from packsum.api.verifying import verify
    from packsum.budget import Budget
    from packsum.document import Document, Utterance
    from packsum.errors import (
        DownloadError,
        InputError,
        PacksumError,
        SolverError,
        UnfinishedReport,
    )
    from packsum.extract import Extract, OracleExtract
    from packsum.inputs import load
    from packsum.metrics.concepts import Concepts
    from packsum.metrics.facility import FacilityLocation
    from packsum.mmr.system import MMR, Embeddings
    from packsum.oracle.own.answers import Answer
    from packsum.oracle.own.view import ProblemView
    from packsum.problem import Status
    from packsum.version import __version__
else:
    _HOMES = {
        name: module
        for module, names in {
            "api": "CorpusScores evaluate label score score_all solve summarize verify",
            "budget": "Budget",
            "document": "Document Utterance",
            "errors": "DownloadError InputError PacksumError SolverError UnfinishedReport",
            "extract": "Extract OracleExtract",
            "inputs": "load",
            "metrics.concepts": "Concepts",
            "metrics.facility": "FacilityLocation",
            "mmr.system": "MMR Embeddings",
            "oracle.own.answers": "Answer",
            "oracle.own.view": "ProblemView",
            "problem": "Status",
            "version": "__version__",
        }.items()
        for name in names.split()
    }

    # Loaded on first use, so that the command can take over Ctrl-C before anything slow.
    def __getattr__(name: str) -> object:
        if name in _HOMES:
            home = import_module(f"{__name__}.{_HOMES[name]}")
            return globals().setdefault(name, getattr(home, name))
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__


__all__ = ["MMR", "Budget", "Document", "Embeddings", "Extract", "OracleExtract", "Utterance"]
__all__ += ["CorpusScores", "DownloadError", "InputError", "PacksumError", "SolverError", "Status"]
__all__ += ["Answer", "Concepts", "FacilityLocation", "ProblemView", "UnfinishedReport"]
__all__ += ["evaluate", "label", "load", "score", "score_all", "solve", "summarize", "verify"]
__all__ += ["__version__"]
