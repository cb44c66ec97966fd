"""The worker's metrics and its health, over HTTP."""

import socketserver
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from threading import Thread
from typing import Any
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server

import structlog
from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    make_wsgi_app,
)

from chatwarden.errors import SettingsError

USUAL_PORT = 9464
_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)


class Monitor:
    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        common: dict[str, Any] = {"namespace": "chatwarden", "registry": registry}
        self.verdicts = Counter("verdicts", "Verdicts published.", ["kind", "action"], **common)
        self.dead_letters = Counter("dead_letters", "Records refused.", **common)
        self.decisions = Counter("decisions", "Announcements published.", **common)
        self.retries = Counter("retries", "Tries that failed.", ["stage"], **common)
        self.lag = Gauge("lag", "Records not yet done.", ["topic", "partition"], **common)
        self.stage_seconds = Histogram(
            "stage_seconds", "A batch's time in a stage.", ["stage"], buckets=_SECONDS, **common
        )
        self.batch_size = Histogram(
            "batch_size", "Records in a batch.", buckets=[4**power for power in range(7)], **common
        )
        # By stage, why it cannot go on.
        self.troubles = {"start": "The worker is starting."}

    @contextmanager
    def serving(self, host: str, port: int | None) -> Iterator[None]:
        server = self._bind(host, port)
        Thread(target=server.serve_forever, daemon=True).start()
        structlog.get_logger().info(
            "Serving /metrics and /health", host=host, port=server.server_port
        )
        with server:
            try:
                yield
            finally:
                server.shutdown()

    def _bind(self, host: str, port: int | None) -> WSGIServer:
        try:
            wanted = USUAL_PORT if port is None else port
            return make_server(host, wanted, self._answer, _Server, _QuietHandler)
        except OSError as error:
            if port is None:
                # A second worker on one machine must start too.
                return self._bind(host, 0)
            raise SettingsError(
                f"Metrics cannot be served on {host}:{port}: {error.strerror}. Give another "
                "--metrics-host or --metrics-port."
            ) from None

    def _answer(self, request: dict[str, Any], start: Any) -> Iterable[bytes]:
        if request["PATH_INFO"] == "/metrics":
            metrics: Iterable[bytes] = make_wsgi_app(self._registry)(request, start)
            return metrics
        status, body = "404 Not Found", "Try /health or /metrics."
        if request["PATH_INFO"] == "/health":
            troubles = "\n".join(dict.fromkeys(self.troubles.copy().values()))
            status, body = ("503 Service Unavailable", troubles) if troubles else ("200 OK", "ok")
        start(status, [("Content-Type", "text/plain; charset=utf-8")])
        return [f"{body}\n".encode()]


class _Server(socketserver.ThreadingMixIn, WSGIServer):
    daemon_threads = True


class _QuietHandler(WSGIRequestHandler):
    timeout = 10

    def log_message(self, *_: object) -> None:
        pass
