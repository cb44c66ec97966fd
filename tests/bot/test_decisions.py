"""Buttons, appeals, reports, and decisions made elsewhere."""

import asyncio

import pytest

from chatwarden import Event
from chatwarden.memory import RecordingWarden

from .fake_discord import Permission
from .fake_discord.invocations import buttons_of
from .scene import ESCALATED, HIDDEN, SELF_HARM, WARNED, Place, answer, words


@pytest.fixture
async def card(fake, place, bot):
    await fake.say(place.player, place.general, ESCALATED)
    await bot.settle()
    return place.cards[0]


def statuses(memory):
    return [case.status for case in memory.cases.find()]


@pytest.mark.parametrize(("button", "reposts"), [("Overturn", 0), ("Overturn and repost", 1)])
async def test_overturning_undoes_everything_even_after_a_restart(
    fake, place, bot, memory, button, reposts
):
    for text in HIDDEN, HIDDEN, ESCALATED:
        await fake.say(place.player, place.general, text)
    await fake.say(place.player, place.general, "nice one")
    await bot.settle()
    await fake.say(place.player, place.general, HIDDEN)
    await bot.settle()
    assert place.player.timed_out_until
    await bot.restart()

    await fake.press(place.moderator, place.cards[0], button)
    await bot.settle()

    assert not place.player.timed_out_until
    assert len(memory.players.record(place.id, place.player.id).strikes) == 3
    assert "no longer counts" in words(told := fake.dms_to(place.player)[-1])
    assert not buttons_of(told)
    assert f"Overturned by <@{place.moderator.id}>" in words(place.card_with("Reopen"))
    named = [f"<@{place.player.id}>", ESCALATED]
    reposted = [all(part in words(p) for part in named) for p in fake.posts_in(place.general)]
    assert reposted == [True] * reposts


async def test_the_timeout_button_upholds_and_times_out(fake, place, bot, card, memory):
    await fake.press(place.moderator, card, "Time out 1 hour")
    await bot.settle()

    assert place.player.timed_out_until
    assert statuses(memory) == ["upheld"]
    assert "timed you out for 1 hour" in words(fake.dms_to(place.player)[-1])


async def test_buttons_check_who_presses(fake, place, bot, card, memory):
    async def refusal(member, button):
        return answer(await fake.press(member, card, button))

    assert "for moderators" in await refusal(place.other, "Overturn")
    await fake.change_member(place.player, roles=[place.staff])
    assert "about you" in await refusal(place.player, "Overturn")
    assert "as high as yours" in await refusal(place.moderator, "Time out 1 hour")
    await fake.change_role(place.server, place.staff, permissions=Permission.MANAGE_MESSAGES)
    assert "Timeout Members" in await refusal(place.moderator, "Time out 1 hour")
    assert statuses(memory) == ["open"]


async def test_of_two_moderators_at_once_one_wins(fake, place, bot, card):
    presses = fake.press(place.moderator, card, "Uphold"), fake.press(place.admin, card, "Overturn")

    answers = map(answer, await asyncio.gather(*presses))

    assert sorted("already" in each for each in answers) == [False, True]


async def test_a_decision_can_be_reopened(fake, place, bot, card, memory):
    for button in "Uphold", "Reopen", "Overturn":
        await fake.press(place.moderator, place.card_with(button), button)
        await bot.settle()

    assert statuses(memory) == ["overturned"]
    assert len(place.cards) == 1


async def test_upholding_after_all_times_the_player_out_again(fake, place, bot):
    for text in ESCALATED, HIDDEN, HIDDEN, HIDDEN:
        await fake.say(place.player, place.general, text)
        await bot.settle()
    ends = [place.player.timed_out_until]

    for button in "Overturn", "Reopen", "Uphold":
        await fake.press(place.moderator, place.card_with(button), button)
        await bot.settle()
        ends.append(place.player.timed_out_until)

    assert [bool(each) for each in ends] == [True, False, False, True]
    assert ends[-1] == ends[0]


async def test_a_concerns_card_shows_what_was_punished_before_the_edit(fake, place, bot, memory):
    message = await fake.say(place.player, place.general, WARNED)
    await bot.settle()
    await fake.edit(message, content=SELF_HARM)
    await bot.settle()
    (card,) = place.cards
    assert "clown" in words(card)
    assert list(buttons_of(card)) == ["Mark as handled", "Take back the strike"]

    said = answer(await fake.press(place.moderator, card, "Mark as handled"))

    assert "does not take back" in said
    assert len(memory.players.record(place.id, place.player.id).strikes) == 1


async def test_a_player_appeals_once_from_the_notice(fake, place, bot):
    await fake.say(place.player, place.general, HIDDEN)
    await bot.settle()
    (notice,) = fake.dms_to(place.player)

    async def appeal(member):
        form = await fake.press(member, notice, "Appeal")
        return answer(await fake.fill_in(form, "it was a quote ``` @everyone"))

    assert "Only they can" in await appeal(place.other)
    assert "gone to the moderators" in await appeal(place.player)
    assert "one appeal" in await appeal(place.player)
    await bot.settle()
    (card,) = place.cards
    assert "Appeal" in card["embeds"][0]["title"]
    assert "it was a quote" in words(card)

    await fake.press(place.moderator, card, "Uphold")
    await bot.settle()
    assert "decision stands" in words(fake.dms_to(place.player)[-1])


