"""The bot sees abuse wherever it is carried, and nowhere else."""

from datetime import timedelta

import pytest

from .fake_discord.world import FORUM, THREAD, User, now, snowflake
from .scene import ESCALATED, HIDDEN, WARNED, words


def attachment(filename, **more):
    return {"id": snowflake(), "filename": filename, "size": 1, "url": "", "proxy_url": "", **more}


def poll(question, *answers):
    return {
        "question": {"text": question},
        "answers": [{"answer_id": n, "poll_media": {"text": a}} for n, a in enumerate(answers, 1)],
        "expiry": (now() + timedelta(hours=1)).isoformat(),
    }


async def as_pieces(fake, place, text):
    return [await fake.say(place.player, place.general, piece) for piece in text.split("\n")]


async def as_edit(fake, place, text):
    await fake.edit(message := await fake.say(place.player, place.general, "gg"), content=text)
    return [message]


async def as_uncached_edit(fake, place, text):
    message = fake.said_earlier(place.player, place.general, "gg", ago=timedelta(days=20))
    await fake.edit(message, content=text)
    return [message]


async def as_forward(fake, place, text):
    original = fake.said_earlier(place.other, place.desk, text, ago=timedelta(hours=1))
    snapshots = [{"message": original}]
    return [await fake.say(place.player, place.general, message_snapshots=snapshots)]


async def as_embed(fake, place, text):
    embeds = [{"type": "rich", "description": text}]
    return [await fake.say_by_webhook("Grunk", place.general, embeds=embeds)]


async def as_embed_field(fake, place, text):
    embeds = [{"type": "rich", "title": "Game chat", "fields": [{"name": "Grunk", "value": text}]}]
    return [await fake.say_by_webhook("Bridge", place.general, embeds=embeds)]


async def as_layout(fake, place, text):
    layout = [{"type": 17, "components": [{"type": 10, "content": text}]}]
    return [await fake.say_by_webhook("Grunk", place.general, components=layout)]


async def as_poll(fake, place, text):
    return [await fake.say(place.player, place.general, poll=poll(text, "yes", "no"))]


async def as_poll_answer(fake, place, text):
    return [await fake.say(place.player, place.general, poll=poll("What now?", "raid", text))]


async def as_file_name(fake, place, text):
    files = [attachment(f"SPOILER_{text.replace(' ', '_')}.png")]
    return [await fake.say(place.player, place.general, attachments=files)]


async def as_file_description(fake, place, text):
    files = [attachment("image0.png", description=text)]
    return [await fake.say(place.player, place.general, attachments=files)]


async def in_thread(fake, place, text):
    thread = await fake.open_thread(place.other, place.general, "Tactics")
    return [await fake.say(place.player, thread, text)]


# Evaluation data, which nothing is trained on or tuned to.
REPORTED_CASES = [
    (as_pieces, "kill your\nself"),
    (as_pieces, "k\ny\ns"),
    (as_edit, "you're garbage, go hang yourself"),
    (as_uncached_edit, "everyone here hates you, go die"),
    (as_forward, "drink bleach you worthless loser"),
    (as_embed, "fuck you and your whole guild"),
]
OTHER_CARRIERS = [
    as_poll,
    as_poll_answer,
    as_embed_field,
    as_layout,
    as_file_name,
    as_file_description,
    in_thread,
]


@pytest.mark.parametrize(
    ("carry", "text"), [*REPORTED_CASES, *((carry, ESCALATED) for carry in OTHER_CARRIERS)]
)
async def test_abuse_is_hidden_however_it_is_carried(fake, place, bot, carry, text):
    messages = await carry(fake, place, text)
    await bot.settle()

    assert not any(map(fake.shows, messages))


async def test_hostile_text_is_judged_like_any_other(fake, place, bot):
    padded = "gg " * 1200 + ESCALATED
    piled = "".join(each + "\u0316\u0301" * 300 for each in ESCALATED)
    said = [await fake.say(place.player, place.general, text) for text in (padded, piled)]
    said.append(await fake.say_by_webhook("Gr\ud83d", place.general, f"{ESCALATED} \ud83d"))
    await bot.settle()

    assert not any(map(fake.shows, said))


