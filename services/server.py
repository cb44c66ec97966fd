"""A server process that keeps its ports, data and output in one folder."""

import fcntl
import json
import os
import signal
import socket
import subprocess
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import ClassVar, Self

from .errors import ServiceError

HOST = "127.0.0.1"
_SECONDS_TO_START = 120
_SECONDS_TO_STOP = 30


def free_ports(count: int) -> list[int]:
    with ExitStack() as held:
        sockets = [held.enter_context(socket.create_server((HOST, 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in sockets]


def _is_free(port: int) -> bool:
    try:
        socket.create_server((HOST, port)).close()
    except OSError:
        return False
    return True


def _happens(condition: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True


class Server(ABC):
    """Started again from the same folder, a server has the same data and the same ports."""

    port_names: ClassVar[tuple[str, ...]]

    def __init__(self, folder: Path) -> None:
        self.name = type(self).__name__
        self.folder = folder.resolve()
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.log = self.folder / "output.log"
        self._pid_file = self.folder / "pid"
        self._ports_file = self.folder / "ports.json"
        self._child: subprocess.Popen[bytes] | None = None
        if not self._ports_file.exists():
            self._choose_ports()

    @classmethod
    @abstractmethod
    def install(cls) -> Path:
        """Install the server unless that is done, or raise `NotInstalledError`."""

    @abstractmethod
    def _prepare(self) -> Sequence[str | Path]:
        """Write the files that the server needs, and return its command."""

    @abstractmethod
    def _probe(self) -> None:
        """Send a real request, and raise unless it works."""

    def _environment(self) -> Mapping[str, str]:
        return os.environ

    @property
    def ports(self) -> dict[str, int]:
        ports: dict[str, int] = json.loads(self._ports_file.read_text())
        return ports

    @property
    def address(self) -> str:
        return f"{HOST}:{self.ports[self.port_names[0]]}"

    @property
    def pid(self) -> int:
        return int(self._pid_file.read_text())

    @property
    def is_running(self) -> bool:
        """The server inherits a lock on its pid file, so a stale pid is never taken for it."""
        with self._pid_file.open("a") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return True
        return False

    def launch(self) -> None:
        """Start the process unless it runs, without waiting for it."""
        if self.is_running:
            return
        command = self._prepare_on_free_ports()
        with self._pid_file.open("w") as pid_file, self.log.open("a") as log:
            fcntl.flock(pid_file, fcntl.LOCK_EX)
            self._child = subprocess.Popen(
                command,
                cwd=self.folder,
                env=self._environment(),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[pid_file.fileno()],
                start_new_session=True,
            )
            pid_file.write(str(self._child.pid))

    def start(self) -> Self:
        """Return when a real request works."""
        self.launch()
        if not _happens(self._has_started, _SECONDS_TO_START):
            self.kill()
            raise ServiceError(f"{self.name} does not answer. Read {self.log}.")
        return self

    def stop(self) -> None:
        # To the leader alone, which ends its helpers in good order.
        self._signal(os.kill, signal.SIGTERM)
        _happens(lambda: not self.is_running, _SECONDS_TO_STOP)
        self.kill()

    def kill(self) -> None:
        """End the server and its helpers as a crash would."""
        self.send_signal(signal.SIGKILL)
        if not _happens(lambda: not self.is_running, _SECONDS_TO_STOP):
            raise ServiceError(f"{self.name} does not stop. End the process in {self._pid_file}.")
        if self._child:
            self._child.wait()

    def send_signal(self, number: signal.Signals) -> None:
        self._signal(os.killpg, number)

    def _signal(self, send: Callable[[int, int], None], number: signal.Signals) -> None:
        if self.is_running:
            with suppress(ProcessLookupError):
                send(self.pid, number)

    def _has_started(self) -> bool:
        if not self.is_running:
            raise ServiceError(f"{self.name} ended while starting. Read {self.log}.")
        return self.answers()

    def answers(self) -> bool:
        try:
            self._probe()
        except Exception:  # Each client has its own ways to say "not yet".
            return False
        return True

    def _prepare_on_free_ports(self) -> Sequence[str | Path]:
        # Otherwise the probe would take another program's answer for this server's.
        if not _happens(lambda: all(map(_is_free, self.ports.values())), 2):
            self._choose_ports()
        return self._prepare()

    def _choose_ports(self) -> None:
        ports = dict(zip(self.port_names, free_ports(len(self.port_names)), strict=True))
        self._ports_file.write_text(json.dumps(ports))
