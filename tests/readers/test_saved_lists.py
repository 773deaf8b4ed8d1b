"""Forms that could be misread with no error."""

import numpy as np
import pandas as pd
import pytest

import packsum
from packsum import InputError, load


def test_a_list_as_numpy_prints_it(tmp_path):
    sentences = ["The cat sat", "It's raining", "word " * 30 + "end", "He said 'a' 'b'"]
    pd.DataFrame({"sentences": [np.array(sentences, object)]}).to_csv(tmp_path / "a.csv")
    assert load(tmp_path / "a.csv")[0].texts == sentences


@pytest.mark.parametrize("cell", ["['a' 'b' ... 'y' 'z']", "[array(['a'], dtype=object)]"])
def test_a_list_that_numpy_printed_in_part_is_refused(tmp_path, cell):
    pd.DataFrame({"sentences": [cell]}).to_csv(tmp_path / "a.csv")
    with pytest.raises(InputError, match="line 2: numpy"):
        load(tmp_path / "a.csv")


def test_stray_quotation_marks_in_a_tsv_file_swallow_no_row(tmp_path):
    (tmp_path / "a.tsv").write_text('id\ttext\tsummary\n1\t"One\ta\n2\tTwo\tb\n3\tThree"\tc\n')
    assert [each.references for each in load(tmp_path / "a.tsv")] == [
        (("a",),),
        (("b",),),
        (("c",),),
    ]


def test_sentence_tags_are_not_words_of_a_reference():
    [paper] = load(
        [{"article_text": ["one ."], "abstract_text": ["<S> one . </S>", "<S> two . </S>"]}]
    )
    assert paper.references == (("one .", "two ."),)


def test_a_list_under_the_name_of_json_lines(tmp_path):
    (path := tmp_path / "in.jsonl").write_text('[\n {"text": "One."},\n {"text": "Two."}\n]')
    assert [each.texts for each in packsum.load(path)] == [["One."], ["Two."]]


def test_a_table_saved_by_column_is_not_one_document(tmp_path):
    columns = '{"article": ["One. Two.", "Three."], "highlights": ["One.", "Three."]}'
    (path := tmp_path / "in.json").write_text(columns)
    with pytest.raises(packsum.InputError, match="saved by column"):
        packsum.load(path)
    path.write_text(f"[{columns}]")
    assert len(packsum.load(path)) == 1
