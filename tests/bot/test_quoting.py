import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatwarden import Span
from chatwarden.bot import quoting

hostile_text = st.lists(
    st.sampled_from(["`", "```", "\n", "@everyone", "\u202e", "😀" * 300, "\ud83d", "x" * 500])
    | st.text(),
    max_size=40,
).map("".join)


def units(text):
    return len(text.encode("utf-16-le")) // 2


@given(hostile_text, st.integers(0, 3000))
def test_nothing_leaves_a_block_or_overflows_it(text, place):
    quoted = quoting.marked(text, [Span(place, place + 5, 1.0)])

    assert quoted.startswith("```\n")
    assert quoted.endswith("\n```")
    assert quoted.count("`") == 6
    assert quoted.count("\n") <= 16
    assert "\u202e" not in quoted
    assert units(quoted) <= quoting.FIELD


@given(hostile_text)
def test_nothing_leaves_inline_code_or_overflows_it(text):
    quoted = quoting.inline(text)

    assert quoted[0] == quoted[-1] == "`"
    assert quoted.count("`") == 2
    assert "\n" not in quoted
    assert 3 <= units(quoted) <= 100


def test_neighbouring_words_get_one_mark():
    spans = [Span(3, 7, 0.5), Span(8, 16, 0.9)]

    assert "go »hang yourself« now" in quoting.marked("go hang yourself now", spans)


def test_padding_cannot_push_the_offending_words_off_a_card():
    text = "nice weather " * 500 + "idiot" + " and so on" * 500

    assert "»idiot«" in quoting.marked(text, [Span(6500, 6505, 1.0)])


@pytest.mark.parametrize(
    ("author", "on_discord", "shown"),
    [
        ("123", True, "<@123>"),
        ("123", False, "`123`"),
        ("webhook:123", True, "`123` (through a webhook)"),
    ],
)
def test_only_a_discord_account_is_shown_as_a_mention(author, on_discord, shown):
    assert quoting.player(author, on_discord=on_discord) == shown
