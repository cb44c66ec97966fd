"""What Discord's app sends when someone uses a command, going by what the bot registered."""

from .permissions import permissions_of
from .world import Channel, Member, Role

_SUBCOMMAND, _GROUP = 1, 2


def _named(entries, name):
    found = [entry for entry in entries if entry["name"] == name]
    assert found, f"The bot registered no {name!r}"
    return found[0]


def slash_command(commands, member, line, arguments):
    root, *path = line.removeprefix("/").split()
    declared = _named(commands, root)
    data = level = {"id": declared["id"], "name": root, "type": 1, "resolved": {}}
    for name in path:
        declared = _named(declared["options"], name)
        level["options"] = [level_below := {"name": name, "type": declared["type"]}]
        level = level_below
    options = declared.get("options", [])
    assert not any(each["type"] in (_SUBCOMMAND, _GROUP) for each in options), "Name a subcommand"
    assert {each["name"] for each in options if each.get("required")} <= set(arguments)
    level["options"] = [
        _option(_named(options, name), value, member, data["resolved"])
        for name, value in arguments.items()
    ]
    return data


def _option(declared, value, member, resolved):
    def resolve(kind, payload):
        resolved.setdefault(kind, {})[value.id] = payload

    if isinstance(value, Member):
        resolve("users", value.user.payload())
        if value.id in member.server.members:
            resolve("members", value.payload())
    elif isinstance(value, Role):
        resolve("roles", value.payload())
    elif isinstance(value, Channel):
        assert value.type in declared.get("channel_types", [value.type])
        granted = str(permissions_of(member, value).value)
        resolve("channels", value.payload() | {"permissions": granted})
    elif "choices" in declared:
        assert value in [choice["value"] for choice in declared["choices"]]
    elif isinstance(value, str):
        assert len(value) <= declared.get("max_length", 6000)
    return {
        "name": declared["name"],
        "type": declared["type"],
        "value": getattr(value, "id", value),
    }


def message_command(commands, name, message):
    target = {"target_id": message["id"], "resolved": {"messages": {message["id"]: message}}}
    return {"id": _named(commands, name)["id"], "name": name, "type": 3, **target}


def buttons_of(message):
    return {each["label"]: each for row in message["components"] for each in row["components"]}


def button_press(message, label):
    button = buttons_of(message)[label]
    assert not button.get("disabled")
    return {"component_type": 2, "custom_id": button["custom_id"]}


def filled_form(form, text):
    """The same text goes in each field."""
    fields = [row["component"] for row in form["components"]]
    assert all(len(text) <= field.get("max_length", 4000) for field in fields)
    values = [{"type": 4, "custom_id": field["custom_id"], "value": text} for field in fields]
    rows = [{"type": 18, "component": value} for value in values]
    return {"custom_id": form["custom_id"], "components": rows}
