import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatwarden import Event, PolicyError
from chatwarden.policy.decision import SEVERITY, decide, judge
from chatwarden.policy.loading import build_policy, load_policy

EVENT = Event("", id="m-1", community="eu", channel="lobby", author="p-1")
distributions = st.lists(st.floats(0.001, 1), min_size=6, max_size=6).map(
    lambda values: [value**4 / sum(each**4 for each in values) for value in values]
)


def decision(classes, preset="standard", event=EVENT, **findings):
    judgement = judge(classes, load_policy(preset).rules_for(event))
    return decide(event, judgement, **{"self_harm": False} | findings)


@pytest.mark.parametrize(
    ("classes", "action", "effects"),
    [
        ([1, 0, 0, 0, 0, 0], "allow", []),
        ([0, 0, 1, 0, 0, 0], "allow", []),
        ([0.25, 0.75, 0, 0, 0, 0], "warn", ["notify"]),
        ([0.2, 0.45, 0, 0.35, 0, 0], "warn", ["notify"]),
        ([0, 0, 0, 1, 0, 0], "hide", ["delete", "notify"]),
        ([0, 0, 0, 0, 1, 0], "escalate", ["delete", "notify", "case"]),
    ],
)
def test_the_standard_policy_acts_in_proportion(classes, action, effects):
    decided = decision(classes)

    assert decided.action == action
    assert [effect.type for effect in decided.effects] == effects
    for effect in decided.effects:
        assert (effect.community, effect.channel, effect.author) == ("eu", "lobby", "p-1")
        assert effect.message == "m-1"


@given(distributions)
def test_a_stricter_preset_is_never_milder(classes):
    ranks = [SEVERITY[decision(classes, name).action] for name in ("relaxed", "standard", "strict")]

    assert ranks == sorted(ranks)


@given(distributions, st.sampled_from([(), ("word",)]))
def test_self_harm_is_never_punished(classes, blocked):
    decided = decision(classes, "strict", self_harm=True, blocked_terms=blocked)

    assert decided.action == "allow"
    assert [effect.type for effect in decided.effects] == ["notify", "case"]


@given(distributions, st.booleans())
def test_a_dry_run_judges_alike_but_tells_nobody(classes, self_harm):
    dry = decision(classes, event=Event("", dry_run=True), self_harm=self_harm)

    assert dry.action == decision(classes, self_harm=self_harm).action
    assert not dry.effects


@pytest.mark.parametrize("value", ["9" * 5000, "[" * 5000], ids=["digits", "brackets"])
def test_an_outsized_value_is_refused(under, value):
    with pytest.raises(PolicyError, match=r"policy\.toml"):
        under(f"self_harm = {value}")


def test_channels_and_profiles_have_their_own_rules(under):
    warden = under("""
        [channels.kids]
        preset = "strict"
        [channels.arena.thresholds.insult]
        warn = "never"
        hide = "never"
        [profiles.veteran]
        preset = "relaxed"
    """)
    events = [
        Event("wtf", channel="lobby"),
        Event("wtf", channel="kids"),
        Event("wtf", channel="kids", profile="veteran"),
        Event("wtf", channel="kids", profile="unknown"),
        Event("you idiot", channel="arena"),
        Event("kill yourself", channel="arena"),
    ]

    acted_on = [verdict.action != "allow" for verdict in warden.check_events(events)]

    assert acted_on == [False, True, False, True, False, True]


def test_raising_warn_also_holds_back_the_inherited_hide():
    rules = build_policy({"thresholds": {"hate": {"warn": 0.99}}}, "test").rules_for(EVENT)

    assert judge([0.02, 0, 0, 0.98, 0, 0], rules).action == "allow"


@pytest.mark.parametrize(
    "text", ["buy ZORGCOIN now", "buy z0rgcoin!", "z o r g c o i n", "买金币吧"]
)
def test_a_blocked_term_is_hidden_however_it_is_written(under, text):
    verdict = under('blocked_terms = ["Zorgcoin", "金币"]').check(text)

    assert (verdict.action, verdict.score) == ("hide", 1)
    assert "blocked term" in verdict.reasons[0]
    assert verdict.spans


def test_a_blocked_term_spares_longer_words_and_allowed_phrases(under):
    warden = under('blocked_terms = ["ham"]\nallowed_terms = ["west ham"]')
    texts = ["my hammer broke", "west ham won", "west ham won, have some ham"]

    assert [each.action for each in warden.check_many(texts)] == ["allow", "allow", "hide"]


@pytest.mark.parametrize(
    ("text", "passes"),
    [
        ("you noob", True),
        ("you N00B", True),
        ("noob, you are a fucking moron", False),
        ("you noobfucker", False),
        ("kill yourself", False),
    ],
)
def test_an_allowed_term_excuses_only_itself(warden, under, text, passes):
    verdict = under('allowed_terms = ["noob", "kill"]').check(text)

    assert warden.check(text).action != "allow"
    assert (verdict.action == "allow") == passes
    assert verdict.label == warden.check(text).label


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('preset = "strct"', "preset names no preset. Did you mean strict?"),
        ("blocked = []", "blocked is not a known key. Did you mean blocked_terms?"),
        ("[thresholds.insults]", "thresholds.insults is not a known key"),
        ("[thresholds.insult]\nwarn = 70", "thresholds.insult.warn must be a number"),
        ("[thresholds.insult]\nwarn = nan", "thresholds.insult.warn must be a number"),
        ("[thresholds.hate]\nwarn = 0.9\nhide = 0.5", "thresholds.hate.hide is 0.5"),
        ("[thresholds]\nhate = 0.5", "thresholds.hate must be a table"),
        ("[thresholds.hate]\nblocked_terms = []", "Move it above the first [table]"),
        ('[channels.kids]\nallowed_terms = "noob"', "channels.kids.allowed_terms must be a list"),
        ('blocked_terms = [" "]', "blocked_terms holds a blank term"),
        ('blocked_terms = ["scam*"]', "* is no wildcard"),
        ('allowed_terms = ["Noob"]\nblocked_terms = ["n00b"]', "both hold 'Noob'"),
        ("preset = strict", "line 1"),
    ],
)
def test_a_bad_policy_is_refused_with_the_key_at_fault(write, content, message):
    with pytest.raises(PolicyError, match=re.escape(message)):
        load_policy(str(write("policy.toml", content)))


def test_the_version_follows_the_rules_and_not_the_layout(write):
    def version(content):
        return load_policy(str(write("policy.toml", content))).version

    plain = version('blocked_terms = ["a1", "b2"]')

    assert version('\ufeff# Ours\r\nblocked_terms = ["b2", "a1"]\r\n') == plain
    assert version('blocked_terms = ["a1"]') != plain


def test_the_manual_s_example_loads(write):
    manual = (Path(__file__).parents[2] / "docs" / "policy.md").read_text(encoding="utf-8")
    example = re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1]

    assert ("kids", None) in load_policy(str(write("policy.toml", example))).rules
