import contextlib
import functools
import subprocess
from dataclasses import replace

import pytest

import packsum
from packsum.document import Document, Utterance
from packsum.metrics.rouge import KINDS
from tests.eval.report.page.browser import BROWSERS
from tests.eval.report.reports import HOSTILE, document, evaluate, hostile_report, pets, program

pytestmark = pytest.mark.slow

WIDE, NARROW = (1280, 800), (390, 800)
LONG_NAMES = [f"checkpoints/bart-large-cnn/learning-rate-3e-5/seed-{n}/test" for n in (1, 2)]
HITS = ".side.ours .counted .unit.hit"


@pytest.fixture(scope="module", params=BROWSERS)
def tab_with(request, tmp_path_factory):
    with contextlib.ExitStack() as stack:

        @functools.cache
        def opened(look):
            profile = tmp_path_factory.mktemp("profile")
            return stack.enter_context(BROWSERS[request.param](profile, look))

        yield opened


@pytest.fixture
def show(tab_with, tmp_path):
    tabs = []

    def open_page(report, fragment="", size=WIDE, look="light"):
        tabs.append(tab := tab_with(look))
        path = tmp_path / "report.html"
        path.write_text(report.to_html(), encoding="utf-8")
        tab.events.clear()
        tab.resize(*size)
        tab.open(path.as_uri() + fragment)
        return tab

    yield open_page
    assert not [complaint for tab in tabs for complaint in tab.complaints]


@functools.cache
def ladder():
    """On document n, `mine` has 30 - n of the 30 unigrams, and the oracle has all."""
    words = [f"w{n}" for n in range(30)]
    documents = [
        document(f"d{n}", [" ".join(words[n:]), " ".join(words), f"only{n}x"], " ".join(words))
        for n in range(30)
    ]
    systems = {LONG_NAMES[0]: lambda _: [2], LONG_NAMES[1]: lambda _: [0], "mine": lambda _: [0]}
    return evaluate(documents, ["rouge-1", "rouge-2"], "1u", systems=systems)


@functools.cache
def meeting():
    utterances = [f"spare number {n}" for n in range(1200)]
    utterances[400], utterances[900] = "red cats", "chase mice"
    documents = [document("m", utterances, "red cats chase mice", speaker="Ann")]
    return evaluate(documents, systems={"mine": lambda _: [100, 900]}, budget="5w")


def seen(tab):
    """All that names the view or shows it."""
    menus = tab.each("select, input", "e.value")
    return menus, tab.run("document.getElementById('analysis').innerText")


def is_on_screen(tab, selector):
    (box,), (bar,) = tab.boxes(selector), tab.boxes("#tools")
    return box["height"] > 0 and box["top"] >= bar["bottom"] - 1 and box["bottom"] <= WIDE[1]


def focused(tab):
    return tab.run("document.activeElement.id || document.activeElement.textContent")


def test_back_a_reload_and_a_copied_address_give_the_same_view(show, tmp_path):
    tab = show(ladder())
    first, start = seen(tab), tab.run("location.href")
    tab.choose("condition", "ROUGE-2")
    tab.choose("against", "lead")
    tab.choose("order", "smallest gap")
    tab.click("#search")
    tab.press("d", "1")
    tab.click("#list tbody tr:nth-child(3) a")
    tab.choose("filter", "those that any")
    tab.click("#next-utterance")
    view, address = seen(tab), tab.run("location.href")
    assert tab.texts("#document-heading") == ["Document d11"]
    assert "only11x" in view[1]

    (other := tmp_path / "other.html").write_text("<!DOCTYPE html><meta charset=utf-8>Other")
    tab.visit(other.as_uri())
    tab.back(address)
    assert seen(tab) == view
    tab.reload()
    assert seen(tab) == view
    tab.open(address)
    assert seen(tab) == view
    assert is_on_screen(tab, "#transcript [aria-current]")

    tab.open(start)
    tab.click("#next-document")
    assert seen(tab) != first
    tab.back(start)
    tab.wait_for("document.getElementById('document-heading').textContent.endsWith('d29')")
    assert seen(tab) == first


def test_a_reload_stays_where_the_reader_was(show):
    tab = show(meeting())
    tab.click("#transcript li:nth-child(700) .words")
    place = tab.run("scrollY")
    tab.reload()
    tab.wait_for(f"Math.abs(scrollY - {place}) < 2")


