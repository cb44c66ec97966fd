"""Starts the server."""

import signal
import socket
from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address

import uvicorn

from chatwarden.errors import ScorerUnavailableError, SettingsError
from chatwarden.garbage import collect_rarely
from chatwarden.memory import Memory, RecordingWarden
from chatwarden.settings import Settings
from chatwarden.store.opening import open_store
from chatwarden.warden import Warden

from .app import create_app
from .keys import Keys, load_keys
from .limits import LONGEST_WAIT_SECONDS
from .service import Service

# Longer than clients and proxies keep an idle connection, so that they close it first.
_KEEP_ALIVE_SECONDS = 120


def run(
    settings: Settings,
    warden: Warden,
    host: str,
    port: int,
    show: Callable[[str], None],
    *,
    new_keys: bool = False,
) -> None:
    with listen(host, port) as listener, Memory(open_store(settings)) as memory:
        # Loads the name model, so that chat never waits for that. Triton may come up later.
        with suppress(ScorerUnavailableError):
            warden.check_name("Night Owls")
        is_exposed = not ip_address(listener.getsockname()[0]).is_loopback
        keys = load_keys(settings, memory.store, show, renew=new_keys, is_exposed=is_exposed)
        show(f"Listening on {url_of(listener)}, with the console at / and the reference at /docs.")
        serve(listener, RecordingWarden(memory, warden), keys)


def listen(host: str, port: int) -> socket.socket:
    """Connections wait on it until `serve` runs. Port 0 takes a free one."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0]
        raise SettingsError(
            f"Cannot listen on {host}:{port}: {cause}. Give another --host or --port."
        ) from None


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def serve(listener: socket.socket, recording: RecordingWarden, keys: Keys) -> None:
    """Work until SIGTERM or SIGINT, then finish the requests that have begun."""
    server = server_for(Service(recording), keys)
    collect_rarely()
    # When it has stopped, uvicorn raises the signal again, which would leave the store open.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        server.run([listener])


def server_for(service: Service, keys: Keys) -> uvicorn.Server:
    config = uvicorn.Config(
        create_app(service, keys),
        log_config=None,
        # It would print `?key=`, and players' ids in paths.
        access_log=False,
        server_header=False,
        ws="none",
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=LONGEST_WAIT_SECONDS,
    )
    return uvicorn.Server(config)
