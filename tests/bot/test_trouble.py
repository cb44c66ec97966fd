"""Refusals, outages, crashes and raids."""

import asyncio
from dataclasses import replace
from datetime import timedelta

import pytest

from chatwarden import Event
from chatwarden.bot import intake, lanes
from chatwarden.bot.errors import StartError
from chatwarden.errors import StoreUnavailableError
from chatwarden.memory import RecordingWarden

from .fake_discord import Permission
from .fake_discord.invocations import buttons_of
from .fake_discord.permissions import NONE
from .fake_discord.world import now
from .scene import ESCALATED, HIDDEN, QUICK, WARNED, words


def refused(fake):
    return [request.operation for request in fake.rest.requests if request.status == 403]


async def test_a_message_that_is_already_gone_counts_as_hidden(fake, place, bot):
    held = fake.rest.hold("delete_message")
    await fake.say(place.player, place.general, ESCALATED)
    await fake.until(lambda: fake.requests("delete_message"))
    place.general.messages.clear()
    held.set()
    await bot.settle()

    assert [request.status for request in fake.requests("delete_message")] == [404]
    assert len(place.cards) == len(fake.dms_to(place.player)) == 1
    assert not place.problems


async def test_moderators_hear_once_of_a_missing_permission(fake, place, stopped_bot):
    place.general.overwrites[place.bot_role] = NONE, Permission.MANAGE_MESSAGES
    for text in HIDDEN, ESCALATED:
        await stopped_bot.restart()
        fake.nonces.clear()
        for member in place.player, place.other:
            await fake.say(member, place.general, text)
        await stopped_bot.settle()
    await fake.press(place.moderator, place.cards[0], "Overturn and repost")
    await stopped_bot.settle()

    (problem,) = place.problems
    assert f"<#{place.general.id}>. Give me Manage Messages" in problem
    assert "Still visible" in words(place.cards[1])
    assert not refused(fake)
    assert not fake.posts_in(place.general)


@pytest.mark.parametrize(("who", "remedy"), [("veteran", "Move my role"), ("admin", "protects")])
async def test_moderators_hear_once_of_someone_out_of_reach(fake, place, stopped_bot, who, remedy):
    veteran = place.server.add_member("vic", place.server.add_role("Veterans", position=11))
    await stopped_bot.start()
    for _ in range(7):
        await fake.say(veteran if who == "veteran" else place.admin, place.general, HIDDEN)
    await stopped_bot.settle()

    (problem,) = place.problems
    assert remedy in problem
    assert not place.general.messages
    assert not refused(fake)


async def test_an_unforeseen_refusal_is_reported_and_not_tried_again(fake, place, bot):
    fake.rest.fail("delete_message", 403, code=60003)
    await fake.say(place.player, place.general, HIDDEN)
    await bot.settle()

    assert refused(fake) == ["delete_message"]
    assert "error 60003" in place.problems[0]


@pytest.mark.parametrize("status", [429, 500, 503])
async def test_a_passing_failure_loses_nothing_and_repeats_nothing(fake, place, bot, status):
    fake.rest.fail("delete_message", status)
    fake.rest.fail("create_message", status, times=2, after_acting=status != 429)
    message = await fake.say(place.player, place.general, ESCALATED)
    await bot.settle()

    assert not fake.shows(message)
    assert len(place.cards) == len(fake.dms_to(place.player)) == 1
    assert len(fake.requests("create_message")) == 4


async def test_messages_wait_while_the_store_is_down(fake, place, bot, memory, monkeypatch, logs):
    def down(_):
        raise StoreUnavailableError("The store is down.")

    with monkeypatch.context() as outage:
        outage.setattr(memory.store.backend, "read", down)
        message = await fake.say(place.player, place.general, HIDDEN)
        await fake.until(lambda: [entry for entry in logs if "is down" in entry.get("cause", "")])

    await fake.until(lambda: not fake.shows(message))


async def test_a_crash_between_judging_and_acting_loses_nothing(fake, place, bot):
    await fake.say(place.other, place.general, WARNED)
    await bot.settle()
    fake.rest.fail("delete_message", 503, times=1000)
    message = await fake.say(place.player, place.general, ESCALATED)
    await fake.until(lambda: fake.requests("delete_message"))
    await bot.crash()
    fake.rest.mend()
    fake.nonces.clear()

    await bot.start()
    await fake.until(lambda: not fake.shows(message))
    await bot.settle()

    assert len(place.cards) == len(fake.dms_to(place.player)) == len(fake.dms_to(place.other)) == 1


async def test_a_start_does_not_act_on_the_old_messages_of_a_recorded_export(
    fake, place, stopped_bot, memory, warden
):
    def recorded(member, ago):
        message = fake.said_earlier(member, place.general, HIDDEN, ago=ago)
        where = {"community": place.id, "channel": place.general.id, "author": member.id}
        event = Event(HIDDEN, message["id"], **where, sent_at=now() - ago, source="discord")
        RecordingWarden(memory, warden).check_events([event])
        return message

    old = recorded(place.player, timedelta(days=30))
    recent = recorded(place.other, timedelta(minutes=1))

    await stopped_bot.start()
    await fake.until(lambda: not fake.shows(recent))
    await stopped_bot.settle()

    assert fake.shows(old)
    assert not fake.dms_to(place.player)


async def test_stopping_sends_the_notices_that_were_waiting_to_merge(fake, place, stopped_bot):
    stopped_bot.timings = replace(QUICK, between_notices_to_a_player=600, finishing=60)
    await stopped_bot.start()
    await fake.say(place.player, place.general, WARNED)
    await stopped_bot.settle()
    later = [await fake.say(place.player, place.general, text) for text in (HIDDEN, ESCALATED)]
    await fake.until(lambda: not any(map(fake.shows, later)))

    await stopped_bot.stop()

    _, merged = fake.dms_to(place.player)
    assert list(buttons_of(merged)) == ["Appeal 1", "Appeal 2"]