def test_documents_sort_by_gap_and_are_searched(show):
    tab = show(ladder())
    assert tab.texts("#list tbody tr:first-child > *") == [
        *("d29", "3.33", "100.00", "96.67", "3.3%", "feasible")
    ]
    assert tab.texts("#list a") == [f"d{n}" for n in range(29, 17, -1)]
    tab.click("#later-page")
    assert tab.texts("#list a")[0] == "d17"
    tab.click("[data-key=sort-gap]")
    assert tab.texts("#list a")[:3] == ["d0", "d1", "d2"]
    tab.choose("against", "checkpoints/…seed-1")
    tab.choose("order", "furthest behind")
    assert (tab.texts("#list a")[0], tab.texts("#list .other")[0]) == ("d29", "0.00")
    tab.click("#search")
    tab.press(*"ONLY7")
    assert tab.texts("#list a") == ["d7"]
    tab.press("j")
    assert tab.texts("#list-count") == ["No document matches."]


def test_the_charts_have_a_card_for_each_system(show):
    tab = show(ladder())
    assert tab.texts("#spreads .card.ours .aside") == ["median 48.33, largest 96.67"]
    assert tab.texts("#positions .card.ours title")[:4] == [
        *(f"tenth {n}: 30.0%" for n in (1, 2, 3)),
        "tenth 4: 10.0%",
    ]
    assert tab.each("#plots img", "e.naturalWidth > 0") == [True, True]
    tab.click("#positions .card:nth-child(4) button")
    assert tab.texts("#list-heading") == [f"Documents, for {LONG_NAMES[0]}"]
    assert len(set(tab.texts("#system option"))) == 7
    assert max(map(len, tab.texts("#system option"))) < 25


@pytest.mark.parametrize("multi_ref", ["pooled", "best"])
def test_the_hits_on_the_screen_are_those_of_the_score(show, multi_ref):
    sample, metrics = packsum.load("sample")[0], [f"rouge-{kind}" for kind in KINDS]
    sample = replace(sample, references=(*sample.references, tuple(sample.texts[4:12])))
    systems = {"mine": lambda _: [11, *range(3, 9)]}
    settings = {"multi_ref": multi_ref, "stemmer": "porter", "oracle": False}
    report = evaluate([sample], metrics, "200w", systems=systems, **settings)
    tab = show(report)
    for kind, row in zip(KINDS, (r for r in report.rows if r.system == "mine"), strict=True):
        tab.choose("condition", f"ROUGE-{kind} ")
        assert len(tab.texts(HITS)) / len(tab.texts(".side.ours .counted .unit")) == row.score > 0


def test_a_sum_shows_each_part_and_which_reference_won(show):
    documents = [document("d", ["a b c"], "c b a", "a b z z")]
    report = evaluate(documents, "rouge-1+0.5*rouge-2", multi_ref="best")
    tab = show(report)
    assert tab.texts(".part h3") == [
        "Part 1 of 2: ROUGE-1 recall, with weight 1",
        "Part 2 of 2: ROUGE-2 recall, with weight 0.5",
    ]
    assert tab.texts(".side.ours .which") == [
        "Reference 1: 1.000, the best, which counts",
        "Reference 2: 0.500, not counted",
        "Reference 1: 0.000, not counted",
        "Reference 2: 0.333, the best, which counts",
    ]
    assert tab.texts(".side.ours .arithmetic")[1] == "0.333 = 1 hit / 3 in the reference"


def test_a_picked_utterance_stays_in_view_among_its_neighbours(show):
    tab, shown = show(meeting()), "#transcript li:not([hidden]) .number"
    tab.choose("filter", "those that either")
    assert tab.texts(shown) == ["100", "400", "900"]
    tab.click("#transcript li:nth-child(401) .words")
    tab.choose("filter", "every")
    assert all(is_on_screen(tab, f"#transcript li:nth-child({n})") for n in (398, 401, 404))
    for button, number in [("next", 900), ("next", 900), ("previous", 400), ("previous", 100)]:
        tab.click(f"#{button}-utterance")
        assert tab.texts("#transcript [aria-current] .number") == [str(number)]
        assert is_on_screen(tab, "#transcript [aria-current]")
    tab.choose("filter", "those on which")
    assert tab.texts(shown) == ["100", "400"]
    tab.choose("filter", "every")
    tab.click(".side.theirs .output li:last-child button")
    assert is_on_screen(tab, "#transcript li:nth-child(901)")


def test_with_no_pick_what_was_on_the_screen_stays_there(show):
    tab = show(meeting())
    tab.each("#transcript li:nth-child(895)", "e.scrollIntoView()")
    for shown in ("those that either", "every"):
        tab.choose("filter", shown)
        assert is_on_screen(tab, "#transcript li:nth-child(901)")


def test_a_key_that_is_held_down_leaves_the_right_address(show):
    tab = show(meeting())
    tab.click("#transcript .number")
    press = "new KeyboardEvent('keydown', {key: 'ArrowDown', bubbles: true})"
    tab.run(f"Array.from({{length: 250}}, () => document.activeElement.dispatchEvent({press}))")
    assert focused(tab) == "250"
    tab.wait_for("location.hash.endsWith('utterance=250')")
    # Chromium warns that it has ignored some.
    tab.events[:] = [event for event in tab.events if "Throttling" not in str(event)]


