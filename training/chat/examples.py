"""A labelled message. Sources disagree on classes, so a label is a set of possible ones."""

import msgspec

from chatwarden.labels import Label

Labels = frozenset[Label]


class Example(msgspec.Struct, frozen=True):
    text: str
    labels: Labels
    # None where the source holds such messages but does not mark them.
    self_harm: bool | None = False
    group: str = ""

    @property
    def label(self) -> Label | None:
        return next(iter(self.labels)) if len(self.labels) == 1 else None
