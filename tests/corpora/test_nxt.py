"""Users' own NXT archives, on a small made-up meeting."""

import zipfile

import pytest

from packsum import InputError, load
from packsum.limits import MEMBER_BYTES
from tests import commands


def xml(*body):
    return (
        '<?xml version="1.0" encoding="ISO-8859-1"?>\n'
        f'<nite:root xmlns:nite="http://nite.sourceforge.net/">{"".join(body)}</nite:root>'
    )


def node(tag, name, *body, **attributes):
    written = "".join(f' {key}="{value}"' for key, value in attributes.items())
    return f'<{tag} nite:id="{name}"{written}>{"".join(body)}</{tag}>'


def to(file, *ids, role=None):
    href = f"M.{file}.xml#" + "..".join(f"id({each})" for each in ids)
    return (
        f'<nite:pointer role="{role}" href="{href}"/>' if role else f'<nite:child href="{href}"/>'
    )


def words(speaker, text, start):
    return xml(
        *(
            node("w", f"{speaker}{n}", word, starttime=start + n, endtime=start + n + 0.5)
            for n, word in enumerate(text.split())
        ),
        node("vocalsound", f"{speaker}-laugh", starttime=""),
    )


def summaries(acts, last_section):
    def link(speaker, act, sentence):
        cited = to("abssumm", sentence, role="abstractive")
        return node(
            "summlink", act + sentence, to(f"{speaker}.{acts}", act, role="extractive"), cited
        )

    return (
        xml(
            node(last_section, "c", node("sentence", "s3", "Buy cups.")),
            node("abstract", "a", node("sentence", "s1", "They open\n a café.")),
            node("problems", "b", node("sentence", "s2", "*NA*")),
        ),
        xml(node("extsumm", "e", to(f"A.{acts}", "a1", "a2"))),
        xml(link("A", "a2", "s1"), link("A", "a2", "s3"), link("B", "b1", "s1")),
    )


WORDS_A, WORDS_B = words("A", "Um we 're open . Two - cup pots", 10), words("B", "Good .", 14.5)
ACTS, WORDS = "DialogueActs/M.A.dialogue-acts.xml", "Words/M.A.words.xml"
ABSTRACT = "Contributions/Summarization/abstractive/M.abssumm.xml"
EXTRACT = "Contributions/Summarization/extractive/M.extsumm.xml"
LINKS = "Contributions/Summarization/extractive/M.summlink.xml"
TOPICS = "Contributions/TopicSegmentation/M.topic.xml"
ICSI = {
    WORDS: WORDS_A,
    "Words/M.B.words.xml": WORDS_B,
    ACTS: xml(
        node("dialogueact", "a1", to("A.words", "A0", "A4"), starttime=10, endtime=14.5),
        node("dialogueact", "a2", to("A.words", "A5", "A-laugh"), starttime=15, endtime=18.5),
    ),
    "DialogueActs/M.B.dialogue-acts.xml": xml(
        node("dialogueact", "b1", to("B.words", "B0", "B1"), starttime=14.5, endtime=16)
    ),
    "Segments/M.A.segs.xml": xml(
        node("segment", "whole", *(node("segment", f"g{t}", starttime=t) for t in (10, 15, 17)))
    ),
    TOPICS: xml(
        node("topic", "late", to("A.segs", "g17"), node("topic", "inner", to("A.segs", "g15"))),
        node("topic", "empty"),
        node("topic", "early", to("A.segs", "g10")),
    ),
    "Contributions/TopicSegmentation/someone/M.topic.xml": "not read",
    **dict(zip((ABSTRACT, EXTRACT, LINKS), summaries("dialogue-acts", "progress"), strict=True)),
}
AMI = {
    "words/M.A.words.xml": WORDS_A,
    "words/M.B.words.xml": WORDS_B,
    "words/NoActs.A.words.xml": "not read",
    "dialogueActs/M.A.dialog-act.xml": xml(
        node("dact", "a1", '<nite:pointer href="types.xml#id(x)"/>', to("A.words", "A0", "A4")),
        node("dact", "a2", to("A.words", "A5", "A-laugh")),
    ),
    "dialogueActs/M.B.dialog-act.xml": xml(node("dact", "b1", to("B.words", "B0", "B1"))),
    "topics/M.topic.xml": xml(
        node("topic", "early", to("B.words", "B0"), to("A.words", "A0", "A4")),
        node("topic", "late", to("A.words", "A5", "A-laugh")),
    ),
    **dict(
        zip(
            ("abstractive/M.abssumm.xml", "extractive/M.extsumm.xml", "extractive/M.summlink.xml"),
            summaries("dialog-act", "actions"),
            strict=True,
        )
    ),
}


def zipped(folder, files, top="", name="my copy"):
    with zipfile.ZipFile(folder / name, "w") as archive:
        for member, text in files.items():
            if text is not None:
                archive.writestr(top + member, text.encode("latin-1"))
    return folder / name


def unpacked(folder, files, top=""):
    with zipfile.ZipFile(zipped(folder, files, top)) as archive:
        archive.extractall(folder / "unpacked")
    return folder / "unpacked"


def changed(member, old, new):
    assert old in ICSI[member]
    return {member: ICSI[member].replace(old, new)}