def test_the_keyboard_is_enough(show):
    tab = show(ladder())
    stops = []
    while "d28" not in stops:
        tab.press("Tab")
        stops.append(focused(tab))
        assert len(stops) < 50
    assert {"condition", "system", "against", "search", "order", "gap", "lead"} <= set(stops)
    tab.press("Enter")
    assert (focused(tab), tab.texts("#document-heading")) == ("document-heading", ["Document d28"])
    tab.press(*["Tab"] * 6, "Enter")
    assert [focused(tab)] == tab.texts("#scores .ours button") == ["lead"]
    tab.press("j", "j", "k")
    assert tab.texts("#document-heading") == ["Document d27"]
    tab.press("n", "n", "ArrowDown")
    assert [focused(tab)] == tab.texts("#transcript [aria-current] .number") == ["2"]
    tab.press("/")
    assert (focused(tab), tab.each("#search", "e.value")) == ("search", [""])


@pytest.mark.parametrize("metric", ["rouge-su4", "standard"])
def test_a_narrow_window_cuts_nothing_off(show, metric):
    documents = [replace(each, id=each.id * 12) for each in packsum.load("sample")]
    systems = dict.fromkeys(LONG_NAMES, lambda _: [1, 5])
    tab = show(evaluate(documents, metric, "2u", systems=systems), size=NARROW)
    tab.choose("against", "checkpoints/…seed-1")
    width = tab.run("document.documentElement.clientWidth")
    assert tab.run("document.documentElement.scrollWidth") == width
    outside = f"e.getBoundingClientRect().right > {width} ? e.outerHTML : ''"
    assert set(tab.each("td, th, img, select, button, .unit", outside)) == {""}
    assert not any(tab.each("td, #summary", "e.scrollWidth > e.clientWidth + 1"))
    assert min(box["width"] for box in tab.boxes("#transcript .line")) > 280


def test_the_transcript_says_what_is_required_or_excluded(show):
    utterances = [Utterance("red", required=True), "mice", Utterance("cats", excluded=True)]
    tab = show(evaluate([Document("d", utterances, ["red cats"])]))
    assert tab.texts("#transcript .constraint") == ["required", "excluded"]


def test_each_line_runs_in_its_own_direction_with_the_name_first(show):
    lines = [("Dana", "שלום לכולם."), ("דנה", "Hello there."), ("Ali", "CNN قالت إن الطقس جميل.")]
    utterances = tuple(Utterance(text, speaker) for speaker, text in lines)
    tab = show(evaluate([Document("d", utterances, [[text for _, text in lines]])]))
    names, words = tab.boxes("#transcript .speaker"), tab.boxes("#transcript .words")
    last = "(r => (r.selectNode(e.lastChild), r.setStart(e.lastChild, e.lastChild.length - 1), r))"
    stops = tab.each("#transcript .words", f"{last}(new Range()).getBoundingClientRect()")
    for n in (0, 2):
        assert names[n]["left"] > words[n]["right"] + 2
        assert stops[n]["left"] == pytest.approx(words[n]["left"], abs=1)
    assert names[1]["right"] < words[1]["left"] - 2
    assert stops[1]["right"] == pytest.approx(words[1]["right"], abs=1)
    assert tab.styles(".side.ours .sentence", "direction") == ["rtl", "ltr", "rtl"]


def test_an_output_that_partly_matches_marks_those_utterances(show):
    utterances = ["no", "One, two three four five six.", "red cats"]
    systems = {"mine": lambda _: ["So two three four five!", "Red cats."]}
    tab = show(evaluate([document("d", utterances, "red")], systems=systems))
    assert tab.texts("#transcript .tag.ours") == ["mine, in part", "mine"]
    assert tab.texts("#transcript li.ours .words") == utterances[1:]
    assert tab.texts("#transcript .copied") == ["two three four five"]
    assert tab.texts(".side.ours .output li") == ["So two three four five!", "Red cats."]


def marked_page(show, look):
    documents = [document("d", ["a b", "c d", "d e"], "a b c d Москва e z")]
    systems = {"mine": lambda _: "a b x c d"}
    report = evaluate(documents, "rouge-2", systems=systems, tokenizer="ascii")
    return show(report, look=look)


def brightness(colour):
    return sum(map(float, colour.partition("(")[2].rstrip(")").split(",")[:3])) / 3


