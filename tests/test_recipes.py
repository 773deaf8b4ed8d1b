"""What the examples of docs/recipes.md make, held against what each project's loader takes."""

import json
from itertools import combinations
from types import SimpleNamespace

import pytest

import packsum
from tests.labels.data import records
from tests.test_docs import run_examples

pytestmark = [pytest.mark.slow]
CLS, SEP = 101, 102


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    import datasets

    folder = tmp_path_factory.mktemp("recipes")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setattr(datasets.config, "HF_DATASETS_CACHE", folder / "cache")
        patch.setattr(datasets.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)
        yield SimpleNamespace(**run_examples("recipes.md") | {"here": folder})


def lines_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def mean_f(text, selection, summary, **options):
    extract = [text[j] for j in selection]
    scores = packsum.score(extract, [summary], ["rouge-1", "rouge-2"], **options)
    return (scores["rouge-1"]["f"] + scores["rouge-2"]["f"]) / 2


def best_mean_f(text, summary, most, **options):
    selections = (each for n in range(most) for each in combinations(range(len(text)), n + 1))
    return max(mean_f(text, each, summary, **options) for each in selections)


def assert_ranked(record, most, **options):
    text, summary = record["text"], record["summary"]
    scores = [mean_f(text, each, summary, **options) for each in record["indices"]]
    assert record["score"] == pytest.approx(scores)
    assert record["score"] == sorted(record["score"], reverse=True)
    assert record["score"][0] == pytest.approx(best_mean_f(text, summary, most, **options))
    assert len({tuple(each) for each in record["indices"]}) == len(scores) > 1


def test_the_columns_line_up_with_the_rows(made):
    first, bad, last = made.labelled["train"]
    assert (bad["article"], bad["labels"]) == ("Nothing happened today.", None)
    assert "reference" in bad["error"]
    assert list(made.train) == [first, last]
    for row, count in (first, 6), (last, 4):
        assert " ".join(row["utterances"]) == row["article"]
        assert " ".join(row["references"][0]) == row["highlights"]
        assert row["labels"] == [int(j in row["selection"]) for j in range(count)]
        best = best_mean_f(row["utterances"], row["references"][0], 3)
        assert row["score"] == pytest.approx(2 * best)


def test_a_stream_gets_the_same_labels(made):
    names = made.train.column_names
    assert [{name: row[name] for name in names} for row in made.streamed] == list(made.train)


def test_splits_load_together_whatever_their_rows(made):
    nothing = {"utterances": ["x"], "references": [["y"]]}
    files = {"train": "a.parquet", "validation": "b.parquet"}
    for path, source in zip(files.values(), [[nothing], [*records(2), [1]]], strict=True):
        packsum.label(source, budget="3u", top=2, keep_fields=True, skip_bad=True, out=path)
    loaded = made.datasets.load_dataset("parquet", data_files=files)
    assert loaded["train"][0]["selection"] == []
    assert [row["top"] and len(row["top"]) for row in loaded["validation"]] == [2, 2, None]


@pytest.mark.parametrize("form", [None, "numpy", "torch"])
def test_a_dataset_is_read_in_its_order_and_in_any_format(made, form):
    dataset = made.datasets.Dataset.from_list(records(5)).select([3, 1, 4]).with_format(form)
    expected = packsum.label([records(5)[n] for n in (3, 1, 4)], budget="3u")
    assert list(packsum.label(dataset, budget="3u")) == list(expected)


def test_a_dict_of_splits_says_what_to_do(made):
    streams = made.datasets.IterableDatasetDict(train=made.stream)
    for splits in made.splits, streams:
        with pytest.raises(packsum.InputError, match=r"name one, as dataset\['train'\]"):
            packsum.label(splits, budget="3u")


def test_presumm_gets_tokens_and_indices_that_its_filter_leaves_alone(made):
    [shard] = (made.here / "presumm").glob("*train.*.json")
    jobs = json.loads(shard.read_text())
    assert [len(job["src"]) for job in jobs] == [5, 4]  # "Tempers ran high." is too short.
    assert jobs[0]["src"][-1] == ["Repairs", "will", "take", "about", "two", "years", "."]
    for job in jobs:
        assert min(map(len, job["src"])) > 5
        text, summary = (list(map(" ".join, job[name])) for name in ("src", "tgt"))
        best = best_mean_f(text, summary, 3)
        assert mean_f(text, job["selection"], summary) == pytest.approx(best)


def test_memsum_gets_several_extracts_with_their_scores(made):
    lines = lines_of(made.here / "memsum-train.jsonl")
    assert [list(line) for line in lines] == [["text", "summary", "indices", "score"]] * 2
    assert lines[0]["text"][1] == "Tempers ran high ."
    for line in lines:
        assert_ranked(line, 7, stemmer="snowball")


def test_matchsum_gets_token_ids_in_the_order_of_rank(made):
    lines = lines_of(made.here / "matchsum-train.jsonl")
    assert len(lines) == 2
    for line in lines:
        assert_ranked(line, 3, stemmer="porter")
        extracts = [[line["text"][j] for j in each] for each in line["indices"]]
        encoded = [line["text_id"], line["summary_id"], *line["candidate_id"]]
        assert len(extracts) == 4
        for ids, sentences in zip(encoded, [line["text"], line["summary"], *extracts], strict=True):
            assert (ids[0], ids[-1], ids.count(SEP)) == (CLS, SEP, 1)
            decoded = made.tokenizer.decode(ids)
            assert decoded.replace(" ", "") == "".join(sentences).lower().replace(" ", "")
    long = made.token_ids(["word"] * 600)
    assert (len(long), long[-1]) == (512, SEP)


def test_brio_gets_numbered_files_with_each_field_twice(made):
    paths = sorted((made.here / "brio" / "train").iterdir())
    assert [path.name for path in paths] == ["0.json", "1.json"]
    for path, row in zip(paths, made.train, strict=True):
        data = json.loads(path.read_text())
        text, summary = data["article_untok"], data["abstract_untok"]
        assert (text, [summary]) == (row["utterances"], row["references"])
        assert len(data["candidates"]) == 4
        for (raw, score), pair in zip(data["candidates_untok"], data["candidates"], strict=True):
            selection = list(map(text.index, raw))
            assert score == pytest.approx(mean_f(text, selection, summary, stemmer="porter"))
            assert pair == [[data["article"][j] for j in selection], score]
    assert data["abstract"][-1] == "the school stays shut ."
