"""A case in the words that moderators read, in Discord and in the console."""

from .case import Case, Status

_TOPICS = {
    "self_harm": "Someone may need support",
    "name": "Name to review",
    "report": "Reported message",
    "subversive": "Against the democratic order",
    "non_toxic": "Blocked term",
    "other_offensive": "Offensive language",
}


def describe_topic(topic: str) -> str:
    return _TOPICS.get(topic) or topic.replace("_", " ").capitalize()


def describe_state(case: Case) -> str:
    """What has become of the message or name."""
    if case.shadow:
        return "Nothing was done, and the player was not told"
    if case.kind == "name":
        refused = case.latest and case.latest.verdict.action == "block"
        is_refused = case.status is Status.UPHELD or (refused and not case.is_decided)
        return "Refused" if is_refused else "Not refused"
    return "Hidden" if case.hidden else "Visible"


def describe_choices(case: Case) -> tuple[str, str]:
    """What upholding and overturning are called."""
    if case.is_concern_with_strike:
        return "Mark as handled", "Take back the strike"
    if case.topic == "self_harm":
        return "Mark as handled", "False alarm"
    return ("Refuse name", "Approve name") if case.kind == "name" else ("Uphold", "Overturn")


def describe_step(case: Case) -> str:
    """What a moderator's step did, given the case as that step left it."""
    is_upheld = case.status is Status.UPHELD
    if not case.is_decided:
        return "Reopened. The last decision's effects stand until there is a new one."
    if case.is_concern_with_strike:
        if is_upheld:
            return "Closed. That does not take back the strike for this message's other text."
        return "Closed. This message's other text no longer counts against the player."
    if case.topic == "self_harm":
        return "Closed. Nothing counts against the player."
    if case.shadow:
        return "Noted. This case is from shadow mode, so nothing is done."
    if case.kind == "name":
        return "The name is refused." if is_upheld else "The name is approved."
    return "Upheld." if is_upheld else "Overturned. It no longer counts against the player."