@pytest.mark.parametrize("look", ["light", "dark", "contrast"])
def test_marks_can_be_told_apart_in_every_look(show, look):
    tab, ours = marked_page(show, look), ".side.ours .sentence"
    assert tab.run("matchMedia('(forced-colors: active)').matches") == (look == "contrast")
    (paper,), (ink,) = tab.styles("body", "backgroundColor"), tab.styles("body", "color")
    assert brightness(ink if look == "dark" else paper) > 200
    assert brightness(paper if look == "dark" else ink) < 60

    line = "(s => s.textDecorationLine + s.textDecorationStyle)(getComputedStyle(e))"
    a, b, c, d, dropped, e, z = tab.each(f"{ours} :is(.word, .unscored)", line)
    assert a == b == c == d
    assert len({d, dropped, e, z}) == 4
    assert tab.texts(f"{ours} .unscored") == ["Москва"]
    assert not tab.texts(":is(.hit, .missed) .unscored")

    signs = tab.each(f"{ours} .joint", "getComputedStyle(e, '::after').content.at(-2)")
    assert "".join(signs) == "✓\N{MULTIPLICATION SIGN}✓\N{MULTIPLICATION SIGN}·"
    assert tab.each(f"{ours} .missed.amid-hits", "e.title") == ["b c: missed"]
    assert tab.boxes(f"{ours} .missed.amid-hits")[0]["width"] > 9


def test_print_has_the_whole_document(show):
    pdf = show(meeting(), look="dark").printed()
    text = subprocess.run([program("pdftotext"), "-", "-"], input=pdf, capture_output=True).stdout
    assert text.count(b"spare number") >= 1198
    assert b"spare number 1199" in text


def test_a_document_with_no_text_has_its_numbers_and_says_how_to_get_it(show):
    tab = show(replace(ladder(), page_documents=["d3"]))
    assert tab.texts("#document-heading") == ["Document d3"]
    assert "the text of 1 of the 30 documents" in tab.texts("#left-out")[0]
    tab.click("#list a")
    assert tab.texts("#scores .ours .gap") == ["96.67"]
    assert "--page-documents ids:d29" in tab.texts("#absent")[0]
    assert not tab.texts("#transcript li, .part, .output")


def test_an_address_from_another_report_shows_no_wrong_document(show):
    tab = show(ladder(), "#document=gone&system=x&page=99&utterance=7&order=%")
    assert tab.texts("#document-heading") == ["Document gone"]
    assert not tab.texts("#transcript li, #scores tbody tr")
    assert tab.texts("#list a")[-1] == "d0"


def test_an_unproven_bound_is_starred(show):
    report = evaluate(pets(1))
    rows = tuple(row._replace(bound=1.0) for row in report.rows)
    tab = show(replace(report, rows=rows))
    assert set(tab.texts(".numbers .bound")) == {"1.000*"}
    assert tab.texts("#scores .theirs button") == ["best found"]


def test_a_condition_with_no_extract_is_shown(show):
    tab = show(evaluate(pets(1), budget="1w", fill="100%"))
    assert set(tab.texts("#scores .status")) == {"infeasible"}
    assert not tab.texts(".unit")


@pytest.mark.parametrize("baselines", ["lead", "none"])
def test_a_report_with_no_oracle_is_shown(show, baselines):
    systems = {"mine": lambda _: [1]}
    tab = show(evaluate(pets(1), "standard", systems=systems, baselines=baselines, oracle=False))
    assert tab.texts("#transcript li.ours .words") == ["red cats"]
    assert tab.texts("#spreads .card.ours .aside") == ["median 57.14, largest 57.14"]
    assert not tab.texts(".gap")


def test_a_weighted_metric_shows_links(show):
    tab = show(evaluate([document("d", ["one", "two"], links=2)], "wr"))
    assert tab.texts("#transcript .links") == ["2 links", "2 links"]
    assert not tab.texts(".reference")


def test_users_text_stays_text_and_nothing_is_loaded(show):
    tab, text = show(hostile_report()), HOSTILE[0] + HOSTILE[1]
    assert tab.texts("#list a") == HOSTILE[:2]
    assert tab.texts("#summary bdi")[3:7] == tab.texts("#scores bdi")[3:7] == HOSTILE[:4]
    assert tab.texts("#transcript .speaker")[0] == tab.texts("#transcript .words")[0] == text
    assert tab.texts(".side.ours .sentence") == [text]
    for place in range(4, 10):
        tab.click(f"#scores tbody tr:nth-child({place}) button")
        tab.click(f"#list tbody tr:nth-child({1 + place % 2}) a")
        view = seen(tab)
        tab.reload()
        assert seen(tab) == view
    assert tab.run("typeof hacked") == "undefined"
    assert len(tab.texts("script:not([type]), img:not(#plots img)")) == 1
    assert tab.run("performance.getEntriesByType('resource').filter(e => e.name[0] != 'd')") == []