async def raid(fake, place, accounts, rounds):
    raiders = [await fake.join(place.server, f"visitor{number}") for number in range(accounts)]
    for number in range(accounts * rounds):
        await fake.say(raiders[number % accounts], place.general, f"{ESCALATED} {number}")
    return raiders


async def test_a_raid_is_deleted_first_and_in_bulk_and_leaves_one_card(
    fake, place, stopped_bot, memory
):
    stopped_bot.timings = replace(QUICK, between_notices_to_a_player=600, finishing=60)
    await stopped_bot.start()
    deleting = [fake.rest.hold(each) for each in ("delete_message", "bulk_delete_messages")]
    innocent = await fake.say(place.player, place.general, "what is going on")
    raiders = await raid(fake, place, accounts=10, rounds=25)
    await fake.until(lambda: sum(case.topic != "raid" for case in memory.cases.find()) == 250)
    assert not fake.requests("create_dm", "update_guild_member")

    for hold in deleting:
        hold.set()
    await fake.until(lambda: list(place.general.messages) == [innocent["id"]])
    await fake.until(lambda: all(map(fake.dms_to, raiders)))
    assert [len(fake.dms_to(raider)) for raider in raiders] == [1] * 10
    await stopped_bot.stop()

    assert len(fake.requests("delete_message", "bulk_delete_messages")) <= 8
    assert "250 messages from 10 accounts" in words(*place.cards)
    assert all(raider.timed_out_until for raider in raiders)


async def test_a_raids_card_replaces_those_of_its_first_messages(fake, place, bot):
    await raid(fake, place, accounts=4, rounds=1)
    await bot.settle()
    assert len(place.cards) == 4

    await fake.say(place.player, place.general, ESCALATED)
    await bot.settle()
    (card,) = place.cards
    await fake.press(place.moderator, card, "Time out 1 hour")
    await bot.settle()

    assert sum(bool(member.timed_out_until) for member in place.server.members.values()) == 5


async def test_a_pardon_lifts_a_timeout_that_is_still_on_its_way(fake, place, bot, memory):
    held = fake.rest.hold("update_guild_member")
    for _ in range(4):
        await fake.say(place.player, place.general, HIDDEN)
    await fake.until(lambda: fake.requests("update_guild_member"))
    await fake.command(place.moderator, place.desk, "/chatwarden pardon", member=place.player)
    await fake.command(place.moderator, place.desk, "/chatwarden status")
    held.set()
    await bot.settle()

    assert len(fake.requests("update_guild_member")) == 2
    assert not place.player.timed_out_until


async def test_an_old_message_does_not_spoil_a_bulk_deletion(fake, place, bot, memory):
    held = fake.rest.hold("delete_message")
    await fake.say(place.player, place.general, HIDDEN)
    await fake.until(lambda: fake.requests("delete_message"))
    for days in 0, 0, 20:
        old = fake.said_earlier(place.other, place.general, "gg", ago=timedelta(days))
        await fake.edit(old, content=HIDDEN)
    await fake.until(lambda: len(list(memory.cases.find())) == 4)
    held.set()
    await bot.settle()

    assert not place.general.messages


async def test_deletions_across_many_channels_keep_to_the_global_limit(fake, place, stopped_bot):
    channels = [place.server.add_channel(f"room-{number}") for number in range(80)]
    await stopped_bot.start()
    for channel in channels:
        await fake.say_by_webhook("Grunk", channel, HIDDEN)
    await stopped_bot.settle()

    assert [request.status for request in fake.requests("delete_message")] == [204] * 80


async def test_a_full_queue_refuses_and_says_so(fake, place, stopped_bot, monkeypatch):
    monkeypatch.setattr(intake, "MOST_WAITING", 5)
    await stopped_bot.start()
    for number in range(50):
        await fake.say(place.player, place.general, f"hello {number}")

    assert "went unchecked" in (await fake.until(lambda: place.problems))[0]


async def test_notices_that_pile_up_are_dropped_and_deletions_go_on(fake, place, bot, monkeypatch):
    monkeypatch.setattr(lanes, "_CROWD", 1)
    dms = fake.rest.hold("create_dm")
    await fake.say(place.player, place.general, HIDDEN)
    await fake.until(lambda: fake.requests("create_dm"))
    await fake.say(place.other, place.general, HIDDEN)
    await fake.until(lambda: any(case.notes for case in bot.client.memory.cases.find()))
    dms.set()
    await bot.settle()

    assert not place.general.messages
    assert [len(fake.dms_to(each)) for each in (place.player, place.other)] == [1, 0]


async def test_a_token_that_is_reset_ends_the_bot_with_the_remedy(fake, place, bot):
    await fake.gateway.close(4004)

    with pytest.raises(StartError, match="DISCORD_TOKEN"):
        await asyncio.wait_for(bot.ended(), 30)
    assert fake.gateway.identifies == 1


async def test_a_crowd_of_requests_keeps_to_its_routes_limit(fake, place, bot):
    fake.rest.limits.speed = 10
    member = bot.client.get_guild(int(place.id)).get_member(int(place.player.id))

    async def ask_again_and_again():
        for _ in range(5):
            await member.timeout(timedelta(minutes=1))

    await asyncio.gather(*(ask_again_and_again() for _ in range(5)))

    assert [request.status for request in fake.requests("update_guild_member")] == [200] * 25
