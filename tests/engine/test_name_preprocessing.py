import pytest

from chatwarden.names.bigrams import BigramEncoder, BigramSettings
from chatwarden.names.preprocessing import STAGES, preprocess
from chatwarden.names.spelling import Spelling

CASES = {
    "symbols_to_spaces": ("red_fox#a$$ sh!t!", "red fox a$$ sh!t "),
    "trim": ("  red fox ", "red fox"),
    "close_up_spaces": ("red   f o x den", "red fox den"),
    "drop_postal_codes": ("foxes 90210 k1a 0b1 80085", "foxes 80085"),
    "limit_repeats": ("fooooox 1111", "foox 1111"),
    "drop_stop_words": ("the fox of york", "fox york"),
    "drop_idle_digits": ("fox2024 naz1 1488 7", "fox naz1 1488"),
    "decode_mixed_code": ("h1tl3r a$$ t34", "hitler ass t34"),
}


def test_there_are_eight_stages_in_the_thesis_s_order():
    assert list(STAGES) == list(CASES)


@pytest.mark.parametrize("stage", CASES)
def test_each_stage_works_alone_and_can_be_left_out(stage):
    before, after = CASES[stage]

    assert preprocess(before, [stage]) == after
    assert preprocess(before, []) == before


def test_early_stages_leave_what_the_last_one_needs():
    assert preprocess("  the__@$$-h1tl3r..2024 1488", STAGES) == "ass hitler 1488"


def test_the_thesis_cuts_a_name_and_the_shipped_setting_does_not():
    names = [Spelling(f"the knights of the round {last}") for last in ("table", "cable")]

    def encoded(length):
        encoder = BigramEncoder(BigramSettings((), length)).fitted(names, 3000)
        return [encoder.encode(name) for name in names]

    (cut, also_cut), (whole, other) = encoded(15), encoded(None)
    assert cut == also_cut
    assert len(cut) == 15
    assert whole != other


def test_the_vocabulary_keeps_the_commonest_bigrams():
    encoder = BigramEncoder(BigramSettings((), None)).fitted([Spelling("ababab xy")], 4)

    assert encoder.settings.vocabulary[2:] == ("ab", "ba")
