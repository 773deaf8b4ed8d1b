import pytest

from packsum import Budget, InputError


@pytest.mark.parametrize(
    ("spelling", "usual"),
    [
        ("350 W", "350w"),
        ("4.2% DA", "4.2%u"),
        ("12.70 %w", "12.7%w"),
        (" 3U ", "3u"),
        ("100 words", "100w"),
        ("None", "none"),
    ],
)
def test_spellings(spelling, usual):
    assert str(Budget.parse(spelling)) == usual


@pytest.mark.parametrize(
    "spelling", ["0w", "0%u", "-3w", "350", "10%", "2.5u", "101%w", "1,000w", 7]
)
def test_refusals(spelling):
    with pytest.raises(InputError, match="budget"):
        Budget.parse(spelling)


def test_percentages_round_down_exactly():
    assert int(0.29 * 100) == 28
    assert Budget.parse("29%w").knapsack([100]).capacity == 29
    assert Budget.parse("12.7%w").knapsack([999]).capacity == 126


def test_a_share_of_utterances_counts_the_empty_ones_but_never_selects_them():
    knapsack = Budget.parse("50%u").knapsack([0, 0, 0, 7, 2, 1])
    assert (knapsack.capacity, knapsack.pack(range(6))) == (3, (3, 4, 5))
