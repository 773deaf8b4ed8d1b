import pytest

from packsum.text.cleanup import clean


@pytest.mark.parametrize(
    ("spoken", "cleaned"),
    [
        ("Um, {vocalsound} so {disfmarker} uh we start.", "so we start."),
        ("Mm-hmm. Uh-huh.", ""),
        ("the bud- the budget", "the budget"),
        ("We, uh, we we could", "we could"),
        ("we have we have a plan", "we have a plan"),
        ("an HMM for the ER", "an HMM for the ER"),
        ("a well-known {set} of umbrellas", "a well-known {set} of umbrellas"),
        ("one two one three", "one two one three"),
    ],
)
def test_clean(spoken, cleaned):
    assert clean(spoken) == cleaned
    assert clean(cleaned) == cleaned
