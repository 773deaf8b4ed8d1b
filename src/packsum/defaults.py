"""The defaults that the command and the API share."""

METRIC = "rouge-2"
NGRAMS = "text"
REFS = "abstract"
SEED = 0
SOLVER = "auto"
TIME_LIMIT = 60.0
