"""The engine is synchronous, and the event loop must keep answering Discord."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import ParamSpec, TypeVar

from chatwarden.errors import CaseError
from chatwarden.memory import Case, Memory
from chatwarden.outages import is_outage, outlast

from .logs import log_failure

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


async def patiently(
    call: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Result:
    """Call the engine on another thread, and wait out any outage behind it."""
    return await outlasting(lambda: asyncio.to_thread(call, *args, **kwargs), is_outage)


async def outlasting(
    call: Callable[[], Awaitable[Result]], may_pass: Callable[[BaseException], bool]
) -> Result:
    # Longer pauses than a worker's, since thousands of deliveries may be waiting at once.
    return await outlast(call, may_pass, _log_outage, pauses=(0.2, 10))


def _log_outage(error: BaseException, failures: int) -> None:
    if failures == 1:
        log_failure("go on, and will keep trying", error)


def find_case(memory: Memory, case: str) -> Case | None:
    try:
        return memory.cases.get(case)
    except CaseError:
        return None


async def note(memory: Memory, case: str, name: str, value: str = "yes") -> bool:
    """Return False if the case was erased meanwhile."""
    try:
        await patiently(memory.cases.attach, case, name, value)
    except CaseError:
        return False
    return True
