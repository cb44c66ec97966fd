"""What the memory offers a door such as the Discord bot."""

import json

from chatwarden import Event
from chatwarden.memory import RecordingWarden, temporary_memory


def test_a_mark_holds_for_one_community_and_its_time():
    with temporary_memory() as memory:
        memory.marks.put("eu-1", "told", 60)
        assert memory.marks.has("eu-1", "told")
        assert not memory.marks.has("eu-2", "told")

        memory.marks.put("eu-1", "told", 0)
        assert not memory.marks.has("eu-1", "told")


def test_choosing_to_enforce_differs_from_enforcing_by_default(cli):
    def settings(*options):
        return json.loads(cli("community", "eu-1", *options, "--format", "json").stdout)

    assert not settings("--preset", "strict")["mode_chosen"]
    assert settings("--enforce")["mode_chosen"]


def test_lifting_a_timeout_says_when_it_would_have_ended(warden):
    with temporary_memory() as memory:
        events = [Event("fuck you, idiot", id=str(n), author="p-1") for n in range(4)]
        effects = RecordingWarden(memory, warden).check_events(events)[-1].effects
        memory.players.pardon("default", "p-1", by="support")

        (lift,) = memory.outbox.take("game")[0].effects
    assert [lift.until] == [each.until for each in effects if each.type == "timeout"]
