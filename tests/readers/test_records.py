import gzip
import io
import json

import click
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from packsum import InputError, load
from packsum.cli.options import input_options
from packsum.experiments.bench.reading import reader_jobs
from packsum.text.sentences import splitter_version

ROWS = [
    {"id": "a", "article": 'We met, twice; "fine".\nCaf\u00e9 next.', "highlights": "Met. Ate."},
    {"id": "b", "article": "It rained. We left.", "highlights": "Rain."},
]
FRAME = pd.DataFrame(ROWS)
CSV = FRAME.to_csv(index=False, lineterminator="\n")
FILES = {
    "in.jsonl": FRAME.to_json(orient="records", lines=True),
    "list.json": json.dumps(ROWS, indent=1),
    "one-line.json": json.dumps(ROWS),
    "lines.json": FRAME.to_json(orient="records", lines=True),
    "in.csv": CSV,
    "indexed.csv": FRAME.to_csv(),
    "semicolon.csv": "\ufeffsep=;\r\n" + FRAME.to_csv(sep=";", lineterminator="\r\n"),
    "titled.csv": "Article\nSaved today,,\n\n" + CSV.replace("article", " ARTICLE ") + ",,\n\n",
    "in.tsv": FRAME.to_csv(sep="\t"),
    "in.parquet": FRAME.to_parquet(),
}


def test_values():
    first, second = load(iter(ROWS))
    assert first.texts == ['We met, twice; "fine".', "Caf\u00e9 next."]
    assert (first.id, first.references, first.splitter) == (
        "a",
        (("Met.", "Ate."),),
        splitter_version(),
    )
    assert second.texts == ["It rained.", "We left."]


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_plain_gzipped_or_piped(name, saved, monkeypatch):
    path = saved(name, FILES[name])
    zipped = saved(f"{name.upper()}.gz", gzip.compress(path.read_bytes()))
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(path.read_bytes())))
    assert load(path) == load(zipped) == load("-") == load(ROWS)


def test_json_with_a_wrapper_or_one_document(saved):
    assert load(saved("in.json", json.dumps({"version": 1, "data": ROWS}))) == load(ROWS)
    assert load(saved("talk.json", '{"text": "Hi."}'))[0].id == "talk"


def test_a_data_frame():
    assert load(FRAME) == load(FRAME.set_index("id")) == load(FRAME.convert_dtypes()) == load(ROWS)
    frame = pd.DataFrame({"id": [7, None], "text": [np.array(["A. B."]), ("C",)], 0: 0})
    frame["summary"] = pd.array(["S.", None], dtype="string")
    found = [(each.id, each.texts, each.references) for each in load(frame)]
    assert found == [("7", ["A. B."], (("S.",),)), ("2", ["C"], ())]


@pytest.mark.parametrize(
    ("fields", "references"),
    [
        ({"target": ["A b.", "C d."]}, (("A b.",), ("C d.",))),
        ({"highlights": ["A b.", "C d."]}, (("A b.", "C d."),)),
        ({"summary": [["A b."], ["C d."]]}, (("A b.",), ("C d.",))),
        ({"summary": "a b<n>c d"}, (("a b", "c d"),)),
        ({"summary": []}, ()),
        ({"summary": None, "abstract": "Another kind."}, ()),
    ],
)
def test_references(fields, references, saved):
    rows = [{"source": ["One", "Two"], **fields}]
    assert load(rows)[0].references == references
    assert load(saved("in.csv", pd.DataFrame(rows).to_csv())) == load(rows)


def test_the_own_format_is_never_split():
    [document] = load([{"utterances": ["We met. We left."], "references": ["We met. We left."]}])
    assert (document.references, document.splitter) == ((("We met. We left.",),), "given")


def test_options_choose_fields(saved):
    @click.command()
    @input_options
    @click.option("--other")
    def command(other, **options):
        click.echo([(each.id, each.texts, each.references, other) for each in load(**options)])

    path = saved("in.csv", "Key,text,Full Body,r1,r2\n007,no,Yes.,A,B\n8,no,,C,\n")
    options = "--text-field full_body --id-field key --reference-field r1 --reference-field R2"
    result = CliRunner().invoke(command, [str(path), *options.split(), "--other", "x"])
    expected = [("007", ["Yes."], (("A",), ("B",)), "x"), ("8", [], (("C",),), "x")]
    assert result.output == f"{expected}\n"


def test_long_cells_and_unquoted_tsv(saved):
    assert len(load(saved("in.csv", "text\n" + "We met. " * 30_000))[0].texts) == 30_000
    path = saved("in.tsv", 'text\tsummary\n"Go," she said.\t[Music]\n')
    assert (load(path)[0].texts, load(path)[0].references) == (['"Go," she said.'], (("[Music]",),))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("in.csv", CSV + "c,One, two,S\n", "line 5: 4 cells"),
        ("in.csv", CSV + "c,One\n", "line 5: 2 cells"),
        ("in.csv", CSV + 'c,"One,S\nd,Two,S\n', "line 5: broken double quotes"),
        ("in.csv", "text,Text\na,b\n", "line 1: two columns"),
        ("in.csv", "story,gold\na,b\n", "no header.*story,gold.*--text-field"),
        ("in.csv", CSV.encode("cp1252"), "line 3: not UTF-8"),
        ("in.csv", CSV.replace("\u00e9", "e").encode("utf-16-le"), "line 1: not UTF-8"),
        ("in.csv.gz", gzip.compress(CSV.encode(), mtime=0)[:-9], "broken gzip"),
        ("in.jsonl", '{"article": null, "source": "cnn"}', 'it needs "article"'),
        ("in.parquet", "text", "broken Parquet"),
        ("in.json", '[\n{"text": "a"},\n{"text": }]', "line 3: broken JSON"),
        ("in.json", '[{"text": "a"}, {"id": "x", "story": "b"}]', "record 2, document 'x'.*story"),
        ("in.json", '[{"text": "a"}, null]', "record 2: a document must be"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_refusals(name, content, message, saved):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        load(saved(name, content))


@pytest.mark.parametrize("option", ["text_field", "reference_field", "id_field"])
def test_a_chosen_field_must_exist(option):
    with pytest.raises(InputError, match=r"record 1, .*no field 'nope' among .*article"):
        load(ROWS, **{option: "nope"})
    with pytest.raises(InputError, match="sample: this input has no fields"):
        load("sample", **{option: "nope"})


@pytest.mark.parametrize("source", [None, ROWS[0], ["text"], []])
def test_objects_that_are_no_documents(source):
    with pytest.raises(InputError):
        load(source)


def test_the_benchmark_loads_every_format(tmp_path):
    for label, job in reader_jobs(tmp_path, 4).items():
        documents = job()
        assert len(documents) == 4 or len(documents[0].utterances) >= 4, label


def test_news(real_data):
    documents = load(real_data("news-100.jsonl"))
    assert [len(each.references) for each in documents] == [1] * 100
    assert (len(documents[0].references[0]), documents[0].splitter) == (3, "given")


def test_scitldr(real_data):
    path = real_data("scitldr-test.jsonl")
    records = map(json.loads, path.read_bytes().splitlines())
    expected = [(each["paper_id"], each["source"], len(each["target"])) for each in records]
    assert [(each.id, each.texts, len(each.references)) for each in load(path)] == expected
