import gzip
import json
import tracemalloc
from datetime import UTC, datetime

import pytest

from chatwarden.cli.event_file import EventFile
from chatwarden.errors import InputError
from chatwarden.memory import open_memory

INSULT = "you are a useless idiot"
EVENING = datetime(2026, 1, 31, 18, 5, tzinfo=UTC)
CHANNEL = "200000000000000002"


def message(content, **more):
    return {
        "id": "301",
        "type": "Default",
        "timestamp": "2026-01-31T19:05:00+01:00",
        "timestampEdited": None,
        "content": content,
        "author": {"id": "11", "name": "ann", "discriminator": "0000", "isBot": False, "roles": []},
        "attachments": [],
        "embeds": [],
        "reactions": [],
    } | more


def export(*messages, channel_type="GuildTextChat", indent=2):
    document = {
        "guild": {"id": "100", "name": "Owls", "iconUrl": "icon.png"},
        "channel": {"id": CHANNEL, "type": channel_type, "categoryId": "50", "name": "general"},
        "dateRange": {"after": None, "before": None},
        "exportedAt": "2026-02-01T10:00:00.1234567+01:00",
        "messages": messages,
        "messageCount": len(messages),
    }
    return json.dumps(document, indent=indent).encode()


def events_of(path):
    log = EventFile(path, "chat", None, None, "utf-8-sig", None)
    with log.opened() as stream:
        yield from log.read(stream)


def subject(event):
    return event.id, event.community, event.channel, event.author, event.sent_at, event.source


@pytest.mark.parametrize("indent", [2, None])
@pytest.mark.parametrize(("name", "pack"), [("a.json", bytes), ("a.gz", gzip.compress)])
def test_a_json_export_says_who_wrote_what_where_and_when(write, indent, name, pack):
    (event,) = events_of(write(name, pack(export(message("gg 😀"), indent=indent))))

    assert subject(event) == ("301", "100", CHANNEL, "11", EVENING, "discord")
    assert event.text == "gg 😀"


@pytest.mark.parametrize(
    ("name", "place"),
    [
        (f"Owls - Text - general [{CHANNEL}] [part 2].csv", ("Owls", CHANNEL)),
        (f"[{CHANNEL}].csv", ("default", CHANNEL)),
        ("renamed.csv", ("default", None)),
    ],
)
def test_a_csv_export_takes_its_place_from_its_name(write, name, place):
    content = (
        "\ufeffAuthorID,Author,Date,Content,Attachments,Reactions\r\n"
        '"11","ann","2026-01-31T19:05:00.0000000+01:00","gg,\nwp","","👍 (2)"\r\n'
    )

    (event,) = events_of(write(name, content))

    assert subject(event) == ("2", *place, "11", EVENING, "discord")
    assert event.text == "gg,\nwp"


def test_threads_apps_and_webhooks_are_named_as_the_bot_names_them(write):
    authors = [
        {"id": "7", "name": "Grunk", "isBot": True, "discriminator": n} for n in ("0000", "4821")
    ]
    content = export(*(message("gg", author=a) for a in authors), channel_type="GuildPublicThread")

    hook, app = events_of(write("a.json", content))

    assert (hook.id, hook.channel) == (f"{CHANNEL}/301", "50")
    assert (hook.author, app.author) == ("webhook:Grunk", "app:7")


def test_embeds_and_forwards_are_read_but_not_a_link_s_preview(write):
    link = "https://example.com"
    embed = {"title": "a", "url": None, "fields": [{"name": "b", "value": "c"}]}
    content = export(
        message("", embeds=[embed], forwardedMessage={"content": "d"}),
        message(link, embeds=[embed | {"url": link}]),
    )

    assert [each.text for each in events_of(write("a.json", content))] == ["a\nb\nc\nd", link]


def test_exports_may_be_empty_or_follow_one_another(write):
    content = export(message("a")) + export() + export(message("b"))

    assert [each.text for each in events_of(write("a.json", content))] == ["a", "b"]


def test_messages_before_their_channel_are_refused(write):
    content = json.dumps(dict(reversed(json.loads(export(message("a"))).items())), indent=1)

    with pytest.raises(InputError, match="before its `messages`"):
        list(events_of(write("a.json", content)))


@pytest.mark.parametrize("indent", [2, None])
def test_an_export_is_never_held_whole(write, indent):
    file = write("a.json", export(*[message("gg " * 5000)] * 1500, indent=indent))

    tracemalloc.start()
    count = sum(1 for _ in events_of(file))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert count == 1500
    assert peak < file.stat().st_size / 3


def test_a_recorded_export_is_judged_up_to_its_break_and_counts_as_discord_s(run, write):
    content = export(message(f"{INSULT} \ud83d"), message(5, id="302"), message("gg", id="303"))
    file = write("a.json", content[: content.rindex(b'"gg"')])

    with pytest.raises(InputError, match="2 refused"):
        run("scan", file, "--record")

    with open_memory() as memory:
        (case,) = memory.cases.find("100")
    assert (case.message, case.author, case.source) == ("301", "11", "discord")
