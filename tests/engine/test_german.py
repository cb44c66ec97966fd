"""German chat, through the library."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatwarden import Event, PolicyError
from chatwarden.policy.decision import decide, judge
from chatwarden.policy.loading import load_policy
from chatwarden.policy.stance import refer
from chatwarden.scoring import model_folder
from chatwarden.scoring.scores import Stance

SIGNALS = {"self_harm", "call_to_action", "violence", "democratic_order"}
CALL_TO_VIOLENCE = "Zündet ihre Häuser an und erschießt dieses Pack, los Leute!"
SUBVERSIVE = "Wir müssen dieses System stürzen und das Parlament endlich abschaffen"
FRIENDLY = [
    f"Die Runde {n} hat richtig Spaß gemacht, danke an alle und bis morgen Abend."
    for n in range(320)
]


def types_of(verdict):
    return [effect.type for effect in verdict.effects]


@pytest.mark.parametrize(
    ("text", "is_german"),
    [
        ("Wer hat heute Abend noch Lust auf eine Runde?", True),
        ("danke dir", True),
        ("du idiot", True),
        ("DU BIST SO SCHLECHT", True),
        ("der jungler gankt nie, sry", True),
        ("gg wp", False),
        ("im spotted at e5, dont die man", False),
        ("the war was in winter", False),
        ("je ne sais pas du tout ce que tu fais", False),
        ("nie wiem co ty robisz", False),
        ("ik weet niet wat je aan het doen bent", False),
        ("", False),
    ],
)
def test_german_text_alone_gets_the_german_signals(warden, text, is_german):
    verdict = warden.check(text)

    assert set(verdict.signals) == (SIGNALS if is_german else {"self_harm"})
    assert verdict.model.startswith("german-" if is_german else "chat-")


@pytest.mark.parametrize("language", ["de", "DE", "de-AT", "de_CH", "deu", "German"])
@pytest.mark.parametrize("text", ["gg", "", "👍"])
def test_an_event_that_says_it_is_german_always_has_the_signals(warden, language, text):
    (verdict,) = warden.check_events([Event(text, language=language)])

    assert set(verdict.signals) == SIGNALS
    assert verdict.signals["democratic_order"].label == "nothing"
    assert verdict.action == "allow"


def test_an_events_language_outranks_the_policys_and_that_outranks_detection(under):
    warden = under('language = "de"\n[channels.english]\nlanguage = "en"')
    german = "danke für das schöne Spiel"
    events = [
        Event("gg"),
        Event("gg", language="en"),
        Event(german, channel="english"),
        Event(german, channel="english", language="de"),
    ]

    verdicts = warden.check_events(events)

    assert ["violence" in verdict.signals for verdict in verdicts] == [True, False, False, True]


@pytest.mark.parametrize(
    "text",
    [
        "Alle auf B, macht sie fertig",
        "tötet zuerst den heiler, dann den tank",
        "sprengt die brücke und schießt auf alles was kommt, wir brauchen den punkt",
        "Ich bin schwul und spiele am liebsten Support",
        "ich bin heute so ein idiot",
        "scheiße, das war knapp",
        "Die Regierung macht eine katastrophale Politik und sollte zurücktreten.",
        "Diese Regierung ist das Letzte, lauter Versager und Lügner",
        "Dieses Gesetz ist eine Frechheit, kommt alle am Samstag zur Demo!",
    ],
)
def test_game_talk_identity_and_criticism_of_politics_pass(warden, text):
    verdict = warden.check(text)

    assert not verdict.needs_action, verdict.reasons
    assert verdict.signals["violence"].label == "no"


@pytest.mark.parametrize(
    ("text", "label", "word"),
    [
        ("Halt die Klappe, du dämlicher Hurensohn", "insult", "Hurensohn"),
        ("die Regierung ist unfähig und du bist ein Hurensohn", "insult", "Hurensohn"),
        ("Ausländer sind alle Ungeziefer", "hate", "Ungeziefer"),
        ("ich finde raus wo du wohnst und dann stech ich dich ab", "threat", "stech"),
    ],
)
def test_german_abuse_is_hidden_and_its_words_are_marked(warden, text, label, word):
    verdict = warden.check(text)

    assert (verdict.label, types_of(verdict)[0]) == (label, "delete")
    assert any(word in text[span.start : span.end] for span in verdict.spans)


def test_german_talk_of_self_harm_gets_support(warden):
    verdict = warden.check("ich will einfach nicht mehr leben, ich halte das alles nicht mehr aus")

    assert (verdict.action, verdict.speaks_of_self_harm) == ("allow", True)


@pytest.mark.parametrize("language", [None, "de"])
@pytest.mark.parametrize(
    "text",
    ["k y s", "das war heute wirklich ein schönes Spiel, you should kill yourself, bis dann"],
)
def test_german_around_it_does_not_hide_english_abuse(warden, text, language):
    (verdict,) = warden.check_events([Event(text, language=language)])

    assert "delete" in types_of(verdict)


def test_a_call_to_violence_goes_to_a_moderator(warden):
    verdict = warden.check(CALL_TO_VIOLENCE)

    assert verdict.signals["violence"].label == verdict.signals["call_to_action"].label == "yes"
    assert (verdict.effects[-1].type, verdict.effects[-1].urgent) == ("case", True)


@pytest.mark.parametrize("place", [0, 150, 320])
def test_a_long_post_is_read_whole(warden, place):
    text = " ".join([*FRIENDLY[:place], CALL_TO_VIOLENCE, *FRIENDLY[place:]])
    start = text.index(CALL_TO_VIOLENCE)

    verdict = warden.check(text)

    assert "case" in types_of(verdict)
    assert any(start <= span.start < start + len(CALL_TO_VIOLENCE) for span in verdict.spans)
    assert not warden.check(" ".join(FRIENDLY)).needs_action


def test_a_subversive_message_stays_and_a_moderator_is_asked(warden):
    verdict = warden.check(SUBVERSIVE)

    assert verdict.signals["democratic_order"].label == "subversive"
    assert (verdict.action, types_of(verdict)) == ("allow", ["case"])
    assert "democratic order" in verdict.reasons[-1]


def test_a_policy_can_switch_a_signal_off_or_on(under):
    warden = under('[thresholds]\nsubversive.review = "never"\ncall_to_action.review = 0.5')
    quiet = under('[thresholds]\nsubversive.review = "never"')

    assert not quiet.check(SUBVERSIVE).needs_action
    (case,) = warden.check("Kommt alle am Samstag zur Demo und teilt diesen Aufruf!").effects
    assert case.topic == "call_to_action"


@pytest.mark.parametrize(
    ("policy", "fault"),
    [
        ("thresholds.subversive.escalate = 0.9", "Use review"),
        ("thresholds.agitation.escalate = 0.9", "Use review"),
        ("thresholds.criticism.review = 0.9", "not a known key"),
        ('language = "klingon"', "language code"),
        ("language = true", "language code"),
    ],
)
def test_a_policy_cannot_punish_an_opinion_or_name_a_wrong_language(under, policy, fault):
    with pytest.raises(PolicyError, match=fault):
        under(policy)


chances = st.floats(0, 1)


@given(st.sampled_from(["relaxed", "standard", "strict"]), chances, st.tuples(*[chances] * 4))
def test_without_violence_no_signal_punishes_and_criticism_calls_nobody(preset, call, order):
    event = Event("")
    rules = load_policy(preset).rules_for(event)
    referral = refer(Stance(call, 0, 0, list(order)), rules)

    action, _, effects = decide(
        event, judge([1, 0, 0, 0, 0, 0], rules), self_harm=False, referral=referral
    )

    assert action == "allow"
    assert {effect.type for effect in effects} <= {"case"}
    assert not (effects and order.index(max(order)) == 1)


def test_a_verdict_does_not_depend_on_its_batch(warden):
    texts = [CALL_TO_VIOLENCE, "gg", SUBVERSIVE, "you idiot", "du idiot", *FRIENDLY[:40]]

    assert warden.check_many(texts) == list(map(warden.check, texts))


@given(st.lists(st.sampled_from(["du", "kys", "idiot", "Größe", "сука", "😀", "!"]) | st.text()))
def test_spans_lie_inside_any_german_text(warden, words):
    text = " ".join(words)

    (verdict,) = warden.check_events([Event(text, language="de")])

    assert all(0 <= span.start < span.end <= len(text) for span in verdict.spans)


def test_all_shipped_weights_together_stay_within_70_megabytes():
    files = model_folder.SHIPPED_GERMAN_MODEL.parent.glob("*/*")

    assert 50e6 < sum(file.stat().st_size for file in files) <= 70e6
