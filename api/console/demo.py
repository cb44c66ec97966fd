"""`chatwarden demo --web`: the console on a throwaway store."""

import secrets
from collections.abc import Callable

from chatwarden.events import Kind
from chatwarden.memory import RecordingWarden, temporary_memory
from chatwarden.warden import Warden

from ..keys import Caller, Keys, Role, digest_of
from ..running import listen, serve, url_of
from .pages import link
from .sample import MODERATOR, record_sample


def run(
    warden: Warden, texts: dict[Kind, list[str]], port: int, show: Callable[[str], None]
) -> None:
    key = secrets.token_hex(16)
    with listen("127.0.0.1", port) as listener, temporary_memory() as memory:
        record_sample(recording := RecordingWarden(memory, warden), texts)
        # Browsers keep a fragment to themselves. The login page fills its field from it.
        show(f"{url_of(listener)}{link('/login')}#{key}")
        serve(listener, recording, Keys({digest_of(key): Caller(Role.MODERATOR, MODERATOR)}))
