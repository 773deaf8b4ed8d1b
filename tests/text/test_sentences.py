import pytest

from packsum.text.sentences import split_sentences

WRAPPED = (
    "The committee met on a rainy Tuesday and it\n"
    "agreed to put the whole plan to its chair, Ana\nLee."
)


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Dr. Lee paid 3.5 euros. Why? So.", ["Dr. Lee paid 3.5 euros.", "Why?", "So."]),
        ("it 's x . he 's out .", ["it 's x .", "he 's out ."]),
        ("One. Two.<n> Three\nfour <n>", ["One. Two.", "Three\nfour"]),
        ("so we met\r\n\r\nyes\nand left. Good.", ["so we met", "yes", "and left.", "Good."]),
        (f"Title\n\n{WRAPPED} Done.", ["Title", WRAPPED.replace("\n", " "), "Done."]),
        ("\u4f60\u597d\u3002\u518d\u89c1\u3002", ["\u4f60\u597d\u3002", "\u518d\u89c1\u3002"]),
        ("Half \ud83d here. Next.", ["Half \ufffd here.", "Next."]),
        (" \n", []),
        ("", []),
    ],
    ids=ascii,
)
def test_splitting(text, sentences):
    assert split_sentences(text) == sentences


def test_a_very_long_line():
    assert split_sentences("Dr. Lee paid 3.5 now. " * 50_000) == ["Dr. Lee paid 3.5 now."] * 50_000
    assert split_sentences("and so " * 50_000) == [("and so " * 50_000).strip()]
