"""Operations on channels and their messages."""

from datetime import timedelta

from .permissions import Permission, require
from .refusals import RefusalError, ViolationError, unknown
from .validation import check_message
from .world import DM, FORUM, THREAD, message_payload, now, time_of

_SHOWN = ("content", "embeds", "components", "flags", "message_reference")


def shown_fields(body):
    return {name: value for name, value in body.items() if name in _SHOWN}


def check_pings(fake, body):
    """Note whom a message would ping. Unless it says otherwise, that is everyone it mentions."""
    allowed = body.get("allowed_mentions")
    if allowed is None and "@" not in (body.get("content") or ""):
        return
    if allowed is None or any(allowed.get(key) for key in ("parse", "users", "roles")):
        fake.pings.append(body)


def _channel(fake, request):
    if channel := fake.channel(request.parameters["channel_id"]):
        return channel
    raise unknown("Channel")


def _message(channel, request):
    if message := channel.messages.get(request.parameters["message_id"]):
        return message
    raise unknown("Message")


def _require_posting(fake, channel, body):
    if channel.type == DM:
        if not channel.user.accepts_dms or channel.user.bot:
            raise RefusalError(403, 50007, "Cannot send messages to this user")
        if not any(channel.user.id in server.members for server in fake.servers.values()):
            raise RefusalError(403, 50278, "No mutual guilds")
        return
    if channel.type == FORUM:
        raise ViolationError("Cannot send messages in a non-text channel", code=50008)
    in_thread = channel.type == THREAD
    needed = Permission.SEND_MESSAGES_IN_THREADS if in_thread else Permission.SEND_MESSAGES
    if body.get("embeds"):
        needed |= Permission.EMBED_LINKS
    if body.get("message_reference"):
        needed |= Permission.READ_MESSAGE_HISTORY
    require(channel.server.bot, needed, channel)


async def create_message(fake, request):
    channel, body = _channel(fake, request), request.body
    check_message(body)
    _require_posting(fake, channel, body)
    reply = body.get("message_reference")
    answers_nothing = reply and str(reply["message_id"]) not in channel.messages
    if answers_nothing and reply.get("fail_if_not_exists", True):
        raise RefusalError(400, 50035, "Unknown message in message_reference")
    if body.get("enforce_nonce") and body["nonce"] in fake.nonces:
        return fake.nonces[body["nonce"]]
    check_pings(fake, body)
    message = message_payload(channel, fake.bot_user, **shown_fields(body))
    fake.nonces[body.get("nonce")] = message
    fake.posts.append(message)
    return await fake.publish(channel, message)


async def update_message(fake, request):
    channel = _channel(fake, request)
    message = _message(channel, request)
    if message["author"]["id"] != fake.bot_user.id:
        raise ViolationError("Cannot edit another user's message", code=50005, status=403)
    if channel.server:
        require(channel.server.bot, Permission.VIEW_CHANNEL, channel)
    check_message(message | shown_fields(request.body))
    check_pings(fake, request.body)
    await fake.edit(message, **shown_fields(request.body))
    return message


async def delete_message(fake, request):
    channel = _channel(fake, request)
    message = _message(channel, request)
    if message["author"]["id"] != fake.bot_user.id:
        require(channel.server.bot, Permission.MANAGE_MESSAGES, channel)
    del channel.messages[message["id"]]


async def bulk_delete_messages(fake, request):
    channel = _channel(fake, request)
    require(channel.server.bot, Permission.MANAGE_MESSAGES, channel)
    identifiers = [str(each) for each in request.body["messages"]]
    if any(now() - time_of(each) > timedelta(days=14) for each in identifiers):
        raise ViolationError("Only messages under 14 days old can be bulk deleted", code=50034)
    for identifier in identifiers:
        channel.messages.pop(identifier, None)


async def get_channel(fake, request):
    channel = _channel(fake, request)
    require(channel.server.bot, Permission.VIEW_CHANNEL, channel)
    return channel.payload()


async def update_channel(fake, request):
    thread = _channel(fake, request)
    if thread.type != THREAD or not 1 <= len(request.body["name"]) <= 100:
        raise ViolationError("Only a thread can be renamed, with 1 to 100 characters")
    require(thread.server.bot, Permission.MANAGE_THREADS, thread)
    if thread.archived and request.body.get("archived") is not False:
        raise RefusalError(400, 50083, "Thread is archived")
    await fake.rename_thread(thread, request.body["name"])
    return thread.payload()


HANDLERS = (
    create_message,
    update_message,
    delete_message,
    bulk_delete_messages,
    get_channel,
    update_channel,
)
