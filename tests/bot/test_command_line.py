"""`chatwarden bot` in a process of its own."""

import asyncio
from urllib.parse import parse_qs, urlsplit

import pytest

from .fake_discord import Permission
from .fake_discord.gateway import MEMBERS
from .process import EVERY_LOG_ON, running_command
from .scene import ESCALATED


async def test_with_only_a_token_it_moderates_and_keeps_text_and_ids_private(fake, place, tmp_path):
    async with running_command(fake, tmp_path, "bot", entry=EVERY_LOG_ON) as bot:
        await fake.until(lambda: "Connected" in bot.output, 60)
        fake.rest.fail("create_message", 429)
        message = await fake.say(place.player, place.general, ESCALATED)
        (card,) = await fake.until(lambda: place.cards)
        press = await fake.press(place.moderator, card, "Overturn and repost")
        await fake.until(lambda: fake.posts_in(place.general))
        bot.process.terminate()
        assert await asyncio.wait_for(bot.process.wait(), 60) == 0

    assert not fake.shows(message)
    assert "rate limited" in bot.output
    stored = b"".join(file.read_bytes() for file in tmp_path.glob("store.db*"))
    for private in "where you live", fake.token, press.token, place.player.id:
        assert private not in bot.output
        assert private.encode() not in stored
    link = next(word for word in bot.output.split() if word.startswith("https://"))
    asked = parse_qs(urlsplit(link).query)
    assert asked["client_id"] == [fake.bot_user.id]
    assert asked["scope"] == ["bot applications.commands"]
    needless = Permission.ADMINISTRATOR | Permission.MANAGE_GUILD
    assert int(*asked["permissions"]) == sum(each for each in Permission if each not in needless)


@pytest.mark.parametrize(
    ("env", "remedy"),
    [
        ({"DISCORD_TOKEN": ""}, "DISCORD_TOKEN is not set"),
        ({"DISCORD_TOKEN": "Bot secret"}, "the token alone"),
        ({"DISCORD_TOKEN": "secret"}, "refused the token. Reset it"),
        ({"CHATWARDEN_DISCORD_API": "127.0.0.1"}, "https://HOST/api/v10"),
        ({"CHATWARDEN_DISCORD_GATEWAY": "127.0.0.1"}, "wss://HOST"),
        ({"CHATWARDEN_KAFKA": "127.0.0.1:1"}, "Redis. Set CHATWARDEN_STORE"),
        ({}, "Switch on Message Content Intent"),
    ],
)
async def test_what_keeps_it_from_starting_takes_one_line(fake, tmp_path, env, remedy):
    fake.gateway.privileged_intents = MEMBERS

    async with running_command(fake, tmp_path, "bot", env=env) as bot:
        assert await asyncio.wait_for(bot.process.wait(), 60) == 1

    (line,) = [line for line in bot.output.splitlines() if not line.startswith("Invite")]
    assert remedy in line
    assert "secret" not in line
    assert fake.gateway.identifies <= 1


async def test_an_address_that_is_no_gateway_is_explained(fake, tmp_path):
    env = {"CHATWARDEN_DISCORD_GATEWAY": f"{fake.gateway_url}/elsewhere"}

    async with running_command(fake, tmp_path, "bot", env=env) as bot:
        assert await asyncio.wait_for(bot.process.wait(), 60) == 1

    assert "CHATWARDEN_DISCORD_GATEWAY" in bot.output.splitlines()[-1]
    assert "Traceback" not in bot.output


async def test_it_can_be_stopped_while_discord_keeps_it_waiting(fake, tmp_path):
    fake.rest.hold("get_my_user")

    async with running_command(fake, tmp_path, "bot") as bot:
        await fake.until(lambda: fake.requests("get_my_user"), 60)
        bot.process.terminate()
        assert await asyncio.wait_for(bot.process.wait(), 60) == 0
