"""The fake as a test sees it: people who do things, and what the bot did about them."""

import asyncio

from aiohttp import web

from . import invocations
from .gateway import Gateway
from .interactions import BUTTON, COMMAND, FORM, Interaction
from .rest import Rest
from .world import DM, THREAD, Channel, User, message_payload, now, snowflake


class FakeDiscord:
    """`speed` shortens the windows of the routes' rate limits, so that tests need not wait."""

    token = "fake-bot-token"

    def __init__(self, *, speed=1, seconds_to_answer=3):
        self.bot_user = User("chatwarden", bot=True)
        self.gateway, self.rest = Gateway(self), Rest(self, speed)
        self.seconds_to_answer = seconds_to_answer
        self.servers, self.commands = {}, []
        self.nonces, self.interactions, self._dms = {}, {}, {}
        # All that the bot has posted, deleted or not, and the bodies that could ping someone.
        self.posts, self.pings = [], []

    async def __aenter__(self):
        app = web.Application()
        app.add_routes([web.get("/gateway", self.gateway.serve), *self.rest.routes()])
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        address = f"127.0.0.1:{self._runner.addresses[0][1]}"
        self.api_url, self.gateway_url = f"http://{address}/api/v10", f"ws://{address}/gateway"
        return self

    async def __aexit__(self, *_):
        self.rest.release_all()
        await self.gateway.close()
        await self._runner.cleanup()

    @property
    def environment(self):
        """The settings that keep a bot to this fake."""
        return {
            "DISCORD_TOKEN": self.token,
            "CHATWARDEN_DISCORD_API": self.api_url,
            "CHATWARDEN_DISCORD_GATEWAY": self.gateway_url,
        }

    def channel(self, identifier):
        channels = [each for server in self.servers.values() for each in server.channels]
        return next((c for c in [*channels, *self._dms.values()] if c.id == identifier), None)

    def dm_with(self, user):
        return self._dms.setdefault(user.id, Channel(None, "", DM, user=user))

    def posts_in(self, channel):
        return [post for post in self.posts if post["channel_id"] == channel.id]

    def dms_to(self, member):
        return self.posts_in(self.dm_with(member.user))

    def requests(self, *operations):
        return [request for request in self.rest.requests if request.operation in operations]

    def shows(self, message):
        return message["id"] in self.channel(message["channel_id"]).messages

    async def until(self, condition, seconds=30):
        """Wait until the condition gives something true, and return that."""
        async with asyncio.timeout(seconds):
            while not (result := condition()):
                await asyncio.sleep(0.005)
        return result

    async def invite_bot(self, server):
        self.servers[server.id] = server
        await self.gateway.dispatch("GUILD_CREATE", server.payload())

    async def remove_bot(self, server):
        del self.servers[server.id]
        await self.gateway.dispatch("GUILD_DELETE", {"id": server.id})

    async def publish(self, channel, message):
        channel.messages[message["id"]] = message
        if channel.server:
            await self.gateway.dispatch("MESSAGE_CREATE", message)
        return message

    async def say(self, member, channel, content="", **fields):
        message = message_payload(channel, member.user, content=content, **fields)
        return await self.publish(channel, message)

    async def say_by_webhook(self, name, channel, content="", **fields):
        # Every name that a webhook shows has the webhook's one id.
        shown = User(name, bot=True, id=str(int(channel.id) + (1 << 21)))
        message = message_payload(channel, shown, content=content, webhook_id=shown.id, **fields)
        return await self.publish(channel, message)

    def said_earlier(self, member, channel, content, ago):
        """A message from before the bot connected."""
        message = message_payload(channel, member.user, id=snowflake(now() - ago), content=content)
        return channel.messages.setdefault(message["id"], message)

    async def edit(self, message, **fields):
        await self.update(message, edited_timestamp=now().isoformat(), **fields)

    async def update(self, message, **fields):
        """A change that is no edit, such as a link's preview or a pin."""
        message.update(fields)
        if "guild_id" in message:
            await self.gateway.dispatch("MESSAGE_UPDATE", message)

    async def open_thread(self, member, channel, title):
        thread = channel.server.add_channel(title, type=THREAD, parent=channel, user=member.user)
        await self.gateway.dispatch("THREAD_CREATE", thread.payload() | {"newly_created": True})
        return thread

    async def rename_thread(self, thread, title):
        thread.name, thread.archived = title, False
        await self.gateway.dispatch("THREAD_UPDATE", thread.payload())

    async def join(self, server, user, *roles):
        member = server.add_member(user, *roles)
        await self.gateway.dispatch("GUILD_MEMBER_ADD", member.payload())
        return member

    async def leave(self, member):
        del member.server.members[member.id]
        await self.gateway.dispatch("GUILD_MEMBER_REMOVE", member.payload())

    async def change_member(self, member, **changes):
        vars(member).update(changes)
        await self.gateway.dispatch("GUILD_MEMBER_UPDATE", member.payload())

    async def change_role(self, server, role, **changes):
        vars(role).update(changes)
        update = {"guild_id": server.id, "role": role.payload()}
        await self.gateway.dispatch("GUILD_ROLE_UPDATE", update)

    async def command(self, member, where, line, /, **arguments):
        data = invocations.slash_command(self.commands, member, line, arguments)
        return await self.interact(Interaction(COMMAND, member, where, data))

    async def use_menu(self, member, message, name):
        data = invocations.message_command(self.commands, name, message)
        channel = self.channel(message["channel_id"])
        return await self.interact(Interaction(COMMAND, member, channel, data))

    async def press(self, member, message, label):
        data = invocations.button_press(message, label)
        channel = self.channel(message["channel_id"])
        return await self.interact(Interaction(BUTTON, member, channel, data, message))

    async def fill_in(self, asked, text):
        data = invocations.filled_form(asked.form, text)
        return await self.interact(
            Interaction(FORM, asked.member, asked.channel, data, asked.message)
        )

    async def interact(self, interaction):
        """Return the interaction once the person has an answer to read or a form to fill in."""
        self.interactions[interaction.token] = interaction
        await self.gateway.dispatch("INTERACTION_CREATE", interaction.payload(self.bot_user.id))
        await self.until(lambda: interaction.answers or interaction.form)
        return interaction
