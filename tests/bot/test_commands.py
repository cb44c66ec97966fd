"""Setting up and running a server from inside Discord."""

from dataclasses import replace

import pytest

from .fake_discord import Permission
from .fake_discord.permissions import NONE
from .scene import ESCALATED, HIDDEN, INVITED, QUICK, SELF_HARM, Place, answer, words


@pytest.fixture
def ask(fake, new_place, bot):
    async def run(line, by=new_place.admin, **arguments):
        return answer(await fake.command(by, new_place.general, f"/chatwarden {line}", **arguments))

    return run


@pytest.fixture
def survives(fake, new_place, bot):
    async def say(text, channel=new_place.general, member=new_place.player):
        message = await fake.say(member, channel, text)
        await bot.settle()
        return fake.shows(message)

    return say


async def test_from_invitation_to_enforcement(fake, new_place, ask, survives, memory):
    assert await survives(ESCALATED)
    assert not fake.posts
    assert "setup` first" in await ask("mode", mode="enforce")

    summary = await ask("setup", channel=new_place.desk, preset="strict")
    for part in "Shadow mode", "strict", "permissions are in order":
        assert part in summary
    await fake.until(lambda: new_place.cards)
    assert await survives(HIDDEN)

    assert "Enforcing" in await ask("mode", mode="enforce")
    assert not await survives(HIDDEN)
    await ask("mode", mode="shadow")
    assert await survives(HIDDEN)


async def test_only_a_choice_to_enforce_skips_shadow_mode(fake, new_place, stopped_bot, memory):
    memory.communities.change(new_place.id, lambda each: each.policy.update(preset="strict"))
    await stopped_bot.start()
    message = await fake.say(new_place.player, new_place.general, HIDDEN)
    await stopped_bot.settle()

    assert fake.shows(message)


async def test_setup_names_everything_that_needs_a_fix(fake, new_place, stopped_bot):
    server = new_place.server
    secret, mute = server.add_channel("secret"), server.add_channel("mute")
    secret.overwrites[server.everyone] = NONE, Permission.VIEW_CHANNEL
    mute.overwrites[new_place.bot_role] = NONE, Permission.EMBED_LINKS
    veterans = server.add_role("Veterans", position=11)
    new_place.bot_role.permissions = INVITED & ~Permission.MODERATE_MEMBERS
    await stopped_bot.start()

    async def set_up(channel):
        line = "/chatwarden setup"
        return answer(await fake.command(new_place.admin, channel, line, channel=channel))

    assert "Give me Embed Links" in await set_up(mute)
    summary = await set_up(new_place.general)
    for part in "Everyone can read", "Timeout Members", f"<#{secret.id}>", f"<@&{veterans.id}>":
        assert part in summary


async def test_setup_can_declare_a_server_german(place, ask, memory):
    assert "Language" in await ask("setup", channel=place.desk, language="German")
    assert memory.communities.get(place.id).policy["language"] == "de"

    assert "Language" not in await ask("setup", channel=place.desk, language="detect")


async def test_a_public_moderators_channel_is_still_moderated(place, ask, survives):
    await ask("setup", channel=place.general)

    assert not await survives(HIDDEN)


async def test_each_command_checks_who_asks(place, ask, memory):
    who = {"member": place.other}
    for_moderators = {"status": {}, "try": {"text": "x"}, "terms list": {}, "case": {}}
    for_moderators |= {"history": who, "pardon": who}
    for_seniors = {
        "setup": {"channel": place.general},
        "mode": {"mode": "shadow"},
        **{f"terms {verb}": {"term": "x"} for verb in ("allow", "block", "remove")},
        "channel": {"channel": place.general, "rules": "exempt"},
        "role": {"role": place.staff, "rules": "exempt"},
        "link": who | {"account": "p-1"},
        "unlink": who,
        "forget": who | {"confirm": True},
    }
    await ask("status")
    before = memory.communities.get(place.id)
    place.general.overwrites[place.player] = Permission.MANAGE_MESSAGES, NONE

    for line, arguments in for_moderators.items():
        assert "for moderators" in await ask(line, by=place.player, **arguments)
        assert "for moderators" not in await ask(line, by=place.moderator, **arguments)
    for line, arguments in for_seniors.items():
        assert "needs the permission" in await ask(line, by=place.moderator, **arguments)
    assert memory.communities.get(place.id) == before


