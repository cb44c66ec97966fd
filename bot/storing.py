"""The engine is synchronous, and the event loop must keep answering Discord."""

import asyncio
from collections.abc import Callable
from typing import ParamSpec, TypeVar

import tenacity

from chatwarden.errors import CaseError, ScorerUnavailableError, StoreUnavailableError
from chatwarden.memory import Case, Memory

from .logs import log_failure

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


async def patiently(
    call: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Result:
    """Call the engine on another thread, and wait out any outage behind it."""
    return await outlasting(_is_outage)(asyncio.to_thread, call, *args, **kwargs)


def outlasting(may_pass: Callable[[BaseException], bool]) -> tenacity.AsyncRetrying:
    return tenacity.AsyncRetrying(
        retry=tenacity.retry_if_exception(may_pass),
        wait=tenacity.wait_exponential(multiplier=0.2, max=10),
        before_sleep=_log_outage,
    )


def _is_outage(error: BaseException) -> bool:
    return isinstance(error, ScorerUnavailableError | StoreUnavailableError)


def _log_outage(state: tenacity.RetryCallState) -> None:
    if state.attempt_number == 1 and state.outcome and (error := state.outcome.exception()):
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
