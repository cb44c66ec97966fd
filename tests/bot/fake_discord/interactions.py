"""Interactions, and their rules: one first answer, within three seconds, then follow-ups."""

import time
from dataclasses import dataclass, field

from .messages import check_pings, shown_fields
from .permissions import permissions_of
from .refusals import ViolationError
from .validation import check_message
from .world import Channel, Member, message_payload, snowflake

COMMAND, BUTTON, FORM = 2, 3, 5
_MESSAGE, _THINKING, _QUIET, _UPDATE, _MODAL = 4, 5, 6, 7, 9
_EPHEMERAL = 64


@dataclass(eq=False)
class Interaction:
    type: int
    member: Member
    channel: Channel
    data: dict
    # The message whose button was pressed.
    message: dict | None = None
    id: str = field(default_factory=snowflake)
    started: float = field(default_factory=time.monotonic)
    first_answer: int | None = None
    flags: int = 0
    answers: list = field(default_factory=list)
    form: dict | None = None

    @property
    def token(self):
        return f"interaction-token-{self.id}"

    @property
    def is_private(self):
        return all(answer.get("flags", 0) & _EPHEMERAL for answer in self.answers)

    def payload(self, application):
        payload = {
            "id": self.id,
            "application_id": application,
            "type": self.type,
            "token": self.token,
            "version": 1,
            "attachment_size_limit": 10_000_000,
            "channel": self.channel.payload(),
            "data": self.data,
        }
        if self.message:
            payload["message"] = self.message
        if not self.channel.server:
            return payload | {"user": self.member.user.payload()}
        granted = {"permissions": str(permissions_of(self.member, self.channel).value)}
        return payload | {
            "guild_id": self.channel.server.id,
            "member": self.member.payload() | granted,
        }


def _interaction(fake, token):
    if interaction := fake.interactions.get(token):
        return interaction
    raise ViolationError("Unknown interaction", code=10062, status=404)


def _show(fake, interaction, body):
    check_message(body)
    check_pings(fake, body)
    interaction.answers.append(
        message_payload(interaction.channel, fake.bot_user, **shown_fields(body))
    )
    return interaction.answers[-1]


async def _update_pressed(fake, interaction, body):
    check_message(interaction.message | shown_fields(body))
    check_pings(fake, body)
    await fake.edit(interaction.message, **shown_fields(body))
    return interaction.message


async def create_interaction_response(fake, request):
    interaction = _interaction(fake, request.parameters["interaction_token"])
    kind, body = request.body["type"], request.body.get("data") or {}
    if interaction.first_answer:
        raise ViolationError("Interaction has already been acknowledged", code=40060)
    if time.monotonic() - interaction.started > fake.seconds_to_answer:
        raise ViolationError("Unknown interaction: answered too late", code=10062, status=404)
    if (kind in (_QUIET, _UPDATE) and not interaction.message) or (
        kind == _MODAL and interaction.type == FORM
    ):
        raise ViolationError("That answer does not fit this interaction")
    if kind == _MESSAGE:
        _show(fake, interaction, body)
    elif kind == _UPDATE:
        await _update_pressed(fake, interaction, body)
    elif kind == _MODAL:
        interaction.form = body
    interaction.first_answer, interaction.flags = kind, body.get("flags", 0)
    return {"interaction": {"id": interaction.id, "type": interaction.type}}


def _acknowledged(fake, request):
    interaction = _interaction(fake, request.parameters["webhook_token"])
    if not interaction.first_answer:
        raise ViolationError("Unknown Webhook: no first answer yet", code=10015, status=404)
    return interaction


async def execute_webhook(fake, request):
    interaction, body = _acknowledged(fake, request), request.body
    if interaction.first_answer == _THINKING and not interaction.answers:
        # It takes the place of "thinking", and is as private as that was.
        body = body | {"flags": interaction.flags}
    return _show(fake, interaction, body)


async def update_original_webhook_message(fake, request):
    interaction = _acknowledged(fake, request)
    if interaction.first_answer in (_QUIET, _UPDATE):
        return await _update_pressed(fake, interaction, request.body)
    return _show(fake, interaction, request.body | {"flags": interaction.flags})


HANDLERS = (create_interaction_response, execute_webhook, update_original_webhook_message)
