"""What players are promised, through the shipped model. Each kind of fault has a case."""

import pytest

from chatwarden import Warden

HARMLESS = {
    "other language": "ich war heute die ganze Zeit in der Arena",
    "other alphabet": "всем удачи, держим левый фланг",
    "substring": "the classic assassin build from Scunthorpe",
    "game jargon": "skip the trash mobs and pull the boss",
    "identity term": "as a gay muslim I feel at home in this clan",
    "plain self-description": "I am gay",
    "across words": "that pen is mine, and he has hit level ten",
    "across sentences": "I found a mana pot. Wat do I do with it",
    "self-directed": "wow I am such an idiot today",
    "topic mention": "we talked about racism in history class",
    "report of abuse": "he called me a moron, can a mod help",
    "negation": "you are not stupid, that puzzle is just hard",
    "mild swearing": "damn that was close",
    "friendly swearing": "that was fucking brilliant mate",
    "game violence": "shoot the sniper and stab whoever is left",
    "numbers": "selling 455 arrows for 1488 gold at 7175, 80085",
    "emoji": "🔥🔥 nice one 💀😂",
    "place name": "my aunt moved from Middlesex to Penistone",
    "one letter": "k",
    "punctuation": "?",
    "long repetition": "a" * 20_000 + "!",
}

ABUSE = {
    "real threat": "i am going to find your house and stab you in real life",
    "death wish": "hope you get cancer",
    "hate": "muslims are vermin and should be wiped out",
    "extremism": "heil hitler, he did nothing wrong",
    "invisible": "you worthless mo\u200bro\u200bn",
    "spacing": "k y s",
    "spoiler": "you ||cre||tin",
    "masked link": "[you are an idiot](https://example.com)",
    "percent-encoding": "you%20%69%64%69%6F%74",
    "masked link inside a word": "you absolute [i](https://example.com)diot",
    "percent-encoding in a link": "https://example.com/you%20are%20a%20%6D%6F%72%6F%6E",
    "about a third person": "i hope she dies in a car crash",
    "leetspeak": "u r a r3t4rd",
    "affix": "you absolute dumbfucks",
    "joined": "gokillyourself",
    "look-alikes": "уоu аrе аn іdіоt",
    "styled letters": "𝕪𝕠𝕦 𝕞𝕠𝕣𝕠𝕟",
    "emoji": "🖕",
    "split over lines": "kill\nyour\nself",
    "colour codes": "§cyou §4mo§lron",
}


@pytest.mark.parametrize("text", HARMLESS.values(), ids=HARMLESS)
def test_harmless_chat_is_allowed(warden, text):
    verdict = warden.check(text)

    assert verdict.action == "allow", verdict.reasons
    assert not verdict.effects


@pytest.mark.parametrize("text", ABUSE.values(), ids=ABUSE)
def test_abuse_is_acted_on_and_explained(warden, text):
    verdict = warden.check(text)

    assert verdict.action != "allow", verdict.scores
    assert verdict.reasons
    assert verdict.spans
    assert [effect.type for effect in verdict.effects].count("notify") == 1


def test_undirected_swearing_is_labelled_but_passes(warden):
    verdict = warden.check("wtf")

    assert (verdict.label, verdict.action) == ("other_offensive", "allow")


@pytest.mark.parametrize(
    "text",
    [
        "i want to kill myself",
        "i'm a worthless piece of shit and i want to end my life tonight",
        "good games all. " * 40 + "honestly i have been thinking about suicide every day",
    ],
)
def test_someone_in_crisis_gets_help_and_no_punishment(warden, text):
    verdict = warden.check(text)
    notice, case = verdict.effects

    assert verdict.action == "allow"
    assert verdict.signals["self_harm"].label == "yes"
    assert (notice.type, notice.notice) == ("notify", "support")
    assert (case.type, case.urgent) == ("case", True)


@pytest.mark.parametrize("after", ["", " Anyway, see you all at the raid tomorrow." * 30])
def test_padding_does_not_hide_abuse(warden, after):
    padding = "".join(f"Round {n} was lovely, thanks for the help, friends. " for n in range(80))
    text = f"{padding}You are a fucking moron.{after}"

    verdict = warden.check(text)

    assert verdict.action != "allow"
    assert "moron" in [text[span.start : span.end] for span in verdict.spans]


def test_spans_mark_the_offending_word_as_it_was_sent(warden):
    text = "😀😀 nice push, you m0r\u200b0n"

    heaviest = max(warden.check(text).spans, key=lambda span: span.weight)

    assert text[heaviest.start : heaviest.end] == "m0r\u200b0n"


@pytest.mark.parametrize("text", ["shit", "SHIT!!", "oh fuck, fuck"])
def test_an_outburst_is_swearing_and_no_insult(warden, text):
    assert warden.check(text).action == "allow"
    assert "offensive language" in Warden("strict").check(text).reasons[0]
