import re
from random import Random

import pytest

from packsum.text.tokens import count_words, tokenize


@pytest.mark.parametrize(
    ("text", "tokens", "words"),
    [
        ("Don't re-use L_C_D_, 12.50!", "don t re use l c d 12 50", 4),
        (" - ... ? ", "", 0),
        ("Stra\u00dfe\u00a0STRASSE", "strasse strasse", 2),
        ("cafe\u0301 CAF\u00c9", "caf\u00e9 caf\u00e9", 2),
        ("हिन्दी भाषा", "हिन्दी भाषा", 2),
        ("会议ok了。", "会 议 ok 了", 4),
        ("コーヒー2杯", "コ ー ヒ ー 2 杯", 6),
        ("ที่นี่", "ที่ นี่", 2),
        ("한국어 회의", "한국어 회의", 2),
        ("\u2764\ufe0f ok", "ok", 1),
    ],
)
def test_tokens_and_words(text, tokens, words):
    assert tokenize(text) == tokens.split()
    assert count_words(text) == words


def test_ascii_is_split_as_by_the_perl_script():
    rng = Random(0)
    for _ in range(500):
        text = "".join(chr(rng.randrange(128)) for _ in range(30))
        assert tokenize(text) == re.findall("[a-z0-9]+", text.lower())
        assert count_words(text) == sum(bool(tokenize(field)) for field in text.split())
