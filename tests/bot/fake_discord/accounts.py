"""Operations on the bot's own account, and on members."""

from datetime import datetime, timedelta

from .permissions import Permission, permissions_of, require, require_above
from .refusals import ViolationError, missing_permissions, unknown
from .world import User, now, snowflake


async def get_my_user(fake, request):
    return fake.bot_user.payload()


async def get_my_oauth2_application(fake, request):
    return {
        "id": fake.bot_user.id,
        "name": fake.bot_user.name,
        "description": "",
        "icon": None,
        "bot_public": False,
        "bot_require_code_grant": False,
        "owner": User("operator").payload(),
        "verify_key": "0",
    }


async def bulk_set_application_commands(fake, request):
    fake.commands = [
        {"id": snowflake(), "application_id": fake.bot_user.id, "description": ""} | command
        for command in request.body
    ]
    return fake.commands


async def create_dm(fake, request):
    for server in fake.servers.values():
        if member := server.members.get(str(request.body["recipient_id"])):
            return fake.dm_with(member.user).payload()
    raise unknown("User")


async def get_guild_member(fake, request):
    return _member(fake, request).payload()


async def update_guild_member(fake, request):
    member, body = _member(fake, request), request.body
    require_above(member.server.bot, member)
    changes = {}
    if "nick" in body:
        require(member.server.bot, Permission.MANAGE_NICKNAMES)
        changes["nick"] = body["nick"] or None
    if "communication_disabled_until" in body:
        until = changes["timed_out_until"] = body["communication_disabled_until"]
        require(member.server.bot, Permission.MODERATE_MEMBERS)
        if Permission.ADMINISTRATOR in permissions_of(member):
            raise missing_permissions()
        if until and datetime.fromisoformat(until) - now() > timedelta(days=28):
            raise ViolationError("A timeout lasts 28 days at most")
    await fake.change_member(member, **changes)
    return member.payload()


def _member(fake, request):
    if not (server := fake.servers.get(request.parameters["guild_id"])):
        raise unknown("Guild")
    if not (member := server.members.get(request.parameters["user_id"])):
        raise unknown("Member")
    return member


HANDLERS = (
    get_my_user,
    get_my_oauth2_application,
    bulk_set_application_commands,
    create_dm,
    get_guild_member,
    update_guild_member,
)
