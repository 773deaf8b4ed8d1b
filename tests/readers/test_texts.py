import pytest

from packsum import InputError, load
from packsum.readers.sources import read_lines


def contents(documents):
    return [(each.id, each.texts, each.references) for each in documents]


def test_lines_end_only_at_line_ends(saved, tmp_path):
    assert read_lines(saved("a", "\ufeffa\r\n\r\nb\u2028c\x0c\n")) == ["a", "", "b\u2028c\x0c"]
    with pytest.raises(InputError, match="absent: No such file"):
        read_lines(tmp_path / "absent")


def test_a_folder_of_texts_with_a_folder_of_references(saved, tmp_path, caplog):
    saved("in/b.txt", "We met. We left.\nBye")
    for name in ("a.txt", "README.txt", "a.wav"):
        saved(f"in/{name}", "")
    saved("gold/b.txt", "Met.\nLeft.")
    with pytest.raises(InputError, match="document 'a': no reference of that name"):
        load(tmp_path / "in", reference=tmp_path / "gold")
    saved("gold/a.summary", "None.")
    assert contents(load(tmp_path / "in", reference=tmp_path / "gold")) == [
        ("a", [], (("None.",),)),
        ("b", ["We met.", "We left.", "Bye"], (("Met.", "Left."),)),
    ]
    assert "skipped 1 of no known format, such as 'a.wav'" in caplog.text


def test_prose_under_any_name_is_text(saved):
    text = "{gap} Sound, text, and more."
    assert contents(load(saved("notes", text))) == [("notes", [text], ())]


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("a<n>b\nWe met. We left.\n", "x<n>y\nZ.\n"),
        ("a<n>b\r\nWe met. We left.\r\n\r\n", "\ufeffx<n>y\nZ."),
        ("a<n>b\n\nWe met. We left.\n", "x<n>y\n\nZ.\n"),
        ("\na<n>b\n\nWe met. We left.\n", "x<n>y\nZ.\n"),
    ],
)
def test_aligned_files(source, target, saved):
    assert contents(load(saved("in.txt", source), reference=[saved("gold", target)] * 2)) == [
        ("1", ["a", "b"], (("x", "y"),) * 2),
        ("2", ["We met.", "We left."], (("Z.",),) * 2),
    ]


def test_a_blank_line_in_one_file_shifts_nothing(saved):
    documents = load(saved("in.source", "a\n\nc\n"), reference=saved("gold", "x\ny\n\n"))
    assert contents(documents) == [("1", ["a"], (("x",),)), ("2", [], (("y",),)), ("3", ["c"], ())]


def test_references_for_records_by_line_or_whole(saved):
    gold, row = saved("gold", "x\ny\n"), {"text": "a", "summary": "old"}
    assert [each.references for each in load([row] * 2, reference=gold)] == [(("x",),), (("y",),)]
    assert load([row], reference=gold)[0].references == (("x", "y"),)
    with pytest.raises(InputError, match=r"gold has 2 lines.* 3 documents"):
        load([row] * 3, reference=gold)


def test_refusals(saved):
    with pytest.raises(InputError, match=r"gold has 1 lines, but .*in\.txt has 2"):
        load(saved("in.txt", "a\nb\n"), reference=saved("gold", "x\n"))
    with pytest.raises(InputError, match="standard input can be only one"):
        load("-", reference="-")
    with pytest.raises(InputError, match="a corpus has its own references"):
        load("sample", reference="gold")
