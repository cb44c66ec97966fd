"""Messages and names in, verdicts out."""

from typing import Annotated, Any

import msgspec

from chatwarden.errors import EventError
from chatwarden.events import Event, parse_event
from chatwarden.verdicts import Verdict

from . import limits
from .bodies import decode
from .endpoints import Call, Endpoints
from .errors import InvalidRequestError
from .keys import Role

endpoints = Endpoints("Judging")


class Options(msgspec.Struct, forbid_unknown_fields=True):
    stateless: Annotated[
        bool,
        msgspec.Meta(description="Judge each event alone, and neither read nor write the store."),
    ] = False


class Batch(msgspec.Struct):
    events: Annotated[list[Event], msgspec.Meta(max_length=limits.MOST_IN_A_BATCH)]


class _UnreadBatch(msgspec.Struct):
    events: list[dict[str, Any]]


class Verdicts(msgspec.Struct):
    verdicts: list[Verdict]


def _read_event(body: bytes) -> Event:
    return parse_event(decode(body, dict))


def _read_name(body: bytes) -> Event:
    return parse_event(decode(body, dict) | {"kind": "name"})


def _read_batch(body: bytes) -> Batch:
    unread = decode(body, _UnreadBatch).events
    check_batch_size(len(unread))
    events = []
    for position, fields in enumerate(unread):
        try:
            events.append(parse_event(fields))
        except EventError as error:
            raise EventError(f"events[{position}]: {error} None of the batch was judged.") from None
    return Batch(events)


def check_batch_size(size: int) -> None:
    if size > limits.MOST_IN_A_BATCH:
        raise InvalidRequestError(
            f"The batch has {size:,} items, and the limit is {limits.MOST_IN_A_BATCH:,}. Split it."
        )


async def _judge(call: Call, events: list[Event], options: Options) -> list[Verdict]:
    return await (call.service.check if options.stateless else call.service.record)(events)


@endpoints.add("POST", "/v1/events", Role.GAME)
async def judge_event(call: Call, body: Annotated[Event, _read_event], query: Options) -> Verdict:
    """Judge a message before it is shown.

    Carry out the verdict's `effects`. An event with an `id` is safe to send again: it strikes once.
    """
    return (await _judge(call, [body], query))[0]


@endpoints.add("POST", "/v1/names", Role.GAME)
async def judge_name(call: Call, body: Annotated[Event, _read_name], query: Options) -> Verdict:
    """Judge a name before it is given.

    The event's `kind` is taken to be `name`. After `review`, poll for a moderator's decision.
    """
    return (await _judge(call, [body], query))[0]


@endpoints.add("POST", "/v1/batch", Role.GAME)
async def judge_batch(call: Call, body: Annotated[Batch, _read_batch], query: Options) -> Verdicts:
    """Judge many events, of either kind, in order."""
    return Verdicts(await _judge(call, body.events, query))