async def test_an_approved_name_comes_back_and_stays(fake, place, bot):
    await fake.change_member(place.player, nick="H1tl3r")
    await bot.settle()
    await fake.fill_in(await fake.press(place.player, fake.dms_to(place.player)[0], "Appeal"), "")
    await bot.settle()

    await fake.press(place.moderator, place.cards[0], "Approve name")
    await bot.settle()

    assert place.player.nick == "H1tl3r"


@pytest.mark.parametrize(("since", "in_the_end"), [("big balls", "Renamed player"), ("Pat", "Pat")])
async def test_refusing_a_name_replaces_that_name_alone(fake, place, bot, since, in_the_end):
    await fake.change_member(place.player, nick="big balls")
    await bot.settle()
    assert place.player.nick == "big balls"
    await fake.change_member(place.player, nick=since)

    await fake.press(place.moderator, place.cards[0], "Refuse name")
    await bot.settle()

    assert place.player.nick == in_the_end


async def test_a_refused_name_that_is_taken_again_returns_to_moderators(fake, place, bot):
    for _ in range(2):
        await fake.change_member(place.player, nick="big balls")
        await bot.settle()
        await fake.press(place.moderator, place.card_with("Refuse name"), "Refuse name")
        await bot.settle()
        assert place.player.nick == "Renamed player"


async def test_a_report_punishes_nobody_until_it_is_upheld(fake, place, bot):
    message = await fake.say(place.player, place.general, "buy gold at my shop")
    for reporter in place.other, place.admin:
        assert "Thank you" in answer(await fake.use_menu(reporter, message, "Report to moderators"))
    await bot.settle()
    (card,) = place.cards
    assert f"Reported by <@{place.other.id}>" in words(card)
    assert fake.shows(message)
    assert not fake.dms_to(place.player)

    await fake.press(place.moderator, card, "Uphold")
    await bot.settle()

    assert not fake.shows(message)


async def test_nobody_can_flood_moderators_with_reports(fake, place, bot, memory):
    for number in range(6):
        message = await fake.say(place.player, place.general, f"round {number} starts")
        last = await fake.use_menu(place.other, message, "Report to moderators")

    assert "too often" in answer(last)
    assert len(statuses(memory)) == 5


async def test_a_decision_made_while_the_bot_was_down_arrives_once(fake, place, bot, card, memory):
    await bot.stop()
    memory.cases.overturn(next(memory.cases.find()).id, by="support")

    for _ in range(2):
        await bot.restart()
        await bot.settle()
        fake.nonces.clear()

    assert len(fake.posts_in(place.general)) == 1
    assert len(fake.dms_to(place.player)) == 2
    assert "Overturned by `support`" in words(card)


async def test_a_games_cases_reach_the_channel_it_names_and_touch_nobody_there(
    fake, place, stopped_bot, memory, warden
):
    memory.communities.change("eu-1", lambda game: setattr(game, "moderators", place.desk.id))
    message = await fake.say(place.player, place.general, "hello")
    lookalike = {"id": message["id"], "channel": place.general.id, "author": place.player.id}
    RecordingWarden(memory, warden).check_events(
        [
            Event("big balls", "club-1", "name", community="eu-1"),
            Event(ESCALATED, community=place.id, **lookalike),
        ]
    )
    await stopped_bot.start()
    await fake.until(lambda: len(place.cards) == 2)

    for button in "Approve name", "Time out 1 hour":
        await fake.press(place.moderator, place.card_with(button), button)
    await stopped_bot.settle()

    assert sorted(statuses(memory)) == ["overturned", "upheld"]
    assert fake.shows(message)
    assert not place.player.timed_out_until
    assert not fake.dms_to(place.player)


async def test_no_server_sees_or_decides_anothers_cases(fake, place, bot, card, memory):
    rival = await Place.create(fake)
    await fake.join(rival.server, place.player.user)
    await bot.settle()
    (case,) = memory.cases.find()

    async def ask(line, **arguments):
        return answer(await fake.command(rival.admin, rival.desk, line, **arguments))

    forged = card | {"channel_id": rival.desk.id, "guild_id": rival.id}
    assert "no such case" in answer(await fake.press(rival.admin, forged, "Overturn"))
    assert "no such case" in await ask("/chatwarden case", id=case.id)
    assert "No cases" in await ask("/chatwarden history", member=place.player)
    await ask("/chatwarden pardon", member=place.player)
    await ask("/chatwarden forget", member=place.player, confirm=True)
    assert statuses(memory) == ["open"]
    assert memory.players.record(place.id, place.player.id).strikes

    memory.communities.change(place.id, lambda each: setattr(each, "moderators", rival.desk.id))
    await fake.say(place.other, place.general, ESCALATED)
    await bot.settle()
    assert not rival.desk.messages
