"""An event between judging and recording."""

import msgspec

from ..events import Event
from ..policy.rules import Policy
from ..verdicts import Verdict


class Arrival(msgspec.Struct, frozen=True, gc=False):
    event: Event
    # The id that its case has or would get.
    case: str
    identity: str
    at: float
    policy: Policy
    shadow: bool
    # The verdict before strikes and context.
    alone: Verdict
