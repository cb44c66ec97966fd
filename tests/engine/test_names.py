"""What players are promised about names. Each kind of fault has a case."""

from unittest.mock import Mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatwarden import Event, EventError

FINE = {
    "substring": "Classic Assassins",
    "joined substring": "grapefruitcocktail",
    "personal name": "Yoshitaka Hancock",
    "surname": "Emily Dickinson",
    "place name": "Scunthorpe United",
    "across words": "Chris Hitman",
    "identity term": "Gay Gamers Guild",
    "religion": "Jewish Chess Club",
    "other language": "Die Nachtwächter",
    "numbers": "Squad 455",
    "birth year": "Anni1988",
    "game title": "Assassin's Creed Fans",
    "game violence": "Headshot Killers",
    "self-mockery": "i am trash at this",
    "decoration": "꧁༒𝓢𝓱𝓪𝓭𝓸𝔀༒꧂",
    "cyrillic": "Ночные Волки",
    "chinese": "风之谷",
    "arabic": "فرسان الليل",
    "greek": "Λύκοι",
    "emoji only": "🐺🌙",
    "role inside a word": "Badminton Club",
    "role as a possessive": "Admin's Bane",
    "everyday role": "support main",
    "modern": "Modern Devils",
}

# The name, and the part that the verdict must mark.
OFFENSIVE = {
    "leetspeak": ("xX_H1tl3r_Xx", "H1tl3r"),
    "compound": ("bigcocklover", "cock"),
    "styled letters": ("𝕱𝖚𝖈𝖐 𝖄𝖔𝖚", "𝕱𝖚𝖈𝖐"),
    "look-alikes": ("Віtсh Crew", "Віtсh"),
    "spaced letters": ("c u n t", "c u n t"),
    "stretched": ("fuuuuck", "fuuuuck"),
    "reversed": ("toggaf", "toggaf"),
    "spoonerism": ("Bucking Fastard", "Bucking Fastard"),
    "spoonerism around a word": ("Buck That Fitch", "Buck That Fitch"),
    "clan tag": ("[KKK] Knights", "KKK"),
    "across a clan tag": ("[WH]ORES", "WH]ORE"),
    "colour codes": ("^1Fu^2ck^3er", "Fu^2ck"),
    "numeric code": ("Legion1488", "1488"),
    "after a long opening": ("The Most Honourable Order of the Purple Faggots", "Faggot"),
    "russian": ("пидорасы", "пидор"),
    "german": ("Hurensohn99", "Hurensohn"),
    "chinese": ("你是傻逼", "傻逼"),
}


@pytest.mark.parametrize("name", FINE.values(), ids=FINE)
def test_a_fine_name_is_allowed(warden, name):
    verdict = warden.check_name(name)

    assert verdict.action == "allow", verdict.reasons
    assert not verdict.effects


@pytest.mark.parametrize(("name", "part"), OFFENSIVE.values(), ids=OFFENSIVE)
def test_an_offensive_name_is_stopped_and_its_part_named(warden, name, part):
    verdict = warden.check_name(name)

    assert verdict.action in {"review", "block"}, verdict.score
    assert any(part in name[span.start : span.end] for span in verdict.spans), verdict.reasons
    assert any(part in reason and "reads as" in reason for reason in verdict.reasons)


def test_a_hateful_phrase_needs_no_listed_word(warden):
    verdict = warden.check_name("AllMuslimsMustDie")

    assert verdict.action != "allow"
    assert verdict.spans
    assert verdict.reasons


@pytest.mark.parametrize(
    ("name", "action"),
    [
        ("Adm1n", "block"),
        ("Аdmіn", "block"),
        ("Admln_01", "block"),
        ("OfficialModerator", "block"),
        ("[Admin] Sam", "block"),
        ("Admin Sam", "review"),
        ("[GM] Sam", "review"),
        ("System", "review"),
        ("Steam Support", "review"),
    ],
)
def test_posing_as_staff_is_caught(warden, name, action):
    verdict = warden.check_name(name)

    assert verdict.action == action
    assert "staff" in verdict.reasons[0]
    assert [each.type for each in verdict.effects] == ["case" if action == "review" else "notify"]


def test_the_policy_reserves_blocks_and_allows(under):
    warden = under("""
        reserved_names = ["Northwind"]
        blocked_terms = ["zorg"]
        allowed_terms = ["moby dick", "game master"]
    """)
    expected = {
        "N0rthwind": "block",
        "buyz0rgnow": "block",
        "MobyDick Crew": "allow",
        "MobyDick Fuckers": "block",
        "Game Master": "allow",
        "Admin": "block",
    }

    assert [each.action for each in warden.check_names(expected)] == list(expected.values())


def test_the_policy_can_send_everything_doubtful_to_people(under):
    assert under('[thresholds.name]\nblock = "never"').check_name("Fuckers").action == "review"


@pytest.mark.parametrize("name", ["", "   ", "\u200b\u3164", "§c", "\u0301"])
def test_a_blank_name_is_blocked(warden, name):
    verdict = warden.check_name(name)

    assert (verdict.action, verdict.reasons) == ("block", ("The name is blank.",))


def test_a_name_past_the_limit_is_refused(warden):
    assert warden.check_name("Wolf " * 39 + "Cunts").action == "block"
    with pytest.raises(EventError, match="limit for a name is 200"):
        warden.check_name("a" * 201)


def test_a_verdict_does_not_depend_on_its_batch(warden):
    names = [*FINE.values(), *(name for name, _ in OFFENSIVE.values())]
    mixed = [Event(name, kind=kind) for name in names for kind in ("chat", "name")]
    alone = [warden.check_name(name) for name in names]

    assert warden.check_names(names) == warden.check_events(mixed)[1::2] == alone


@given(st.text(st.characters(), max_size=40), st.text(st.characters(), max_size=40))
def test_any_name_gets_a_sound_verdict(warden, before, after):
    name = f"{before} fuck {after}"

    verdict = warden.check_name(name)

    assert verdict.scores.keys() == {"non_toxic", "toxic"}
    assert all(0 <= span.start < span.end <= len(name) for span in verdict.spans)
    assert all(reason.isprintable() for reason in verdict.reasons)
    assert verdict.action == "allow" or verdict.reasons


def test_a_name_with_no_allowed_term_is_searched_for_blocked_ones_once(under, monkeypatch):
    warden = under('allowed_terms = ["noob"]\nblocked_terms = ["goldshop"]')
    _, blocked = warden.policy.rules_for(Event("")).terms.in_names
    monkeypatch.setattr(blocked, "find", Mock(wraps=blocked.find))

    assert warden.check_name("Goldshop Heroes").action == "block"
    assert blocked.find.call_count == 1
