"""The public functions. The commands call these, and they import the heavy parts when called."""

from packsum.api.corpus_scores import CorpusScores
from packsum.api.evaluating import evaluate
from packsum.api.extracts import solve, solve_all, summarize, summarize_all
from packsum.api.labelling import label
from packsum.api.scoring import score, score_all
from packsum.api.scoring_files import score_files
from packsum.api.verifying import verify
from packsum.corpora import fetch

__all__ = ["CorpusScores", "evaluate", "fetch", "label", "score", "score_all", "score_files"]
__all__ += ["solve", "solve_all", "summarize", "summarize_all", "verify"]
