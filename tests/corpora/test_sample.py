import pytest

from packsum import InputError, load


def test_three_meetings_with_three_sets_of_everything():
    by_kind = [
        load("sample", refs=refs) for refs in ("abstract", "full-abstract", "linked", "extract")
    ]
    assert len(by_kind[0]) == 3
    for short, full, linked, extract in zip(*by_kind, strict=True):
        assert len(short.utterances) >= 150
        assert short.annotators == len(set(short.references)) == len(set(extract.references)) == 3
        assert sum(utterance.links for utterance in short.utterances) > 50
        for work in range(3):
            assert set(short.references[work]) < set(full.references[work])
            assert set(linked.references[work]) <= set(extract.references[work]) < set(short.texts)


def test_cleanup_keeps_indices_and_markup_is_never_a_word():
    [cleaned], [raw] = load("sample:garden"), load("Sample:GARDEN", clean=False)
    assert len(cleaned.texts) == len(raw.texts)
    assert len(" ".join(cleaned.texts)) < len(" ".join(raw.texts))
    assert "{" not in " ".join(raw.texts)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("isci:test", "unknown corpus 'isci'"),
        ("icsi", "as in icsi:test"),
        ("icsi:ES2004a", "no part 'ES2004a'"),
        ("sample:garden,garden", "repeated id"),
    ],
)
def test_a_wrong_name_is_refused_before_any_download(source, message):
    with pytest.raises(InputError, match=message):
        load(source)
