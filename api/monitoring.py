"""Health and metrics."""

from typing import Annotated

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.responses import Response

from .endpoints import Call, Endpoints, as_json
from .health import Health
from .keys import Role

endpoints = Endpoints("Monitoring")

PLAIN_TEXT = "text/plain"


@endpoints.add("GET", "/health", None)
async def health(call: Call) -> Annotated[Response, Health]:
    """Try the scorer and the store.

    The status is 503 if either is down.
    """
    found = await call.service.probes.health()
    return as_json(found, 200 if found.scorer == found.store == "ok" else 503)


@endpoints.add("GET", "/metrics", Role.GAME)
async def metrics(call: Call) -> Annotated[Response, PLAIN_TEXT]:
    """Get metrics for Prometheus."""
    return Response(generate_latest(call.service.metrics.registry), media_type=CONTENT_TYPE_LATEST)
