import random
from dataclasses import replace

import pytest

import packsum
from packsum.document import Document
from packsum.errors import InputError
from packsum.eval.harness import measure
from packsum.eval.report import page as page_module
from packsum.eval.report.page import embedding, overview
from packsum.eval.report.page.names import short_names
from packsum.eval.results import Condition
from packsum.eval.systems.summarizing import built_ins
from packsum.pipeline.goal import Goal
from tests.commands import run
from tests.eval.report.page.pages import Page
from tests.eval.report.reports import document, evaluate, pets

pytestmark = pytest.mark.usefixtures("no_plots")


@pytest.fixture(scope="module")
def many():
    rng, words = random.Random(0), [f"w{n}" for n in range(30)]

    def sentences(count):
        return [" ".join(rng.choices(words, k=8)) for _ in range(count)]

    documents = [
        Document(f"d{n}", [*sentences(9), f"secret{n}"], [sentences(2)]) for n in range(200)
    ]
    systems = {"one": lambda _: [2, 3], "two": lambda _: [4]}
    return evaluate(documents, ["rouge-1:f", "rouge-2:f"], "2u", systems=systems, baselines="lead")


def test_the_numbers_are_those_of_the_rows(many):
    page, names = Page(many.to_html("none")), [each.name for each in many.conditions]
    for row in many.gaps.sample(300, random_state=0).itertuples():
        shown = page.numbers(names.index(row.condition), row.document, row.system)
        for name in ("score", "bound", "gap"):
            assert shown[name] == f"{100 * getattr(row, name):.2f}"
        assert shown["share"] == (f"{row.percent_of_optimum:.1f}%" if row.bound else "-")
        assert page.stored["listing"]["statuses"][int(shown["status"])] == row.status


def test_the_histograms_count_every_document_whichever_are_kept(many):
    page = Page(many.to_html("first:1"))
    spreads = page.conditions[0]["spreads"]
    edges, gaps = list(map(float, spreads["edges"])), many.gaps.query("system == 'two'")
    own = (100 * gaps[gaps["condition"] == many.conditions[0].name]["gap"]).round(7)
    shown = spreads["systems"][page.systems.index("two")]
    assert sum(shown["counts"]) == 200
    for count, low, high in zip(shown["counts"][:-1], edges, edges[1:], strict=False):
        assert count == own.between(low, high, inclusive="left").sum()
    assert (shown["median"], shown["most"]) == (f"{own.median():.2f}", f"{own.max():.2f}")


def test_positions_are_shares_of_each_tenth(many, monkeypatch):
    monkeypatch.setattr(overview, "SAMPLE", 50)
    positions = Page(many.to_html("none")).conditions[0]["positions"]
    assert positions["sampled"] == 50
    assert positions["percents"][1] == [0, 0, 50, 50, 0, 0, 0, 0, 0, 0]
    systems = {"last": lambda _: [3], "text": lambda _: "So, red cats!", "new": lambda _: "No"}
    positions = Page(evaluate(pets(), systems=systems).to_html()).conditions[0]["positions"]
    assert positions["percents"][3] == [0] * 7 + [20, 40, 40]
    assert positions["percents"][4] == [0, 0, 20, 40, 40] + [0] * 5
    assert positions["documents"][3:6] == [2, 2, 0]


def test_a_page_that_is_too_small_keeps_each_systems_largest_gaps(many, monkeypatch):
    explained, details = [], embedding.details
    monkeypatch.setattr(embedding, "details", lambda *a: explained.append(a) or details(*a))
    page = Page(page_module.to_html(many, "telling", room=150_000))
    assert 140_000 < len(page.html.encode()) <= 150_000
    assert len(page.ids) == 200
    assert len(explained) <= len(page.kept) + 10 < 100
    for _, rows in many.gaps.query("system in ['one', 'two']").groupby(["condition", "system"]):
        assert set(rows.nlargest(3, "gap")["document"]) <= set(page.kept)
    assert f"the text of {len(page.kept)} of the 200 documents, the most telling" in page.html


def test_a_list_that_does_not_fit_is_cut_and_says_so(many):
    room = len(many.to_html("none").encode()) + 10_000
    page = Page(page_module.to_html(many, "telling", room=room))
    assert len(page.html.encode()) <= room
    assert 0 < len(page.kept) < len(page.ids) < 200
    assert f"The list has only {len(page.ids)} documents" in page.html
    assert len(Page(page_module.to_html(many, "all", room=room)).kept) == 200


def test_one_long_document_does_not_keep_out_the_others():
    long = document("long", ["no " * 100_000, "red"], "red")
    page = Page(page_module.to_html(evaluate([long, *pets()]), "first", room=200_000))
    assert page.kept == ["d0", "d1"]


