"""Warning, hiding, escalating and timing out."""

from dataclasses import replace
from datetime import datetime, timedelta

import pytest

from .fake_discord.invocations import buttons_of
from .fake_discord.world import now
from .scene import ESCALATED, HIDDEN, QUICK, SELF_HARM, WARNED, words

_SILENT = 1 << 12


async def test_harmless_chat_costs_no_request(fake, place, bot):
    before = len(fake.rest.requests)
    await fake.say(place.player, place.general, "gg wp, kill the dragon next")
    await bot.settle()

    assert len(fake.rest.requests) == before


async def test_a_warning_is_a_dm_that_says_why(fake, place, bot):
    message = await fake.say(place.player, place.general, WARNED)
    await bot.settle()

    (notice,) = fake.posts
    assert fake.dms_to(place.player) == [notice]
    assert "came across as an insult" in notice["content"]
    assert place.server.name in notice["content"]
    assert list(buttons_of(notice)) == ["Appeal"]
    assert fake.shows(message)


async def test_with_dms_closed_a_warning_is_a_reply_that_removes_itself(fake, place, stopped_bot):
    place.player.user.accepts_dms = False
    stopped_bot.timings = replace(QUICK, reply_lifetime=0.05)
    await stopped_bot.start()
    message = await fake.say(place.player, place.general, WARNED)

    (reply,) = await fake.until(lambda: fake.posts_in(place.general))
    assert str(reply["message_reference"]["message_id"]) == message["id"]
    await fake.until(lambda: not fake.shows(reply))


async def test_replies_are_few_and_do_not_outlast_the_bot(fake, place, bot):
    place.player.user.accepts_dms = False
    for _ in range(5):
        await fake.say(place.player, place.general, WARNED)
        await bot.settle()
    await bot.stop()

    assert len(fake.posts) == 3
    assert not any(map(fake.shows, fake.posts))
    assert [each.status for each in fake.requests("create_message")].count(403) == 1


async def test_hiding_deletes_and_keeps_the_evidence(fake, place, bot, memory):
    message = await fake.say(place.player, place.general, HIDDEN)
    await bot.settle()

    assert not fake.shows(message)
    assert "chatwarden" in fake.requests("delete_message")[0].reason
    assert [case.text for case in memory.cases.of_player(place.id, place.player.id)] == [HIDDEN]
    assert "was hidden" in words(fake.dms_to(place.player)[0])
    assert not place.desk.messages


async def test_an_escalation_posts_a_card_with_all_that_a_moderator_needs(fake, place, bot):
    message = await fake.say(place.player, place.general, ESCALATED)
    await bot.settle()

    (card,) = place.cards
    assert not fake.shows(message)
    assert "kill" in card["embeds"][0]["description"].split("»", 1)[1]
    link = f"discord.com/channels/{place.id}/{place.general.id}/{message['id']}"
    for part in ESCALATED, f"<@{place.player.id}>", "Reads as a threat", "Strikes: 1", link:
        assert part in words(card)
    assert list(buttons_of(card)) == [
        "Uphold",
        "Overturn",
        "Overturn and repost",
        "Time out 1 hour",
    ]


@pytest.mark.parametrize("accepts_dms", [True, False])
async def test_self_harm_gets_a_kind_dm_and_a_quiet_alert(fake, place, bot, memory, accepts_dms):
    place.player.user.accepts_dms = accepts_dms
    message = await fake.say(place.player, place.general, SELF_HARM)
    await bot.settle()

    (card,) = place.cards
    assert card["flags"] & _SILENT
    assert list(buttons_of(card)) == ["Mark as handled", "False alarm"]
    assert any("not in trouble" in words(dm) for dm in fake.dms_to(place.player)) == accepts_dms
    assert ("reach out yourself" in words(card)) != accepts_dms
    assert list(place.general.messages.values()) == [message]
    assert not memory.players.record(place.id, place.player.id).strikes


async def test_repeated_abuse_earns_a_timeout_of_ten_minutes(fake, place, bot):
    for _ in range(4):
        assert not place.player.timed_out_until
        last = await fake.say(place.player, place.general, HIDDEN)
        await bot.settle()

    until, sent = map(datetime.fromisoformat, (place.player.timed_out_until, last["timestamp"]))
    assert abs(until - sent - timedelta(minutes=10)) < timedelta(seconds=1)
    assert "timed out for 10 minutes" in words(fake.dms_to(place.player)[-1])


async def test_a_moderators_longer_timeout_is_neither_shortened_nor_lifted(fake, place, bot):
    week = (now() + timedelta(days=7)).isoformat()
    await fake.change_member(place.player, timed_out_until=week)
    for _ in range(4):
        await fake.say(place.player, place.general, HIDDEN)
    await bot.settle()
    await fake.command(place.moderator, place.desk, "/chatwarden pardon", member=place.player)
    await bot.settle()

    assert place.player.timed_out_until == week


async def test_players_text_cannot_ping_format_or_overflow_a_card_or_repost(fake, place, bot):
    tricks = "``` @everyone <@&1> [free](https://example.com) # big \u202e"
    text = f"{ESCALATED}. {tricks}" + "\n😀" * 1500
    await fake.say_by_webhook("`@here` **[x](https://example.com)**", place.general, text)
    await bot.settle()
    await fake.press(place.moderator, place.cards[0], "Overturn and repost")
    await bot.settle()

    for post in place.cards[0], *fake.posts_in(place.general):
        outside_code = "".join(words(post).replace("```", "`").split("`")[::2])
        assert "@everyone" in words(post)
        for trick in "@everyone", "@here", "<@&1>", "example.com", "# big", "\u202e":
            assert trick not in outside_code
    assert len(fake.posts) == 2


async def test_a_new_server_is_only_watched(fake, new_place, bot, memory):
    place = new_place
    await fake.command(place.admin, place.general, "/chatwarden setup", channel=place.desk)
    said = [
        await fake.say(place.player, place.general, text)
        for text in (WARNED, HIDDEN, *[ESCALATED] * 3, SELF_HARM)
    ]
    await fake.change_member(place.player, nick="H1tl3r")
    await bot.settle()
    threat = next(card for card in place.cards if ESCALATED in words(card))
    await fake.press(place.moderator, threat, "Uphold")
    await bot.settle()

    reported = " ".join(map(words, fake.posts))
    for part in "would warn", WARNED, "would hide", HIDDEN, "would replace a name", "shadow mode":
        assert part in reported
    assert fake.posts == fake.posts_in(place.desk)
    assert len(place.cards) == 4
    assert all(map(fake.shows, said))
    assert (place.player.nick, place.player.timed_out_until) == ("H1tl3r", None)
