"""The built-in similarities, by the addresses of their functions, which load scipy.

Each takes a document's texts, the statistics, the variant and the query, and returns a
`Comparison`. A query is compared as one more text, after the last utterance.
"""

SIMILARITIES = {
    "cosine": f"{__name__}.cosine:cosine",
    "centroid": f"{__name__}.cosine:centroid",
    "corpus": f"{__name__}.corpus:corpus",
    "corpus-pos": f"{__name__}.corpus:corpus_pos",
}
