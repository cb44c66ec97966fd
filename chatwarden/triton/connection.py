"""Blocking calls to Triton, which any number of threads may make at once."""

import asyncio
import atexit
import os
import threading
from functools import cache

from tritonclient.grpc.aio import InferenceServerClient, InferInput
from tritonclient.utils import InferenceServerException

from ..errors import ChatwardenError, ScorerUnavailableError
from .messages import INPUT, OUTPUT, as_tensor

_CHANNEL_OPTIONS = [
    ("grpc.max_receive_message_length", -1),
    # By default, gRPC ends up trying a server that was down only every two minutes.
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 100),
    # A container may come back at another address.
    ("grpc.dns_min_time_between_resolutions_ms", 500),
    # Chat must not go to a proxy that was set for downloads.
    ("grpc.enable_http_proxy", 0),
]
# Longer in all than the back-off, so that the first call after an outage already works.
_SECONDS_BEFORE_RETRIES = (0.05, 0.15, 0.3)
_UNAVAILABLE = "StatusCode.UNAVAILABLE"
_CAUSES = {
    _UNAVAILABLE: "did not answer",
    "StatusCode.DEADLINE_EXCEEDED": "did not answer in time",
    "StatusCode.NOT_FOUND": "does not serve chatwarden's models",
}
_starting = threading.Lock()


def infer(address: str, model: str, document: bytes, seconds: float) -> bytes:
    with _starting:
        connections = _connections()
    if connections.pid != os.getpid():
        # gRPC does not survive a fork: the call would hang, past any deadline.
        raise ChatwardenError(
            "This process was forked from one that had used Triton. "
            "Fork before the first check, or start processes with spawn."
        )
    call = connections.infer(address, model, document, seconds)
    return asyncio.run_coroutine_threadsafe(call, connections.loop).result()


class _Connections:
    """One event loop for the whole process, since gRPC's poller serves a single loop well."""

    def __init__(self) -> None:
        self.loop = asyncio.new_event_loop()
        self._clients: dict[str, InferenceServerClient] = {}
        self.pid = os.getpid()
        threading.Thread(target=self.loop.run_forever, name="triton", daemon=True).start()
        atexit.register(self._close)

    async def infer(self, address: str, model: str, document: bytes, seconds: float) -> bytes:
        if address not in self._clients:
            self._clients[address] = InferenceServerClient(address, channel_args=_CHANNEL_OPTIONS)
        texts = InferInput(INPUT, [1, 1], "BYTES").set_data_from_numpy(as_tensor(document))
        pauses = iter(_SECONDS_BEFORE_RETRIES)
        while True:
            try:
                result = await self._clients[address].infer(model, [texts], client_timeout=seconds)
            except InferenceServerException as error:
                status = error.status()
                if status == _UNAVAILABLE and (pause := next(pauses, None)):
                    await asyncio.sleep(pause)
                    continue
                cause = _CAUSES.get(status, f"failed ({status}; its log may say why)")
                raise ScorerUnavailableError(address, cause) from None
            scores = result.as_numpy(OUTPUT)
            return b"" if scores is None else bytes(scores.item())

    def _close(self) -> None:
        # A forked child inherits this handler, but not the loop's thread.
        if os.getpid() == self.pid:
            for client in list(self._clients.values()):
                asyncio.run_coroutine_threadsafe(client.close(), self.loop).result()


@cache
def _connections() -> _Connections:
    return _Connections()
