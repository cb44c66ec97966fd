"""Decisions made in the console and over the API, which reach Discord through the outbox."""

import asyncio
import re

import pytest
import requests

from tests.api.server import MODERATOR_KEY, serving

from .scene import ESCALATED, words


def _over_the_api(api, case, step):
    return api.moderator.post(f"/v1/cases/{case}/{step}")


def _in_the_console(api, case, step):
    with requests.Session() as browser:
        browser.trust_env = False
        page = browser.post(f"{api.url}/console/login", {"key": MODERATOR_KEY})
        token = re.search(r'name="token" value="(\w+)"', page.text)[1]
        return browser.post(f"{api.url}/console/cases/{case}/{step}", {"token": token})


@pytest.mark.parametrize("decide", [_over_the_api, _in_the_console])
async def test_overturning_reposts_the_message_and_tells_the_player_and_the_moderators(
    fake, place, bot, memory, warden, decide
):
    await fake.say(place.player, place.general, ESCALATED)
    await bot.settle()
    (case,) = memory.cases.find()
    assert not fake.posts_in(place.general)

    with serving(memory, warden) as api:
        reply = await asyncio.to_thread(decide, api, case.id, "overturn")
    await bot.settle()

    assert reply.status_code == 200
    (repost,) = fake.posts_in(place.general)
    assert ESCALATED in words(repost)
    assert "no longer counts" in words(fake.dms_to(place.player)[-1])
    assert "Overturned by `night`" in words(place.card_with("Reopen"))
