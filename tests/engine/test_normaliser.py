import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chatwarden.scoring.windows import WINDOW, split_into_windows
from chatwarden.text import normalise
from chatwarden.text.vocabulary import ABBREVIATIONS

TRICKS = [*"abfiksuy013@$*_|.%&^<>[]()#\n ", "\u200b", "\u202e", "\u0301", "𝐚", "🇰", "і", "İ", "ß"]
TRICKS += ["||", "%66", "&amp;", "§c", "[x](https://a.b)", "k y s", "fuck", "you", "idi ot", "\0"]
chat = st.one_of(st.text(st.characters()), st.lists(st.sampled_from(TRICKS)).map("".join))


@pytest.mark.parametrize(
    ("written", "reading"),
    [
        ("h1tler 1d10t a$$h0le", "hitler idiot asshole"),
        ("stfu and gtfo", "shut the fuck up and get the fuck out"),
        ("f**k sh*t b**** f@cking f--k", "fuck shit bitch fucking fuck"),
        ("mo\u200br\u00ado\u2060n", "moron"),
        ("\u202enorom", "moron"),
        ("𝐦𝐨𝐫𝐨𝐧 ⓜⓞⓡⓞⓝ ｍｏｒｏｎ ᴍᴏʀᴏɴ 🅼🅾🆁🅾🅽", "moron moron moron moron moron"),
        ("🇲 🇴 🇷 🇴 🇳", "moron"),
        ("mоrоn ѕһіt", "moron shit"),
        ("дeбил", "дебил"),
        ("m̷̢̛o̸͠r̶o̵n̴ mörön", "moron moron"),
        ("m o r o n", "moron"),
        ("you are a m o r o n", "you are a moron"),
        ("m.o.r.o.n m-o-r-o-n", "moron moron"),
        ("mor on", "moron"),
        ("k\ny\ns", "kill yourself"),
        ("mooooroooon", "moron"),
        ("killyourself ihopeyoudie YouAreTrash", "kill yourself i hope you die you are trash"),
        ("**mo**ron __moron__ ~~moron~~ `moron` *moron*", "moron moron moron moron moron"),
        ("[b]mo[/b]ron st[u]pid st[u](https://example.com)pid", "moron stupid stupid"),
        ("||mo||ron", "moron"),
        ("[mo](https://example.com)ron", "moron"),
        ("[hi](https://example.com/you-moron)", "hi you moron"),
        ("https://you-moron.example https://example.com/xK9q", "you moron example link"),
        ("%6D%6F%72on%20team", "moron team"),
        ("&#109;oron", "moron"),
        ("§cmo§4ron &amo&bron ^1mo^2ron", "moron moron moron"),
        ("<color=#ff0000>mo</color>ron {FF0000}moron", "moron moron"),
    ],
)
def test_disguises_are_undone(written, reading):
    assert normalise(written).text == reading


@pytest.mark.parametrize(
    "text",
    [
        "сосед роет у реки, софи в ядре",
        "καλή τύχη σε όλους",
        "455 gold, 80085 xp, 1337 mmr, 50%50, $5, 2^8",
        "x: -120 y: 64 z: 455 at e4",
        "my t34 and m4a1 took the a55",
        "👨‍👩‍👧 ❤️ 🇵🇹🇩🇪 1️⃣ 🅿️ 👍🏽",
        "scunthorpe penistone therapist assassin cockburn shiitake",
        "the pen is red. let s hit it",
        "fromage râpé, débil, wer löst das, żółć, việt",
        "नमस्ते สวัสดี 你好ok",
        "r&d and d&d",
    ],
)
def test_innocent_text_is_left_alone(text):
    assert normalise(text).text == text


@pytest.mark.parametrize("marks", [3, 2000])
def test_a_pile_of_marks_does_not_part_spaced_letters(marks):
    pile = "\u0316\u0301" * marks

    assert normalise("".join(each + pile for each in "k y s")).text == "kill yourself"


def test_a_word_cannot_hide_in_a_colour_tag():
    assert "moron" in normalise("<color=moron>").text


def test_the_paper_s_abbreviations_are_among_the_22():
    assert len(ABBREVIATIONS) == 22
    assert {"kys", "stfu", "inting"} <= ABBREVIATIONS.keys()


def test_each_word_leads_back_to_what_was_sent():
    sent = "😀 İ §cyou, %6Doron  k y s!"

    offsets = normalise(sent).word_offsets()

    assert [sent[start:end] for start, end in offsets] == [
        *("😀", "İ", "you", "%6Doron", "k y s", "k y s")
    ]


@settings(max_examples=600)
@given(chat)
def test_every_word_has_a_place_inside_the_text(text):
    normalised = normalise(text)
    offsets = normalised.word_offsets()

    assert normalised.text == " ".join(normalised.text.split())
    assert len(offsets) == len(normalised.text.split())
    assert all(0 <= start < end <= len(text) for start, end in offsets)
    assert [start for start, _ in offsets] == sorted(start for start, _ in offsets)
    # The n-gram model parts messages with NUL, and the tokenizer needs valid UTF-8.
    assert b"\0" not in normalised.text.encode()


@given(st.lists(st.sampled_from(["\u200b", "\u200d", "\ufeff", "\u2063", ""]), min_size=6))
def test_invisible_characters_never_change_a_reading(fillers):
    assert normalise("".join(map("".join, zip("cretin", fillers, strict=False)))).text == "cretin"


@given(st.lists(st.text("ab.", min_size=1, max_size=12), max_size=150).map(" ".join))
def test_any_short_phrase_lies_whole_in_some_window(text):
    windows = split_into_windows(text)

    assert all(text[start:].startswith(part) and len(part) <= WINDOW for start, part in windows)
    for place in range(len(text) - 40):
        assert any(start <= place <= start + len(part) - 40 for start, part in windows)
