"""The defaults that the command and the API share."""

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
ENCODING = "utf-8"
LABEL_METRIC = "rouge-1:f+rouge-2:f"
LANGUAGE = "en"
METRIC = "rouge-2"
NGRAMS = "text"
PAGE_DOCUMENTS = "telling"
REFS = "abstract"
SEED = 0
SOLVER = "auto"
TEXT_METRICS = ("rouge-1", "rouge-2", "rouge-l", "rouge-lsum")
TIME_LIMIT = 60.0
TOKENIZER = "unicode"
