"""The similarities, a module each. A built-in one has `compare(texts, statistics, variant)`."""

SIMILARITIES = {
    "cosine": f"{__name__}.cosine",
    "centroid": f"{__name__}.centroid",
    "corpus": f"{__name__}.corpus",
    "corpus-pos": f"{__name__}.corpus_pos",
}
