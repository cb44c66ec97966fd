"""The gateway: hello, identify, heartbeats, dispatches, member chunks and resuming."""

from aiohttp import WSMsgType, web

GUILDS, MEMBERS, MESSAGES, MESSAGE_CONTENT = 1 << 0, 1 << 1, 1 << 9, 1 << 15
_INTENT_BY_PREFIX = {"GUILD_MEMBER_": MEMBERS, "MESSAGE_": MESSAGES, "THREAD_": GUILDS}
_DISPATCH, _HEARTBEAT, _IDENTIFY, _RESUME, _RECONNECT, _ASK_MEMBERS, _HELLO, _ACK = (
    0, 1, 2, 6, 7, 8, 10, 11,
)  # fmt: skip


class Gateway:
    def __init__(self, fake):
        self._fake = fake
        self._socket = None
        self._sent = []
        self._intents = 0
        # What is switched on in the Developer Portal.
        self.privileged_intents = MEMBERS | MESSAGE_CONTENT
        self.identifies = self.resumes = 0

    @property
    def sequence(self):
        return len(self._sent)

    async def serve(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": _HELLO, "d": {"heartbeat_interval": 41_250}})
        async for frame in socket:
            if frame.type is not WSMsgType.TEXT:
                break
            received = frame.json()
            if received["op"] == _HEARTBEAT:
                await socket.send_json({"op": _ACK})
            elif received["op"] == _IDENTIFY:
                await self._identify(socket, received["d"])
            elif received["op"] == _RESUME:
                await self._resume(socket, received["d"])
            elif received["op"] == _ASK_MEMBERS:
                await self._send_members(received["d"])
        return socket

    async def dispatch(self, name, data):
        for prefix, intent in _INTENT_BY_PREFIX.items():
            if name.startswith(prefix) and not self._intents & intent:
                return
        if name.startswith("MESSAGE_") and not self._intents & MESSAGE_CONTENT:
            data = data | {"content": "", "embeds": [], "attachments": []}
        self._sent.append({"op": _DISPATCH, "t": name, "s": self.sequence + 1, "d": dict(data)})
        if self._socket is not None and not self._socket.closed:
            try:
                await self._socket.send_json(self._sent[-1])
            except ConnectionError:
                self._socket = None

    async def interrupt(self):
        """Ask the client to reconnect. What is dispatched meanwhile waits for it to resume."""
        socket, self._socket = self._socket, None
        await socket.send_json({"op": _RECONNECT, "d": None})

    async def close(self, code=1001):
        if self._socket is not None:
            await self._socket.close(code=code)

    async def _identify(self, socket, identity):
        self.identifies += 1
        if identity["token"] != self._fake.token:
            await socket.close(code=4004)
            return
        if identity["intents"] & (MEMBERS | MESSAGE_CONTENT) & ~self.privileged_intents:
            await socket.close(code=4014)
            return
        self._socket, self._sent, self._intents = socket, [], identity["intents"]
        servers = list(self._fake.servers.values())
        ready = {
            "user": self._fake.bot_user.payload(),
            "guilds": [{"id": server.id, "unavailable": True} for server in servers],
            "session_id": f"session-{self.identifies}",
            "resume_gateway_url": self._fake.gateway_url,
        }
        await self.dispatch("READY", ready)
        for server in servers:
            await self.dispatch("GUILD_CREATE", server.payload() | {"unavailable": False})

    async def _resume(self, socket, request):
        self.resumes += 1
        replayed = request["seq"]
        while replayed < len(self._sent):
            await socket.send_json(self._sent[replayed])
            replayed += 1
        self._socket = socket
        await self.dispatch("RESUMED", {})

    async def _send_members(self, request):
        server = self._fake.servers[str(request["guild_id"])]
        members = [member.payload() for member in server.members.values()]
        chunk = {"guild_id": server.id, "members": members, "nonce": request.get("nonce")}
        await self.dispatch("GUILD_MEMBERS_CHUNK", chunk | {"chunk_index": 0, "chunk_count": 1})