@pytest.mark.parametrize("files", [ICSI, AMI], ids=["icsi", "ami"])
@pytest.mark.parametrize("save", [zipped, unpacked])
@pytest.mark.parametrize("top", ["", "download/corpus/"])
def test_a_meeting(tmp_path, files, save, top):
    path = save(tmp_path, files, top)
    [meeting] = load(path, clean=False)
    assert [(u.text, u.speaker, u.start, u.end, u.links) for u in meeting.utterances] == [
        ("Um we're open.", "A", 10, 14.5, 0),
        ("Good.", "B", 14.5, 16, 1),
        ("Two-cup pots", "A", 15, 18.5, 2),
    ]
    assert (meeting.id, meeting.annotators, meeting.topic_starts) == ("M", 1, (10, 15))
    for refs, reference in {
        "abstract": ("They open a café.",),
        "full-abstract": ("They open a café.", "Buy cups."),
        "extract": ("we're open.", "Two-cup pots"),
        "linked": ("Good.", "Two-cup pots"),
    }.items():
        [meeting] = load(path, refs=refs)
        assert (meeting.references, meeting.texts[0]) == ((reference,), "we're open.")


@pytest.mark.parametrize(
    ("absent", "kinds_left"),
    [
        ((ABSTRACT, EXTRACT, LINKS), []),
        ((EXTRACT, LINKS), ["abstract"]),
        ((ABSTRACT, LINKS), ["extract"]),
    ],
)
def test_an_absent_summary_is_no_reference(tmp_path, absent, kinds_left):
    path = zipped(tmp_path, ICSI | dict.fromkeys(absent))
    for refs in ("abstract", "extract", "linked"):
        [meeting] = load(path, refs=refs)
        assert len(meeting.references) == (refs in kinds_left)
        assert {utterance.links for utterance in meeting.utterances} == {None}


def test_as_windows_and_macos_zip_it(tmp_path):
    windows = {name.replace("/", "\\"): text.replace("\n", "\r\n") for name, text in ICSI.items()}
    macos = ICSI | {"__MACOSX/DialogueActs/._M.A.dialogue-acts.xml": "\0"}
    plain, *others = (load(zipped(tmp_path, files)) for files in (ICSI, windows, macos))
    assert others == [plain, plain]


def test_a_folder_of_documents_stays_one_beside_an_unpacked_archive(tmp_path):
    folder = unpacked(tmp_path, ICSI, "ICSIplus/")
    for place in (folder, folder / "ICSIplus"):
        commands.save(place / "mine.jsonl", {"id": "mine", "utterances": ["Hello"]})
    assert [load(place)[0].id for place in (folder, folder / "ICSIplus")] == ["mine", "M"]


def with_entity(declaration):
    declared = ICSI[WORDS].replace("?>", f"?><!DOCTYPE root [<!ENTITY e {declaration}>]>")
    return {WORDS: declared.replace(">open<", ">&e;<")}


DAMAGE = {
    "cut off": ({WORDS: ICSI[WORDS][:-20]}, f"{WORDS} is broken XML"),
    "empty": ({WORDS: ""}, f"{WORDS} is broken XML"),
    "encoding": (changed(WORDS, "ISO-8859-1", "nonesuch"), f"{WORDS} is broken XML"),
    "entity": (with_entity('"shut"'), f"{WORDS} has a DOCTYPE"),
    "external entity": (with_entity('SYSTEM "M.B.words.xml"'), f"{WORDS} has a DOCTYPE"),
    "huge": ({WORDS: " " * (MEMBER_BYTES + 1)}, f"{WORDS} is far too large"),
    "no words": ({WORDS: None}, f"{ACTS} points to 'M.A.words.xml', which is missing"),
    "no abstract": ({ABSTRACT: None}, f"{LINKS} points to 'M.abssumm.xml', which is missing"),
    "no such word": (changed(ACTS, "(A4)", "(A99)"), f"{ACTS} points to 'A99'"),
    "no such segment": (changed(TOPICS, "(g10)", "(g0)"), f"{TOPICS} points to 'g0'"),
    "no id": (changed(ACTS, "#id(A0)", "#"), f"{ACTS} has the broken pointer"),
    "same id": (changed(WORDS, '"A1"', '"A2"'), f"{WORDS} gives two elements the same id"),
    "not an act": ({EXTRACT: xml(to("A.words", "A0"))}, f"{EXTRACT} points to a <w>"),
    "comma": (changed(ACTS, "14.5", "14,5"), f"{ACTS} .* '14,5', not a number"),
    "nan": (changed(ACTS, "14.5", "nan"), f"{ACTS} .* 'nan', not a number"),
}


@pytest.mark.parametrize("save", [zipped, unpacked])
@pytest.mark.parametrize("kind", DAMAGE)
def test_damage_is_named(tmp_path, save, kind):
    change, message = DAMAGE[kind]
    path = save(tmp_path, ICSI | change)
    with pytest.raises(InputError, match=message) as refusal:
        load(path)
    assert str(refusal.value).startswith(f"{path}: ")
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda content: content.replace(b">pots<", b">pans<"), f"cannot read {WORDS}: Bad CRC"),
        (lambda content: content[:500], "cannot read the list of members"),
        (lambda content: content.replace(b"DialogueActs", b"OtherFolders"), "not an NXT archive"),
    ],
)
def test_a_spoilt_zip(tmp_path, spoil, message):
    path = zipped(tmp_path, ICSI)
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(InputError, match=message):
        load(path)


def test_two_copies_are_not_mixed(tmp_path):
    files = {f"{top}/{name}": text for top in ("old", "new") for name, text in AMI.items()}
    with pytest.raises(InputError, match=r"holds both old/.* and new/"):
        load(zipped(tmp_path, files))


def test_a_command_takes_the_path(tmp_path):
    path = zipped(tmp_path, ICSI)
    result = commands.run("oracle", path, "--budget", "4w", "--refs", "extract")
    assert result.returncode == 0, result.stderr
