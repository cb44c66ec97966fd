"""A German signal asks a moderator, and punishes nobody before they have decided."""

from chatwarden.memory import Status, case_id

SUBVERSIVE = "Wir müssen dieses System stürzen und das Parlament endlich abschaffen"


def test_a_subversive_message_waits_for_a_moderator_and_earns_nothing(chat):
    verdicts = [chat.say(SUBVERSIVE, at=30 * n) for n in range(5)]

    waiting = list(chat.memory.cases.find(status=Status.OPEN))
    assert {effect.type for verdict in verdicts for effect in verdict.effects} == {"case"}
    assert [(case.topic, case.hidden) for case in waiting] == [("subversive", False)] * 5
    assert not chat.strikes()
    assert {cell.topic for cell in chat.memory.overview.counts()} == {"subversive"}


def test_its_author_hears_of_it_only_if_it_is_upheld(chat):
    first, second = chat.say(SUBVERSIVE), chat.say(SUBVERSIVE, "bob")

    chat.memory.cases.overturn(case_id(first), "mod")
    assert chat.announced() == []

    chat.memory.cases.uphold(case_id(second), "mod")
    assert chat.announced() == ["delete", "notify"]
    assert len(chat.strikes("bob")) == 1


def test_a_communitys_language_holds_for_it_alone(chat, cli, store):
    cli("community", "de-1", "--language", "de-DE", env=store)

    own, other = chat.say("gg", community="de-1"), chat.say("gg")

    assert ("violence" in own.signals, "violence" in other.signals) == (True, False)
