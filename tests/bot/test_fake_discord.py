"""The fake refuses what Discord refuses. Otherwise the tests that lean on it would prove little."""

from datetime import timedelta
from types import SimpleNamespace

import aiohttp
import pytest

from .fake_discord import FakeDiscord, Permission
from .fake_discord.interactions import COMMAND, Interaction
from .fake_discord.permissions import NONE
from .fake_discord.world import Server, now


@pytest.fixture
async def rest():
    async with FakeDiscord() as fake, aiohttp.ClientSession() as session:
        server = Server("Castle Siege")
        server.add_bot(fake.bot_user, Permission.MANAGE_MESSAGES | Permission.MODERATE_MEMBERS)
        await fake.invite_bot(server)

        async def call(method, path, body=None, token=fake.token):
            headers = {"Authorization": f"Bot {token}"}
            url = fake.api_url + path
            async with session.request(method, url, json=body, headers=headers) as response:
                answer = await response.json() if response.status >= 400 else {}
                return response.status, answer.get("code")

        channel = server.add_channel("general")
        messages = f"/channels/{channel.id}/messages"
        yield SimpleNamespace(
            fake=fake, server=server, channel=channel, messages=messages, call=call
        )


@pytest.mark.parametrize(
    "body",
    [
        {"content": 7},
        {"content": "x" * 2001},
        {"content": "😀" * 1001},
        {"embeds": [{"description": "x" * 4000}] * 2},
        {"embeds": [{"fields": [{"name": "a", "value": "x" * 1025}]}]},
        {"content": "x", "nonce": "n" * 26},
        {"content": "x", "components": [{"type": 1, "components": [{"type": 2}]}]},
        {},
    ],
)
async def test_a_malformed_or_overlong_post_is_a_violation(rest, body):
    status, _ = await rest.call("POST", rest.messages, body)

    assert status == 400
    assert rest.fake.rest.violations
    assert not rest.fake.posts


async def test_a_nonce_drops_a_repeat_and_a_mention_pings(rest):
    body = {"content": "@everyone", "nonce": "n", "enforce_nonce": True}
    for _ in range(2):
        assert await rest.call("POST", rest.messages, body) == (200, None)

    assert len(rest.fake.posts) == len(rest.fake.pings) == 1


async def test_rate_limits_hold(rest):
    statuses = [(await rest.call("POST", rest.messages, {"content": "x"}))[0] for _ in range(6)]

    assert statuses == [200] * 5 + [429]
    assert rest.fake.rest.violations


async def test_tokens_permissions_and_role_order_hold(rest):
    server, timeout = rest.server, {"communication_disabled_until": now().isoformat()}
    senior = server.add_member("senior", server.add_role("senior", position=10))
    admin = server.add_member("admin", server.add_role("admin", Permission.ADMINISTRATOR))
    player = server.add_member("player")
    members = f"/guilds/{server.id}/members"

    assert await rest.call("GET", "/users/@me", token="wrong") == (401, 0)
    assert await rest.call("POST", rest.messages, {"embeds": [{"title": "x"}]}) == (403, 50013)
    assert await rest.call("PATCH", f"{members}/{player.id}", timeout) == (200, None)
    assert await rest.call("PATCH", f"{members}/{player.id}", {"nick": "x"}) == (403, 50013)
    for protected in senior.id, admin.id, server.owner_id:
        assert await rest.call("PATCH", f"{members}/{protected}", timeout) == (403, 50013)
    rest.channel.overwrites[server.everyone] = NONE, Permission.VIEW_CHANNEL
    assert await rest.call("POST", rest.messages, {"content": "x"}) == (403, 50001)


@pytest.mark.parametrize(("days", "code"), [([0], 50035), ([0] * 101, 50035), ([0, 15], 50034)])
async def test_bulk_deletion_takes_2_to_100_recent_messages(rest, days, code):
    player = rest.server.add_member("player")
    said = [rest.fake.said_earlier(player, rest.channel, "x", timedelta(ago)) for ago in days]
    body = {"messages": [message["id"] for message in said]}

    assert await rest.call("POST", f"{rest.messages}/bulk-delete", body) == (400, code)
    assert len(rest.channel.messages) == len(days)


async def test_an_interaction_takes_one_timely_answer_before_any_follow_up(rest):
    timely, late = (Interaction(COMMAND, rest.server.bot, rest.channel, {}) for _ in range(2))
    late.started -= 4
    rest.fake.interactions.update({each.token: each for each in (timely, late)})

    async def answer(interaction):
        path = f"/interactions/{interaction.id}/{interaction.token}/callback"
        return await rest.call("POST", path, {"type": 5})

    assert await rest.call("POST", f"/webhooks/1/{timely.token}", {"content": "x"}) == (404, 10015)
    assert await answer(timely) == (200, None)
    assert await answer(timely) == (400, 40060)
    assert await answer(late) == (404, 10062)
