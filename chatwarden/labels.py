"""The classes of chat, in the order of the model's outputs."""

from enum import StrEnum


class Label(StrEnum):
    NON_TOXIC = "non_toxic"
    INSULT = "insult"
    OTHER_OFFENSIVE = "other_offensive"
    HATE = "hate"
    THREAT = "threat"
    EXTREMISM = "extremism"


LABELS = tuple(Label)
# What is aimed at someone, as against swearing into the air.
ABUSE = (Label.INSULT, Label.HATE, Label.THREAT, Label.EXTREMISM)
# How a German text stands to the democratic order.
ORDER_LABELS = ("nothing", "criticism", "agitation", "subversive")
