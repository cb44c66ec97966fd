"""Rate limits in fixed windows.

Discord publishes the global one. It gives the others in headers and may change them, so those here
are assumptions.
"""

import time
from dataclasses import dataclass

# Requests, and in how many seconds, for one channel or server.
LIMITS = {
    "global": (50, 1),
    "create_message": (5, 5),
    "update_message": (5, 5),
    "delete_message": (5, 5),
    "bulk_delete_messages": (1, 1),
    "update_guild_member": (10, 10),
    "create_dm": (5, 1),
    "other": (5, 1),
}


@dataclass
class Window:
    bucket: str
    limit: int
    ends: float
    used: int = 0

    @property
    def exceeded(self):
        return self.used > self.limit

    @property
    def seconds_left(self):
        return max(self.ends - time.monotonic(), 0) + 0.001

    def headers(self):
        return {
            "X-RateLimit-Bucket": self.bucket,
            "X-RateLimit-Limit": str(self.limit),
            "X-RateLimit-Remaining": str(max(self.limit - self.used, 0)),
            "X-RateLimit-Reset-After": f"{self.seconds_left:.3f}",
        }


class RateLimits:
    def __init__(self, speed):
        self.speed = speed
        self._windows = {}

    def count(self, bucket, resource=None):
        window = self._windows.get((bucket, resource))
        if window is None or window.ends <= time.monotonic():
            limit, seconds = LIMITS.get(bucket, LIMITS["other"])
            # A client learns the other limits from headers, but must know the global one.
            seconds /= 1 if bucket == "global" else self.speed
            window = Window(bucket, limit, time.monotonic() + seconds)
            self._windows[bucket, resource] = window
        window.used += 1
        return window