@pytest.mark.parametrize(
    ("given", "kept"),
    [("first:2", [0, 1]), ("ids:d7, d3", [3, 7]), (["d9"], [9]), ("none", []), (0, []), ([], [])],
)
def test_the_option_picks_the_documents(many, given, kept):
    page = Page(many.to_html(given))
    assert page.kept == [f"d{n}" for n in kept]
    assert page.html.count("secret") == len(kept)
    assert ("w1 " in page.html) == bool(kept)


def test_a_number_picks_that_many(many):
    telling, sample = (Page(many.to_html(each)).kept for each in (7, "random:7"))
    assert len(telling) == len(sample) == 7
    assert telling == Page(many.to_html("telling:7")).kept != sample


def test_a_page_with_every_document_leaves_none_out(many):
    page = Page(many.to_html())
    assert len(page.kept) == 200
    assert 'id="left-out"' not in page.html


@pytest.mark.parametrize("given", ["some", -1, "first:", "all:3", True, "ids:d0,d9", ["x"], "²"])
def test_a_bad_choice_is_refused_before_the_run(given):
    with pytest.raises(InputError, match="the page"):
        evaluate(pets(), systems={"never": lambda _: 1 / 0}, page_documents=given)


def test_a_report_remembers_its_choice(tmp_path):
    report = evaluate(pets(), page_documents="none")
    report.save(tmp_path)
    assert "chase mice" not in (tmp_path / "report.html").read_text("utf-8")
    assert "chase mice" in report.to_html("all")


def test_the_command_takes_the_choice(tmp_path):
    arguments = ["sample", "--budget", "20w", "--jobs", "1", "--out", tmp_path]
    assert run("evaluate", *arguments, "--page-documents", "ids:kettle").returncode == 0
    assert Page((tmp_path / "report.html").read_text("utf-8")).kept == ["kettle"]


def test_a_shared_transcript_is_stored_once():
    assert evaluate(pets(5), budget=["2w", "4w"]).to_html().count("well you know") == 1


def test_conditions_may_have_different_documents():
    goal, (first, second) = Goal.parse("rouge-1", "4w"), pets()
    other = replace(second, references=(("well",),))
    conditions = [
        Condition("both", list(map(goal.tokenize, [first, second])), goal),
        Condition("one", [goal.tokenize(other)], goal),
    ]
    page = Page(measure(conditions, built_ins(["lead"])).to_html())
    assert page.numbers(1, "d0", "lead")["status"] == ""
    assert [page.numbers(n, "d1", "lead")["score"] for n in (0, 1)] == ["0.000", "1.000"]
    assert page.row(1, "d1", "lead")["parts"][0]["marks"] == ["h"]


def test_a_text_marks_the_utterances_that_it_copies_from():
    utterances = [
        "One, two three four five six.",
        "red cats",
        "I think that the " + "long " * 20,
        "Yes.",
        "three four",
    ]
    output = ["So two three four five!", "I think that the red cats", "yes"]
    report = evaluate([document("d", utterances, "red")], systems={"mine": lambda _: output})
    row = Page(report.to_html()).row(0, "d", "mine")
    assert row["selection"] == [1, 3]
    assert row["partly"] == {"0": ["One, ", "two three four five", " six."]}


def test_required_and_excluded_utterances_are_marked():
    marked = [packsum.Utterance("red", required=True), packsum.Utterance("cats", excluded=True)]
    report = evaluate([packsum.Document("d", [*marked, "mice"], ["red cats"])])
    stored = Page(report.to_html()).stored["transcript-0"]
    assert stored == [["red", None, None, "required"], ["cats", None, None, "excluded"], "mice"]


def test_half_a_surrogate_pair_is_written():
    report = evaluate([document("d", ["red \ud800"], "red \udfff")])
    assert Page(report.to_html().encode().decode()).stored["transcript-0"] == ["red \ud800"]


def test_the_same_report_gives_the_same_page(monkeypatch):
    monkeypatch.undo()
    report = evaluate(packsum.load("sample"), budget=["20w", "40w"])
    assert report.to_html().count("<img") == 3
    assert report.to_html() == report.to_html()


def test_short_names_keep_what_tells_them_apart():
    runs = [f"checkpoints/bart-large-cnn/{run}/test" for run in ("lr3/s1", "lr3/s2", "lr5/s1")]
    short = ["checkpoints/…lr3/s1/…", "checkpoints/…lr3/s2/…", "checkpoints/…lr5/…"]
    assert short_names(["lead", *runs]) == ["lead", *short]
    alike = ["x" * 30 + middle + "y" * 30 for middle in "ab"]
    assert [len(name) < 25 for name in set(short_names(alike))] == [True, True]


def test_short_names_are_never_alike():
    rng = random.Random(0)
    for _ in range(300):
        names = {"".join(rng.choices(["aaaaaa", "b", "/", "-"], k=12)) for _ in range(6)}
        assert len(set(short_names(list(names)))) == len(names)
