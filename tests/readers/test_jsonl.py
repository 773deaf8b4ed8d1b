import json

import pytest

from packsum import InputError, Utterance, load
from tests.commands import save

FIRST = {
    "id": "m1",
    "utterances": ["Caf\u00e9 time", {"text": "Um, yes\u2028yes", "speaker": "A", "links": 2}],
    "references": [["First.", "Second."], "Third.\r\n\r\nFourth."],
    "annotators": 3,
}
SECOND = {"id": 7, "utterances": ["Hello"]}
CLEAN = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in (FIRST, SECOND))


def loaded(tmp_path, content, **options):
    path = tmp_path / "in.jsonl"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load(path, **options)


def test_fields(tmp_path):
    first, second = loaded(tmp_path, CLEAN)
    assert first.utterances[1] == Utterance("Um, yes\u2028yes", "A", links=2)
    assert first.references == (("First.", "Second."), ("Third.", "Fourth."))
    assert (first.id, first.annotators, first.cleaned) == ("m1", 3, False)
    assert (second.id, second.references) == ("7", ())


def test_cleanup_is_on_request(tmp_path):
    assert loaded(tmp_path, CLEAN, clean=True)[0].texts == ["Caf\u00e9 time", "yes"]


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\n" + CLEAN.replace("\n", " \n\t\n"),
        CLEAN.rstrip(),
        CLEAN.replace('"links": 2', '"links": "2", "start": NaN'),
        CLEAN.replace('"id"', '"ID"').replace('"text"', '"Text"').replace('"refer', '"Refer'),
    ],
)
def test_a_file_as_people_save_it(tmp_path, content):
    assert loaded(tmp_path, content) == loaded(tmp_path, CLEAN)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + '\n{"id": "x",', "line 4: broken JSON"),
        (json.dumps(FIRST, indent=2), "line 1: broken JSON.*one whole document"),
        ("[" * 10**5, "line 1: broken JSON"),
        (CLEAN.encode("utf-16"), "line 1: not UTF-8"),
        (b'{"utterances": []}\n{"utterances": ["caf\xe9"]}', "line 2: not UTF-8"),
        (CLEAN + CLEAN, "line 3, document 'm1': repeated id, first seen in .*line 1"),
        ("[1]", "line 1: a document must be an object"),
        ('{"id": "x", "utterances": "a b"}', "line 1, document 'x': it needs \"utterances\""),
        ('{"id": "x", "utterances": ["a", null]}', "'x': utterance 1 is neither"),
        ('{"id": "x", "utterances": [{"text": "a", "start": "soon"}]}', "must be a number"),
        ('{"id": "x", "utterances": [], "references": [[1]]}', "'x': reference 1 is neither"),
        ('{"id": "x", "utterances": [], "annotators": 0}', "'x': \"annotators\" must be"),
        ('{"id": "x", "ID": "y", "utterances": []}', "mean the same"),
        ("\n", "no documents"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_refusals_name_the_place_and_the_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=rf"in\.jsonl.*{message}"):
        loaded(tmp_path, content)


def test_a_folder_is_read_in_order_of_name(tmp_path):
    save(tmp_path / "b.JSONL", FIRST)
    save(tmp_path / "a.jsonl", SECOND)
    (tmp_path / "._a.jsonl").write_bytes(b"\xff")
    assert [each.id for each in load(tmp_path)] == ["7", "m1"]


def test_a_path_called_sample_is_not_mistaken_for_the_sample(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(tmp_path / "sample", SECOND)
    with pytest.raises(InputError, match=r"\./sample or sample:all"):
        load("sample")
    assert (len(load("./sample")), len(load("sample:all"))) == (1, 3)