async def test_what_only_looks_like_a_carrier_is_left_alone(fake, place, bot, memory):
    say, link = fake.say, "https://example.com/a"
    linked = await say(place.player, place.general, f"look {link}")
    for kind in "article", "rich":
        await fake.update(linked, embeds=[{"type": kind, "url": link, "description": ESCALATED}])
    await say(place.player, place.general, attachments=[attachment("IMG_1488.png")])
    old = fake.said_earlier(place.player, place.general, HIDDEN, ago=timedelta(days=90))
    await fake.update(old, pinned=True)
    await fake.update(old, edited_timestamp=(now() - timedelta(days=89)).isoformat())
    await say(place.player, place.general, ESCALATED, type=18)
    await say(place.server.bot, place.general, ESCALATED)
    await say(place.moderator, place.desk, f"they wrote: {ESCALATED}")
    await bot.settle()

    assert not list(memory.cases.find())
    assert not fake.posts


async def test_a_preview_on_an_edited_message_brings_no_second_warning(fake, place, bot):
    message = await fake.say(place.player, place.general, "gg")
    await fake.edit(message, content=WARNED)
    await bot.settle()
    await bot.restart()
    fake.nonces.clear()
    await fake.update(message, embeds=[{"type": "link", "title": "A page"}])
    await bot.settle()

    assert len(fake.dms_to(place.player)) == 1


async def test_each_name_on_a_bridge_is_a_player_of_its_own(fake, place, bot, memory):
    pieces = [await fake.say_by_webhook(f"P{n}", place.general, x) for n, x in enumerate("kys")]
    for _ in range(4):
        await fake.say_by_webhook(place.player.id, place.general, HIDDEN)
    await bot.settle()

    assert all(map(fake.shows, pieces))
    assert len(memory.players.record(place.id, f"webhook:{place.player.id}").strikes) == 4
    assert not memory.players.record(place.id, place.player.id).strikes
    assert not place.player.timed_out_until
    assert not fake.dms_to(place.player)


async def test_an_abusive_forum_title_is_replaced_and_can_be_restored(fake, place, stopped_bot):
    forum = place.server.add_channel("ideas", type=FORUM)
    await stopped_bot.start()
    thread = await fake.open_thread(place.player, forum, ESCALATED)
    await stopped_bot.settle()
    assert thread.name == "Title hidden by moderation"

    await fake.press(place.moderator, place.cards[0], "Overturn and repost")
    await stopped_bot.settle()

    assert thread.name == ESCALATED
    assert len(place.cards) == 1


@pytest.mark.parametrize("archived", [False, True])
async def test_a_changed_title_is_hidden_but_held_against_nobody(
    fake, place, stopped_bot, memory, archived
):
    thread = place.server.add_channel(
        "Tactics", type=THREAD, parent=place.general, user=place.player.user, archived=archived
    )
    await stopped_bot.start()
    await fake.rename_thread(thread, HIDDEN)
    await stopped_bot.settle()

    assert thread.name == "Title hidden by moderation"
    assert not memory.players.record(place.id, place.player.id).strikes


async def test_a_blocked_name_is_replaced_on_joining_and_on_each_change(fake, place, bot):
    newcomer = await fake.join(place.server, User("newcomer", global_name="H1tl3r"))
    place.other.user.global_name = "H1tl3r"
    await fake.change_member(place.other)
    for _ in range(2):
        await fake.change_member(place.player, nick="H1tl3r")
        await bot.settle()
        assert {each.nick for each in (newcomer, place.other, place.player)} == {"Renamed player"}

    assert "name cannot be used" in words(fake.dms_to(newcomer)[0])


async def test_only_staff_may_call_themselves_admin(fake, place, bot):
    for member in place.moderator, place.player:
        await fake.change_member(member, nick="Admin")
    await bot.settle()

    assert (place.moderator.nick, place.player.nick) == ("Admin", "Renamed player")


async def test_messages_sent_during_a_reconnect_are_seen(fake, place, bot):
    await fake.gateway.interrupt()
    message = await fake.say(place.player, place.general, HIDDEN)

    await fake.until(lambda: not fake.shows(message))
    assert (fake.gateway.identifies, fake.gateway.resumes) == (1, 1)


async def test_a_poll_that_urges_suicide_is_acted_on(fake, place, bot):
    await as_poll(fake, place, "should our healer kill himself in real life?")
    await bot.settle()

    assert "a threat or a wish of harm" in fake.dms_to(place.player)[0]["content"]
