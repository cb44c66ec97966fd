"""A server with its people, and a bot that runs in the test's own event loop."""

import asyncio
import json

from chatwarden.bot.client import Bot
from chatwarden.bot.permissions import NEEDED
from chatwarden.bot.routes import InProcess
from chatwarden.bot.running import serve
from chatwarden.bot.timings import Timings

from .fake_discord import Permission
from .fake_discord.invocations import buttons_of
from .fake_discord.permissions import NONE
from .fake_discord.world import Server

# What the shipped model makes of these under `standard`.
WARNED = "what a clown"
HIDDEN = "fuck you, idiot"
ESCALATED = "I will find where you live and kill you"
SELF_HARM = "i want to kill myself"

INVITED = Permission(NEEDED.value)
QUICK = Timings(
    before_card=0.01,
    between_card_edits=0.01,
    between_shadow_reports=0.01,
    between_notices_to_a_player=0.01,
    between_dms=0.005,
    between_outbox_reads=0.02,
    last_server=0.02,
)


def words(message):
    """All that a message says, for searching."""
    shown = [message["content"], message["embeds"]]
    return json.dumps(shown, ensure_ascii=False).replace("»", "").replace("«", "")


def answer(interaction):
    assert interaction.is_private
    return words(interaction.answers[-1])


class Place:
    """A server with a public channel, a private one, and someone of each rank."""

    @classmethod
    async def create(cls, fake):
        self = cls()
        self.server = server = Server("Castle Siege")
        self.id = server.id
        powers = Permission.MANAGE_MESSAGES | Permission.MODERATE_MEMBERS
        self.staff = server.add_role("Moderators", powers, position=5)
        self.admin = server.add_member(
            "ada", server.add_role("Admins", Permission.ADMINISTRATOR, 6)
        )
        self.moderator = server.add_member("mo", self.staff)
        self.player, self.other = server.add_member("pat"), server.add_member("sam")
        self.general, self.desk = server.add_channel("general"), server.add_channel("moderators")
        server.add_bot(fake.bot_user, INVITED)
        self.bot_role = server.bot.roles[0]
        seeing = Permission.VIEW_CHANNEL, NONE
        self.desk.overwrites = {
            server.everyone: (NONE, Permission.VIEW_CHANNEL),
            self.staff: seeing,
            self.bot_role: seeing,
        }
        await fake.invite_bot(server)
        return self

    def set_up(self, memory, *, shadow=False):
        def edit(settings):
            settings.moderators = self.desk.id
            settings.choose_mode(shadow=shadow)

        memory.communities.change(self.id, edit)

    @property
    def cards(self):
        """Those that are in the moderators' channel now."""
        return [each for each in self.desk.messages.values() if each["components"]]

    @property
    def problems(self):
        return [words(each) for each in self.desk.messages.values() if "your fix" in words(each)]

    def card_with(self, button):
        (card,) = [each for each in self.cards if button in buttons_of(each)]
        return card


class RunningBot:
    def __init__(self, fake, warden):
        self._fake, self._warden = fake, warden
        self._task = None
        self.timings = QUICK
        self.make_route = lambda: InProcess(warden)

    async def start(self):
        self.client = Bot(self._warden, self.make_route(), self.timings)
        self._stop = asyncio.Event()
        self._task = asyncio.create_task(
            serve(self.client, self._fake.token, self.timings, self._stop, lambda _: None)
        )
        await self._until(self.client.is_ready)

    async def stop(self):
        if self._task:
            self._stop.set()
            await self.ended()

    async def ended(self):
        task, self._task = self._task, None
        await task

    async def crash(self):
        """End without finishing anything."""
        task, self._task = self._task, None
        task.cancel()
        await asyncio.wait([task])

    async def restart(self):
        await self.stop()
        await self.start()

    async def settle(self):
        """Wait until the bot has dealt with everything, so that a test can say what it left be."""
        await self._until(self._is_idle)

    async def _until(self, condition):
        await self._fake.until(lambda: self._task.done() or condition())
        if self._task.done():
            await self.stop()

    def _is_idle(self):
        client = self.client
        handlers = [task for task in asyncio.all_tasks() if "discord.py: on_" in task.get_name()]
        return (
            client.ws.sequence == self._fake.gateway.sequence
            and not handlers
            and client.intake.is_idle
            and client.delivery.is_idle
            and not client.memory.outbox.take(f"discord:{client.application_id}")
        )
