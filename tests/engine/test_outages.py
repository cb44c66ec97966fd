"""What the worker and the bot share on their way to the servers."""

import json
from unittest.mock import AsyncMock

import pytest

from chatwarden import Event
from chatwarden.errors import StoreError, StoreUnavailableError
from chatwarden.kafka import records_by_topic
from chatwarden.outages import is_outage, outlast
from chatwarden.settings import Settings


async def test_an_outage_is_waited_out_and_any_other_error_is_raised():
    call = AsyncMock(side_effect=[StoreUnavailableError, StoreUnavailableError, "done", StoreError])
    failures = []

    def run():
        return outlast(lambda: call(), is_outage, lambda _, number: failures.append(number), (0, 0))

    assert await run() == "done"
    with pytest.raises(StoreError):
        await run()
    assert failures == [1, 2]


def test_events_go_to_the_topic_of_their_kind_in_order_and_keyed_by_player():
    events = [Event("a", author="ann"), Event("b", kind="name"), Event("c", author="bob")]

    found = {
        topic: [(key, json.loads(value)["text"]) for key, value in records]
        for topic, records in records_by_topic(Settings(), events).items()
    }

    assert found == {
        "chat-events": [(b"default:ann", "a"), (b"default:bob", "c")],
        "club-names": [(None, "b")],
    }
