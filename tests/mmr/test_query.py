"""A query takes the document's place in Sim1."""

from dataclasses import replace

import numpy as np
import pytest

import packsum
from packsum import MMR, Document

TEXTS = [
    "The budget for the remote is twelve euros and the budget is fixed.",
    "We must keep the remote within the budget of twelve euros.",
    "Lunch is at noon.",
    "The battery lasts a year.",
    "The remote and its budget come up again on Friday.",
]
WORDS = sorted({word for text in TEXTS for word in text.lower().strip(".").split()})


def bags(texts):
    return np.array([[word in text.lower() for word in WORDS] for text in texts], float)


def shared_words(ours, theirs):
    return bags(ours) @ bags(theirs).T / len(WORDS)


@pytest.mark.parametrize(
    "similarity",
    [
        *("cosine", "centroid", "corpus", packsum.Embeddings(bags), shared_words),
        pytest.param("corpus-pos", marks=pytest.mark.slow),
    ],
)
def test_every_similarity_follows_the_query(similarity):
    def summary(query):
        document = replace(Document("d", TEXTS), query=query)
        return packsum.summarize(document, MMR(similarity), budget="1u")

    assert summary(None).selection[0] not in (2, 3)
    assert "sim1" not in summary(None).signature
    for query, answer in ("When is lunch served at noon?", 2), ("The battery lasts how long?", 3):
        assert summary(query).selection == (answer,)
        assert "|sim1:query|" in summary(query).signature
    assert len(summary("?").selection) == len(summary("Xylophones").selection) == 1


def test_queries_over_one_text_share_an_encoders_vectors():
    class Model:
        batches = 0

        def encode(self, texts):
            self.batches += len(texts) > 1
            return [[text.count("a"), text.count("b")] for text in texts]

    system = packsum.MMR(packsum.Embeddings(model := Model()), lambda_=1)
    documents = [packsum.Document("d", ["a a", "b b"], query=query) for query in "ab"]
    assert [packsum.summarize(d, system, budget="1u").selection for d in documents] == [(0,), (1,)]
    assert model.batches == 1