async def test_trying_a_text_leaves_no_trace(fake, place, ask, memory):
    verdict = await ask("try", text=ESCALATED)

    assert "escalate" in verdict
    assert "Reads as a threat" in verdict
    assert "block" in await ask("try", text="H1tl3r", kind="name")
    assert not list(memory.cases.find())
    assert not fake.posts


async def test_terms_hold_for_one_server(fake, place, ask, survives, memory):
    rival = await Place.create(fake)
    rival.set_up(memory)
    await ask("terms block", term="goldshop")
    await ask("terms allow", term="noob")

    assert not await survives("visit G0LDSHOP")
    assert await survives("you are a noob")
    assert await survives("visit G0LDSHOP", rival.general, rival.player)
    assert "goldshop" in await ask("terms list")
    assert "no wildcard" in await ask("terms block", term="gold*")
    await ask("terms remove", term="goldshop")
    assert await survives("visit G0LDSHOP")


async def test_channels_and_roles_can_have_their_own_rules(fake, place, ask, survives):
    thread = await fake.open_thread(place.other, place.general, "Tactics")
    await ask("channel", channel=place.general, rules="exempt")
    assert await survives(HIDDEN)
    assert await survives(HIDDEN, thread)

    await ask("channel", channel=place.general, rules="default")
    await ask("role", role=place.staff, rules="relaxed")
    await fake.change_member(place.moderator, roles=[place.staff, place.admin.roles[0]])
    assert await survives(HIDDEN, member=place.moderator)
    assert not await survives(HIDDEN)
    assert f"<@&{place.staff.id}>: relaxed" in await ask("status")


async def test_a_hidden_message_can_be_undone_from_the_history(fake, place, ask, survives, memory):
    await survives(HIDDEN)
    (case,) = memory.cases.find()
    await survives(SELF_HARM)
    history = await ask("history", member=place.player)
    assert case.id in history
    assert SELF_HARM not in history

    shown = await fake.command(place.moderator, place.general, "/chatwarden case", id=case.id)
    await fake.press(place.moderator, shown.answers[-1], "Overturn and repost")

    (repost,) = await fake.until(lambda: fake.posts_in(place.general))
    assert HIDDEN in words(repost)


async def test_a_pardon_lifts_the_timeout_of_linked_accounts(fake, place, bot, ask, survives):
    await ask("link", member=place.player, account="webhook:Grunk")
    for _ in range(3):
        await fake.say_by_webhook("Grunk", place.general, HIDDEN)
    await survives(HIDDEN)
    assert place.player.timed_out_until

    assert "cleared: 4" in await ask("pardon", by=place.moderator, account="webhook:Grunk")
    await bot.settle()
    assert not place.player.timed_out_until

    await ask("unlink", member=place.player)
    assert "Grunk" not in await ask("history", member=place.player)
    assert "own record" in await ask("pardon", by=place.moderator, member=place.moderator)
    assert "either a member or an account" in await ask("pardon")


async def test_forgetting_erases_the_record_and_the_cards(fake, place, ask, survives, memory):
    await survives(ESCALATED)
    await fake.leave(place.player)
    assert "Nothing was erased" in await ask("forget", member=place.player, confirm=False)
    assert ESCALATED in await ask("case")

    await ask("forget", member=place.player, confirm=True)

    assert not place.cards
    assert not list(memory.cases.find())
    assert not memory.players.record(place.id, place.player.id).strikes


async def test_a_server_is_erased_only_after_its_grace_period(fake, place, bot, survives, memory):
    def is_noted_as_gone():
        return "discord_removed_at" in memory.communities.get(place.id).notes

    await survives(HIDDEN)
    await fake.remove_bot(place.server)
    await fake.until(is_noted_as_gone)
    await fake.invite_bot(place.server)
    await fake.until(lambda: not is_noted_as_gone())
    assert list(memory.cases.find(place.id))

    memory.communities.change("eu-1", lambda game: game.policy.update(preset="strict"))
    memory.communities.change("77", lambda theirs: theirs.notes.update(discord_bot="1"))
    await bot.stop()
    await fake.remove_bot(place.server)
    bot.timings = replace(QUICK, grace_after_removal=0, between_sweeps=0.01)
    await bot.start()

    await fake.until(lambda: memory.communities.ids() == ["77", "eu-1"])
    assert not list(memory.cases.find(place.id))
    assert not memory.players.record(place.id, place.player.id).strikes
